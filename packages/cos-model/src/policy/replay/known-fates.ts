import { BoxIndex } from "../space/box-index.ts";
import { type Box, boxHas, onAnyExit, type Packet } from "../space/boxes.ts";
import type { Shift } from "../traffic/shifts.ts";
import type { Fate } from "./types.ts";

/** The rules' names come from the log, so there may be any number. */
const MOST_KNOWN = 10_000;

/** Packets that lie in the same shifts fare alike, so one is followed for all. */
export class KnownFates {
  readonly #shifts: BoxIndex<{ box: Box; number: number }>;
  readonly #fates = new Map<string, Fate | undefined>();

  /** `shifts` are all of a comparison's, or none. */
  constructor(shifts: readonly Shift[]) {
    const numbered = shifts.map(({ box }, number) => ({ box: onAnyExit(box), number }));
    this.#shifts = new BoxIndex(numbered, ({ box }) => [box]);
  }

  /** `rule` is the one that the log names. */
  of(packet: Packet, rule: string, follow: () => Fate | undefined): Fate | undefined {
    let numbers = "";
    this.#shifts.first(packet, ({ box, number }) => {
      if (boxHas(box, packet)) numbers += `${number},`;
      return false;
    });
    if (numbers === "") return follow();
    const key = `${numbers} ${rule}`;
    if (this.#fates.has(key)) return this.#fates.get(key);
    if (this.#fates.size >= MOST_KNOWN) this.#fates.clear();
    const fate = follow();
    this.#fates.set(key, fate);
    return fate;
  }
}
