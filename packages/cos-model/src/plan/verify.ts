import type { Change, PropertyChange } from "../compare/changes.ts";
import { mayBeDefault } from "../defaults.ts";

export interface Verification {
  /** Planned, and not found as planned. */
  missing: Change[];
  /** Found, and not planned so. */
  unexpected: Change[];
}

/** A masked secret, or a value that may be a default, leaves no trace in a file. */
function mayLeaveNoTrace(type: string, { name, from, to, secret }: PropertyChange): boolean {
  return secret === true || (from === null && mayBeDefault(type, name, to));
}

function isAsPlanned(planned: Change, found: Change, checksOrder: boolean): boolean {
  if (checksOrder && planned.kind !== "removed" && planned.index !== found.index) return false;
  if (planned.kind === "removed") return planned.name !== null || planned.index === found.index;
  const foundByName = new Map(found.properties.map((property) => [property.name.toLowerCase(), property]));
  for (const property of planned.properties) {
    const seen = foundByName.get(property.name.toLowerCase());
    foundByName.delete(property.name.toLowerCase());
    const isBackToDefault = seen?.to === null && mayBeDefault(planned.type, property.name, property.to);
    const holds = seen
      ? property.secret || isBackToDefault || seen.to?.toLowerCase() === property.to?.toLowerCase()
      : mayLeaveNoTrace(planned.type, property);
    if (!holds) return false;
  }
  return [...foundByName.values()].every(
    ({ name, to }) => planned.kind === "added" && mayBeDefault(planned.type, name, to),
  );
}

/** Compares the changes that were read back with those that were planned. Places count only once all of a plan is staged. */
export function verifyChanges(planned: Change[], found: Change[], checksOrder: boolean): Verification {
  const keyOf = ({ kind, type, parent, name }: Change): string =>
    JSON.stringify([checksOrder || kind !== "moved" ? kind : "changed", type.toLowerCase(), parent, name]);
  const waiting = Map.groupBy(planned, keyOf);
  const unexpected = found.filter((change) => {
    const candidates = waiting.get(keyOf(change)) ?? [];
    const at = candidates.findIndex((candidate) => isAsPlanned(candidate, change, checksOrder));
    if (at >= 0) candidates.splice(at, 1);
    return at < 0;
  });
  const mayBeUnseen = ({ kind, type, properties }: Change): boolean =>
    kind === "changed" && properties.every((each) => mayLeaveNoTrace(type, each));
  return { missing: [...waiting.values()].flat().filter((change) => !mayBeUnseen(change)), unexpected };
}
