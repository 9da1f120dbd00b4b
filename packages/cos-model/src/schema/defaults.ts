import type { Kind, ValueKind } from "./definition.ts";
import { MATCH_ALL } from "./predefined.ts";
import { propertyOf } from "./schema.ts";

const OF_TRAFFIC: ReadonlySet<Kind | undefined> = new Set<Kind>(["address", "service", "interface"]);

const NEVER_EMPTY: ReadonlySet<ValueKind> = new Set<ValueKind>(["switch", "number", "numbers", "choice", "keyword"]);

/** Left alone, it most likely has a value, and we do not know which. */
export function hasUnknownDefault(type: string, property: string): boolean {
  const { value, default: given } = propertyOf(type, property);
  return NEVER_EMPTY.has(value) && typeof given !== "string";
}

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
