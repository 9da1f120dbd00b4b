import type { Command } from "@pi-clavister/cos-cli-framing/syntax";
import { Editor, type Subject, splitIdentifier } from "../read/editor.ts";
import type { Normaliser } from "../read/values.ts";
import { isKnownProperty, isKnownType, isRuleEntry, mayHoldObjects, namingOf } from "../schema/schema.ts";
import type { Equality } from "../tree/equality.ts";
import type { Siblings } from "../tree/siblings.ts";
import {
  type ConfigObject,
  type Configuration,
  cloneObject,
  createObject,
  nameOf,
  Secret,
  type Value,
} from "../tree/tree.ts";
import type { NewNames } from "./new-names.ts";
import { ScriptedOrder } from "./order.ts";
import { conflictsBetween, resetTo } from "./twin.ts";
import { findWordProblem } from "./words.ts";

/** A line, with the type and identifier that it gives. */
export interface Mention {
  line: number;
  type: string;
  identifier: string;
}

/** What an `add` does where its object is there already, with another secret or a masked one. */
export type SecretClash = (given: Secret, there: Secret) => "keep" | "replace" | "refuse";

/** What can be judged only when the whole script has been applied. */
export interface EditNotes {
  /** What the script adds, whether it was there already or not. */
  added: Set<ConfigObject>;
  removed: Set<ConfigObject>;
  /** Objects that an `add` found there, with how they looked. */
  readded: { line: number; object: ConfigObject; original: ConfigObject }[];
  /** Lines that delete or rename what is not there. */
  absent: Mention[];
  /** Stand-ins for objects that are not there. That is right only if the script goes on to delete them. */
  standIns: Map<ConfigObject, Mention>;
  /** Objects that were found under their new name, or at another number. That is right only if they stay as they are. */
  presumed: Map<ConfigObject, Mention & { original: ConfigObject; order: ScriptedOrder }>;
  /** Lines whose object is known by its number alone, so that a second run could hit another. */
  positional: { line: number; object: ConfigObject; isBareEdit: boolean }[];
  /** Secrets that an `add` gave to an object that keeps its own. */
  kept: { given: Secret; there: Secret }[];
  orders: Map<ConfigObject[], ScriptedOrder>;
}

/** Applies a user's script. Every word must be understood, and what holds already changes nothing. */
export class ScriptEditor extends Editor {
  readonly notes: EditNotes = {
    added: new Set(),
    removed: new Set(),
    readded: [],
    absent: [],
    standIns: new Map(),
    presumed: new Map(),
    positional: [],
    kept: [],
    orders: new Map(),
  };
  readonly #newNames: NewNames;
  readonly #settle: SecretClash;
  readonly #equality: Equality;
  #verb = "";

  constructor(
    configuration: Configuration,
    normaliser: Normaliser,
    newNames: NewNames,
    settle: SecretClash,
    equality: Equality,
  ) {
    super(configuration, normaliser);
    this.#newNames = newNames;
    this.#settle = settle;
    this.#equality = equality;
  }

  protected override parse(line: string): Command {
    const command = super.parse(line);
    const problem = findWordProblem(line, command, (typed) => this.normaliser.typeName(typed));
    this.#verb = command.verb.toLowerCase();
    return problem ? this.fail(problem) : command;
  }

  protected override subject(words: string[]): Subject {
    const subject = super.subject(words);
    const { type, identifier } = subject;
    const naming = isKnownType(type) ? namingOf(createObject(type)) : undefined;
    if (this.context.at(-1) === this.configuration.root && !isRuleEntry(type))
      this.fail(`IPRuleSet main holds only rules. For ${type}, go back with "cc /" first.`);
    if (this.#verb === "cc" && !mayHoldObjects(type)) this.fail(`cc cannot enter ${type}: it holds no objects.`);
    if (naming === "singleton" && (identifier !== undefined || this.#verb === "add" || this.#verb === "delete"))
      this.fail(`There is one ${type}, which has no name. Use set.`);
    const needsIdentifier = this.#verb === "delete" || (this.#verb !== "add" && naming && naming !== "singleton");
    if (needsIdentifier && !identifier) this.fail("Give the object's type, and then its name or number.");
    if (type === "IPRuleSet" && identifier === "main" && (this.#verb !== "cc" || this.depth > 0))
      this.fail("IPRuleSet main can only be entered, with cc from the root.");
    return subject;
  }

  protected override isMainRuleSet({ type, identifier }: Subject): boolean {
    return type === "IPRuleSet" && identifier === "main";
  }

  protected override find(subject: Subject): ConfigObject | undefined {
    const { type, identifier, siblings } = subject;
    if (identifier === undefined) return super.find(subject);
    const isIndexed = namingOf(siblings.list(type)[0] ?? createObject(type)) === "indexed";
    const { number, name } = isIndexed ? splitIdentifier(identifier) : { number: undefined, name: identifier };
    if (name === undefined || name === "") return this.#atNumber(subject, number ?? 0);
    const namesakes = siblings.named(type, name);
    if (
      namesakes.length === 0 &&
      siblings.named(type, undefined).some(({ properties }) => Object.values(properties).includes(name))
    )
      this.fail(`"${name}" is a value of a ${type} here, not its name. Give its number alone.`);
    if (number !== undefined && namesakes.length > 0) return this.#atNumberAmong(namesakes, subject, number);
    if (namesakes.length > 1) this.fail(`More than one ${type} has that name. Give its number too, as in 2(${name}).`);
    return namesakes[0] ?? this.#underNewName(subject, name);
  }

  protected override supply(subject: Subject): ConfigObject {
    const { type, identifier, siblings } = subject;
    if (identifier === undefined) return super.supply(subject);
    const standIn = createObject(type, { Name: splitIdentifier(identifier).name ?? identifier });
    // A configuration that was read from a script may leave out what is predefined.
    if (this.configuration.source === "script" && namingOf(standIn) === "named") return super.supply(subject);
    this.notes.standIns.set(standIn, this.#mention(subject));
    this.#orderOf(subject);
    siblings.add(standIn);
    return standIn;
  }

  protected override insert(fresh: ConfigObject, index: number | undefined, subject: Subject, command: Command): void {
    const { siblings } = subject;
    const { added, readded, standIns } = this.notes;
    if (this.context.some((parent) => standIns.has(parent))) this.fail("The context is not there.");
    const existing = this.#findTwin(fresh, siblings);
    if (existing && added.has(existing)) this.fail(`The script adds this ${fresh.type} twice.`);
    this.#notePlacing(subject, { verb: "add", object: existing ?? fresh, index, existed: !!existing });
    added.add(existing ?? fresh);
    if (!existing) {
      siblings.add(fresh, index);
      return;
    }
    readded.push({
      line: this.line,
      object: existing,
      original: { ...existing, properties: { ...existing.properties } },
    });
    resetTo(existing, fresh, this.#equality);
    this.assign(existing, command, siblings);
  }

  protected override set(subject: Subject, command: Command): void {
    const { type, siblings } = subject;
    const object = this.require(subject);
    const index = this.assign(object, command, siblings);
    if (namingOf(object) === "named" && siblings.named(type, nameOf(object)).length > 1)
      this.fail(`Another ${type} has that name already.`);
    if (namingOf(object) === "named" && !nameOf(object)) this.fail(`The ${type} needs a name.`);
    if (!index) return;
    this.#notePlacing(subject, { verb: "move", object, index });
    siblings.move(object, index);
  }

  protected override delete(subject: Subject): void {
    const { absent, removed, standIns } = this.notes;
    const object = this.find(subject);
    const isThere = object && !standIns.has(object);
    if (!isThere) absent.push(this.#mention(subject));
    this.#notePlacing(subject, { verb: "delete", object: isThere ? object : undefined });
    if (!object) return;
    subject.siblings.remove(object);
    const mark = (each: ConfigObject): void => {
      removed.add(each);
      for (const child of each.children) mark(child);
    };
    mark(object);
  }

  protected override choose(object: ConfigObject, property: string, given: Value | undefined): Value | undefined {
    const there = object.properties[property];
    if (given === undefined && there === undefined && !isKnownProperty(object.type, property)) {
      // A misspelt name would unset nothing, and pass as done. For a new object it is sent, and the firewall decides.
      if (this.#verb === "set")
        this.fail(`This ${object.type} has no ${property} to unset. Check the spelling, or leave it out.`);
      return this.notes.added.has(object) ? undefined : "";
    }
    if (!(there instanceof Secret && given instanceof Secret)) return given;
    if (there.equals(given) && there.isWithheld && /^[*•]+$/.test(given.reveal()))
      this.fail(`That is how the firewall masks ${property}, not its value. Leave it out, or give the real one.`);
    if (there.equals(given)) return there;
    const choice = this.#verb === "add" && this.#settle(given, there);
    const { original } = this.notes.readded.at(-1) ?? {};
    if (choice === "replace" && original) original.properties[property] = given;
    if (choice !== "keep") return given;
    this.notes.kept.push({ given, there });
    return there;
  }

  #mention({ type, identifier = "" }: Subject): Mention {
    return { line: this.line, type, identifier };
  }

  #orderOf({ type, siblings }: Subject): ScriptedOrder {
    const list = siblings.list(type);
    const order = this.notes.orders.get(list) ?? new ScriptedOrder(list);
    this.notes.orders.set(list, order);
    return order;
  }

  #notePlacing(subject: Subject, placing: Omit<Parameters<ScriptedOrder["note"]>[0], "line">): void {
    if (namingOf(placing.object ?? createObject(subject.type)) === "indexed")
      this.#orderOf(subject).note({ ...placing, line: this.line });
    else if (placing.index) this.fail(`${subject.type} objects have no order, so leave out Index.`);
  }

  #atNumber(subject: Subject, number: number): ConfigObject {
    const { type, siblings } = subject;
    if (number >= this.#orderOf(subject).firstDeleted)
      this.fail(
        `After the delete above, number ${number} can mean two objects. Give its name, or delete last and from the bottom up.`,
      );
    const object = siblings
      .list(type)
      .slice(number - 1, number)
      .find((each) => !this.notes.standIns.has(each));
    if (object?.type !== type)
      this.fail(
        object
          ? `Number ${number} has the type ${object.type}.`
          : `There is no ${type} ${number} here. Check the number and the context.`,
      );
    const isBareEdit = this.#verb !== "cc" && nameOf(object) !== undefined;
    if (!this.notes.added.has(object)) this.notes.positional.push({ line: this.line, object, isBareEdit });
    return object;
  }

  /** The number may be the one that it has now, or the one from the answer that the script was written from. */
  #atNumberAmong(namesakes: ConfigObject[], subject: Subject, number: number): ConfigObject {
    const { type, siblings } = subject;
    const candidates = [siblings.list(type)[number - 1], this.#orderOf(subject).atStart[number - 1]];
    const [object, rival] = namesakes.filter((each) => candidates.includes(each));
    if (namesakes.length === 1) return object ?? this.#presume(namesakes[0] as ConfigObject, subject);
    const numbers = namesakes.map((each) => siblings.list(type).indexOf(each) + 1).join(", ");
    if (!object) this.fail(`No ${type} of that name has number ${number}. They have the numbers ${numbers}.`);
    if (rival)
      this.fail(`After the lines above, number ${number} can mean two objects of that name. Edit from the bottom up.`);
    this.notes.positional.push({ line: this.line, object, isBareEdit: false });
    return object;
  }

  #underNewName(subject: Subject, name: string): ConfigObject | undefined {
    const newNames = this.#verb === "delete" ? [] : this.#newNames.of(subject.type, name);
    const [renamed, namesake] = newNames.flatMap((each) => subject.siblings.named(subject.type, each));
    if (!renamed || namesake) return undefined;
    this.notes.absent.push(this.#mention(subject));
    return this.#presume(renamed, subject);
  }

  #presume(object: ConfigObject, subject: Subject): ConfigObject {
    const { presumed } = this.notes;
    if (!presumed.has(object))
      presumed.set(object, { ...this.#mention(subject), original: cloneObject(object), order: this.#orderOf(subject) });
    return object;
  }

  /** The object that an earlier run of the same line made: it has the name, or, having none, the values. */
  #findTwin(fresh: ConfigObject, siblings: Siblings): ConfigObject | undefined {
    const all = siblings.named(fresh.type, nameOf(fresh));
    if (all.some((each) => this.notes.standIns.has(each))) this.fail("It is edited before it is added.");
    if (namingOf(fresh) !== "indexed") return all[0];
    const namesakes = all.filter((each) => !this.notes.added.has(each));
    const holds = (each: ConfigObject): boolean => conflictsBetween(each, fresh, this.#equality).length === 0;
    return namesakes.find(holds) ?? (nameOf(fresh) ? namesakes[0] : undefined);
  }
}
