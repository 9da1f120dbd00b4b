import { appendFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** A private temporary file. Writes are synchronous, so a fast producer cannot pile up text in memory. */
export class SpillFile {
  /** Set while the file holds everything that it was given, up to its limit. */
  path: string | undefined;
  readonly #maxBytes: number;
  #bytes = 0;
  #failure: string | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  append(text: string): void {
    const room = this.#maxBytes - this.#bytes;
    this.#bytes += Buffer.byteLength(text);
    if (this.#failure || room <= 0) return;
    try {
      this.path ??= join(mkdtempSync(resolve(tmpdir(), "pi-output-")), "output.txt");
      appendFileSync(this.path, Buffer.from(text).subarray(0, room), { mode: 0o600 });
    } catch (error) {
      this.#failure = (error as NodeJS.ErrnoException).code ?? "unknown error";
      this.path = undefined;
    }
  }

  /** Tells a reader where the text is. */
  describe(): string {
    if (this.#failure) return `The full output could not be saved to ${tmpdir()} (${this.#failure}).`;
    return this.#bytes > this.#maxBytes
      ? `Only the first ${this.#maxBytes} bytes were saved: ${this.path}`
      : `Full output: ${this.path}`;
  }
}
