import type { CommandTraits } from "../commands/traits.ts";
import { findError } from "../shapes/device-error.ts";
import { type Pager, parsePager } from "../shapes/pager.ts";
import { afterPrompt, type Prompt, promptAt, type ShownPrompt } from "../shapes/prompt.ts";
import { questionAt } from "../shapes/question.ts";
import type { Line, Screen, Tail } from "../terminal/screen.ts";
import type { PromptOwner } from "./device-name.ts";
import type { Echo } from "./echo.ts";
import { type Evidence, type ReplyEnd, waitFor } from "./evidence.ts";
import { LateProgress } from "./late-progress.ts";
import { OutputLines } from "./output-lines.ts";
import { Paging } from "./paging.ts";
import type { Step, StepOutcome } from "./phase.ts";
import type { UnsolicitedOutput } from "./unsolicited.ts";

export interface ReplySetup {
  screen: Screen;
  unsolicited: UnsolicitedOutput;
  traits: CommandTraits;
  /** The prompt at which the command was typed. */
  known: ShownPrompt;
  ownerOf(prompt: Prompt): PromptOwner;
}

const SMALL_PACKET_LENGTH = 256;

/** Collects the lines after the echo and decides where they end. how-a-reply-ends.md explains how, with transcripts. */
export class ReplyReader {
  readonly lines = new OutputLines();
  readonly paging = new Paging();
  readonly #setup: ReplySetup;
  readonly #echo: Echo;
  readonly #late: LateProgress | undefined;
  /** The device's prompt has appeared in this reply: quoted in the output, or returned ahead of late output. */
  #sawPrompt = false;
  /** A log line followed this prompt, so the reply is over and any further line is unsolicited. */
  #promptBeforeLog: ShownPrompt | undefined;
  /** The reply comes in small packets that end in mid-line, so one may end right after a quoted prompt by chance. */
  #trickling = false;
  #sizeAtLastStep = 0;

  constructor(setup: ReplySetup, echo: Echo) {
    this.#echo = echo;
    this.#setup = setup;
    this.#late = setup.traits.late && new LateProgress(setup.traits.late);
  }

  onLine({ text, printed }: Line): void {
    const { unsolicited, known } = this.#setup;
    const afterOwnPrompt = afterPrompt(text, known.prompt);
    if (this.#promptBeforeLog) {
      unsolicited.add(text, this.#promptBeforeLog.prompt);
    } else if (this.#late) {
      // Late output often erases the prompt that it follows.
      this.#sawPrompt ||= printed.includes(known.prompt.text);
      this.#late.note(afterOwnPrompt ?? text);
      if (afterOwnPrompt !== "") this.lines.add(afterOwnPrompt ?? text);
    } else {
      this.#sawPrompt ||= afterOwnPrompt !== undefined;
      this.lines.add(text);
    }
  }

  onInterruption(tail: Tail): void {
    const { ownerOf, known, traits } = this.#setup;
    const prompt = this.#late ? undefined : promptAt(tail)?.prompt;
    const isOurs = prompt && (traits.mayQuotePrompt ? prompt.text === known.prompt.text : ownerOf(prompt) === "ours");
    if (isOurs) this.#promptBeforeLog ??= { prompt, spacing: known.spacing };
  }

  /** `tail` is undefined while the last text is still the echo. With no evidence, the command is still running. */
  nextStep(tail: Tail | undefined): Step | undefined {
    const evidence = this.#evidenceIn(tail);
    return evidence && { wait: waitFor(evidence), outcome: (): StepOutcome => this.#outcomeOf(evidence) };
  }

  #evidenceIn(tail: Tail | undefined): Evidence | undefined {
    if (this.#promptBeforeLog) {
      return { kind: "prompt-before-log", end: { shown: this.#promptBeforeLog, promptIsCollected: true } };
    }
    if (!tail) return undefined;

    const pager = parsePager(tail.text);
    if (pager) return { kind: "pager", pager, tail, isExpected: this.paging.expects(pager, tail) };

    const seen = promptAt(tail);
    this.#notePacketEnd(!seen && tail.linesBelow === 0);
    const owner = seen && this.#setup.ownerOf(seen.prompt);
    const ours = owner === "ours" ? seen : undefined;

    const question = ours ? undefined : this.#question(tail);
    if (question) return question;
    if (this.#late) return this.#closingLineOrNone(this.#late, ours, tail);
    if (owner === "glued") return this.#gluedPrompt(tail);
    return ours && this.#prompt(ours, tail);
  }

  #question(tail: Tail): Evidence | undefined {
    const certainty = questionAt(tail);
    const { readOnly, mayQuotePrompt } = this.#setup.traits;
    return certainty && { kind: "question", mayBeData: certainty === "likely" && (readOnly || mayQuotePrompt) };
  }

  /** The prompt may come before or after late output. Until it has come, the command is still running. */
  #closingLineOrNone(late: LateProgress, ours: ShownPrompt | undefined, tail: Tail): Evidence | undefined {
    const { known, traits } = this.#setup;
    this.#sawPrompt ||= ours !== undefined;
    if (!this.#sawPrompt) return undefined;
    const atPrompt = ours !== undefined && !tail.interrupted;
    const shown = atPrompt ? ours : known;
    const lastLine = !ours && tail.linesBelow === 0 ? tail.text : undefined;
    if (late.state === "closed") {
      const mayBeUnfinished = lastLine !== undefined || shown.spacing !== known.spacing;
      return { kind: "closing-line", end: { shown, atPrompt }, mayBeUnfinished };
    }
    if (lastLine !== undefined && late.closesWith(lastLine)) {
      return { kind: "closing-line", end: { shown, lastLine }, mayBeUnfinished: true };
    }
    if (late.state === "owed") return undefined;
    const end: ReplyEnd = { shown, atPrompt, lastLine, doubt: "ended-on-silence" };
    return { kind: "no-closing-line", end, pausesLong: traits.late?.pausesLong ?? false };
  }

  #gluedPrompt(tail: Tail): Evidence | undefined {
    const { known, traits } = this.#setup;
    if (!tail.text.endsWith(known.prompt.text)) return undefined;
    const lastLine = tail.text.slice(0, -known.prompt.text.length).trimEnd();
    const end = { shown: known, promptIsCollected: tail.linesBelow > 0, lastLine };
    return { kind: "glued-prompt", end, mayBeQuoted: traits.mayQuotePrompt };
  }

  #prompt(shown: ShownPrompt, tail: Tail): Evidence {
    const { known, traits } = this.#setup;
    const promptIsCollected = tail.linesBelow > 0;
    // A collected prompt has set `#sawPrompt` itself, which then says nothing about an earlier one.
    const wasQuotedBefore = this.#sawPrompt && !promptIsCollected;
    const movedByItself = shown.prompt.context !== known.prompt.context && traits.verb !== "cc";
    return {
      kind: "prompt",
      end: { shown, atPrompt: true, promptIsCollected, doubt: this.paging.pagesMissing ? "pages-missing" : undefined },
      mayBeQuoted: traits.mayQuotePrompt || wasQuotedBefore || !this.#echo.exact,
      isUnexpected: shown.spacing !== known.spacing || shown.prompt.name !== known.prompt.name || movedByItself,
      isTrickling: this.#trickling,
    };
  }

  #outcomeOf(evidence: Evidence): StepOutcome {
    if (evidence.kind === "pager") return this.#turnPage(evidence.pager, evidence.tail);
    if (evidence.kind === "question") return { type: "failure", reason: "question" };
    return this.#reply(evidence.end);
  }

  #turnPage(pager: Pager, tail: Tail): StepOutcome {
    if (tail.linesBelow > 0) this.lines.dropLastText();
    this.#setup.screen.dismissMarker();
    this.paging.advance(pager, tail);
    return { type: "write", keys: pager.key };
  }

  #reply({ shown, atPrompt = false, promptIsCollected, lastLine, doubt }: ReplyEnd): StepOutcome {
    if (promptIsCollected) this.lines.dropLastText();
    if (lastLine) this.lines.add(lastLine);
    // After an end on silence the last line may be a question. It stays on the screen, so that nothing is typed at it.
    if (lastLine && !doubt) this.#setup.screen.discardTail();
    return {
      type: "reply",
      output: this.lines.text,
      error: findError(this.lines.all, this.#setup.traits),
      doubt,
      pagesAdvanced: this.paging.advanced,
      pagerMarker: this.paging.firstMarker,
      exactEcho: this.#echo.exact,
      shown,
      atPrompt,
    };
  }

  #notePacketEnd(inMidLine: boolean): void {
    const size = this.lines.size + this.#setup.screen.unfinishedLength;
    this.#trickling = size - this.#sizeAtLastStep < SMALL_PACKET_LENGTH && (this.#trickling || inMidLine);
    this.#sizeAtLastStep = size;
  }
}
