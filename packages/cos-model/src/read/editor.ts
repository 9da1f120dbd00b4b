import {
  type Command,
  CommandLineError,
  parseCommand,
  type ScriptLine,
  withoutCategory,
} from "@pi-clavister/cos-cli-framing/syntax";
import { mayHaveFolderPath, namingOf } from "../schema/schema.ts";
import { Siblings } from "../tree/siblings.ts";
import { type ConfigObject, type Configuration, createObject, ModelError, nameOf, type Value } from "../tree/tree.ts";
import { MAX_DEPTH, type Normaliser } from "./values.ts";

/** What a line names. */
export interface Subject {
  type: string;
  identifier: string | undefined;
  siblings: Siblings;
}

/** The parts of `web`, `2` or `2(web)`. */
export function splitIdentifier(identifier: string): { number?: number; name?: string } {
  const [, number, name] = /^(\d+)(?:\((.*)\))?$/.exec(identifier) ?? [];
  return number ? { number: Number(number), name } : { name: identifier };
}

/** Applies `add`, `set`, `delete` and `cc` to a configuration. What a line names and none defines is taken to be predefined. */
export class Editor {
  protected readonly configuration: Configuration;
  protected readonly normaliser: Normaliser;
  protected readonly siblings: Map<ConfigObject, Siblings> = new Map();
  /** `IPRuleSet main` is the root once more. */
  protected context: ConfigObject[] = [];
  protected line = 0;

  constructor(configuration: Configuration, normaliser: Normaliser) {
    this.configuration = configuration;
    this.normaliser = normaliser;
  }

  get depth(): number {
    return this.context.length;
  }

  apply({ number, command }: ScriptLine): void {
    this.line = number;
    const parsed = this.parse(command);
    const verb = parsed.verb.toLowerCase();
    if (verb === "cc") this.enter(parsed.words);
    else if (verb === "add") this.add(this.subject(parsed.words), parsed);
    else if (verb === "set") this.set(this.subject(parsed.words), parsed);
    else if (verb === "delete") this.delete(this.subject(parsed.words));
    else this.fail("Only add, set, delete and cc can stand here, written in full.");
  }

  finish(): void {
    for (const siblings of this.siblings.values()) siblings.finish();
  }

  protected fail(problem: string): never {
    throw new ModelError(problem, this.line);
  }

  protected parse(command: string): Command {
    try {
      return parseCommand(command);
    } catch (error) {
      if (!(error instanceof CommandLineError)) throw error;
      this.fail(error.message);
    }
  }

  protected subject(words: string[]): Subject {
    const [typed = "", path, surplus] = withoutCategory(words);
    if (!/^[A-Z]\w*$/i.test(typed)) this.fail("An object type is missing.");
    if (surplus !== undefined) this.fail("There is a word too many. Put a value with spaces in double quotes.");
    let siblings = this.#childrenOf(this.context.at(-1) ?? this.configuration.root);
    const type = siblings.spelling(this.normaliser.typeName(typed));
    const steps = mayHaveFolderPath(type) ? (path?.split("/") ?? []) : [path];
    if (steps.length + this.depth > MAX_DEPTH) this.fail(`Objects are nested more than ${MAX_DEPTH} deep.`);
    for (const identifier of steps.slice(0, -1)) {
      siblings = this.#childrenOf(this.require({ type: "AddressFolder", identifier, siblings }));
    }
    return { type, identifier: steps.at(-1), siblings };
  }

  protected find({ type, identifier, siblings }: Subject): ConfigObject | undefined {
    if (identifier === undefined) {
      const [only, another] = siblings.list(type).filter((object) => object.type === type);
      const isSingleton = !only || (!another && (namingOf(only) === "singleton" || nameOf(only) === undefined));
      return isSingleton ? only : this.fail(`Say which ${type}, by its name or number.`);
    }
    const { number, name } = splitIdentifier(identifier);
    const numbered = number ? siblings.list(type)[number - 1] : undefined;
    if (numbered?.type === type && namingOf(numbered) === "indexed" && (!name || name === nameOf(numbered)))
      return numbered;
    // A generated script enters the folder that it has just added.
    return siblings.named(type, name ?? identifier).at(-1);
  }

  protected require(subject: Subject): ConfigObject {
    return this.find(subject) ?? this.supply(subject);
  }

  /** For an object that a line needs, and that is not there. */
  protected supply(subject: Subject): ConfigObject {
    const { type, identifier, siblings } = subject;
    const object = createObject(type, identifier === undefined ? {} : { Name: identifier });
    if (namingOf(object) === "indexed" && identifier !== undefined)
      this.fail(`There is no ${type} "${identifier}" here. Check the name and the context.`);
    siblings.add(object);
    return object;
  }

  protected isMainRuleSet({ type, identifier }: Subject): boolean {
    const isMain = type === "IPRuleSet" && identifier === "main";
    if (isMain) this.configuration.rulesAt = "rule-set";
    return isMain;
  }

  protected enter(words: string[]): void {
    const [first = "/"] = words;
    if (first === "/") this.context = [];
    else if (first === "..") this.context.pop();
    else {
      const subject = this.subject(words);
      this.context.push(this.isMainRuleSet(subject) ? this.configuration.root : this.require(subject));
    }
  }

  protected add(subject: Subject, command: Command): void {
    if (this.isMainRuleSet(subject)) return;
    const { type, identifier } = subject;
    const fresh = createObject(type, identifier === undefined ? {} : { Name: identifier });
    const index = this.assign(fresh, command);
    if (namingOf(fresh) === "named" && !nameOf(fresh)) this.fail(`The ${type} needs a name.`);
    this.insert(fresh, index, subject, command);
  }

  protected insert(fresh: ConfigObject, index: number | undefined, { siblings }: Subject, command: Command): void {
    const [existing] = namingOf(fresh) === "indexed" ? [] : siblings.named(fresh.type, nameOf(fresh));
    if (existing) this.assign(existing, command, siblings);
    else siblings.add(fresh, index);
  }

  protected set(subject: Subject, command: Command): void {
    const object = this.require(subject);
    const index = this.assign(object, command, subject.siblings);
    if (index) subject.siblings.move(object, index);
  }

  protected delete(subject: Subject): void {
    const object = this.find(subject);
    if (object) subject.siblings.remove(object);
  }

  /** What a property is given, where a line writes a value or, with undefined, unsets it. */
  protected choose(_object: ConfigObject, _property: string, written: Value | undefined): Value | undefined {
    return written;
  }

  /** Returns the `Index` that the line gives, if any. `siblings` are those of an object that has its place already. */
  protected assign(object: ConfigObject, { properties, options }: Command, siblings?: Siblings): number | undefined {
    let index: number | undefined;
    for (const [typed, text] of properties) {
      const known = Object.keys(object.properties).find((name) => name.toLowerCase() === typed.toLowerCase());
      const name = known ?? this.normaliser.propertyName(object.type, typed);
      if (name === "__proto__") this.fail("That is not a property.");
      if (name === "Index") {
        index = /^[1-9]\d*$/.test(text) ? Number(text) : this.fail("Index must be a number from 1.");
        continue;
      }
      const value = this.choose(object, name, this.normaliser.value(object.type, name, text));
      if (name === "Name" && siblings) siblings.rename(object, value?.toString());
      else if (value === undefined) delete object.properties[name];
      else object.properties[name] = value;
    }
    for (const option of options.keys())
      if (/^(?:dis|en)able$/i.test(option)) object.disabled = option.toLowerCase() === "disable";
    return index;
  }

  #childrenOf(parent: ConfigObject): Siblings {
    const siblings = this.siblings.get(parent) ?? new Siblings(parent);
    this.siblings.set(parent, siblings);
    return siblings;
  }
}
