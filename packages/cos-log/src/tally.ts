import { type Days, noteTime, type Period, periodOf } from "./days.ts";
import { blankFlow, type LoggedFlow } from "./flow.ts";
import * as slot from "./layout.ts";
import type { Line } from "./line.ts";
import { Overlap } from "./overlap.ts";
import { Pairs } from "./pairs.ts";

/** A batch is due at half of this, and a piece of input has far fewer lines than the other half. */
const PLACES = 2 ** 16;
const MIXER = 0x9e3779b1;

export interface TallyOptions {
  /** Lines of one flow are kept apart if this gives them different whole numbers. */
  classOf?(time: number, sourcePort: number | undefined): number;
  /** A small whole number for each flow whose lines `periodSince` should be able to tell from the rest. */
  gradeOf?(flow: LoggedFlow): number | undefined;
  /** There are several files, and a line that two of them have should count once. */
  mayOverlap?: boolean;
}

/** Adds up one firewall's lines by flow. The flows are taken away in batches, so memory is bounded. */
export class Tally {
  lines = 0;
  readonly #classOf: NonNullable<TallyOptions["classOf"]>;
  readonly #gradeOf: TallyOptions["gradeOf"];
  readonly #pairs = new Pairs();
  readonly #overlap: Overlap | undefined;
  /** For each place: two hashes, and the flow's number from 1. */
  readonly #places = new Int32Array(3 * PLACES);
  readonly #hashes = new Int32Array(2);
  /** The first `#size` are this batch's. The rest are used again, since a port scan would make millions. */
  readonly #flows: LoggedFlow[] = [];
  #size = 0;
  /** The days of each grade's lines. Those without a grade are at Infinity. */
  readonly #days = new Map<number, Days>();
  /** Those of each flow of this batch. */
  readonly #daysOfFlows: Days[] = [];

  constructor({ classOf = (): number => 0, gradeOf, mayOverlap }: TallyOptions) {
    this.#overlap = mayOverlap ? new Overlap() : undefined;
    this.#classOf = classOf;
    this.#gradeOf = gradeOf;
  }

  add(line: Line): void {
    const { kind, time } = line;
    const isConnection = kind === "open" || kind === "close";
    if (this.#overlap?.isRepeat(this.#printOf(line), time, line.file, !isConnection)) return;
    this.lines++;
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
    const at = this.#find(((hashes[0] as number) + apart) | 0, hashes[1] as number) ?? this.#create(line, time);
    const flow = this.#flows[at] as LoggedFlow;
    noteTime(this.#daysOfFlows[at] as Days, time);
    if (isNew) flow.count += isConnection ? 1 : line.repeats;
    if (!line.endsInPort) flow.mayHaveLongerPort = false;
    if (kind !== "close") flow.isClosingOnly = false;
    if (time < flow.first) flow.first = time;
    if (time > flow.last) flow.last = time;
  }

  /** It leaves out the host, which two servers may name differently. */
  #printOf(line: Line): number {
    const hashes = this.#hashes;
    hashes[0] = line.time / 1000;
    hashes[1] = line.kind === "open" ? 1 : line.kind === "close" ? 2 : 0;
    line.hashInto(hashes, slot.RULE, slot.REPEATS);
    return (hashes[0] as number) * 2 ** 21 + ((hashes[1] as number) >>> 11);
  }

  /** Its place in `#flows`. Undefined for a new flow, which gets the next. */
  #find(one: number, two: number): number | undefined {
    const places = this.#places;
    for (let place = one & (PLACES - 1); ; place = (place + 1) & (PLACES - 1)) {
      const at = 3 * place;
      const number = places[at + 2] as number;
      if (number > 0 && places[at] === one && places[at + 1] === two) return number - 1;
      if (number > 0) continue;
      places[at] = one;
      places[at + 1] = two;
      places[at + 2] = this.#size + 1;
      return undefined;
    }
  }

  #create(line: Line, time: number): number {
    const flow = this.#flows[this.#size] ?? blankFlow();
    this.#flows[this.#size] = flow;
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
    flow.mayHaveLongerPort = true;
    const grade = this.#gradeOf?.(flow) ?? Infinity;
    if (!this.#days.has(grade)) this.#days.set(grade, new Map());
    this.#daysOfFlows[this.#size] = this.#days.get(grade) as Days;
    return this.#size++;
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

  /** Whether a file repeated lines that were read too long ago to tell all of them. Those were counted twice. */
  get hasUntoldOverlap(): boolean {
    return this.#overlap?.isUntold ?? false;
  }

  /** What the lines from some time on cover: all, or those up to a grade. Undefined if there are none. */
  periodSince(start = Number.NEGATIVE_INFINITY, upTo = Infinity): Period | undefined {
    return periodOf(
      [...this.#days].flatMap(([grade, days]) => (grade <= upTo ? [days] : [])),
      start,
    );
  }
}
