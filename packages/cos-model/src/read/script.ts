import { type ScriptLine, splitScript } from "@pi-clavister/cos-cli-framing/syntax";
import { ROOT_TYPE } from "../schema/definition.ts";
import { type Configuration, createObject, ModelError } from "../tree/tree.ts";
import { Editor } from "./editor.ts";
import { ExportEditor } from "./export-editor.ts";
import { formatOfExport } from "./export-frame.ts";
import type { Normaliser } from "./values.ts";

/** Commands that scripts in the field hold beside their edits. */
const NO_EDIT = /^(?:activate|commit|echo|show)\b/i;
const FORCED = /\s-force$/;

/** Nothing marks a script's end, but a generated one has `-force` on every `add`, and closes each context. */
function looksCut(text: string, lines: ScriptLine[], depth: number): boolean {
  const adds = lines.filter(({ command }) => command.startsWith("add "));
  const last = lines.at(-1);
  const isGenerated = adds.length > 1 && adds.every((line) => line === last || FORCED.test(line.command));
  if (!isGenerated || !last) return false;
  const endsInMidLine =
    !/[\r\n]\s*$/.test(text) && !/\s-force$|^cc(?: \.\.| \/)?$|^(?:activate|commit)$/.test(last.command);
  return endsInMidLine || depth > 0;
}

export function readScript(text: string, normaliser: Normaliser): Configuration {
  const lines = splitScript(text);
  const format = formatOfExport(text);
  const configuration: Configuration = { root: createObject(ROOT_TYPE), source: "script", rulesAt: "root", stamps: {} };
  const editor = format ? new ExportEditor(configuration, normaliser, format) : new Editor(configuration, normaliser);
  for (const line of lines) {
    if (/[^\P{Cc}\t]/u.test(line.command))
      throw new ModelError("It holds a control character. Remove it.", line.number);
    if (!NO_EDIT.test(line.command)) editor.apply(line);
  }
  if (looksCut(text, lines, editor.depth)) {
    const fix = 'Use a whole one. If it is whole, end it with "cc /" and a line break.';
    throw new ModelError(`The script seems to be cut off here. ${fix}`, lines.at(-1)?.number);
  }
  if (configuration.root.children.length === 0)
    throw new ModelError("The file holds no object. Give a config.bak, its XML or a script.");
  editor.finish();
  return configuration;
}
