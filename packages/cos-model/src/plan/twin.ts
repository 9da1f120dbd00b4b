// An `add` of an object that is there already holds only if the two are the same.
import { differingProperties } from "../compare/match.ts";
import { mayBeDefault } from "../schema/defaults.ts";
import type { ConfigObject } from "../tree/tree.ts";

const SWITCHED_OFF = /^(?:False|None|Auto|Default|0|any-region)$/i;

/**
 * What tells the two apart. A file leaves out most defaults, so what only the `add` gives may be one. What only the file
 * has is somebody's setting, unless it is switched off or a comment.
 */
export function conflictsBetween(existing: ConfigObject, added: ConfigObject): string[] {
  const names = differingProperties(existing, added).filter((name) => {
    const [there, given] = [existing.properties[name], added.properties[name]];
    if (there !== undefined && given !== undefined) return true;
    if (given !== undefined) return !mayBeDefault(added.type, name, String(given));
    return !name.startsWith("Comment") && !SWITCHED_OFF.test(String(there));
  });
  return existing.disabled === added.disabled ? names : [...names, "disabled state"];
}

/** Takes from an existing object what the `add` does not give it, so that the script's later lines must put it back. */
export function resetTo(existing: ConfigObject, added: ConfigObject): void {
  for (const name of conflictsBetween(existing, added))
    if (!(name in added.properties)) delete existing.properties[name];
  existing.disabled = added.disabled;
}
