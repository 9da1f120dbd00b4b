import { blankFlow, type LoggedFlow } from "./flow.ts";
import * as slot from "./layout.ts";
import type { Line } from "./line.ts";
import { Pairs } from "./pairs.ts";

const DAY = 86_400_000;
/** A batch is due at half of this, and a piece of input has far fewer lines than the other half. */
const PLACES = 2 ** 16;
const MIXER = 0x9e3779b1;
const MOST_DAYS = 100_000;
const LONGEST_QUIET_DAYS = 7;

export interface TallyOptions {
  /** Lines of one flow are kept apart if this gives them different whole numbers. */
  classOf?(time: number, sourcePort: number | undefined): number;
}

export interface Period {
  from: number;
  to: number;
  /** Its whole days, without the gaps of over a week in which nothing was logged. */
  days: number;
}

/** Adds up one firewall's lines by flow. The flows are taken away in batches, so memory is bounded. */
export class Tally {
  lines = 0;
  readonly #classOf: NonNullable<TallyOptions["classOf"]>;
  readonly #pairs = new Pairs();
  /** For each place: two hashes, and the flow's number from 1. */
  readonly #places = new Int32Array(3 * PLACES);
  readonly #hashes = new Int32Array(2);
  /** The first `#size` are this batch's. The rest are used again, since a port scan would make millions. */
  readonly #flows: LoggedFlow[] = [];
  #size = 0;
  /** The first and the last time on each day. */
  readonly #days = new Map<number, { from: number; to: number }>();

  constructor({ classOf = (): number => 0 }: TallyOptions) {
    this.#classOf = classOf;
  }

  add(line: Line): void {
    const { kind, time } = line;
    this.lines++;
    this.#noteTime(time);
    const isConnection = kind === "open" || kind === "close";
    const hashes = this.#hashes;
    hashes[0] = 0;
    hashes[1] = 0;
    line.hashInto(hashes, slot.IN_INTERFACE, slot.PORT);
    const sourcePort = line.number(slot.SOURCE_PORT);
    const fromPort = Math.imul(sourcePort ?? 0, MIXER);
    const isNew =
      !isConnection ||
      this.#pairs.isNew(
        (hashes[0] as number) + (fromPort >> 8),
        (hashes[1] as number) ^ fromPort,
        kind === "open" ? 1 : -1,
        time,
      );
    line.hashInto(hashes, slot.RULE, slot.ICMP_TYPE);
    const apart = Math.imul(2 * this.#classOf(time, sourcePort) + (kind === "drop" ? 1 : 0), MIXER);
    const flow = this.#find(((hashes[0] as number) + apart) | 0, hashes[1] as number) ?? this.#create(line, time);
    if (isNew) flow.count += isConnection ? 1 : line.repeats;
    if (kind !== "close") flow.isClosingOnly = false;
    if (time < flow.first) flow.first = time;
    if (time > flow.last) flow.last = time;
  }

  /** Undefined for a new flow, which gets the next number. */
  #find(one: number, two: number): LoggedFlow | undefined {
    const places = this.#places;
    for (let place = one & (PLACES - 1); ; place = (place + 1) & (PLACES - 1)) {
      const at = 3 * place;
      const number = places[at + 2] as number;
      if (number > 0 && places[at] === one && places[at + 1] === two) return this.#flows[number - 1];
      if (number > 0) continue;
      places[at] = one;
      places[at + 1] = two;
      places[at + 2] = this.#size + 1;
      return undefined;
    }
  }

  #create(line: Line, time: number): LoggedFlow {
    const flow = this.#flows[this.#size] ?? blankFlow();
    this.#flows[this.#size++] = flow;
    flow.verdict = line.kind === "drop" ? "deny" : "allow";
    flow.rule = line.name(slot.RULE);
    flow.sourceSat = line.name(slot.SOURCE_SAT);
    flow.destinationSat = line.name(slot.DESTINATION_SAT);
    flow.inInterface = line.name(slot.IN_INTERFACE);
    flow.outInterface = line.name(slot.OUT_INTERFACE);
    flow.source = line.address(slot.SOURCE);
    flow.destination = line.address(slot.DESTINATION);
    flow.newSource = line.address(slot.NEW_SOURCE);
    flow.newDestination = line.address(slot.NEW_DESTINATION);
    flow.protocol = line.name(slot.PROTOCOL);
    flow.port = line.number(slot.PORT);
    flow.sourcePort = line.number(slot.SOURCE_PORT);
    flow.icmpType = line.name(slot.ICMP_TYPE);
    flow.count = 0;
    flow.first = time;
    flow.last = time;
    flow.isZoneKnown = line.isZoneKnown;
    flow.isClosingOnly = true;
    return flow;
  }

  #noteTime(time: number): void {
    const number = Math.floor(time / DAY) | 0;
    const day = this.#days.get(number);
    if (!day) return void (this.#days.size < MOST_DAYS && this.#days.set(number, { from: time, to: time }));
    if (time < day.from) day.from = time;
    if (time > day.to) day.to = time;
  }

  get isBatchDue(): boolean {
    return this.#size >= PLACES / 2;
  }

  /** A flow may come again in a later batch. The objects are valid until the next line is added: copy one to keep it. */
  takeBatch(): LoggedFlow[] {
    const flows = this.#flows.slice(0, this.#size);
    this.#size = 0;
    this.#places.fill(0);
    return flows;
  }

  /** Whether every connection was counted exactly once. */
  get isExact(): boolean {
    return this.#pairs.isExact;
  }

  /** What the lines from some time on cover. Undefined if there are none. */
  periodSince(start = Number.NEGATIVE_INFINITY): Period | undefined {
    const days = [...this.#days.values()].filter(({ to }) => to >= start).sort((a, b) => a.from - b.from);
    const [first, last] = [days[0], days.at(-1)];
    if (!first || !last) return undefined;
    const gaps = days.map(({ from }, at) => from - (days[at - 1]?.to ?? from));
    const quiet = gaps.reduce((sum, gap) => sum + (gap > LONGEST_QUIET_DAYS * DAY ? gap : 0), 0);
    const from = Math.max(first.from, start);
    return { from, to: last.to, days: Math.floor((last.to - from - quiet) / DAY) };
  }
}
