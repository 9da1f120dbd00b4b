import type { Command, ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import type { Subject } from "../read/editor.ts";
import { ExportEditor } from "../read/export-editor.ts";
import type { Normaliser } from "../read/values.ts";
import { isKnownType, isRuleEntry, mayHoldObjects, namingOf } from "../schema/schema.ts";
import { type ConfigObject, type Configuration, createObject, nameOf, PLACEHOLDER } from "../tree/tree.ts";
import { findWordProblem } from "./words.ts";

/** Reads an export that someone has edited. Every word must be understood. */
export class DesiredEditor extends ExportEditor {
  /** The last line that gave each object its values. */
  readonly lines: Map<ConfigObject, number> = new Map();
  /** A firewall may hold what no script may say, so its own lines pass. */
  readonly #exported: ReadonlySet<string>;
  #isEdited = false;
  #verb = "";

  constructor(configuration: Configuration, normaliser: Normaliser, format: number, exported: ReadonlySet<string>) {
    super(configuration, normaliser, format);
    this.#exported = exported;
  }

  override apply(line: ScriptLine): void {
    this.#isEdited = !this.#exported.has(line.command);
    super.apply(line);
  }

  override finish(): void {
    if (this.depth > 0) this.fail('A context is still open here. Each cc needs its "cc ..".');
    super.finish();
  }

  protected override parse(line: string): Command {
    if (/[^\P{Cc}\t]/u.test(line)) this.fail("It holds a control character. Remove it.");
    const command = super.parse(line);
    this.#verb = command.verb.toLowerCase();
    const problem = this.#isEdited && findWordProblem(line, command, (typed) => this.normaliser.typeName(typed));
    return problem ? this.fail(problem) : command;
  }

  protected override enter(words: string[]): void {
    if (words[0] === ".." && this.depth === 0) this.fail('This "cc .." has no context to leave. Remove it.');
    super.enter(words);
  }

  protected override subject(words: string[]): Subject {
    const subject = super.subject(words);
    const { type, identifier } = subject;
    if (this.context.at(-1) === this.configuration.root && !isRuleEntry(type))
      this.fail(`IPRuleSet main holds only rules. Put the ${type} outside it.`);
    if (!this.#isEdited) return subject;
    if (this.#verb === "cc" && !mayHoldObjects(type)) this.fail(`cc cannot enter ${type}: it holds no objects.`);
    if (this.#verb === "delete") this.fail("To delete an object, remove its line.");
    const isSingleton = isKnownType(type) && namingOf(createObject(type)) === "singleton";
    if (isSingleton && (identifier !== undefined || this.#verb === "add"))
      this.fail(`There is one ${type}, which has no name. Use set.`);
    if (type === "IPRuleSet" && identifier === "main" && (this.#verb !== "cc" || this.depth > 0))
      this.fail("IPRuleSet main can only be entered, with cc from the root.");
    return subject;
  }

  protected override supply(subject: Subject): ConfigObject {
    const { type, identifier } = subject;
    if (identifier === undefined && namingOf(createObject(type)) === "singleton") return super.supply(subject);
    this.fail(`No line above adds this ${type}. Check the name and the context.`);
  }

  protected override set(subject: Subject, command: Command): void {
    const { type, identifier } = subject;
    if (identifier !== undefined || namingOf(createObject(type)) !== "singleton")
      this.fail(`An export gives each ${type} one line, with add. Edit that line, or write one.`);
    super.set(subject, command);
  }

  protected override insert(fresh: ConfigObject, index: number | undefined, { siblings }: Subject): void {
    if (index) this.fail("The order of the lines is the order of the objects. Leave out Index, and move the line.");
    const name = nameOf(fresh);
    const isUnique = isKnownType(fresh.type) && namingOf(fresh) === "named" && !name?.includes(PLACEHOLDER);
    if (isUnique && siblings.named(fresh.type, name).length > 0)
      this.fail(`The file adds this ${fresh.type} twice. Keep one line.`);
    siblings.add(fresh);
  }

  protected override assign(...given: Parameters<ExportEditor["assign"]>): number | undefined {
    this.lines.set(given[0], this.line);
    return super.assign(...given);
  }
}
