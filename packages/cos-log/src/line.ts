import { type Layout, REPEATS, Values, YEAR } from "./layout.ts";
import { type EventKind, learnMessage, MESSAGE_START, rulesInDecision } from "./message.ts";
import { type Clock, learnPrefix } from "./prefix.ts";
import { unwrap } from "./unwrap.ts";

/** Syslog's own limits are far lower. */
export const LONGEST_LINE = 16_384;
const MOST_LAYOUTS = 48;
const MOST_NAMES = 65_536;
const LONGEST_NAME = 80;
const [LINE_FEED, DOT, ZERO] = [10, 46, 48];
const [MINUTE, DAY] = [60_000, 86_400_000];
const LAST_YEAR = 2200;

/** Text that is not UTF-8 is taken for Latin-1. */
function decode(bytes: Buffer): string {
  const text = bytes.toString("utf8");
  return text.includes("\ufffd") ? bytes.toString("latin1") : text;
}

function remember<Item>(items: Item[], item: Item): void {
  if (items.unshift(item) > MOST_LAYOUTS) items.pop();
}

/** One line at a time. What it says is valid until the next is read. */
export class Line {
  readonly values: Values = new Values();
  /** Undefined if the line is no decision of a firewall. */
  kind: EventKind | undefined;
  time = 0;
  /** The number of its file, from 0. */
  file = 0;
  /** The file ends in this line's destination port. */
  endsInPort = false;
  /** Set for a decision that could not be read: the rules that it names. */
  unreadRules: string[] | undefined;
  readonly #now: number;
  readonly #prefixes: Layout<Clock>[] = [];
  readonly #messages: Layout<EventKind>[] = [];
  readonly #names = new Map<number, string>();
  #clock: Clock | undefined;
  #filled = 0;
  #hour = -1;
  #hourStart = 0;

  /** A time without a year is taken to be the last such time before `now`. */
  constructor(now: Date) {
    this.#now = now.getTime();
  }

  /** Reads the line that starts at `from`, and returns where the next one starts. The bytes end with a line feed. */
  read(bytes: Buffer, from: number): number {
    if (this.values.bytes !== bytes) this.values.lookAt(bytes);
    this.unreadRules = undefined;
    const known = this.#match(from);
    if (known >= 0) return known;
    const end = bytes.indexOf(LINE_FEED, from);
    this.kind = undefined;
    if (end - from <= LONGEST_LINE) this.#readNewKind(bytes, from, end);
    return end + 1;
  }

  #readNewKind(bytes: Buffer, from: number, end: number): void {
    const raw = bytes.toString("latin1", from, end);
    if (!raw.includes("event")) return;
    const text = decode(bytes.subarray(from, end));
    const plain = unwrap(text);
    if (plain === undefined) this.#learn(raw, from);
    else {
      this.values.lookAt(Buffer.from(`${plain}\n`));
      if (this.#match(0) < 0) this.#learn(this.values.bytes.toString("latin1").slice(0, -1), 0);
    }
    if (!this.kind) this.unreadRules = rulesInDecision(text);
  }

  /** `text` is the line at `from`, with one character for each byte. */
  #learn(text: string, from: number): void {
    const start = text.search(MESSAGE_START);
    const message = start < 0 ? undefined : learnMessage(text.slice(start));
    const prefix = message && learnPrefix(text.slice(0, start));
    if (!message || !prefix) return;
    if (!this.#prefixes.some((each) => each.match(this.values, from) === from + start))
      remember(this.#prefixes, prefix);
    if (!this.#messages.some((each) => each.match(this.values, from + start) >= 0)) remember(this.#messages, message);
    this.#match(from);
  }

  #match(from: number): number {
    for (const prefix of this.#prefixes) {
      const start = prefix.match(this.values, from);
      if (start < 0) continue;
      for (const message of this.#messages) {
        const end = message.match(this.values, start);
        if (end < 0) continue;
        if (prefix.meaning !== this.#clock) this.#hour = -1;
        this.#clock = prefix.meaning;
        this.#filled = prefix.filled | message.filled;
        this.time = this.#readTime();
        if (Number.isNaN(this.time)) return -1;
        this.kind = message.meaning;
        return end;
      }
    }
    return -1;
  }

  has(slot: number): boolean {
    return (this.#filled & (1 << slot)) !== 0;
  }

  number(slot: number): number | undefined {
    return this.has(slot) ? this.values.hashes[2 * slot] : undefined;
  }

  /** Mixes the slots from `first` to `last` into two hashes. */
  hashInto(pair: Int32Array, first: number, last: number): void {
    const { hashes } = this.values;
    let one = pair[0] as number;
    let two = pair[1] as number;
    for (let slot = first; slot <= last; slot++) {
      if (!this.has(slot)) continue;
      one = Math.imul((one >>> 15) ^ one ^ (hashes[2 * slot] as number), 0x735a2d97) + slot;
      two = Math.imul((two >>> 15) ^ two ^ (hashes[2 * slot + 1] as number), 0x297a2d39) + slot;
    }
    pair[0] = one ^ (one >>> 16);
    pair[1] = two;
  }

  /** A value as text without control characters. Equal names share one string. */
  name(slot: number): string {
    if (!this.has(slot)) return "";
    const { bytes, starts, ends, hashes } = this.values;
    const start = starts[slot] as number;
    const length = (ends[slot] as number) - start;
    const key = (hashes[2 * slot] as number) >> 2;
    const known = this.#names.get(key);
    let same = 0;
    while (known?.length === length && same < length && known.charCodeAt(same) === bytes[start + same]) same++;
    if (known?.length === length && same === length) return known;
    const name = decode(bytes.subarray(start, start + Math.min(length, LONGEST_NAME))).replace(/\p{C}/gu, "\ufffd");
    if (this.#names.size >= MOST_NAMES) this.#names.clear();
    this.#names.set(key, name);
    return name;
  }

  /** An IPv4 address as a number, and anything else as text. */
  address(slot: number): number | string {
    if (!this.has(slot)) return "";
    const { bytes, starts, ends } = this.values;
    let address = 0;
    let octet = -1;
    let dots = 0;
    for (let at = starts[slot] as number; at < (ends[slot] as number); at++) {
      const digit = (bytes[at] as number) - ZERO;
      if (digit >= 0 && digit < 10) {
        octet = octet < 0 ? digit : octet * 10 + digit;
        continue;
      }
      if (digit !== DOT - ZERO || octet < 0 || octet > 255) return this.name(slot);
      address = address * 256 + octet;
      octet = -1;
      dots++;
    }
    return dots === 3 && octet >= 0 && octet <= 255 ? address * 256 + octet : this.name(slot);
  }

  /** A server may store one line for several equal ones. */
  get repeats(): number {
    return this.number(REPEATS) ?? 1;
  }

  get isZoneKnown(): boolean {
    return this.#clock?.zone !== undefined;
  }

  /** NaN if the numbers make no time. */
  #readTime(): number {
    const { month: named, zone, isZoneUnparted } = this.#clock as Clock;
    const part = (at: number): number => this.number(YEAR + at) ?? 0;
    const [year, month, day, hour] = [part(0), named ?? part(1), part(2), part(3)];
    const isDay = year >>> 0 <= LAST_YEAR && month >= 1 && month <= 12 && day >= 1 && day <= 31;
    if (!isDay || hour >>> 0 > 23 || part(4) >>> 0 > 59 || part(5) >>> 0 > 60) return Number.NaN;
    const key = ((year * 16 + month) * 32 + day) * 32 + hour;
    if (key !== this.#hour) {
      this.#hour = key;
      this.#hourStart =
        zone === undefined ? this.#localHour(year, month, day, hour) : Date.UTC(year, month - 1, day, hour);
    }
    const ahead = isZoneUnparted ? Math.floor(part(6) / 100) * 60 + (part(6) % 100) : part(6) * 60 + part(7);
    return this.#hourStart + (part(4) - (zone ?? 0) * ahead) * MINUTE + part(5) * 1000;
  }

  #localHour(year: number, month: number, day: number, hour: number): number {
    const timeIn = (each: number): number => new Date(each, month - 1, day, hour).getTime();
    if (year) return timeIn(year);
    const latest = this.#now + DAY;
    const thisYear = new Date(latest).getFullYear();
    return timeIn(timeIn(thisYear) <= latest ? thisYear : thisYear - 1);
  }
}
