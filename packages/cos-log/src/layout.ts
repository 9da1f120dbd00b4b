// A log has a few kinds of line, a million times each. So a kind is worked out once, by name, into a layout: fixed text
// with values between. All further lines of the kind are only compared with that, as bytes, and no string is made.

/** The values that are kept. Each has a place in the arrays of `Values`. */
export const HOST = 0;
export const RULE = 1;
export const SOURCE_SAT = 2;
export const DESTINATION_SAT = 3;
export const OUT_INTERFACE = 4;
export const NEW_SOURCE = 5;
export const NEW_DESTINATION = 6;
export const ICMP_TYPE = 7;
export const IN_INTERFACE = 8;
export const SOURCE = 9;
export const DESTINATION = 10;
export const PROTOCOL = 11;
export const PORT = 12;
export const SOURCE_PORT = 13;
export const REPEATS = 14;
/** The year, month, day, hour, minute and second follow each other, and then the zone's hours and minutes. */
export const YEAR = 15;
/** A value that is passed over. */
export const OTHER = 23;

const SLOTS = OTHER + 1;
const [QUOTE, LINE_FEED, ZERO] = [34, 10, 48];
const ENDS_WORD = new Uint8Array(256);
// rsyslog writes a control character at the end of a line as `#015`.
for (const character of ' \t\r\n"]),;|#\0') ENDS_WORD[character.charCodeAt(0)] = 1;

export interface Step {
  before: string;
  slot: number;
  /** A `word` may be in double quotes. `nothing` ends a layout with fixed text. */
  value: "word" | "digits" | "nothing";
}

/** Where the last line's values stand. */
export class Values {
  readonly starts: Int32Array = new Int32Array(SLOTS);
  readonly ends: Int32Array = new Int32Array(SLOTS);
  /** Two hashes of each word. For digits, both are their number. */
  readonly hashes: Int32Array = new Int32Array(2 * SLOTS);
  bytes: Buffer = Buffer.alloc(0);
  view: DataView = new DataView(this.bytes.buffer);

  /** The bytes must end with a line feed. */
  lookAt(bytes: Buffer): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

const [WORD, DIGITS, NOTHING] = [0, 1, 2];

export class Layout<Meaning> {
  readonly meaning: Meaning;
  /** One bit for each slot that it fills. */
  readonly filled: number;
  /** For each step: the length of its text, that text in groups of four bytes and then singly, its slot and its value. */
  readonly #program: Int32Array;

  /** The steps' texts have one character for each byte. */
  constructor(steps: Step[], meaning: Meaning) {
    this.meaning = meaning;
    this.filled = steps.reduce((bits, { slot }) => bits | (1 << slot), 0);
    this.#program = Int32Array.from(
      steps.flatMap(({ before, slot, value }) => {
        const text = Buffer.from(before, "latin1");
        const fours = Array.from({ length: text.length >> 2 }, (_, at) => text.readInt32LE(4 * at));
        const kind = { word: WORD, digits: DIGITS, nothing: NOTHING }[value];
        return [text.length, ...fours, ...text.subarray(4 * fours.length), slot, kind];
      }),
    );
  }

  /** Where it ends, or -1 if the bytes are laid out otherwise. */
  match({ bytes, view, starts, ends, hashes }: Values, from: number): number {
    const program = this.#program;
    let at = from;
    for (let step = 0; step < program.length; ) {
      const textEnd = at + (program[step++] as number);
      if (textEnd > bytes.length) return -1;
      for (; at + 4 <= textEnd; at += 4) if (view.getInt32(at, true) !== program[step++]) return -1;
      for (; at < textEnd; at++) if (bytes[at] !== program[step++]) return -1;
      const slot = program[step++] as number;
      const kind = program[step++];
      if (kind === NOTHING) continue;
      let one = 0;
      let byte = bytes[at] as number;
      if (kind === DIGITS) {
        for (; byte >= ZERO && byte < ZERO + 10; byte = bytes[++at] as number) one = (one * 10 + byte - ZERO) | 0;
        if (at === textEnd) return -1;
        hashes[2 * slot] = one;
        hashes[2 * slot + 1] = one;
        continue;
      }
      const isQuoted = byte === QUOTE;
      if (isQuoted) byte = bytes[++at] as number;
      starts[slot] = at;
      let two = 0;
      while (isQuoted ? byte !== QUOTE && byte !== LINE_FEED : ENDS_WORD[byte] === 0) {
        one = Math.imul(one ^ byte, 0x01000193);
        two = Math.imul(two + byte, 0x2c1b3c6d) ^ (two >>> 13);
        byte = bytes[++at] as number;
      }
      ends[slot] = at;
      hashes[2 * slot] = one;
      hashes[2 * slot + 1] = two;
      if (isQuoted && byte === QUOTE) at++;
    }
    return at;
  }
}
