import { isFolderType, namingOf } from "../schema/schema.ts";
import { BY_SCHEMA, type Equality } from "../tree/equality.ts";
import { orderKeyOf } from "../tree/siblings.ts";
import { type ConfigObject, createObject, nameOf, Secret, sameValue } from "../tree/tree.ts";

/** One object in two configurations. A side is absent where it was added or removed. Indexes count from 1. */
export interface Pair {
  before?: ConfigObject;
  after?: ConfigObject;
  beforeIndex?: number;
  afterIndex?: number;
  /** It is among the fewest objects whose move explains the new order. */
  moved?: boolean;
}

/** So many objects of one name are compared, which keeps the work linear. */
const MAX_RIVALS = 16;
const [REMOVED, MOVED, STAYED] = [0, 1, 2];
/** How many objects to step over on each side, to find the two in step again. */
const SKIPS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [2, 0],
  [0, 2],
] as const;

/** The object's own values as text, without its secrets and without the values that are its defaults. */
export function signatureOf(object: ConfigObject, except?: string, equality: Equality = BY_SCHEMA): string {
  const { type, properties, disabled } = object;
  const values = Object.keys(properties)
    .sort()
    .flatMap((name) => {
      const text = String(properties[name]);
      if (name === except || equality.isSame(type, name, text, equality.defaultOf(type, name))) return [];
      return [[name, equality.keyOf(type, name, text)]];
    });
  return JSON.stringify([type, disabled, values]);
}

/** The properties that differ. A secret that the later file withholds cannot be compared. */
export function differingProperties(
  before: ConfigObject,
  after: ConfigObject,
  equality: Equality = BY_SCHEMA,
): string[] {
  const names: string[] = [];
  const check = (name: string): void => {
    const [old, current] = [before.properties[name], after.properties[name]];
    if (sameValue(old, current)) return;
    if (old instanceof Secret && current instanceof Secret && current.isWithheld) return;
    const [from, to] = [equality.textOf(before, name, "before"), equality.textOf(after, name, "after")];
    if (old instanceof Secret || current instanceof Secret || !equality.isSame(after.type, name, from, to))
      names.push(name);
  };
  for (const name in after.properties) check(name);
  for (const name in before.properties) if (!Object.hasOwn(after.properties, name)) check(name);
  for (const name of equality.shiftedDefaults(after.type))
    if (!(name in before.properties || name in after.properties)) names.push(name);
  return names;
}

/** The positions of a longest rising run of values, not necessarily side by side. */
export function longestRising(values: number[]): number[] {
  const ends: number[] = [];
  const previous: (number | undefined)[] = [];
  for (const [position, value] of values.entries()) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    previous[position] = ends[low - 1];
    ends[low] = position;
  }
  const kept: number[] = [];
  for (let position = ends.at(-1); position !== undefined; position = previous[position]) kept.push(position);
  return kept;
}

function isAlike(before: ConfigObject, after: ConfigObject, equality: Equality): boolean {
  const size = Math.max(Object.keys(before.properties).length, Object.keys(after.properties).length);
  return nameOf(before) !== undefined || size < 2 || 2 * differingProperties(before, after, equality).length <= size;
}

function isUnchanged(before: ConfigObject | undefined, after: ConfigObject | undefined, equality: Equality): boolean {
  return (
    !!before &&
    before.type === after?.type &&
    before.disabled === after.disabled &&
    // Folders may share a name, and then only their content tells them apart.
    (before.children.length + after.children.length === 0 || namingOf(before) !== "indexed") &&
    differingProperties(before, after, equality).length === 0
  );
}

/** Most objects are unchanged and in their old order. One walk pairs those, stepping over a few that are not. */
function pairUnchanged(
  before: ConfigObject[],
  after: ConfigObject[],
  equality: Equality,
  pair: (from: number, to: number) => void,
): void {
  for (let from = 0, to = 0; from < before.length && to < after.length; from++, to++) {
    const skip = SKIPS.find(([old, current]) => isUnchanged(before[from + old], after[to + current], equality));
    if (!skip) continue;
    from += skip[0];
    to += skip[1];
    pair(from, to);
  }
}

const byName = (object: ConfigObject): string => `${object.type} ${nameOf(object) ?? ""}`;
const byFormerName = (object: ConfigObject): string => `${object.type} ${object.formerName ?? nameOf(object) ?? ""}`;
const isRenamed = ({ formerName }: ConfigObject): boolean => formerName !== undefined;

/** How many properties and children differ. */
function distance(before: ConfigObject, after: ConfigObject, equality: Equality): number {
  const signature = (child: ConfigObject): string => signatureOf(child, undefined, equality);
  const old = new Set(before.children.map(signature));
  const shared = after.children.filter((child) => old.has(signature(child))).length;
  return (
    differingProperties(before, after, equality).length + before.children.length + after.children.length - 2 * shared
  );
}

/** The position of the nearest among the last few, and of equals the last. */
function closestOf(candidates: number[], distanceOf: (candidate: number) => number): number {
  let [best, least] = [candidates.length - 1, Infinity];
  for (let at = best; candidates.length > 1 && least > 0 && at >= Math.max(0, candidates.length - MAX_RIVALS); at--) {
    const own = distanceOf(candidates[at] as number);
    if (own < least) [best, least] = [at, own];
  }
  return best;
}

/** For each of `after`, its position in `before`. Names may repeat or be missing, so the surest evidence goes first. */
function findOrigins(
  before: ConfigObject[],
  after: ConfigObject[],
  isOrdered: boolean,
  equality: Equality,
): (number | undefined)[] {
  const signature = (object: ConfigObject): string => signatureOf(object, undefined, equality);
  const origins: (number | undefined)[] = new Array(after.length).fill(undefined);
  const taken = new Uint8Array(before.length);
  const pair = (from: number, to: number): void => {
    if (taken[from] || origins[to] !== undefined) return;
    origins[to] = from;
    taken[from] = 1;
  };
  const pairBy = (key: (object: ConfigObject) => string | undefined, accept?: typeof isAlike): void => {
    const waiting = new Map<string | undefined, number[]>();
    for (let from = before.length - 1; from >= 0; from--) {
      const each = taken[from] ? undefined : key(before[from] as ConfigObject);
      if (each !== undefined && !waiting.get(each)?.push(from)) waiting.set(each, [from]);
    }
    for (const [to, object] of waiting.size > 0 ? after.entries() : []) {
      const candidates = origins[to] === undefined ? waiting.get(key(object)) : undefined;
      if (!candidates?.length) continue;
      const at = closestOf(candidates, (from) => distance(before[from] as ConfigObject, object, equality));
      if (accept?.(before[candidates[at] as number] as ConfigObject, object, equality) ?? true)
        pair(candidates.splice(at, 1)[0] as number, to);
    }
  };
  const pairRenamed = (): void => {
    if (after.some(isRenamed)) pairBy(byFormerName, (_, object) => isRenamed(object));
  };
  if (!isOrdered) {
    // A new object may have taken the old name, with the old values.
    pairRenamed();
    pairUnchanged(before, after, equality, pair);
    pairBy(byName);
  } else {
    // The old name may have namesakes, so those that are unchanged go first.
    pairUnchanged(before, after, equality, pair);
    pairRenamed();
    const counts = new Map<string, number>();
    const open = [...before.filter((_, from) => !taken[from]), ...after.filter((_, to) => origins[to] === undefined)];
    for (const object of open) counts.set(byName(object), (counts.get(byName(object)) ?? 0) + 1);
    pairBy((object) => (nameOf(object) && (counts.get(byName(object)) ?? 0) <= 2 ? byName(object) : undefined));
    pairBy((object) => signature(object) + object.children.map(signature).join());
    pairBy(signature);
    pairBy((object) => (isFolderType(object.type) ? undefined : signatureOf(object, "Name", equality)));
    pairBy(byName, isAlike);
  }
  return origins;
}

/** Pairs the objects that share one numbering, or one named type. Those that were removed come first. */
function pairList(before: ConfigObject[], after: ConfigObject[], equality: Equality): Pair[] {
  const sample = (after[0] ?? before[0]) as ConfigObject;
  // A singleton is always there. A file leaves it out while it has only defaults.
  if (namingOf(sample) === "singleton" && before.length <= 1 && after.length <= 1)
    return [{ before: before[0] ?? createObject(sample.type), after: after[0] ?? createObject(sample.type) }];
  const isOrdered = namingOf(sample) === "indexed";
  const origins = findOrigins(before, after, isOrdered, equality);
  const matched = origins.filter((from) => from !== undefined);
  const fates = new Uint8Array(before.length);
  for (const from of matched) fates[from] = isOrdered ? MOVED : STAYED;
  for (const position of isOrdered ? longestRising(matched) : []) fates[matched[position] as number] = STAYED;
  const index = (position: number | undefined): number | undefined =>
    isOrdered && position !== undefined ? position + 1 : undefined;
  return [
    ...before.flatMap((object, from) => (fates[from] !== REMOVED ? [] : { before: object, beforeIndex: index(from) })),
    ...after.map((object, to): Pair => {
      const from = origins[to];
      const moved = from !== undefined && fates[from] === MOVED;
      return {
        before: from === undefined ? undefined : before[from],
        after: object,
        beforeIndex: index(from),
        afterIndex: index(to),
        moved,
      };
    }),
  ];
}

/** The children of two versions of an object, paired, with one list for each numbering or type. */
export function pairChildren(
  before: ConfigObject | undefined,
  after: ConfigObject | undefined,
  equality: Equality = BY_SCHEMA,
): Pair[][] {
  if (!before?.children.length && !after?.children.length) return [];
  const [old, current] = [before, after].map((parent) =>
    Map.groupBy(parent?.children ?? [], ({ type }) => orderKeyOf(type)),
  );
  const keys = new Set([...(current?.keys() ?? []), ...(old?.keys() ?? [])]);
  return [...keys].map((key) => pairList(old?.get(key) ?? [], current?.get(key) ?? [], equality));
}
