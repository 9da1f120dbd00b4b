const HOUR = 3_600_000;
const MOST_HOURS = 100_000;
/** They take 8 bytes each. */
const MOST_PRINTS = 2 ** 22;
const SAMPLE_STEP = 256;
const FIRST_LENGTH = 16;

/** The fingerprints of one hour's lines: first those of earlier files, in order, and then those of the file being read. */
class Hour {
  length = 0;
  /** Only some of its lines are still known. */
  isSample = false;
  #prints = new Float64Array(FIRST_LENGTH);
  #file = -1;
  /** At the first of each run of equal prints: how many of them this file has repeated. */
  #repeated = new Uint32Array(0);

  /** Whether an earlier file had this line more often than this file has had it so far. */
  takeRepeat(print: number, file: number): boolean {
    const prints = this.#prints;
    if (file !== this.#file) {
      this.#file = file;
      this.#repeated = new Uint32Array(this.length);
      prints.subarray(0, this.length).sort();
    }
    const repeated = this.#repeated;
    let [low, high] = [0, repeated.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((prints[middle] as number) < print) low = middle + 1;
      else high = middle;
    }
    const next = low + (repeated[low] ?? 0);
    if (next >= repeated.length || prints[next] !== print) return false;
    repeated[low] = next - low + 1;
    return true;
  }

  add(print: number): void {
    if (this.length === this.#prints.length) {
      const longer = new Float64Array(2 * this.length);
      longer.set(this.#prints);
      this.#prints = longer;
    }
    this.#prints[this.length++] = print;
  }

  /** Keeps enough to notice a copy, with the last line, which a file that goes on from this one would repeat. */
  thinOut(): void {
    const last = this.length - 1;
    const isKept = (at: number): boolean => at <= last && (at % SAMPLE_STEP === 0 || at === last);
    this.#prints = this.#prints.filter((_, at) => isKept(at));
    this.length = this.#prints.length;
    this.#repeated = new Uint32Array(Math.ceil(this.#repeated.length / SAMPLE_STEP));
    this.isSample = true;
  }
}

/**
 * Tells the lines that an earlier file had too, as a copy or an overlapping export has. Equal lines in one file are
 * separate packets, so a line counts as often as the file that has it most often.
 */
export class Overlap {
  /** A file repeats lines of which only a sample is left, so its other repeats were counted. */
  isUntold = false;
  readonly #mostPrints: number;
  readonly #hours = new Map<number, Hour>();
  #prints = 0;
  #file = -1;
  /** The first time of the file being read, and the times that it and the file before it span. */
  #start = Number.NaN;
  #span = { from: Infinity, to: -Infinity };
  #spanBefore = this.#span;

  constructor(mostPrints: number = MOST_PRINTS) {
    this.#mostPrints = mostPrints;
  }

  /** `print` is a hash of all that the line says. The files are numbered in the order of reading. */
  isRepeat(print: number, time: number, file: number, isPacket: boolean): boolean {
    if (file !== this.#file) {
      [this.#file, this.#start, this.#spanBefore] = [file, time, this.#span];
      this.#span = { from: time, to: time };
    }
    if (time < this.#span.from) this.#span.from = time;
    if (time > this.#span.to) this.#span.to = time;
    const number = Math.floor(time / HOUR);
    if (!this.#hours.has(number) && this.#hours.size < MOST_HOURS) this.#hours.set(number, new Hour());
    const hour = this.#hours.get(number);
    if (!hour) return false;
    // A log that is rotated in the middle of a flood has equal packets in both files.
    const isAtSeam = isPacket && time === this.#start && time === this.#spanBefore.to && time > this.#spanBefore.from;
    if (hour.takeRepeat(print, file) && !isAtSeam) {
      this.isUntold ||= hour.isSample;
      return true;
    }
    hour.add(print);
    if (++this.#prints > this.#mostPrints) this.#forgetOldest();
    return false;
  }

  #forgetOldest(): void {
    const hours = [...this.#hours.values()];
    for (const hour of [
      ...hours.filter(({ isSample }) => !isSample),
      ...hours.toSorted((a, b) => b.length - a.length),
    ]) {
      if (this.#prints <= 0.75 * this.#mostPrints) return;
      this.#prints -= hour.length;
      hour.thinOut();
      this.#prints += hour.length;
    }
  }
}
