// An `add` of an object that is there already holds only if the two are the same.

import { differingProperties } from "../compare/match.ts";
import { mayBeDefault } from "../schema/defaults.ts";
import { isNote } from "../schema/schema.ts";
import type { Equality } from "../tree/equality.ts";
import type { ConfigObject } from "../tree/tree.ts";

const SWITCHED_OFF = new Set(["false", "none", "auto", "default", "0", "any-region"]);

/**
 * What tells the two apart. A file leaves out most defaults, so what only the `add` gives may be one. What only the file
 * has is somebody's setting, unless it is switched off or a comment.
 */
export function conflictsBetween(existing: ConfigObject, added: ConfigObject, equality: Equality): string[] {
  const names = differingProperties(existing, added, equality).filter((name) => {
    const [there, given] = [existing.properties[name], added.properties[name]];
    if (there !== undefined && given !== undefined) return true;
    if (isNote(added.type, name) && given === undefined) return false;
    if (equality.defaultOf(added.type, name)) return true;
    return given === undefined
      ? !SWITCHED_OFF.has(String(there).toLowerCase())
      : !mayBeDefault(added.type, name, String(given));
  });
  return existing.disabled === added.disabled ? names : [...names, "disabled state"];
}

/** Takes from an existing object what the `add` does not give it, so that the script's later lines must put it back. */
export function resetTo(existing: ConfigObject, added: ConfigObject, equality: Equality): void {
  for (const name of conflictsBetween(existing, added, equality))
    if (!(name in added.properties)) delete existing.properties[name];
  existing.disabled = added.disabled;
}
