import type { LateOutput } from "../commands/late-output.ts";
import { commandTraits, lifecycleStep } from "../commands/traits.ts";
import { awaitsKey, findLogStart } from "../shapes/log-line.ts";
import type { Prompt, ShownPrompt } from "../shapes/prompt.ts";
import { RESET_COMMAND } from "../syntax/context.ts";
import { checkLine, MAX_SCRIPT_LINE_LENGTH } from "../syntax/line.ts";
import { type Line, Screen } from "../terminal/screen.ts";
import { CommandPhase } from "./command-phase.ts";
import { DeviceName, type PromptOwner } from "./device-name.ts";
import type { CliEvent, Drawing, Failure, FailureReason } from "./events.ts";
import { LoginPhase } from "./login-phase.ts";
import { type CliOptions, checkLimit, withDefaults } from "./options.ts";
import { joinLines } from "./output-lines.ts";
import type { Phase, StepOutcome } from "./phase.ts";
import { PhaseClock } from "./phase-clock.ts";
import { MAX_UNSOLICITED_LENGTH, UnsolicitedOutput } from "./unsolicited.ts";

export type CliState = "login" | "idle" | "busy" | "closed";

/** The limit is checked after each slice, so that one huge chunk is not rendered whole. */
const SLICE_BYTES = 65_536;
const MAX_LOGIN_BYTES = 262_144;
/** Enough to repaint a line of 5,000 characters for each key, or one row for each key of the longest line. */
const MAX_ECHO_BYTES = 16 * 1024 * 1024;

/**
 * One CLI session as a pure state machine. Give it bytes with `receive`, and call `poll` until it says to wait.
 *
 * It does no I/O and reads no clock: `now` is any monotonic time in milliseconds. Only `poll` decides anything.
 * Pass on all the bytes at hand before you poll, so that a prompt quoted in mid-reply is not taken for the end.
 */
export class CliSession {
  readonly #options: CliOptions;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  readonly #screen = new Screen((line) => this.#onLine(line));
  readonly #unsolicited = new UnsolicitedOutput();
  readonly #deviceName = new DeviceName();
  #phase: Phase | undefined = new LoginPhase(this.#screen);
  #clock: PhaseClock;
  #closed = false;
  #bytes = 0;
  #outputLimit: number;
  #echoBytes = 0;
  /** The time that each page adds to the command under way. */
  #renewalMs = 0;
  #lastPrompt: ShownPrompt | undefined;
  #idleSinceLine = 0;
  #sentAtLine = 0;
  /** A reply ended at its prompt, and no byte has come since. */
  #atFreshPrompt = false;
  /** Matches the lines of an earlier command that ended on silence, and so may still be printing. */
  #runningCommandLines: RegExp | undefined;
  #lateOutput: LateOutput | undefined;

  constructor(now: number, options: Partial<CliOptions> = {}) {
    this.#options = withDefaults(options);
    this.#decoder = new TextDecoder(this.#options.encoding);
    this.#clock = new PhaseClock(this.#options, now, this.#options.timeoutMs);
    this.#outputLimit = Math.min(this.#options.maxBytes, MAX_LOGIN_BYTES);
  }

  get state(): CliState {
    if (this.#closed) return "closed";
    return this.#phase ? (this.#lastPrompt ? "busy" : "login") : "idle";
  }

  /** The last prompt seen. */
  get prompt(): Prompt | undefined {
    return this.#lastPrompt?.prompt;
  }

  get drawing(): Drawing {
    const promptSpacing = this.#lastPrompt?.spacing ?? "";
    const lineEnds = this.#screen.lineNumber - this.#sentAtLine;
    return { controls: { ...this.#screen.controls }, lineEnds, promptSpacing, endedAtPrompt: this.#atFreshPrompt };
  }

  /** The finished lines of the reply under way. */
  get outputSoFar(): string {
    return this.#phase?.text ?? "";
  }

  /**
   * Whether to send `RESET_COMMAND` before this command. Only a known read at a fresh root prompt can do without.
   * Before a change, the reset also shows that the link is alive, so that a dead link fails as "not sent".
   */
  needsReset(command: string): boolean {
    const traits = commandTraits(command);
    return !(
      traits.readOnly &&
      this.#deviceName.isReliableFor(traits) &&
      this.#atFreshPrompt &&
      this.prompt?.context === "/"
    );
  }

  /**
   * Starts a command. `poll` hands out its keys. Throws `CommandLineError` for anything but one typeable line.
   * `timeoutMs` is the total time. Without it the default applies, which each page of a known read renews.
   */
  send(line: string, now: number, timeoutMs?: number, defaultTimeoutMs: number = this.#options.timeoutMs): void {
    const known = this.#lastPrompt;
    if (!known || this.state !== "idle")
      throw new Error(`A command needs an idle session, and this one is ${this.state}.`);
    const command = checkLine(line, "The command", MAX_SCRIPT_LINE_LENGTH);
    const allowedMs = checkLimit("timeoutMs", timeoutMs ?? defaultTimeoutMs);
    const traits = commandTraits(command);
    this.#phase = new CommandPhase({
      command,
      traits,
      known,
      screen: this.#screen,
      unsolicited: this.#unsolicited,
      idleSinceLine: this.#idleSinceLine,
      mayRetype: command === RESET_COMMAND && !this.#deviceName.confirmed,
      ownerOf: (prompt): PromptOwner => this.#deviceName.ownerOf(prompt, known.prompt, command, traits),
    });
    this.#deviceName.activated ||= lifecycleStep(command) === "activate";
    this.#lateOutput = traits.late;
    if (traits.late?.ownLines) this.#runningCommandLines = undefined;
    this.#clock = new PhaseClock(this.#options, now, allowedMs, this.#clock.lastActivityAt);
    this.#screen.resetControls();
    this.#sentAtLine = this.#screen.lineNumber;
    this.#renewalMs = traits.readOnly && typeof timeoutMs !== "number" ? allowedMs : 0;
    this.#bytes = 0;
    this.#outputLimit = this.#options.maxBytes;
    // A line editor may repaint the whole line for each key.
    this.#echoBytes = Math.min(command.length ** 2, MAX_ECHO_BYTES);
  }

  receive(bytes: Uint8Array, now: number): void {
    if (this.#closed || bytes.length === 0) return;
    this.#clock.received(now);
    this.#atFreshPrompt = false;
    for (let start = 0; start < bytes.length && !this.#isOverLimit(); start += SLICE_BYTES) {
      const slice = bytes.subarray(start, start + SLICE_BYTES);
      this.#bytes += slice.length;
      this.#screen.write(this.#decoder.decode(slice, { stream: true }));
      if (!this.#phase && this.#screen.unfinishedLength > MAX_UNSOLICITED_LENGTH) this.#screen.flush();
    }
  }

  poll(now: number): CliEvent {
    const phase = this.#phase;
    if (!phase) return { type: "wait", until: Number.POSITIVE_INFINITY };
    if (this.#isOverLimit()) return this.#fail(phase, "too-many-bytes", now);
    const { deadline } = this.#clock;
    const step = phase.nextStep();
    const dueAt = step ? this.#clock.dueAt(step.wait) : Number.POSITIVE_INFINITY;
    // A command is not typed once its time is up, but a reply that has arrived is not thrown away.
    if (step && dueAt <= now && (now < deadline || phase.sent)) return this.#apply(phase, step.outcome(), now);
    return now >= deadline ? this.#fail(phase, "timeout", now) : { type: "wait", until: Math.min(dueAt, deadline) };
  }

  /** Ends the session, as when the link is lost or the user cancels. Returns the failure of what was under way. */
  close(now: number): Failure | undefined {
    if (this.#phase) return this.#fail(this.#phase, "closed", now);
    if (!this.#closed) this.#screen.flush();
    this.#closed = true;
    return undefined;
  }

  /** Returns and forgets what the device printed outside any reply. */
  takeUnsolicited(): string {
    return this.#unsolicited.take();
  }

  /** Moves the firewall's log lines to the unsolicited output, so that a prompt, pager or question stays the tail. */
  #onLine(line: Line): string {
    const logAt = this.#runningCommandLines?.test(line.text) ? 0 : findLogStart(line.text);
    const isOwnOutput = logAt < 0 || (logAt === 0 && this.#phase?.mayHoldLogs && !awaitsKey(this.#screen.tail.text));
    const text = isOwnOutput ? line.text : line.text.slice(0, logAt).trimEnd();
    if (isOwnOutput || text) {
      if (this.#phase) this.#phase.onLine(isOwnOutput ? line : { ...line, text });
      else this.#unsolicited.add(text, this.prompt);
    }
    if (isOwnOutput) return text;
    const { tail, lineNumber } = this.#screen;
    this.#phase?.onInterruption?.(text ? { ...tail, text, lineNumber: lineNumber - 1 } : tail);
    this.#unsolicited.add(line.text.slice(logAt), this.prompt);
    return text;
  }

  /** Rendered size counts too, because a few bytes of cursor movement can stand for thousands of spaces. */
  #isOverLimit(): boolean {
    if (!this.#phase) return false;
    const rendered = this.#phase.size + Math.max(0, this.#screen.unfinishedLength - this.#phase.echoRoom);
    return Math.max(this.#bytes - this.#echoBytes, rendered) > this.#outputLimit;
  }

  #apply(phase: Phase, outcome: StepOutcome, now: number): CliEvent {
    if (outcome.type === "failure") return this.#fail(phase, outcome.reason, now);
    if (outcome.type === "write") {
      if (now >= this.#clock.deadline) return this.#fail(phase, "timeout", now);
      this.#clock.wrote(now);
      if (phase.pagesAdvanced > 0) this.#clock.renew(now, this.#renewalMs);
      return outcome;
    }
    this.#phase = undefined;
    this.#lastPrompt = outcome.shown;
    this.#idleSinceLine = this.#screen.lineNumber;
    if (outcome.type === "ready") return { type: "ready", prompt: outcome.shown.prompt };
    const { shown, atPrompt, ...reply } = outcome;
    this.#atFreshPrompt = atPrompt;
    this.#deviceName.confirmed = true;
    this.#unsolicited.forgetDeviceState();
    if (reply.doubt === "ended-on-silence") this.#runningCommandLines ??= this.#lateOutput?.ownLines;
    return { ...reply, prompt: shown.prompt };
  }

  #fail(phase: Phase, reason: FailureReason, now: number): Failure {
    const output = joinLines(phase.abandon()).slice(0, this.#outputLimit).toWellFormed();
    this.#phase = undefined;
    this.#closed = true;
    const diagnostics = {
      bytes: this.#bytes,
      elapsedMs: Math.round(now - this.#clock.startedAt),
      idleMs: Math.round(now - this.#clock.lastActivityAt),
      pagesAdvanced: phase.pagesAdvanced,
      lastPrompt: this.prompt?.text,
      controls: this.#screen.controls,
    };
    return { type: "failure", reason, sent: phase.sent, output, diagnostics };
  }
}
