import type { LateOutput } from "../commands/late-output.ts";
import { isErrorLine, isLabelledError } from "../shapes/device-error.ts";

/** Follows the lines of a command that may print after its prompt, to tell what can still be expected. */
export class LateProgress {
  /** `owed`: a closing line will come, so wait for it. `unsure`: none may come, so a long silence ends the reply. */
  state: "owed" | "unsure" | "closed";
  readonly #late: LateOutput;
  #firstLine = "";

  constructor(late: LateOutput) {
    this.#late = late;
    this.state = late.opening ? "owed" : "unsure";
  }

  closesWith(line: string): boolean {
    const isError = this.#firstLine ? isLabelledError(line) : isErrorLine(line);
    return isError || this.#late.isClosing(line, this.#firstLine);
  }

  note(line: string): void {
    if (!line || this.state === "closed") return;
    if (this.closesWith(line)) this.state = "closed";
    else if (this.#late.opening?.test(line)) this.state = "owed";
    // One failed attempt may be the end, or be followed by the next.
    else if (!this.#firstLine || /\b(?:failed|could not|cannot|unable|no response|too large)\b/i.test(line))
      this.state = "unsure";
    this.#firstLine ||= line;
  }
}
