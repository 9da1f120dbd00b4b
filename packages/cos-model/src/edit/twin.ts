// An `add` of an object that is there already holds only if the two are the same.
import { differingProperties } from "../compare/match.ts";
import { mayBeDefault } from "../defaults.ts";
import type { ConfigObject } from "../tree.ts";

/** What tells the two apart. A property that only one has may be a default, and a comment that was added since is harmless. */
export function conflictsBetween(existing: ConfigObject, added: ConfigObject): string[] {
  const names = differingProperties(existing, added).filter((name) => {
    const [there, given] = [existing.properties[name], added.properties[name]];
    if (there !== undefined && given !== undefined) return true;
    return given === undefined && name.startsWith("Comment")
      ? false
      : !mayBeDefault(added.type, name, String(there ?? given));
  });
  return existing.disabled === added.disabled ? names : [...names, "disabled state"];
}

/** Takes from an existing object what the `add` does not give it, so that the script's later lines must put it back. */
export function resetTo(existing: ConfigObject, added: ConfigObject): void {
  for (const name of conflictsBetween(existing, added))
    if (!(name in added.properties)) delete existing.properties[name];
  existing.disabled = added.disabled;
}
