import { parsePager } from "../shapes/pager.ts";
import { hasPlainName, promptAt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import type { Line, Screen } from "../terminal/screen.ts";
import { failAfter, type Outcome, type Phase, type Step } from "./phase.ts";

const ENDS_LIKE_PROMPT = /:\/[^\s>]{0,200}>$/;
const OTHER_SHELL = /[\w~\])/\\] ?[$#%>]$/;
/** The factory name, which is also the name in examples. */
const EXAMPLE_NAME = "Device";

/** Waits out the banner and learns the first prompt. */
export class Login implements Phase {
  readonly sent = false;
  readonly mayHoldLogs = false;
  readonly pagesAdvanced = 0;
  readonly lines: string[] = [];
  size = 0;
  readonly #screen: Screen;
  #probedLine: number | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  abandon(): string[] {
    return [...this.lines, this.#screen.unfinished.text];
  }

  onLine({ text }: Line): void {
    this.lines.push(text);
    this.size += text.length + 1;
  }

  nextStep(): Step | undefined {
    const tail = this.#screen.tail;
    if (tail.lineNumber === this.#probedLine) return undefined;
    const probed = this.#probedLine !== undefined;
    const shown = promptAt(tail);
    // With logging on, silence may never come.
    if (shown && tail.interrupted && hasPlainName(shown.prompt))
      return { after: "none", take: (): Outcome => ({ type: "ready", shown }) };
    if (shown && (probed || hasPlainName(shown.prompt))) {
      const mayBeExample = shown.prompt.name === EXAMPLE_NAME || tail.linesBelow > 0;
      return { after: mayBeExample ? "short" : "brief", take: (): Outcome => ({ type: "ready", shown }) };
    }
    // A banner with no final line break hides the prompt. One Enter brings a clean one.
    if ((shown || ENDS_LIKE_PROMPT.test(tail.text)) && !probed) {
      return {
        after: "short",
        take: (): Outcome => {
          this.#probedLine = tail.lineNumber;
          return { type: "write", keys: "\r" };
        },
      };
    }
    if (questionAt(tail) || parsePager(tail.text)) return failAfter(tail.linesBelow > 0 ? "long" : "short", "question");
    return tail.linesBelow === 0 && OTHER_SHELL.test(tail.text) ? failAfter("long", "foreign-shell") : undefined;
  }
}
