import { parsePager } from "../shapes/pager.ts";
import { hasPlainName, promptAt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import type { Line, Screen } from "../terminal/screen.ts";
import { OutputLines } from "./output-lines.ts";
import { failAfter, type Phase, type Step, type StepOutcome } from "./phase.ts";

const ENDS_LIKE_PROMPT = /:\/[^\s>]{0,200}>$/;
const OTHER_SHELL = /[\w~\])/\\] ?[$#%>]$/;
/** The factory name, which is also the name in examples. */
const EXAMPLE_NAME = "Device";

/** Waits out the banner and learns the first prompt. */
export class LoginPhase implements Phase {
  readonly sent = false;
  readonly mayHoldLogs = false;
  readonly pagesAdvanced = 0;
  readonly echoRoom = 0;
  readonly #lines = new OutputLines();
  readonly #screen: Screen;
  #probedLine: number | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  get size(): number {
    return this.#lines.size;
  }

  get text(): string {
    return this.#lines.text;
  }

  abandon(): string[] {
    return [...this.#lines.all, this.#screen.unfinished.text];
  }

  onLine({ text }: Line): void {
    this.#lines.add(text);
  }

  nextStep(): Step | undefined {
    const tail = this.#screen.tail;
    if (tail.lineNumber === this.#probedLine) return undefined;
    const probed = this.#probedLine !== undefined;
    const shown = promptAt(tail);
    // A log line after the prompt shows that the banner has ended. With logging on, the device may never fall silent.
    if (shown && tail.interrupted && hasPlainName(shown.prompt))
      return { wait: "none", outcome: (): StepOutcome => ({ type: "ready", shown }) };
    if (shown && (probed || hasPlainName(shown.prompt))) {
      const mayBeExample = shown.prompt.name === EXAMPLE_NAME || tail.linesBelow > 0;
      return { wait: mayBeExample ? "short" : "brief", outcome: (): StepOutcome => ({ type: "ready", shown }) };
    }
    // A banner with no final line break runs into the prompt. Pressing Enter brings a prompt on a line of its own.
    if ((shown || ENDS_LIKE_PROMPT.test(tail.text)) && !probed) {
      return {
        wait: "short",
        outcome: (): StepOutcome => {
          this.#probedLine = tail.lineNumber;
          return { type: "write", keys: "\r" };
        },
      };
    }
    if (questionAt(tail) || parsePager(tail.text)) return failAfter(tail.linesBelow > 0 ? "long" : "short", "question");
    return tail.linesBelow === 0 && OTHER_SHELL.test(tail.text) ? failAfter("long", "foreign-shell") : undefined;
  }
}
