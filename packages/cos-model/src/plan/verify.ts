import { type Change, compareConfigurations, type PropertyChange } from "../compare/changes.ts";
import { hasUnknownDefault, mayBeDefault } from "../schema/defaults.ts";
import { propertyOf } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import { identityOf } from "../tree/path.ts";
import type { Configuration } from "../tree/tree.ts";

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

/** A script that empties a property may leave it at a default that we do not know. */
function mayHaveBeenReset(type: string, { name, from, to }: PropertyChange, found: string | null): boolean {
  return to === null && found !== from && hasUnknownDefault(type, name);
}

function isAsPlanned(planned: Change, found: Change, checksOrder: boolean, equality: Equality): boolean {
  if (checksOrder && planned.kind !== "removed" && planned.index !== found.index) return false;
  if (planned.kind === "removed") return planned.name !== null || planned.index === found.index;
  const foundByName = new Map(found.properties.map((property) => [property.name.toLowerCase(), property]));
  for (const property of planned.properties) {
    const seen = foundByName.get(property.name.toLowerCase());
    foundByName.delete(property.name.toLowerCase());
    const isBackToDefault = seen?.to === null && mayBeDefault(planned.type, property.name, property.to);
    const holds = seen
      ? property.secret ||
        isBackToDefault ||
        seen.to?.toLowerCase() === property.to?.toLowerCase() ||
        equality.isSame(planned.type, seen.name, seen.to, property.to) ||
        mayHaveBeenReset(planned.type, property, seen.to)
      : mayLeaveNoTrace(planned.type, property);
    if (!holds) return false;
  }
  return [...foundByName.values()].every(
    ({ name, to }) => planned.kind === "added" && mayBeDefault(planned.type, name, to),
  );
}

/**
 * Compares the changes that were read back with those that were planned. Places count only once all of a plan is staged.
 * `within` is the configuration that they were found in.
 */
export function verifyChanges(
  planned: Change[],
  found: Change[],
  checksOrder: boolean,
  within?: Configuration,
): Verification {
  const equality = new Equality(within);
  const keyOf = ({ kind, type, parent, name }: Change): string =>
    JSON.stringify([checksOrder || kind !== "moved" ? kind : "changed", type.toLowerCase(), parent, name]);
  const waiting = Map.groupBy(planned, keyOf);
  const unexpected = found.filter((change) => {
    const candidates = waiting.get(keyOf(change)) ?? [];
    const at = candidates.findIndex((candidate) => isAsPlanned(candidate, change, checksOrder, equality));
    if (at >= 0) candidates.splice(at, 1);
    return at < 0;
  });
  const mayBeUnseen = ({ kind, type, properties }: Change): boolean =>
    kind === "changed" && properties.every((each) => mayLeaveNoTrace(type, each));
  return { missing: [...waiting.values()].flat().filter((change) => !mayBeUnseen(change)), unexpected };
}

/**
 * How a configuration that was read back differs from a plan's result. The firewall fills in and leaves out defaults
 * as it likes, but only in what the `planned` changes wrote.
 */
export function deviationsFrom(result: Configuration, planned: Change[], found: Configuration): Change[] {
  const differences = compareConfigurations(result, found, { ofFiles: true });
  if (differences.length === 0) return [];
  const byObject = Map.groupBy(planned, ({ path }) => identityOf(path));
  return differences.flatMap((deviation) => {
    const { kind, type, path } = deviation;
    if (kind !== "changed") return deviation;
    const own = byObject.get(identityOf(path)) ?? [];
    const isNew = own.some(
      (change) => change.kind === "added" || (change.from && change.from.parent !== change.parent),
    );
    const isHarmless = ({ name, from, to, secret }: PropertyChange): boolean => {
      const written = own.flatMap(({ properties }) => properties).find((each) => each.name === name);
      if (secret || !(isNew || written)) return false;
      if (written && mayHaveBeenReset(type, written, to)) return true;
      if (from !== null && to !== null)
        return propertyOf(type, name).value !== "references" && from.toLowerCase() === to.toLowerCase();
      return mayBeDefault(type, name, from ?? to) && (to === null || isNew);
    };
    const properties = withoutRespellings(deviation.properties).filter((property) => !isHarmless(property));
    return properties.length > 0 ? { ...deviation, properties } : [];
  });
}

/** A script may write a property that we do not know in another case than the firewall does. */
function withoutRespellings(properties: PropertyChange[]): PropertyChange[] {
  return [...Map.groupBy(properties, ({ name }) => name.toLowerCase()).values()]
    .flatMap(([first, second]) => {
      if (!first || !second) return first ?? [];
      const [written, found] = first.from === null ? [second, first] : [first, second];
      return written.secret ? [] : { ...written, to: found.to };
    })
    .filter(({ from, to, secret }) => secret || from !== to);
}
