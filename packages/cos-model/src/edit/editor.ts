import {
  type Command,
  CommandLineError,
  parseCommand,
  type ScriptLine,
  withoutCategory,
} from "@pi-clavister/cos-cli-framing/syntax";
import { MAX_DEPTH, type Normaliser } from "../read/values.ts";
import { definitionOf, namingOf, RULE_TYPES, TYPES } from "../schema.ts";
import { type ConfigObject, type Configuration, createObject, ModelError, nameOf, type Value } from "../tree.ts";
import { Siblings } from "./siblings.ts";
import { conflictsBetween, resetTo } from "./twin.ts";

const BY_NUMBER = /^(\d+)(?:\((.*)\))?$/;

/** What a line names. */
interface Subject {
  type: string;
  identifier: string | undefined;
  siblings: Siblings;
}

/** What planning must know of a script beyond its result. */
export interface EditNotes {
  /** Objects that an `add` found already there, with how they looked. */
  readded: { line: number; object: ConfigObject; original: ConfigObject }[];
  /** Lines that delete something that is not there. */
  absent: number[];
  /** It names an object by its number, so a second run could hit another. */
  isPositional: boolean;
}

/**
 * Applies `add`, `set`, `delete` and `cc` to a configuration. To `read` a script, what it names and does not define is
 * taken to be predefined. To `plan` one, that is an error, and an `add` of what is there already adds nothing.
 */
export class Editor {
  readonly notes: EditNotes = { readded: [], absent: [], isPositional: false };
  /** Lets a planner keep the secret that is there. */
  chooseSecret: (current: Value, written: Value, verb: "add" | "set") => Value = (_current, written) => written;
  readonly #configuration: Configuration;
  readonly #normaliser: Normaliser;
  readonly #mode: "read" | "plan";
  readonly #siblings = new Map<ConfigObject, Siblings>();
  readonly #added = new Set<ConfigObject>();
  #context: ConfigObject[] = [];
  #line = 0;

  constructor(configuration: Configuration, normaliser: Normaliser, mode: "read" | "plan") {
    this.#configuration = configuration;
    this.#normaliser = normaliser;
    this.#mode = mode;
  }

  get depth(): number {
    return this.#context.length;
  }

  apply({ number, command }: ScriptLine): void {
    this.#line = number;
    const parsed = this.#parse(command);
    const verb = parsed.verb.toLowerCase();
    if (verb === "cc") this.#enter(parsed.words);
    else if (verb === "add") this.#add(parsed);
    else if (verb === "set") this.#set(parsed);
    else if (verb === "delete") this.#delete(parsed);
    else this.#fail("Only add, set, delete and cc can stand here, written in full.");
  }

  finish(): void {
    for (const siblings of this.#siblings.values()) {
      const { line, type, place } = siblings.findMisplaced() ?? {};
      if (line)
        throw new ModelError(`That ${type} exists, at another place: ${place}. Move it with set and Index.`, line);
      siblings.finish();
    }
  }

  #fail(problem: string): never {
    throw new ModelError(problem, this.#line);
  }

  #parse(command: string): Command {
    try {
      return parseCommand(command);
    } catch (error) {
      if (!(error instanceof CommandLineError)) throw error;
      this.#fail(error.message);
    }
  }

  #childrenOf(parent: ConfigObject): Siblings {
    const siblings = this.#siblings.get(parent) ?? new Siblings(parent);
    this.#siblings.set(parent, siblings);
    return siblings;
  }

  #subject(words: string[]): Subject {
    const [typed = "", path, surplus] = withoutCategory(words);
    if (!/^[A-Z]\w*$/i.test(typed)) this.#fail("An object type is missing.");
    if (surplus !== undefined) this.#fail("There is a word too many. Put a value with spaces in double quotes.");
    let siblings = this.#childrenOf(this.#context.at(-1) ?? this.#configuration.root);
    const type = siblings.spelling(this.#normaliser.typeName(typed));
    const steps = /Address|Group$/.test(type) ? (path?.split("/") ?? []) : [path];
    if (steps.length + this.depth > MAX_DEPTH) this.#fail(`Objects are nested more than ${MAX_DEPTH} deep.`);
    for (const identifier of steps.slice(0, -1)) {
      siblings = this.#childrenOf(this.#require({ type: "AddressFolder", identifier, siblings }));
    }
    return { type, identifier: steps.at(-1), siblings };
  }

  #find({ type, identifier, siblings }: Subject): ConfigObject | undefined {
    if (identifier === undefined) {
      const [only, another] = siblings.list(type).filter((object) => object.type === type);
      const isSingleton = !only || (!another && (namingOf(only) === "singleton" || nameOf(only) === undefined));
      return isSingleton ? only : this.#fail(`Say which ${type}, by its name or number.`);
    }
    const [, number, name] = BY_NUMBER.exec(identifier) ?? [];
    const numbered = number ? siblings.list(type)[Number(number) - 1] : undefined;
    if (numbered?.type === type && namingOf(numbered) === "indexed" && (!name || name === nameOf(numbered))) {
      this.notes.isPositional ||= !name && !this.#added.has(numbered);
      return numbered;
    }
    const [named, namesake] = siblings.named(type, name ?? identifier);
    if (!namesake) return named;
    // A generated script enters the folder that it has just added.
    if (this.#mode === "read") return siblings.named(type, name ?? identifier).at(-1);
    this.#fail(`More than one ${type} has that name. Give its number.`);
  }

  #require(subject: Subject): ConfigObject {
    const found = this.#find(subject);
    if (found) return found;
    const { type, identifier, siblings } = subject;
    const object = createObject(type, identifier === undefined ? {} : { Name: identifier });
    const mayBePredefined =
      this.#mode === "read" || this.#configuration.source === "script" || identifier === undefined;
    if (!mayBePredefined || (namingOf(object) === "indexed" && identifier !== undefined)) {
      this.#fail(`There is no ${type} "${identifier}" here. Check the name and the context.`);
    }
    siblings.add(object);
    return object;
  }

  #isMainRuleSet({ type, identifier }: Subject): boolean {
    const isMain = type === "IPRuleSet" && identifier === "main";
    if (isMain && this.#mode === "read") this.#configuration.rulesAt = "rule-set";
    return isMain;
  }

  #enter(words: string[]): void {
    const [first = "/"] = words;
    if (first === "/") this.#context = [];
    else if (first === "..") this.#context.pop();
    else {
      const subject = this.#subject(words);
      this.#context.push(this.#isMainRuleSet(subject) ? this.#configuration.root : this.#require(subject));
    }
  }

  #add(command: Command): void {
    const subject = this.#subject(command.words);
    if (this.#isMainRuleSet(subject)) return;
    const { type, identifier, siblings } = subject;
    const fresh = createObject(type, identifier === undefined ? {} : { Name: identifier });
    const index = this.#assign(fresh, command, "add");
    const isIndexed = namingOf(fresh) === "indexed";
    if (namingOf(fresh) === "named" && !nameOf(fresh)) this.#fail(`The ${type} needs a name.`);
    const existing = isIndexed ? this.#findTwin(fresh, siblings) : siblings.named(type, nameOf(fresh))[0];
    if (isIndexed && this.#mode === "plan")
      siblings.places(type).noteAdded({ line: this.#line, object: existing ?? fresh, index, existed: !!existing });
    if (!existing) {
      siblings.add(fresh);
      if (index) siblings.move(fresh, index);
    } else if (this.#added.has(existing)) {
      this.#fail(`The script adds this ${type} twice.`);
    } else {
      const original = { ...existing, properties: { ...existing.properties } };
      this.notes.readded.push({ line: this.#line, object: existing, original });
      if (this.#mode === "plan") resetTo(existing, fresh);
      this.#assign(existing, command, "add", siblings);
    }
    this.#added.add(existing ?? fresh);
  }

  /** The rule or route that an earlier run of the same line made: it has the name, or, having none, the values. */
  #findTwin(fresh: ConfigObject, siblings: Siblings): ConfigObject | undefined {
    if (this.#mode === "read") return undefined;
    const namesakes = siblings.named(fresh.type, nameOf(fresh)).filter((each) => !this.#added.has(each));
    const holds = (each: ConfigObject): boolean => conflictsBetween(each, fresh).length === 0;
    return namesakes.find(holds) ?? (nameOf(fresh) ? namesakes[0] : undefined);
  }

  #set(command: Command): void {
    const subject = this.#subject(command.words);
    const object = this.#require(subject);
    const index = this.#assign(object, command, "set", subject.siblings);
    if (!index) return;
    subject.siblings.places(subject.type).noteMovedOrDeleted(object);
    subject.siblings.move(object, index);
  }

  #delete({ words }: Command): void {
    const subject = this.#subject(words);
    const object = this.#find(subject);
    subject.siblings.places(subject.type).noteMovedOrDeleted(object);
    if (object) subject.siblings.remove(object);
    else {
      if (this.#mode === "plan") this.#refuseWrongType(subject);
      this.notes.absent.push(this.#line);
    }
  }

  /** Deleting what is not there is no error, since the script may have run before. A slip in the type must not pass as that. */
  #refuseWrongType({ type, identifier = "", siblings }: Subject): void {
    const name = BY_NUMBER.exec(identifier)?.[2] ?? identifier;
    const definition = definitionOf(type);
    const isAkin = (other: string): boolean =>
      definition
        ? (RULE_TYPES.has(type) && RULE_TYPES.has(other)) ||
          (!!definition.kind && definition.kind === TYPES[other]?.kind)
        : siblings.list(type).length === 0;
    const actual = Object.keys(TYPES).find((other) => isAkin(other) && name && siblings.named(other, name).length > 0);
    if (actual) this.#fail(`There is no ${type} "${name}". The object of that name has the type ${actual}.`);
  }

  /** Returns the `Index` that the line gives, if any. */
  #assign(
    object: ConfigObject,
    { properties, options }: Command,
    verb: "add" | "set",
    siblings?: Siblings,
  ): number | undefined {
    let index: number | undefined;
    for (const [typed, text] of properties) {
      const known = Object.keys(object.properties).find((name) => name.toLowerCase() === typed.toLowerCase());
      const name = known ?? this.#normaliser.propertyName(object.type, typed);
      const [value, current] = [this.#normaliser.value(object.type, name, text), object.properties[name]];
      if (name === "Index")
        index = /^[1-9]\d*$/.test(text) ? Number(text) : this.#fail("Index must be a number from 1.");
      else if (name === "Name" && siblings) siblings.rename(object, text || undefined);
      else if (value === undefined) delete object.properties[name];
      else if (name === "__proto__") this.#fail("That is not a property.");
      else object.properties[name] = typeof current === "object" ? this.chooseSecret(current, value, verb) : value;
    }
    if (options.has("disable") || options.has("enable")) object.disabled = options.has("disable");
    return index;
  }
}
