import type { CommandTraits } from "../grammar/command-traits.ts";
import { findError, isErrorLine } from "../shapes/device-error.ts";
import { isLogLine } from "../shapes/log-line.ts";
import { type Pager, parsePager } from "../shapes/pager.ts";
import { afterPrompt, promptAt, type ShownPrompt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import type { Line, Screen, Tail } from "../terminal/screen.ts";
import type { Backlog } from "./backlog.ts";
import type { Echo } from "./echo.ts";
import type { Reply } from "./events.ts";
import { Paging } from "./paging.ts";
import { failAfter, joinLines, type Outcome, type Patience, type Step } from "./phase.ts";

export interface ReplyContext {
  screen: Screen;
  backlog: Backlog;
  traits: CommandTraits;
  /** The prompt at which the command was typed. */
  known: ShownPrompt;
  acceptsName(name: string): boolean;
  maxPages: number;
}

const SMALL_PACKET = 256;

/** Collects the lines after the echo and decides where they end. */
export class ReplyReader {
  readonly lines: string[] = [];
  readonly paging = new Paging();
  size = 0;
  readonly #context: ReplyContext;
  readonly #echo: Echo;
  #firstText = "";
  /** Our own prompt has started a line, so it is either quoted here or has already returned. */
  #sawPrompt = false;
  #promptIsLastLine = false;
  #logFollowedPrompt = false;
  #sawClosingLine = false;
  /** Small packets have ended in mid-line, so one that ends at a prompt proves little. */
  #trickling = false;
  #sizeAtLastStep = 0;

  constructor(context: ReplyContext, echo: Echo) {
    this.#echo = echo;
    this.#context = context;
  }

  onLine({ text, printed }: Line): void {
    const { backlog, known, traits } = this.#context;
    const afterOwnPrompt = afterPrompt(text, known.prompt);
    const own = afterOwnPrompt ?? text;
    if (this.#logFollowedPrompt || (!traits.mayQuotePrompt && isLogLine(own))) {
      this.#logFollowedPrompt ||= !traits.late && (this.#promptIsLastLine || afterOwnPrompt !== undefined);
      backlog.add(own, known.prompt);
    } else if (traits.late) {
      // Late output often erases the prompt that it follows.
      this.#sawPrompt ||= printed.includes(known.prompt.text);
      this.#sawClosingLine ||= this.#closes(own);
      if (afterOwnPrompt !== "") this.#keep(own);
    } else {
      this.#sawPrompt ||= afterOwnPrompt !== undefined;
      if (text) this.#promptIsLastLine = afterOwnPrompt === "";
      this.#keep(text);
    }
  }

  /** `tail` is undefined while the last text is still the echo. */
  nextStep(tail: Tail | undefined): Step | undefined {
    const { known, traits, acceptsName } = this.#context;
    if (this.#logFollowedPrompt) return this.#finish("none", known, { promptLine: this.#promptIsLastLine });
    if (!tail) return undefined;

    const pager = parsePager(tail.text);
    if (pager) return this.#advance(pager, tail);
    const seen = promptAt(tail);
    this.#notePacketEnd(!seen && tail.linesBelow === 0);
    const shown = seen && acceptsName(seen.prompt.name) ? seen : undefined;
    const question = shown ? undefined : questionAt(tail);
    if (question)
      return failAfter(
        question === "likely" && (traits.readOnly || traits.mayQuotePrompt) ? "long" : "short",
        "question",
      );
    if (traits.late) return this.#endOfLateOutput(shown, tail);
    if (!shown) return undefined;

    const promptLine = tail.linesBelow > 0;
    if (this.paging.pagesMissing)
      return this.#finish("long", shown, { promptLine, atPrompt: true, doubt: "pages-missing" });
    return this.#finish(this.#patienceFor(shown, tail), shown, { promptLine, atPrompt: true });
  }

  #keep(text: string): void {
    this.#firstText ||= text;
    this.lines.push(text);
    this.size += text.length + 1;
  }

  #notePacketEnd(inMidLine: boolean): void {
    const size = this.size + this.#context.screen.unfinishedLength;
    this.#trickling = size - this.#sizeAtLastStep < SMALL_PACKET && (this.#trickling || inMidLine);
    this.#sizeAtLastStep = size;
  }

  #closes(line: string): boolean {
    return isErrorLine(line) || this.#context.traits.late?.isClosing(line, this.#firstText) === true;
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

  #endOfLateOutput(shown: ShownPrompt | undefined, tail: Tail): Step | undefined {
    const { known, traits } = this.#context;
    const options = { atPrompt: shown !== undefined, unfinishedLine: !shown && tail.linesBelow === 0 };
    if (this.#sawClosingLine || (options.unfinishedLine && this.#closes(tail.text))) {
      const prompted = shown?.spacing === known.spacing || (this.#sawPrompt && !shown && !options.unfinishedLine);
      return this.#finish(prompted ? "none" : "short", shown ?? known, options);
    }
    const opening = traits.late?.opening;
    const closingIsOwed = opening && (!this.#firstText || this.lines.some((line) => opening.test(line)));
    if (closingIsOwed || !(shown || this.#sawPrompt)) return undefined;
    return this.#finish(traits.late?.pausesLong ? "double" : "long", shown ?? known, {
      ...options,
      doubt: "ended-on-silence",
    });
  }

  #advance(pager: Pager, tail: Tail): Step {
    const after = tail.linesBelow > 0 ? "long" : this.paging.patienceFor(pager);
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
        const { screen, traits } = this.#context;
        if (ending.promptLine) this.#dropLastText();
        if (ending.unfinishedLine) screen.flush();
        return {
          type: "reply",
          output: joinLines(this.lines),
          error: findError(this.lines, traits),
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

interface Ending {
  /** The prompt is the last thing received. */
  atPrompt?: boolean;
  /** The prompt was collected as a line. */
  promptLine?: boolean;
  /** The last line of output has no line end. */
  unfinishedLine?: boolean;
  doubt?: Reply["doubt"];
}
