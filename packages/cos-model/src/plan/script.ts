import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { Editor } from "../edit/editor.ts";
import { conflictsBetween } from "../edit/twin.ts";
import { Normaliser } from "../read/values.ts";
import { type Configuration, cloneObject, ModelError, Secret, type Value } from "../tree.ts";

export interface PlanOptions {
  alsoSecret?: (property: string) => boolean;
  /** The value of a secret reference, where it has one yet. */
  resolve?: (reference: string) => string | undefined;
  /** This script has been run here before, so the random keys that it sets are in place. */
  ranBefore?: boolean;
}

export interface Planned {
  after: Configuration;
  /** Lines that delete something that is not there. */
  absent: number[];
  /** It names an object by its number, so a second run could hit another. */
  isPositional: boolean;
  /** How many existing secrets were left alone although the script gives one. */
  keptSecrets: number;
}

export function copyOf(configuration: Configuration): Configuration {
  return { ...configuration, root: cloneObject(configuration.root) };
}

/** The configuration that a script would leave. What already holds changes nothing. Throws `ModelError`. */
export function planScript(
  before: Configuration,
  lines: ScriptLine[],
  { alsoSecret, resolve, ranBefore }: PlanOptions = {},
): Planned {
  const after = copyOf(before);
  const editor = new Editor(after, new Normaliser(alsoSecret), "plan");
  let keptSecrets = 0;
  editor.chooseSecret = (current, written, verb): Value => {
    if (!(current instanceof Secret && written instanceof Secret)) return written;
    if (current.equals(new Secret(resolve?.(written.reveal()) ?? written.reveal()))) return current;
    const isRandom = written.reveal().startsWith("{{random:");
    if (!(verb === "add" ? isRandom || current.isWithheld : isRandom && ranBefore)) return written;
    keptSecrets++;
    return current;
  };
  for (const line of lines) editor.apply(line);
  editor.finish();
  const { readded, absent, isPositional } = editor.notes;
  for (const { line, object, original } of readded) {
    const other = conflictsBetween(original, object);
    if (other.length === 0) continue;
    throw new ModelError(
      `That ${object.type} exists, with another ${other.join(", ")}. Use set, or another name.`,
      line,
    );
  }
  return { after, absent, isPositional, keptSecrets };
}
