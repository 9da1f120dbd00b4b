import { differingProperties, type Pair, pairChildren } from "../compare/match.ts";
import { Equality } from "../tree/equality.ts";
import { type ObjectPath, stepOf } from "../tree/path.ts";
import { itemsOf } from "../tree/properties.ts";
import { type ConfigObject, type Configuration, createObject } from "../tree/tree.ts";
import { isMemberList } from "./merge.ts";

/** What was done to an object after the base, and would not survive. */
export interface UndoneWork {
  path: ObjectPath;
  kind: "added" | "removed" | "changed" | "moved";
  properties: string[];
}

function holding(children: ConfigObject[]): ConfigObject {
  return { ...createObject(""), children };
}

class Search {
  readonly found: UndoneWork[] = [];
  /** From the base to the current configuration, and from that to the wanted one. */
  readonly #since: Equality;
  readonly #next: Equality;

  constructor(base: Configuration, current: Configuration, wanted: Configuration) {
    this.#since = new Equality(base, current);
    this.#next = new Equality(current, wanted);
  }

  /** `base` is absent for an object that is later work itself, and `wanted` for one that would go. */
  children(
    base: ConfigObject | undefined,
    current: ConfigObject,
    wanted: ConfigObject | undefined,
    parent: ObjectPath,
  ): void {
    const lists = pairChildren(base, current, this.#since);
    const steps = pairChildren(current, wanted, this.#next).flat();
    const fates = new Map(steps.map((step) => [step.before, step]));
    for (const pairs of lists) {
      for (const pair of pairs) {
        const { before, after, afterIndex } = pair;
        if (!after) continue;
        const path = [...parent, stepOf(after, afterIndex)];
        // A singleton that only the base lists has been reset.
        const fate = fates.get(after) ?? steps.find((step) => step.before?.type === after.type) ?? { after };
        if (!before && !fate.after) this.#note(path, "added");
        else this.#object(before, after, fate.after, path);
        if (before ? pair.moved && this.#isMovedBack(pair, pairs, fates) : fate.moved) this.#note(path, "moved");
      }
    }
    const removed = lists.flat().filter(({ after }) => !after);
    const added = steps.flatMap(({ before, after }) => (!before && after) || []);
    const returning = pairChildren(
      holding(removed.map(({ before }) => before as ConfigObject)),
      holding(added),
      this.#next,
    );
    const areBack = new Set(returning.flat().map(({ before, after }) => after && before));
    for (const { before, beforeIndex } of removed)
      if (before && areBack.has(before)) this.#note([...parent, stepOf(before, beforeIndex)], "removed");
  }

  #note(path: ObjectPath, kind: UndoneWork["kind"], properties: string[] = []): void {
    this.found.push({ path, kind, properties });
  }

  /** Whether it has passed another object, and would be on its old side again. */
  #isMovedBack(moved: Pair, pairs: Pair[], fates: Map<ConfigObject | undefined, Pair>): boolean {
    const placesOf = ({ beforeIndex, afterIndex, after }: Pair): number[] =>
      [beforeIndex, afterIndex, after && fates.get(after)?.afterIndex].map(Number);
    const own = placesOf(moved);
    return pairs.some((other) => {
      const [was, is, willBe] = placesOf(other).map((place, at) => Math.sign(place - Number(own[at])));
      return was !== is && was === willBe && !Number.isNaN(is);
    });
  }

  #object(
    base: ConfigObject | undefined,
    current: ConfigObject,
    wanted: ConfigObject | undefined,
    path: ObjectPath,
  ): void {
    const changed = (from: ConfigObject, to: ConfigObject, equality: Equality): string[] => [
      ...differingProperties(from, to, equality),
      ...(from.disabled === to.disabled ? [] : ["Disabled"]),
    ];
    const later = base && changed(base, current, this.#since);
    const edited = wanted && later?.length !== 0 ? changed(current, wanted, this.#next) : undefined;
    const lost = (edited ?? later ?? []).filter(
      (name) =>
        !base ||
        !wanted ||
        (later?.includes(name) &&
          (!isMemberList(current.type, name) || this.#losesMember(name, base, current, wanted))),
    );
    if (lost.length > 0) this.#note(path, base ? "changed" : "added", lost);
    this.children(base, current, wanted, path);
  }

  #losesMember(property: string, ...versions: [ConfigObject, ConfigObject, ConfigObject]): boolean {
    const [was, is, willBe] = versions.map(
      (each) => new Set(itemsOf(each, property).map((item) => this.#next.keyOf(each.type, property, item))),
    ) as [Set<string>, Set<string>, Set<string>];
    return [...was, ...is].some(
      (member) => was.has(member) !== is.has(member) && is.has(member) !== willBe.has(member),
    );
  }
}

/** The work between `base` and `current` that going on to `wanted` would take back or overwrite. */
export function undoneWork(base: Configuration, current: Configuration, wanted: Configuration): UndoneWork[] {
  const search = new Search(base, current, wanted);
  search.children(base.root, current.root, wanted.root, []);
  return search.found;
}
