import type { LoggedFlow } from "@pi-clavister/cos-log";
import { describeLogged } from "./logged-packet.ts";
import type { Drop } from "./types.ts";

/** Of each batch, and in all. A port scan has millions, and each is rare. */
const MOST_KEPT = 500;
const MOST_RULES = 25_000;

type Counted = Omit<Drop, "last"> & { last: number };

/** Finds the most frequent drops in bounded memory. */
export class Drops {
  /** False once a rare flow has been left out. A count may then be a little too low. */
  isExact = true;
  readonly #byRule = new Map<string, number>();
  #flows = new Map<string, Counted>();

  addBatch(batch: readonly LoggedFlow[]): void {
    const drops = batch.filter(({ verdict }) => verdict === "deny");
    for (const { rule, count } of drops)
      if (this.#byRule.size < MOST_RULES || this.#byRule.has(rule))
        this.#byRule.set(rule, (this.#byRule.get(rule) ?? 0) + count);
    const repeated = drops.length > MOST_KEPT ? drops.filter(({ count }) => count > 1) : drops;
    const frequent = repeated.length > 0 ? repeated.sort((a, b) => b.count - a.count) : drops;
    if (drops.length > MOST_KEPT) this.isExact = false;
    for (const logged of frequent.slice(0, MOST_KEPT)) {
      const { inInterface, rule, count, last } = logged;
      const flow = describeLogged(logged);
      const key = [flow, inInterface, rule].join("\n");
      const known = this.#flows.get(key);
      this.#flows.set(key, {
        ...{ flow, inInterface, rule },
        packets: count + (known?.packets ?? 0),
        last: Math.max(last, known?.last ?? last),
      });
    }
    if (this.#flows.size <= 4 * MOST_KEPT) return;
    this.isExact = false;
    this.#flows = new Map([...this.#flows].sort(([, a], [, b]) => b.packets - a.packets).slice(0, 2 * MOST_KEPT));
  }

  /** How many packets each rule dropped, the most first. */
  byRule(): { rule: string; packets: number }[] {
    return [...this.#byRule].map(([rule, packets]) => ({ rule, packets })).sort((a, b) => b.packets - a.packets);
  }

  mostFrequent(count: number, formatTime: (time: number) => string): Drop[] {
    const sorted = [...this.#flows.values()].sort((a, b) => b.packets - a.packets);
    return sorted.slice(0, count).map((drop) => ({ ...drop, last: formatTime(drop.last) }));
  }
}
