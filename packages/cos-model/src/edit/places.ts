import type { ConfigObject } from "../tree.ts";

export interface Addition {
  line: number;
  object: ConfigObject;
  /** The `Index` that the line gives. */
  index: number | undefined;
  /** The line found it there already. */
  existed: boolean;
}

function placesIn(list: ConfigObject[]): (object: ConfigObject) => number {
  const places = new Map(list.map((object, at) => [object, at + 1]));
  return (object) => places.get(object) ?? 0;
}

/** What a script adds to one list of rules or routes. One that is there already holds only where the script would put it. */
export class ExpectedPlaces {
  readonly #additions = new Map<ConfigObject | undefined, Addition>();
  /** Each deletion or move may have shifted the others by one, in this run or in an earlier one. */
  #slack = 0;

  noteAdded(addition: Addition): void {
    this.#additions.set(addition.object, addition);
  }

  noteMovedOrDeleted(object: ConfigObject | undefined): void {
    this.#slack++;
    this.#additions.delete(object);
  }

  /** The first that stands elsewhere in the finished list. */
  findMisplaced(list: ConfigObject[]): { line: number; type: string; place: number } | undefined {
    const additions = [...this.#additions.values()];
    if (!additions.some(({ existed }) => existed)) return undefined;
    const replayed = list.filter((object) => !this.#additions.has(object));
    const appended: Addition[] = [];
    for (const addition of additions) {
      const { object, index = Infinity } = addition;
      // The end of the list is no fixed place, since others add there too. The order of routes decides nothing.
      if (index > replayed.length + 1 && !object.type.startsWith("Route")) appended.push(addition);
      replayed.splice(index - 1, 0, object);
    }
    const [placeOf, expectedOf] = [placesIn(list), placesIn(replayed)];
    const isAppended = new Set(appended);
    const misplaced =
      additions.find(
        (each) =>
          each.existed &&
          each.index &&
          !isAppended.has(each) &&
          Math.abs(placeOf(each.object) - expectedOf(each.object)) > this.#slack,
      ) ??
      appended.find(
        ({ object, existed }, at) => existed && placeOf(object) < placeOf(appended[at - 1]?.object ?? object),
      );
    return misplaced && { line: misplaced.line, type: misplaced.object.type, place: placeOf(misplaced.object) };
  }
}
