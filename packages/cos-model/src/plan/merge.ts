// Makes one change on a configuration that others have changed meanwhile.

import type { Pair } from "../compare/match.ts";
import { differingProperties, pairChildren } from "../compare/match.ts";
import { actionOf } from "../policy/model/rule-sets.ts";
import { namingOf, propertyOf, roleOf } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import type { ObjectPath } from "../tree/path.ts";
import { stepOf } from "../tree/path.ts";
import { itemsOf } from "../tree/properties.ts";
import { orderKeyOf } from "../tree/siblings.ts";
import type { ConfigObject, Configuration } from "../tree/tree.ts";
import { cloneObject, createObject, nameOf } from "../tree/tree.ts";

/** A part of the change that meets other work. `why` is what that work did to the object. */
export interface MergeConflict {
  path: ObjectPath;
  property?: string;
  why: "changed" | "removed" | "added" | "moved";
}

export interface Merged {
  configuration: Configuration;
  conflicts: MergeConflict[];
}

/** An object of the change's result, and what stands for it in the merged list. */
interface Placed {
  object: ConfigObject | undefined;
  /** It is new or has moved, and needs a place. */
  isLoose: boolean;
  /** Nobody has moved it, so others can go by it. */
  isAnchor: boolean;
}

function isSame(one: ConfigObject, other: ConfigObject, equality: Equality): boolean {
  return (
    one.disabled === other.disabled &&
    differingProperties(one, other, equality).length === 0 &&
    pairChildren(one, other, equality)
      .flat()
      .every(({ before, after, moved }) => before && after && !moved && isSame(before, after, equality))
  );
}

/** Each goes just ahead of its old successor, so what was put on top since stays on top. The last follow their predecessor. */
function inOldPlaces(staying: ConfigObject[], placed: Placed[]): ConfigObject[] {
  const ahead = new Map<ConfigObject, ConfigObject[]>();
  let run: ConfigObject[] = [];
  let last: ConfigObject | undefined;
  for (const { object, isLoose, isAnchor } of placed) {
    if (object && isLoose) run.push(object);
    if (!object || !isAnchor) continue;
    ahead.set(object, run);
    [run, last] = [[], object];
  }
  const list = staying.flatMap((object) => [...(ahead.get(object) ?? []), object, ...(object === last ? run : [])]);
  if (last) return list;
  // With no neighbour left, it goes above what was appended since, and below what blocks at the top.
  const blocks = list.findIndex((object) => actionOf({ object }) !== "deny");
  const at = blocks < 0 ? list.length : blocks;
  return [...list.slice(0, at), ...run, ...list.slice(at)];
}

class Merger {
  readonly conflicts: MergeConflict[] = [];
  /** For the change's two sides, for its start and the target, and for its result and the target. */
  readonly #ours: Equality;
  readonly #theirs: Equality;
  readonly #across: Equality;

  constructor(from: Configuration, to: Configuration, onto: Configuration) {
    this.#ours = new Equality(from, to);
    this.#theirs = new Equality(from, onto);
    this.#across = new Equality(to, onto);
  }

  children(from: ConfigObject, to: ConfigObject, onto: ConfigObject, path: ObjectPath): ConfigObject[] {
    if (from.children.length + to.children.length === 0) return onto.children;
    const byKey = (lists: Pair[][]): Map<string, Pair[]> =>
      new Map(lists.map((pairs) => [orderKeyOf((pairs[0]?.after ?? pairs[0]?.before)?.type ?? ""), pairs]));
    const [edits, others] = [byKey(pairChildren(from, to, this.#ours)), byKey(pairChildren(from, onto, this.#theirs))];
    const lists = Map.groupBy(onto.children, ({ type }) => orderKeyOf(type));
    for (const [key, pairs] of edits)
      lists.set(key, this.#list(pairs, others.get(key) ?? [], lists.get(key) ?? [], path));
    return [...lists.values()].flat();
  }

  #list(edits: Pair[], others: Pair[], list: ConfigObject[], parent: ObjectPath): ConfigObject[] {
    const [first] = edits;
    if (first?.before && first.after && namingOf(first.after) === "singleton" && edits.length === 1) {
      const merged = this.#object(first.before, first.after, list[0] ?? createObject(first.after.type), [
        ...parent,
        stepOf(first.after),
      ]);
      return list.length > 0 || Object.keys(merged.properties).length + merged.children.length > 0 ? [merged] : [];
    }
    const fates = new Map(others.map((pair) => [pair.before, pair]));
    const nameKey = (object: ConfigObject): string => `${object.type} ${nameOf(object)}`;
    const theirNew = Map.groupBy(
      others.flatMap(({ before, after }) => (!before && after) || []),
      nameKey,
    );
    const replaced = new Map<ConfigObject, ConfigObject | undefined>();
    const placed: Placed[] = [];
    const put = (object: ConfigObject | undefined, isLoose: boolean, isAnchor = false): unknown =>
      placed.push({ object, isLoose, isAnchor });

    for (const { before, after, beforeIndex, afterIndex, moved = false } of edits) {
      const path = [...parent, stepOf((before ?? after) as ConfigObject, beforeIndex ?? afterIndex)];
      if (!before) {
        const added = after as ConfigObject;
        const namesakes = theirNew.get(nameKey(added)) ?? [];
        const twin = namesakes.findIndex((each) => isSame(added, each, this.#across));
        // Rules may share a name, but one that has come back under it in another form is the same rule to a reader.
        const rival = nameOf(added) === undefined ? undefined : namesakes[0];
        if (twin >= 0) put(namesakes.splice(twin, 1)[0], false, true);
        else if (rival) this.conflicts.push({ path, why: "added" });
        else put(this.#carried(added), true);
        continue;
      }
      const { after: there, moved: hasMoved = false } = fates.get(before) ?? {};
      if (!after) {
        if (there && isSame(before, there, this.#theirs)) replaced.set(there, undefined);
        else if (there) this.conflicts.push({ path, why: "changed" });
      } else if (!there) {
        if (!isSame(before, after, this.#ours)) this.conflicts.push({ path, why: "removed" });
      } else {
        const merged = this.#object(before, after, there, path);
        if (moved && hasMoved) this.conflicts.push({ path, why: "moved" });
        const moves = moved && !hasMoved;
        replaced.set(there, moves ? undefined : merged);
        put(merged, moves, !moved && !hasMoved);
      }
    }
    return inOldPlaces(
      list.flatMap((object) => (replaced.has(object) ? (replaced.get(object) ?? []) : object)),
      placed,
    );
  }

  #object(from: ConfigObject, to: ConfigObject, onto: ConfigObject, path: ObjectPath): ConfigObject {
    const edited = differingProperties(from, to, this.#ours);
    const merged = { ...onto, properties: { ...onto.properties }, children: this.children(from, to, onto, path) };
    if (from.disabled !== to.disabled) merged.disabled = to.disabled;
    if (edited.length === 0) return merged;
    const [touched, lacking] = [
      differingProperties(from, onto, this.#theirs),
      differingProperties(to, onto, this.#across),
    ];
    for (const property of edited.filter((name) => lacking.includes(name))) {
      const isContested = touched.includes(property);
      if (isContested && !isMemberList(to.type, property)) {
        this.conflicts.push({ path, property, why: "changed" });
        continue;
      }
      const value = isContested
        ? this.#members(property, from, to, onto)
        : this.#carried({ ...to, children: [] }).properties[property];
      if (value) merged.properties[property] = value;
      else delete merged.properties[property];
    }
    return merged;
  }

  #members(property: string, from: ConfigObject, to: ConfigObject, onto: ConfigObject): string {
    const keyOf = (item: string): string => this.#theirs.keyOf(to.type, property, item);
    const [old, wanted, there] = [from, to, onto].map((each) => new Set(itemsOf(each, property).map(keyOf))) as [
      Set<string>,
      Set<string>,
      Set<string>,
    ];
    return [
      ...itemsOf(onto, property).filter((item) => wanted.has(keyOf(item)) || !old.has(keyOf(item))),
      ...itemsOf(to, property).filter((item) => !old.has(keyOf(item)) && !there.has(keyOf(item))),
    ].join();
  }

  /** An object from other firmware spells out the defaults that have changed since. */
  #carried(object: ConfigObject): ConfigObject {
    const defaults = this.#across.shiftedDefaults(object.type).flatMap((name) => {
      const value = this.#across.defaultOf(object.type, name, "before");
      return value ? [[name, value]] : [];
    });
    const properties = { ...Object.fromEntries(defaults), ...object.properties };
    return { ...object, properties, children: object.children.map((child) => this.#carried(child)) };
  }
}

/** Members are added and removed one by one, so two changes of one group need not clash. */
export function isMemberList(type: string, property: string): boolean {
  return roleOf(type) === "group" && propertyOf(type, property).value === "references";
}

/** `onto`, with what differs between `from` and `to`. What clashes is left as it is there. */
export function mergeChange(from: Configuration, to: Configuration, onto: Configuration): Merged {
  const merger = new Merger(from, to, onto);
  const root = cloneObject({ ...onto.root, children: merger.children(from.root, to.root, onto.root, []) });
  return { configuration: { ...onto, root }, conflicts: merger.conflicts };
}
