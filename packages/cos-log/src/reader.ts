import { HOST } from "./layout.ts";
import { Line, LONGEST_LINE } from "./line.ts";
import type { Tally } from "./tally.ts";

/** The most bytes that one call of `read` may be given. */
export const LARGEST_PIECE: number = 2 ** 20;
const LINE_FEED = 10;
const MOST_UNREAD_RULES = 25_000;

/** The lines that tell of a decision, and could not be read. */
export interface Unread {
  lines: number;
  /** The rules that they name. */
  rules: Set<string>;
}

/** The time of the first decision in a file's first piece. */
export function firstTimeIn(piece: Buffer, now: Date): number | undefined {
  const line = new Line(now);
  const bytes = piece.subarray(0, piece.lastIndexOf(LINE_FEED) + 1);
  for (let at = 0; at < bytes.length && !line.kind; ) at = line.read(bytes, at);
  return line.kind && line.time;
}

/** Takes a log piece by piece, and gives each decision to the tally of its host. */
export class LogReader {
  /** All lines, other programs' too. */
  lines = 0;
  readonly unread: Unread = { lines: 0, rules: new Set() };
  readonly #line: Line;
  readonly #tallyOf: (host: string) => Tally | undefined;
  /** The start of a line that the next piece goes on with. */
  #rest: Buffer = Buffer.alloc(0);

  /** `tallyOf` is asked for each line. The host is empty if the line names none. */
  constructor(now: Date, tallyOf: (host: string) => Tally | undefined) {
    this.#line = new Line(now);
    this.#tallyOf = tallyOf;
  }

  /** The piece is not kept, so its memory can be used again. */
  read(piece: Buffer): void {
    const first = piece.indexOf(LINE_FEED) + 1;
    const last = piece.lastIndexOf(LINE_FEED) + 1;
    if (first > 0) {
      this.#readLines(Buffer.concat([this.#rest, piece.subarray(0, first)]));
      this.#readLines(piece.subarray(first, last));
    }
    // What is kept of an endless line is still too long to be read.
    const rest = [...(first > 0 ? [] : [this.#rest]), piece.subarray(last)];
    this.#rest = Buffer.concat(rest).subarray(0, LONGEST_LINE + 1);
  }

  /** Call it after each file, since its last line may lack a line break. */
  endFile(): void {
    const line = this.#line;
    line.endsInPort = /destport=\d+$/.test(this.#rest.toString("latin1"));
    if (this.#rest.length > 0) this.read(Buffer.of(LINE_FEED));
    line.endsInPort = false;
    line.file++;
  }

  #readLines(bytes: Buffer): void {
    const line = this.#line;
    for (let at = 0; at < bytes.length; this.lines++) {
      at = line.read(bytes, at);
      if (line.kind) this.#tallyOf(line.name(HOST))?.add(line);
      else if (line.unreadRules) this.#noteUnread(line.unreadRules);
    }
  }

  #noteUnread(names: string[]): void {
    const { rules } = this.unread;
    this.unread.lines++;
    // A copy, since a part of a string keeps the whole line in memory.
    for (const name of names) if (rules.size < MOST_UNREAD_RULES && !rules.has(name)) rules.add([...name].join(""));
  }
}
