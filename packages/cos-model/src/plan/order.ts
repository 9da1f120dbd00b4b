import { roleOf } from "../schema/schema.ts";
import type { ConfigObject } from "../tree/tree.ts";

/** What one line does to a list. A deletion of what is not there has no object. */
interface Placing {
  verb: "add" | "move" | "delete";
  line: number;
  object?: ConfigObject;
  /** The `Index` that the line gives. */
  index?: number;
  /** An `add` found it there already. */
  existed?: boolean;
}

/** What a script does to one list of rules or routes. One that is there already holds only where the script would put it. */
export class ScriptedOrder {
  /** The list before the script. */
  readonly atStart: readonly ConfigObject[];
  /** From here down, numbers depend on whether a deleted object keeps its own until the commit, which nobody knows. */
  firstDeleted: number = Number.POSITIVE_INFINITY;
  readonly #list: ConfigObject[];
  readonly #placings: Placing[] = [];

  /** `list` is the one that is being edited. */
  constructor(list: ConfigObject[]) {
    this.#list = list;
    this.atStart = [...list];
  }

  /** Call it before the list is changed. */
  note(placing: Placing): void {
    this.#placings.push(placing);
    if (placing.verb === "delete" && placing.object)
      this.firstDeleted = Math.min(this.firstDeleted, this.#list.indexOf(placing.object) + 1);
  }

  hasMoved(object: ConfigObject): boolean {
    const isMoved = this.#placings.some((placing) => placing.verb === "move" && placing.object === object);
    return isMoved && this.atStart.indexOf(object) !== this.#list.indexOf(object);
  }

  /** Ends the script. Returns the first line that adds what stands elsewhere already. */
  finish(): { line: number; type: string; place: number } | undefined {
    if (!this.#placings.some(({ existed }) => existed)) return undefined;
    const isRepeat = this.#placings.every(({ verb, object, existed }) => existed || verb === "move" || !object);
    // Made again on their own result, the moves would push the rest out of place.
    if (isRepeat && !this.#findMisplaced(this.atStart, ({ verb }) => verb !== "delete")) {
      for (const [at, object] of this.atStart.entries()) this.#list[at] = object;
      return undefined;
    }
    const { line, object } = this.#findMisplaced(this.#list, ({ existed }) => existed === true) ?? {};
    return line && object ? { line, type: object.type, place: this.atStart.indexOf(object) + 1 } : undefined;
  }

  #findMisplaced(list: readonly ConfigObject[], isChecked: (placing: Placing) => boolean): Placing | undefined {
    const places = new Map<ConfigObject | undefined, number>(list.map((object, at) => [object, at + 1]));
    const lastOf = new Map(this.#placings.map((placing) => [placing.object, placing]));
    let length = list.length - this.#placings.filter(({ verb, object }) => verb === "add" && places.has(object)).length;
    let lastAppended = 0;
    return this.#placings.find((placing, at) => {
      const { verb, object, index = Number.POSITIVE_INFINITY } = placing;
      const place = places.get(object);
      if (verb === "add" && place) length++;
      if (!place || lastOf.get(object) !== placing) return false;
      if (verb === "move" || index <= length) {
        const [highest, lowest] = isChecked(placing) ? this.#placesAfter(at, Math.min(index, length)) : [place, place];
        return place < highest || place > lowest;
      }
      // The end of the list is no fixed place, since others add there too. The order of routes decides nothing.
      const isOutOfTurn = isChecked(placing) && place < lastAppended && roleOf(object?.type ?? "") !== "route";
      lastAppended = place;
      return isOutOfTurn;
    });
  }

  /** Where an object can end up. What the later lines delete or move may have stood above it or below. */
  #placesAfter(at: number, start: number): [highest: number, lowest: number] {
    let [highest, lowest] = [start, start];
    for (let later = at + 1; later < this.#placings.length; later++) {
      const { verb, index = Number.POSITIVE_INFINITY } = this.#placings[later] as Placing;
      if (verb !== "add") highest = Math.max(1, highest - 1);
      if (index <= highest) highest++;
      if (index <= lowest) lowest++;
    }
    return [highest, lowest];
  }
}
