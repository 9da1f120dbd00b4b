import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { differingProperties } from "../compare/match.ts";
import { Editor } from "../edit/editor.ts";
import { Normaliser } from "../read/values.ts";
import { type Configuration, cloneObject, ModelError, Secret, type Value } from "../tree.ts";

export interface PlanOptions {
  alsoSecret?: (property: string) => boolean;
  /** The value of a secret reference, where it has one yet. */
  resolve?: (reference: string) => string | undefined;
  /** This script has been run here before, so the secrets that it sets, and that cannot be compared, are in place. */
  ranBefore?: boolean;
}

export interface Planned {
  after: Configuration;
  /** Lines that delete something that is not there. */
  absent: number[];
  /** It deletes or moves by number, so a second run would hit other objects. */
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
    const cannotCompare = current.isWithheld || written.reveal().startsWith("{{random:");
    if (!cannotCompare || (verb === "set" && !ranBefore)) return written;
    keptSecrets++;
    return current;
  };
  for (const line of lines) editor.apply(line);
  editor.finish();
  const { readded, absent, isPositional } = editor.notes;
  for (const { line, object, original } of readded) {
    // A property that the file leaves out may have this very value as its default.
    const other = differingProperties(original, object).filter((name) => name in original.properties);
    if (other.length === 0) continue;
    throw new ModelError(
      `A ${object.type} of that name exists, with another ${other.join(" and ")}. Use set, or another name.`,
      line,
    );
  }
  return { after, absent, isPositional, keptSecrets };
}
