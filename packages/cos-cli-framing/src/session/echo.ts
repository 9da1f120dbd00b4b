import { afterAnyPrompt } from "../shapes/prompt.ts";
import type { Line } from "../terminal/screen.ts";

/** This much of a command is taken as proof that a line is its echo. */
const CONVINCING_LENGTH = 12;
const MIN_CLIPPED_LENGTH = 4;
const CLIP_MARKS = /^(?:[$<]|\.\.\.)|(?:[$>]|\.\.\.)$/g;

/** Drops spaces, which wrapping adds, and non-ASCII characters, which a device may echo differently. */
function comparable(text: string): string {
  return text.replace(/[^!-~]+/g, "") || text.trim();
}

/** Finds a command's echo, which may be wrapped, repainted, clipped or masked. */
export class Echo {
  /** `probable`: enough was echoed, but the next line may still continue it. */
  state: "awaited" | "probable" | "ended" = "awaited";
  exact = false;
  readonly #wanted: string;
  #matched = 0;

  constructor(command: string) {
    this.#wanted = comparable(command);
  }

  /** Returns whether a finished line belongs to the echo. */
  take(line: Line): boolean {
    if (this.state === "ended") return false;
    if (line.leftUpwards) return true;
    if (this.#continuesWith(line.text)) return this.#advanceTo(this.#matched + comparable(line.text).length);

    const afterPrompt = afterAnyPrompt(line.text);
    // An error message can begin like the command. So once the echo is probable, only a line with a prompt restarts it.
    if (this.state === "probable" && afterPrompt === undefined) {
      if (line.text) this.state = "ended";
      return false;
    }
    if (this.#isWhole(line)) return this.#advanceTo(this.#wanted.length);
    const shown = comparable(afterPrompt ?? line.text);
    if (shown && this.#wanted.startsWith(shown)) return this.#advanceTo(shown.length);

    const printed = comparable(afterAnyPrompt(line.printed) ?? line.printed);
    const isEcho = this.state === "awaited" && (this.#resembles(shown) || this.#resembles(printed));
    if (isEcho || this.state === "probable") this.state = "ended";
    return isEcho;
  }

  /** Whether the unfinished line shows the end of an unchanged echo. */
  isCompletedBy(line: Line): boolean {
    return this.#isWhole(line) || (this.#matched > 0 && comparable(line.text) === this.#wanted.slice(this.#matched));
  }

  /** Whether the unfinished line is the echo on its way. */
  isUnderWayIn({ text }: Line): boolean {
    if (this.state === "ended") return false;
    const shown = comparable(afterAnyPrompt(text) ?? text);
    return this.#continuesWith(text) || (this.state === "awaited" && this.#wanted.startsWith(shown));
  }

  #continuesWith(text: string): boolean {
    return this.#matched > 0 && text !== "" && this.#wanted.startsWith(comparable(text), this.#matched);
  }

  #isWhole({ text, printed }: Line): boolean {
    return [text, printed, afterAnyPrompt(text) ?? ""]
      .map(comparable)
      .some((shown) => shown === this.#wanted || shown.endsWith(`>${this.#wanted}`));
  }

  #resembles(shown: string): boolean {
    if (shown.length >= CONVINCING_LENGTH && this.#wanted.startsWith(shown.slice(0, CONVINCING_LENGTH))) return true;
    const unmarked = shown.replace(CLIP_MARKS, "");
    return (
      unmarked.length >= (unmarked === shown ? CONVINCING_LENGTH : MIN_CLIPPED_LENGTH) &&
      this.#wanted.includes(unmarked)
    );
  }

  #advanceTo(matched: number): true {
    this.#matched = matched;
    this.exact = matched === this.#wanted.length;
    this.state = this.exact ? "ended" : matched >= CONVINCING_LENGTH ? "probable" : "awaited";
    return true;
  }
}
