import { parsePager } from "../shapes/pager.ts";
import { afterPrompt, type Prompt, parsePrompt } from "../shapes/prompt.ts";
import { isClearQuestion } from "../shapes/question.ts";

export const MAX_UNSOLICITED_LENGTH = 65_536;

/** Keeps what the device printed outside any reply. */
export class UnsolicitedOutput {
  /** A question or a pager was seen. It may still wait for a key, even if log lines have followed it. */
  mayAwaitKey = false;
  /** The context of the last prompt that the device printed by itself. */
  lastContext: string | undefined;
  #lines: string[] = [];
  #length = 0;
  #dropped = 0;

  /** A reply has ended at a prompt, so what earlier lines suggested about the device no longer holds. */
  forgetDeviceState(): void {
    this.mayAwaitKey = false;
    this.lastContext = undefined;
  }

  add(line: string, known: Prompt | undefined): void {
    const prompt = parsePrompt(line);
    if (prompt && prompt.name === known?.name) {
      this.lastContext = prompt.context;
      return;
    }
    const text = (known && afterPrompt(line, known)) ?? line;
    if (!text) return;
    this.mayAwaitKey ||= isClearQuestion(text) || parsePager(text) !== undefined;
    this.#length += text.length + 1;
    // The earliest lines are kept, and kept whole. A redactor cannot find a secret whose label was cut off.
    if (this.#length <= MAX_UNSOLICITED_LENGTH) this.#lines.push(text);
    else this.#dropped += text.length + 1;
  }

  take(): string {
    if (this.#dropped > 0) this.#lines.push(`[${this.#dropped} more characters arrived and were not kept]`);
    const text = this.#lines.join("\n");
    this.#lines = [];
    this.#length = 0;
    this.#dropped = 0;
    return text;
  }
}
