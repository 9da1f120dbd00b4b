import { awaitsKey } from "../shapes/log-line.ts";
import { afterPrompt, promptAt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import { RESET_COMMAND } from "../syntax/context.ts";
import { hasBareQuestionMark } from "../syntax/words.ts";
import type { Line, Tail } from "../terminal/screen.ts";
import { Echo } from "./echo.ts";
import { failAfter, type Outcome, type Phase, type Step } from "./phase.ts";
import { type ReplyContext, ReplyReader } from "./reply-reader.ts";

export interface ExchangeContext extends ReplyContext {
  command: string;
  /** The number of the first line that did not belong to the last reply. */
  idleSinceLine: number;
  /** The command is harmless, and the device may have dropped it because its banner had not ended. */
  mayRetype: boolean;
}

/** One command: make sure that the device is at its prompt, type the line, find its echo, then read the reply. */
export class Exchange implements Phase {
  readonly #echo: Echo;
  readonly #context: ExchangeContext;
  readonly #reply: ReplyReader;
  /** `typed`: the line holds a `?`, so Enter is withheld until the echo is seen to be clean. */
  #stage: "waiting" | "typed" | "sent" = "waiting";
  #beforeEcho: string[] = [];
  #beforeEchoSize = 0;
  #typedAtLine = 0;
  #replyFromLine = 0;
  #mayRetype: boolean;

  constructor(context: ExchangeContext) {
    this.#context = context;
    this.#echo = new Echo(context.command);
    this.#reply = new ReplyReader(context, this.#echo);
    this.#mayRetype = context.mayRetype;
  }

  get sent(): boolean {
    return this.#stage === "sent";
  }

  get mayHoldLogs(): boolean {
    return this.#context.traits.mayQuotePrompt && this.#echo.state !== "awaited";
  }

  get pagesAdvanced(): number {
    return this.#reply.paging.advanced;
  }

  get size(): number {
    return this.#reply.size + this.#beforeEchoSize;
  }

  get lines(): readonly string[] {
    return this.#beforeEcho.length > 0 ? [...this.#beforeEcho, ...this.#reply.lines] : this.#reply.lines;
  }

  abandon(): string[] {
    const { screen } = this.#context;
    // Text that came before the command was typed belongs to the backlog.
    if (this.#stage === "waiting") screen.flush();
    const line = screen.unfinished;
    return [...this.lines, this.#echo.isUnderWayIn(line) ? "" : line.text];
  }

  onLine(line: Line): void {
    const { backlog, known, screen } = this.#context;
    if (this.#stage === "waiting") {
      backlog.add(line.text, known.prompt);
    } else if (this.#echo.take(line)) {
      this.#replyFromLine = screen.lineNumber;
      if (this.sent) this.#releaseLinesBeforeEcho();
    } else if (this.#echo.state !== "awaited") {
      this.#reply.onLine(line);
    } else if (afterPrompt(line.text, known.prompt) !== "") {
      // These are shown with a failure if the echo never comes.
      this.#beforeEcho.push(line.text);
      this.#beforeEchoSize += line.text.length + 1;
    }
  }

  onInterruption(tail: Tail): void {
    if (this.#echo.state !== "awaited" && tail.lineNumber >= this.#replyFromLine) this.#reply.onInterruption(tail);
  }

  nextStep(): Step | undefined {
    if (this.#stage === "waiting") return this.#typeWhenSafe();
    if (this.#stage === "typed") return this.#enterIfEchoIsClean();
    const { screen } = this.#context;
    const tail = screen.tail;
    if (this.#echo.state === "awaited") {
      const promptCameLate = this.#mayRetype && tail.lineNumber > this.#typedAtLine && promptAt(tail);
      return promptCameLate ? { ...this.#type(), after: "long" } : undefined;
    }
    if (this.#echo.state === "probable" && this.#echo.isUnderWayIn(screen.unfinished)) return undefined;
    return this.#reply.nextStep(tail.lineNumber >= this.#replyFromLine ? tail : undefined);
  }

  /** Keys typed at a question or a pager would answer it, and a prompt that moved by itself is another context. */
  #typeWhenSafe(): Step {
    const { backlog, command, idleSinceLine, known, screen } = this.#context;
    const tail = screen.tail;
    const prompt = promptAt(tail)?.prompt;
    const context = prompt?.context ?? backlog.lastContext ?? known.prompt.context;
    if (context !== known.prompt.context && command !== RESET_COMMAND) return failAfter("short", "not-at-prompt");
    if (prompt) return this.#type();
    if (tail.linesBelow === 0 || backlog.mayAwaitKey) return failAfter("short", "not-at-prompt");
    if (tail.lineNumber < idleSinceLine) return this.#type();
    if (awaitsKey(tail.text) || questionAt(tail)) return failAfter("short", "not-at-prompt");
    return { ...this.#type(), after: tail.interrupted ? "none" : "short" };
  }

  #type(): Step {
    const { command, screen } = this.#context;
    return {
      after: "none",
      take: (): Outcome => {
        this.#mayRetype &&= this.#stage === "waiting";
        this.#typedAtLine = screen.lineNumber;
        this.#stage = hasBareQuestionMark(command) ? "typed" : "sent";
        return { type: "write", keys: this.sent ? `${command}\r` : command };
      },
    };
  }

  #enterIfEchoIsClean(): Step | undefined {
    const line = this.#context.screen.unfinished;
    if (this.#echo.state === "ended" || this.lines.some(Boolean)) return failAfter("short", "line-rewritten");
    if (line.text.includes("?") && this.#echo.isCompletedBy(line)) {
      return {
        after: "short",
        take: (): Outcome => {
          this.#stage = "sent";
          return { type: "write", keys: "\r" };
        },
      };
    }
    const echoHasBegun = line.text !== "" && afterPrompt(line.text, this.#context.known.prompt) !== "";
    return echoHasBegun ? failAfter("long", "line-rewritten") : undefined;
  }

  #releaseLinesBeforeEcho(): void {
    for (const line of this.#beforeEcho) this.#context.backlog.add(line, this.#context.known.prompt);
    this.#beforeEcho = [];
    this.#beforeEchoSize = 0;
  }
}
