import type { LoggedFlow } from "@pi-clavister/cos-log";
import { describeLogged, type LoggedPacket } from "../usage/logged-packet.ts";
import type { FlowGroup } from "./types.ts";

/** A port scan has millions. */
const MOST_APART = 50_000;
const MOST_LATE = 2000;
const MOST_EXAMPLES = 20;

interface Count {
  logged: LoggedFlow;
  connections: number;
  last: number;
}

const byUse = (a: Count, b: Count): number => b.connections - a.connections || b.last - a.last;

/** Counts flows and their connections in bounded memory. */
export class FlowCounter {
  readonly #first = new Map<string, Count>();
  /** Of the flows for which `#first` had no room, the most used so far. */
  #late = new Map<string, Count>();
  #connections = 0;
  #last = Number.NEGATIVE_INFINITY;
  #isExact = true;

  add(logged: LoggedFlow, { source, destination, service }: LoggedPacket): void {
    const { count, last } = logged;
    const key = `${source} ${destination} ${service}`;
    const known = this.#first.get(key) ?? this.#late.get(key);
    if (!known && count === 0) return;
    this.#connections += count;
    this.#last = Math.max(this.#last, last);
    if (known) {
      known.connections += count;
      known.last = Math.max(known.last, last);
      return;
    }
    const isLate = this.#first.size >= MOST_APART;
    if (isLate) this.#isExact = false;
    if (isLate && count === 1) return;
    if (this.#late.size >= MOST_LATE)
      this.#late = new Map([...this.#late].sort(([, a], [, b]) => byUse(a, b)).slice(0, MOST_LATE / 4));
    const counts = isLate ? this.#late : this.#first;
    // The reader uses its object again.
    counts.set(key, { logged: { ...logged }, connections: count, last });
  }

  report(formatTime: (time: number) => string): FlowGroup {
    const counts = [...this.#first.values(), ...this.#late.values()].sort(byUse);
    return {
      flows: counts.length,
      connections: this.#connections,
      last: counts.length > 0 ? formatTime(this.#last) : null,
      examples: counts.slice(0, MOST_EXAMPLES).map(({ logged, connections, last }) => ({
        flow: describeLogged(logged),
        connections,
        last: formatTime(last),
      })),
      exact: this.#isExact,
    };
  }
}
