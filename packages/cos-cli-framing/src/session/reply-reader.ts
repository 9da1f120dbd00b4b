import type { CommandTraits } from "../grammar/command-traits.ts";
import { findError } from "../shapes/device-error.ts";
import { type Pager, parsePager } from "../shapes/pager.ts";
import { afterPrompt, type Prompt, promptAt, type ShownPrompt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import type { Line, Screen, Tail } from "../terminal/screen.ts";
import type { Backlog } from "./backlog.ts";
import type { Echo } from "./echo.ts";
import type { Reply } from "./events.ts";
import { LateEnding } from "./late-ending.ts";
import type { Verdict } from "./naming.ts";
import { Paging } from "./paging.ts";
import { failAfter, joinLines, type Outcome, type Patience, type Step } from "./phase.ts";

export interface ReplyContext {
  screen: Screen;
  backlog: Backlog;
  traits: CommandTraits;
  /** The prompt at which the command was typed. */
  known: ShownPrompt;
  judge(prompt: Prompt): Verdict;
  maxPages: number;
}

interface Ending {
  /** The prompt is the last thing received. */
  atPrompt?: boolean;
  /** The prompt was collected as a line. */
  promptLine?: boolean;
  /** Output that never got its line end. */
  lastLine?: string;
  doubt?: Reply["doubt"];
}

const SMALL_PACKET = 256;

/** Collects the lines after the echo and decides where they end. */
export class ReplyReader {
  readonly lines: string[] = [];
  readonly paging = new Paging();
  size = 0;
  readonly #context: ReplyContext;
  readonly #echo: Echo;
  readonly #late: LateEnding | undefined;
  /** Our own prompt has been shown, so it is either quoted here or has already returned. */
  #sawPrompt = false;
  /** A log line followed this prompt. Whatever comes after that is the log's. */
  #interruptedPrompt: ShownPrompt | undefined;
  /** Small packets have ended in mid-line, so one that ends at a prompt proves little. */
  #trickling = false;
  #sizeAtLastStep = 0;

  constructor(context: ReplyContext, echo: Echo) {
    this.#echo = echo;
    this.#context = context;
    this.#late = context.traits.late && new LateEnding(context.traits.late);
  }

  onLine({ text, printed }: Line): void {
    const { backlog, known } = this.#context;
    const afterOwnPrompt = afterPrompt(text, known.prompt);
    if (this.#interruptedPrompt) {
      backlog.add(text, this.#interruptedPrompt.prompt);
    } else if (this.#late) {
      // Late output often erases the prompt that it follows.
      this.#sawPrompt ||= printed.includes(known.prompt.text);
      this.#late.note(afterOwnPrompt ?? text);
      if (afterOwnPrompt !== "") this.#keep(afterOwnPrompt ?? text);
    } else {
      this.#sawPrompt ||= afterOwnPrompt !== undefined;
      this.#keep(text);
    }
  }

  onInterruption(tail: Tail): void {
    const { judge, known, traits } = this.#context;
    const prompt = this.#late ? undefined : promptAt(tail)?.prompt;
    const isOurs = prompt && (traits.mayQuotePrompt ? prompt.text === known.prompt.text : judge(prompt) === "ours");
    if (isOurs) this.#interruptedPrompt ??= { prompt, spacing: known.spacing };
  }

  /** `tail` is undefined while the last text is still the echo. */
  nextStep(tail: Tail | undefined): Step | undefined {
    const { known, traits, judge } = this.#context;
    if (this.#interruptedPrompt) return this.#finish("none", this.#interruptedPrompt, { promptLine: true });
    if (!tail) return undefined;

    const pager = parsePager(tail.text);
    if (pager) return this.#advance(pager, tail);
    const seen = promptAt(tail);
    this.#notePacketEnd(!seen && tail.linesBelow === 0);
    const verdict = seen && judge(seen.prompt);
    const shown = verdict === "ours" ? seen : undefined;
    const question = shown ? undefined : questionAt(tail);
    const mayBeData = question === "likely" && (traits.readOnly || traits.mayQuotePrompt);
    if (question) return failAfter(mayBeData ? "long" : "short", "question");
    if (this.#late) return this.#endOfLateOutput(this.#late, shown, tail);

    const promptLine = tail.linesBelow > 0;
    if (verdict === "glued" && tail.text.endsWith(known.prompt.text)) {
      const lastLine = tail.text.slice(0, -known.prompt.text.length).trimEnd();
      return this.#finish(traits.mayQuotePrompt ? "long" : "short", known, { promptLine, lastLine });
    }
    if (!shown) return undefined;
    const doubt = this.paging.pagesMissing ? "pages-missing" : undefined;
    return this.#finish(doubt ? "long" : this.#patienceFor(shown, tail), shown, { promptLine, atPrompt: true, doubt });
  }

  #keep(text: string): void {
    this.lines.push(text);
    this.size += text.length + 1;
  }

  #notePacketEnd(inMidLine: boolean): void {
    const size = this.size + this.#context.screen.unfinishedLength;
    this.#trickling = size - this.#sizeAtLastStep < SMALL_PACKET && (this.#trickling || inMidLine);
    this.#sizeAtLastStep = size;
  }

  /** A quoted prompt followed by silence is byte for byte a real one, so each reason for doubt buys more silence. */
  #patienceFor({ prompt, spacing }: ShownPrompt, tail: Tail): Patience {
    const { known, traits } = this.#context;
    // A prompt that ends its line is itself the one that was seen.
    const quotedBefore = this.#sawPrompt && tail.linesBelow === 0;
    const mayBeQuoted = traits.mayQuotePrompt || quotedBefore || !this.#echo.exact;
    const movedByItself = prompt.context !== known.prompt.context && traits.verb !== "cc";
    const unexpected = spacing !== known.spacing || prompt.name !== known.prompt.name || movedByItself;
    if (mayBeQuoted && unexpected) return "long";
    if (mayBeQuoted || unexpected) return "short";
    return this.#trickling ? "brief" : "none";
  }

  /** The prompt must have been shown once, before or after the output. Until then the command is still running. */
  #endOfLateOutput(late: LateEnding, shown: ShownPrompt | undefined, tail: Tail): Step | undefined {
    const { known, traits } = this.#context;
    this.#sawPrompt ||= shown !== undefined;
    if (!this.#sawPrompt) return undefined;
    const ending = { atPrompt: shown !== undefined && !tail.interrupted };
    const last = ending.atPrompt && shown ? shown : known;
    const unfinished = !shown && tail.linesBelow === 0;
    if (late.state === "closed")
      return this.#finish(unfinished || last.spacing !== known.spacing ? "short" : "none", last, ending);
    if (unfinished && late.closesWith(tail.text)) return this.#finish("short", known, { lastLine: tail.text });
    if (late.state === "owed") return undefined;
    const lastLine = unfinished ? tail.text : undefined;
    return this.#finish(traits.late?.pausesLong ? "double" : "long", last, {
      ...ending,
      lastLine,
      doubt: "ended-on-silence",
    });
  }

  #advance(pager: Pager, tail: Tail): Step {
    const after = tail.interrupted ? "brief" : tail.linesBelow > 0 ? "long" : this.paging.patienceFor(pager);
    if (this.paging.advanced >= this.#context.maxPages) return failAfter(after, "too-many-pages");
    return {
      after,
      take: (): Outcome => {
        if (tail.linesBelow > 0) this.#dropLastText();
        this.#context.screen.dismissMarker();
        this.paging.advance(pager);
        return { type: "write", keys: pager.key };
      },
    };
  }

  #dropLastText(): void {
    this.lines.length = Math.max(0, this.lines.findLastIndex(Boolean));
  }

  #finish(after: Patience, shown: ShownPrompt, ending: Ending): Step {
    return {
      after,
      take: (): Outcome => {
        if (ending.promptLine) this.#dropLastText();
        if (ending.lastLine) this.#keep(ending.lastLine);
        // A doubtful line stays on the screen as well: it may be a question, and then nothing is typed at it.
        if (ending.lastLine && !ending.doubt) this.#context.screen.discardTail();
        return {
          type: "reply",
          output: joinLines(this.lines),
          error: findError(this.lines, this.#context.traits),
          doubt: ending.doubt,
          pagesAdvanced: this.paging.advanced,
          pagerMarker: this.paging.firstMarker,
          exactEcho: this.#echo.exact,
          shown,
          atPrompt: ending.atPrompt ?? false,
        };
      },
    };
  }
}
