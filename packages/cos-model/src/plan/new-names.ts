import { parseCommand, type ScriptLine, withoutCategory } from "@pi-clavister/cos-cli-framing/syntax";
import { splitIdentifier } from "../read/editor.ts";

const RENAME = /^set\s.*\sName=/i;

/** The new names that a script gives. Where it has run before, its objects are found under those. */
export class NewNames {
  readonly #newNames = new Map<string, string>();

  constructor(lines: ScriptLine[]) {
    for (const { command } of lines.filter((line) => RENAME.test(line.command))) {
      try {
        const { words, properties } = parseCommand(command);
        const [type = "", path = ""] = withoutCategory(words);
        const [, newName] = [...properties].find(([property]) => property.toLowerCase() === "name") ?? [];
        const { name } = splitIdentifier(path.split("/").at(-1) ?? "");
        if (name && newName) this.#newNames.set(`${type.toLowerCase()} ${name}`, newName);
      } catch {
        // The line is refused, with its number, when its turn comes.
      }
    }
  }

  of(type: string, name: string): string[] {
    const names: string[] = [];
    const next = (old: string): string | undefined => this.#newNames.get(`${type.toLowerCase()} ${old}`);
    for (let each = next(name); each && !names.includes(each); each = next(each)) names.push(each);
    return names;
  }
}
