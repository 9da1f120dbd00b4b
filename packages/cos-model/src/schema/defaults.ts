import type { Kind } from "./definition.ts";
import { MATCH_ALL } from "./predefined.ts";
import { propertyOf } from "./schema.ts";

const OF_TRAFFIC: ReadonlySet<Kind | undefined> = new Set<Kind>(["address", "service", "interface"]);

/**
 * Whether this value could be the property's default. A file leaves most defaults out and `show` lists them all, and we
 * know only some, so such a value may come and go without anyone having edited it.
 */
export function mayBeDefault(type: string, property: string, value: string | null): boolean {
  const { default: given, target } = propertyOf(type, property);
  if (typeof given === "object") return Object.values(given).includes(value ?? "");
  if (given !== undefined) return given !== "" && given === value;
  if (property === "Disabled") return false;
  return !OF_TRAFFIC.has(target) || MATCH_ALL.has(value ?? "");
}
