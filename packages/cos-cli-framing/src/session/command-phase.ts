import { awaitsKey } from "../shapes/log-line.ts";
import { afterPrompt, promptAt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import { RESET_COMMAND } from "../syntax/context.ts";
import { hasBareQuestionMark } from "../syntax/words.ts";
import type { Line, Tail } from "../terminal/screen.ts";
import { Echo } from "./echo.ts";
import { OutputLines } from "./output-lines.ts";
import { failAfter, type Phase, type Step, type StepOutcome } from "./phase.ts";
import { ReplyReader, type ReplySetup } from "./reply-reader.ts";

export interface CommandSetup extends ReplySetup {
  command: string;
  /** The number of the first line that did not belong to the last reply. */
  idleSinceLine: number;
  /** The command is harmless, and the device may have dropped it because its banner had not ended. */
  mayRetype: boolean;
}

/** One command: make sure that the device is at its prompt, type the line, find its echo, then read the reply. */
export class CommandPhase implements Phase {
  readonly #echo: Echo;
  readonly #setup: CommandSetup;
  readonly #reply: ReplyReader;
  /** `typed`: the line holds a `?`, so Enter is withheld until the echo is seen to be clean. */
  #stage: "waiting" | "typed" | "sent" = "waiting";
  #beforeEcho = new OutputLines();
  #typedAtLine = 0;
  #replyFromLine = 0;
  #mayRetype: boolean;

  constructor(setup: CommandSetup) {
    this.#setup = setup;
    this.#echo = new Echo(setup.command);
    this.#reply = new ReplyReader(setup, this.#echo);
    this.#mayRetype = setup.mayRetype;
  }

  get sent(): boolean {
    return this.#stage === "sent";
  }

  get mayHoldLogs(): boolean {
    return this.#setup.traits.mayQuotePrompt && this.#echo.state !== "awaited";
  }

  get pagesAdvanced(): number {
    return this.#reply.paging.advanced;
  }

  get size(): number {
    return this.#reply.lines.size + this.#beforeEcho.size;
  }

  /** A repaint can leave a second copy of the command on the line, and wrapping adds spaces. */
  get echoRoom(): number {
    return this.#echo.state === "awaited" ? 3 * this.#setup.command.length : 0;
  }

  get text(): string {
    const [before, reply] = [this.#beforeEcho.text, this.#reply.lines.text];
    return before && reply ? `${before}\n${reply}` : before || reply;
  }

  abandon(): string[] {
    const { screen } = this.#setup;
    // Text that came before the command was typed is unsolicited output.
    if (this.#stage === "waiting") screen.flush();
    const line = screen.unfinished;
    return [...this.#beforeEcho.all, ...this.#reply.lines.all, this.#echo.isUnderWayIn(line) ? "" : line.text];
  }

  onLine(line: Line): void {
    const { unsolicited, known, screen } = this.#setup;
    if (this.#stage === "waiting") {
      unsolicited.add(line.text, known.prompt);
    } else if (this.#echo.take(line)) {
      this.#replyFromLine = screen.lineNumber;
      if (this.sent) this.#releaseLinesBeforeEcho();
    } else if (this.#echo.state !== "awaited") {
      this.#reply.onLine(line);
    } else if (afterPrompt(line.text, known.prompt) !== "") {
      // These are shown with a failure if the echo never comes.
      this.#beforeEcho.add(line.text);
    }
  }

  onInterruption(tail: Tail): void {
    if (this.#echo.state !== "awaited" && tail.lineNumber >= this.#replyFromLine) this.#reply.onInterruption(tail);
  }

  nextStep(): Step | undefined {
    if (this.#stage === "waiting") return this.#typeWhenSafe();
    if (this.#stage === "typed") return this.#enterIfEchoIsClean();
    const { screen } = this.#setup;
    const tail = screen.tail;
    if (this.#echo.state === "awaited") {
      const promptCameLate = this.#mayRetype && tail.lineNumber > this.#typedAtLine && promptAt(tail);
      return promptCameLate ? { ...this.#type(), wait: "long" } : undefined;
    }
    const mayContinueEcho = this.#echo.state === "probable";
    if (mayContinueEcho && (screen.isWrapped || this.#echo.isUnderWayIn(screen.unfinished))) return undefined;
    return this.#reply.nextStep(tail.lineNumber >= this.#replyFromLine ? tail : undefined);
  }

  /**
   * Types the command only if the device is at its prompt. At a question or a pager the keys would be the answer, and
   * if the context has changed by itself the command would run in the wrong place.
   */
  #typeWhenSafe(): Step {
    const { unsolicited, command, idleSinceLine, known, screen } = this.#setup;
    const tail = screen.tail;
    const prompt = promptAt(tail)?.prompt;
    const context = prompt?.context ?? unsolicited.lastContext ?? known.prompt.context;
    if (context !== known.prompt.context && command !== RESET_COMMAND) return failAfter("short", "not-at-prompt");
    if (prompt) return this.#type();
    if (tail.linesBelow === 0 || unsolicited.mayAwaitKey) return failAfter("short", "not-at-prompt");
    if (tail.lineNumber < idleSinceLine) return this.#type();
    if (awaitsKey(tail.text) || questionAt(tail)) return failAfter("short", "not-at-prompt");
    return { ...this.#type(), wait: tail.interrupted ? "none" : "short" };
  }

  #type(): Step {
    const { command, screen } = this.#setup;
    return {
      wait: "none",
      outcome: (): StepOutcome => {
        this.#mayRetype &&= this.#stage === "waiting";
        this.#typedAtLine = screen.lineNumber;
        this.#stage = hasBareQuestionMark(command) ? "typed" : "sent";
        return { type: "write", keys: this.sent ? `${command}\r` : command };
      },
    };
  }

  #enterIfEchoIsClean(): Step | undefined {
    const { screen, known } = this.#setup;
    const hasOutput = this.#beforeEcho.hasText || this.#reply.lines.hasText;
    if (this.#echo.state === "ended" || hasOutput) return failAfter("short", "line-rewritten");
    const isClean = (line: Line): boolean => line.text.includes("?") && this.#echo.isCompletedBy(line);
    const outcome = (): StepOutcome => {
      if (!isClean(screen.unfinished)) return { type: "failure", reason: "line-rewritten" };
      this.#stage = "sent";
      return { type: "write", keys: "\r" };
    };
    // A long echo is compared once, when it has stopped, and not for each packet.
    if (screen.hasLongLine) return { wait: "long", outcome };
    const line = screen.unfinished;
    if (isClean(line)) return { wait: "short", outcome };
    const echoHasBegun = line.text !== "" && afterPrompt(line.text, known.prompt) !== "";
    return echoHasBegun ? failAfter("long", "line-rewritten") : undefined;
  }

  #releaseLinesBeforeEcho(): void {
    for (const line of this.#beforeEcho.all) this.#setup.unsolicited.add(line, this.#setup.known.prompt);
    this.#beforeEcho = new OutputLines();
  }
}
