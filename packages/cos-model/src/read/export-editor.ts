import { namingOf } from "../schema/schema.ts";
import { type ConfigObject, type Configuration, nameOf, PLACEHOLDER } from "../tree/tree.ts";
import { Editor, type Subject } from "./editor.ts";
import type { Normaliser } from "./values.ts";

/** An export spells a line break as `&#10;`. */
export function restoreControls(text: string): string {
  return text.replace(/&#(\d{1,5});/g, (_, code) => String.fromCharCode(Number(code)));
}

function restoreAll({ properties, children }: ConfigObject): void {
  for (const [name, value] of Object.entries(properties))
    if (typeof value === "string" && value.includes("&#")) properties[name] = restoreControls(value);
  for (const child of children) restoreAll(child);
}

/** Reads an export, in which `cc` enters the object that was just added: names may repeat, be missing or be masked. */
export class ExportEditor extends Editor {
  readonly #format: number;
  #isEntering = false;

  constructor(configuration: Configuration, normaliser: Normaliser, format: number) {
    super(configuration, normaliser);
    this.#format = format;
  }

  override finish(): void {
    super.finish();
    restoreAll(this.configuration.root);
  }

  protected override enter(words: string[]): void {
    this.#isEntering = true;
    super.enter(words);
    this.#isEntering = false;
  }

  protected override find(subject: Subject): ConfigObject | undefined {
    const { type, identifier, siblings } = subject;
    const last = this.#isEntering ? siblings.list(type).at(-1) : undefined;
    if (last?.type !== type) return super.find(subject);
    // Format 1 gave a number, which is wrong once someone has put a line above it.
    const isOldNumber = this.#format === 1 && namingOf(last) === "indexed" && /^\d+$/.test(identifier ?? "");
    const isMeant = identifier === undefined || identifier === nameOf(last) || identifier.includes(PLACEHOLDER);
    return isMeant || isOldNumber ? last : super.find(subject);
  }
}
