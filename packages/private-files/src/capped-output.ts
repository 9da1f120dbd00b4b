import { tmpdir } from "node:os";
import { SpillFile } from "./spill-file.ts";

export interface OutputLimits {
  maxBytes: number;
  maxLines: number;
}

export interface CappedOutput {
  text: string;
  truncated: boolean;
  /** The private file with the whole text. Absent when nothing was cut or the file could not be written. */
  path?: string;
}

type Side = "start" | "end";

function countNewlines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** At most `maxBytes` from one side of `text`, in whole characters. */
function cutBytes(text: string, maxBytes: number, keep: Side): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return text;
  let at = keep === "start" ? maxBytes : bytes.length - maxBytes;
  while (((bytes[at] ?? 0) & 0xc0) === 0x80) at += keep === "start" ? -1 : 1;
  return (keep === "start" ? bytes.subarray(0, at) : bytes.subarray(at)).toString();
}

/** One side of `text` within the limits. The line at the cut may be partial, so one huge line still gives content. */
function cut(text: string, { maxBytes, maxLines }: OutputLimits, keep: Side): string {
  if (maxBytes <= 0 || maxLines <= 0) return "";
  const lines = cutBytes(text.replace(/\n$/, ""), maxBytes, keep).split("\n");
  return (keep === "start" ? lines.slice(0, maxLines) : lines.slice(-maxLines)).join("\n");
}

/** Collects streamed text in bounded memory. Past `maxBytes` it goes to a private file, up to `maxFileBytes`. */
export class OutputCollector {
  /** The side of the text that is still in memory. */
  kept = "";
  bytes = 0;
  readonly #maxBytes: number;
  readonly #keep: Side;
  readonly #maxFileBytes: number;
  readonly #file = new SpillFile("pi-output-", "output.txt");
  #savedBytes = 0;
  #newlines = 0;
  #lineOpen = false;

  constructor({ maxBytes, maxFileBytes, keep }: { maxBytes: number; maxFileBytes: number; keep: Side }) {
    this.#maxBytes = maxBytes;
    this.#keep = keep;
    this.#maxFileBytes = maxFileBytes;
  }

  get lines(): number {
    return this.#newlines + Number(this.#lineOpen);
  }

  append(text: string): void {
    if (text === "") return;
    const unsaved = this.bytes > this.#maxBytes ? "" : this.kept;
    this.bytes += Buffer.byteLength(text);
    this.#newlines += countNewlines(text);
    this.#lineOpen = !text.endsWith("\n");
    if (this.bytes > this.#maxBytes) this.#save(unsaved + text);
    // A character is at least one byte, so this keeps enough; `finish` makes the exact cut.
    const margin = this.#maxBytes + 2;
    this.kept = this.#keep === "start" ? (this.kept + text).slice(0, margin) : (this.kept + text).slice(-margin);
  }

  /** Call it once. `limits.maxBytes` is at most the constructor's, and the notice counts towards the limits. */
  finish(limits: OutputLimits): CappedOutput {
    if (this.bytes <= limits.maxBytes && this.lines <= limits.maxLines) return { text: this.kept, truncated: false };
    if (this.bytes <= this.#maxBytes) this.#save(this.kept);
    const whole = `${this.lines} line${this.lines === 1 ? "" : "s"}, ${this.bytes} bytes`;
    const notice = `[Output truncated: this is the ${this.#keep} of ${whole}. ${this.#describeFile()} ]`;
    const room = { maxBytes: limits.maxBytes - Buffer.byteLength(notice) - 1, maxLines: limits.maxLines - 1 };
    const part = cut(this.kept, room, this.#keep);
    const text = (this.#keep === "start" ? [part, notice] : [notice, part]).filter(Boolean).join("\n");
    return { text, truncated: true, path: this.#file.path };
  }

  #save(text: string): void {
    const room = this.#maxFileBytes - this.#savedBytes;
    if (room <= 0) return;
    const bytes = Buffer.from(text).subarray(0, room);
    this.#savedBytes += bytes.length;
    this.#file.append(bytes);
  }

  #describeFile(): string {
    const { failure, path } = this.#file;
    if (failure) return `The full output could not be saved to ${tmpdir()} (${failure}).`;
    return this.bytes > this.#maxFileBytes
      ? `Only the first ${this.#maxFileBytes} bytes were saved: ${path}`
      : `Full output: ${path}`;
  }
}

/** Text within the limits comes back unchanged. Longer text is cut, and all of it is saved in a private file. */
export async function capOutput(text: string, options: OutputLimits & { keep: Side }): Promise<CappedOutput> {
  const collector = new OutputCollector({ ...options, maxFileBytes: Number.POSITIVE_INFINITY });
  collector.append(text);
  return collector.finish(options);
}
