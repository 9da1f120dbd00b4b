// The pending list calls a renamed object by its new name only. This works out what to ask the firewall, and what follows.
import { differingProperties } from "../compare/match.ts";
import { identityOf, lastStep, type ObjectPath, type PathStep } from "../tree/path.ts";
import { Siblings } from "../tree/siblings.ts";
import { type ConfigObject, type Configuration, nameOf } from "../tree/tree.ts";
import { find, type PendingObject } from "./overlay.ts";

/** Among the objects of one type in one place: the rows that fit no committed object, and what they may have been. */
export interface PossibleRenames<Row> {
  rows: Row[];
  /** Those of the rows that cannot be additions. */
  existing: Row[];
  candidates: ConfigObject[];
  /** The candidates whose name a new object has taken, which shows that they gave it up. */
  displaced: ConfigObject[];
}

/** Finds objects by their paths in a configuration that does not change meanwhile. */
export class Finder {
  readonly #root: ConfigObject;
  readonly #children = new Map<ConfigObject, Siblings>();

  constructor({ root }: Configuration) {
    this.#root = root;
  }

  objectAt(path: ObjectPath): ConfigObject | undefined {
    if (path.length === 0) return this.#root;
    const siblings = this.childrenAt(path.slice(0, -1));
    return siblings && find(siblings, lastStep(path));
  }

  childrenAt(path: ObjectPath): Siblings | undefined {
    const parent = this.objectAt(path);
    if (!parent) return undefined;
    const siblings = this.#children.get(parent) ?? new Siblings(parent);
    this.#children.set(parent, siblings);
    return siblings;
  }
}

/** The rows of one list for which the committed list has no such name, or has another at that number. */
function misfitsOf<Row extends PendingObject>(rows: Row[], siblings: Siblings): Row[] {
  const { type } = lastStep((rows[0] as Row).path);
  const deleted = new Set(rows.map(({ flag, path }) => flag === "-" && find(siblings, lastStep(path))));
  // Nobody knows whether a deleted object keeps its number.
  const numberings = [siblings.list(type), siblings.list(type).filter((object) => !deleted.has(object))];
  let added = 0;
  return rows
    .toSorted((a, b) => (lastStep(a.path).index ?? 0) - (lastStep(b.path).index ?? 0))
    .filter(({ flag, path }) => {
      const { name, index } = lastStep(path);
      if (flag === "+") added++;
      if (flag === "+" || (name === undefined && !index)) return false;
      if (name !== undefined && siblings.named(type, name).length === 0) return true;
      if (flag === "-" || !index) return false;
      return !numberings.some((list) => list[index - added - 1]?.properties.Name === name);
    });
}

/** For the rows whose paths have `depth` steps. Those that are less deep must have their `formerName` already. */
export function possibleRenames<Row extends PendingObject>(
  committed: Configuration,
  allRows: Row[],
  depth: number,
): PossibleRenames<Row>[] {
  const finder = new Finder(committed);
  const renamed = new Map(allRows.flatMap((row) => (row.formerName ? [[identityOf(row.path), row.formerName]] : [])));
  const asCommitted = (path: ObjectPath): PathStep[] =>
    path.map((step, at) => ({ ...step, name: renamed.get(identityOf(path.slice(0, at + 1))) ?? step.name }));
  const lists = Map.groupBy(
    allRows.filter(({ path }) => path.length === depth),
    ({ path }) => identityOf([...asCommitted(path.slice(0, -1)), { type: lastStep(path).type }]),
  );
  return [...lists.values()].flatMap((list) => {
    const { path } = list[0] as Row;
    const { type, index } = lastStep(path);
    const siblings = finder.childrenAt(asCommitted(path.slice(0, -1)));
    const rows = siblings ? misfitsOf(list, siblings) : [];
    if (!siblings || rows.length === 0) return [];
    const namesOf = (some: Row[]): Set<string | undefined> => new Set(some.map((row) => lastStep(row.path).name));
    const kept = namesOf(list.filter(({ flag }) => flag !== "+"));
    const added = namesOf(list.filter(({ flag }) => flag === "+"));
    const candidates = siblings.list(type).filter((object) => {
      const name = nameOf(object);
      return object.type === type && name !== undefined && !kept.has(name) && siblings.named(type, name).length === 1;
    });
    const existing = rows.filter(
      (row) => "*-".includes(row.flag) && siblings.named(type, lastStep(row.path).name).length === 0,
    );
    const displaced = index ? [] : candidates.filter((object) => added.has(nameOf(object)));
    return candidates.length > 0 ? { rows, existing, candidates, displaced } : [];
  });
}

/** In how many of its values a committed object differs from one that the firewall shows. */
export function unlikeness(old: ConfigObject, shown: ConfigObject): number {
  return differingProperties(old, shown).filter((name) => name in old.properties).length;
}

/** Notes the former names on a pending configuration that was read whole. */
export function markFormerNames(pending: Configuration, rows: PendingObject[]): Configuration {
  const finder = new Finder(pending);
  for (const { path, formerName } of rows) {
    const object = formerName !== undefined && finder.objectAt(path);
    if (object) object.formerName = formerName;
  }
  return pending;
}
