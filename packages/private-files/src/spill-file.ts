import { appendFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { removeOldSpills } from "./old-spills.ts";
import { whenFreeSync } from "./when-free.ts";

/**
 * A private file in a new folder of the system's temporary directory, made at the first `append`.
 * Writes are synchronous, so a fast producer cannot pile up text in memory.
 */
export class SpillFile {
  /** Set while the file holds everything that it was given. */
  path: string | undefined;
  /** The system's code for the write that failed, such as `ENOSPC`. */
  failure: string | undefined;
  readonly #folderPrefix: string;
  readonly #fileName: string;

  constructor(folderPrefix: string, fileName: string) {
    this.#folderPrefix = folderPrefix;
    this.#fileName = fileName;
  }

  /** Never throws. After a failure it does nothing, so that the file has no gap. */
  append(content: string | Uint8Array): void {
    if (this.failure) return;
    try {
      if (!this.path) removeOldSpills(tmpdir(), this.#folderPrefix, this.#fileName);
      const path = this.path ?? join(mkdtempSync(resolve(tmpdir(), this.#folderPrefix)), this.#fileName);
      whenFreeSync(() => appendFileSync(path, content, { mode: 0o600 }));
      this.path = path;
    } catch (error) {
      this.failure = (error as NodeJS.ErrnoException).code ?? "unknown error";
      this.path = undefined;
    }
  }
}
