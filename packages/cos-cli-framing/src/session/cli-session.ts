import { commandTraits, lifecycleStep } from "../grammar/command-traits.ts";
import type { LateOutput } from "../grammar/late-output.ts";
import { awaitsKey, findLogStart } from "../shapes/log-line.ts";
import type { Prompt, ShownPrompt } from "../shapes/prompt.ts";
import { RESET_COMMAND } from "../syntax/context.ts";
import { checkLine } from "../syntax/line.ts";
import { type Line, Screen } from "../terminal/screen.ts";
import { Backlog, MAX_BACKLOG_LENGTH } from "./backlog.ts";
import type { CliEvent, Failure, FailureReason } from "./events.ts";
import { Exchange } from "./exchange.ts";
import { Login } from "./login.ts";
import { Naming, type Verdict } from "./naming.ts";
import { type CliOptions, DEFAULT_OPTIONS } from "./options.ts";
import { joinLines, type Outcome, type Phase } from "./phase.ts";
import { Timing } from "./timing.ts";

export type CliState = "login" | "idle" | "busy" | "closed";

/** The limit is checked after each slice, so that one huge chunk is not rendered whole. */
const SLICE_BYTES = 65_536;

/**
 * One CLI session as a pure state machine. Give it bytes with `receive`, and call `poll` until it says to wait.
 *
 * It does no I/O and reads no clock: `now` is any monotonic time in milliseconds. Only `poll` decides anything, so
 * passing on all the bytes at hand before polling makes a quoted prompt less likely to be the last thing seen.
 */
export class CliSession {
  readonly #options: CliOptions;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  readonly #screen = new Screen((line) => this.#onLine(line));
  readonly #backlog = new Backlog();
  readonly #naming = new Naming();
  #phase: Phase | undefined = new Login(this.#screen);
  #timing: Timing;
  #closed = false;
  #bytes = 0;
  #byteLimit: number;
  #known: ShownPrompt | undefined;
  #idleSinceLine = 0;
  /** A reply ended at its prompt, and no byte has come since. */
  #inSync = false;
  /** The lines of a command that may still be printing. */
  #stragglers: RegExp | undefined;
  #lateOutput: LateOutput | undefined;

  constructor(now: number, options: Partial<CliOptions> = {}) {
    this.#options = { ...DEFAULT_OPTIONS, ...options };
    this.#decoder = new TextDecoder(this.#options.encoding);
    this.#timing = new Timing(this.#options, now, this.#options.timeoutMs);
    this.#byteLimit = this.#options.maxBytes;
  }

  get state(): CliState {
    if (this.#closed) return "closed";
    return this.#phase ? (this.#known ? "busy" : "login") : "idle";
  }

  /** The last prompt seen. */
  get prompt(): Prompt | undefined {
    return this.#known?.prompt;
  }

  /** The finished lines of the reply under way. */
  get outputSoFar(): string {
    return joinLines(this.#phase?.lines ?? []);
  }

  /** Whether to send `RESET_COMMAND` first. It also proves that the link is alive before anything can change. */
  needsReset(command: string): boolean {
    const traits = commandTraits(command);
    return !(traits.readOnly && this.#naming.isSureFor(traits) && this.#inSync && this.prompt?.context === "/");
  }

  /** Starts a command. `poll` hands out its keys. Throws `CommandLineError` for anything but one typeable line. */
  send(line: string, now: number, timeoutMs: number = this.#options.timeoutMs): void {
    const known = this.#known;
    if (!known || this.state !== "idle")
      throw new Error(`A command needs an idle session, and this one is ${this.state}.`);
    const command = checkLine(line);
    const traits = commandTraits(command);
    this.#phase = new Exchange({
      command,
      traits,
      known,
      screen: this.#screen,
      backlog: this.#backlog,
      maxPages: this.#options.maxPages,
      idleSinceLine: this.#idleSinceLine,
      mayRetype: command === RESET_COMMAND && !this.#naming.confirmed,
      judge: (prompt): Verdict => this.#naming.judge(prompt, known.prompt, command, traits),
    });
    this.#naming.activated ||= lifecycleStep(command) === "activate";
    this.#lateOutput = traits.late;
    if (traits.late?.stragglers) this.#stragglers = undefined;
    this.#timing = new Timing(this.#options, now, timeoutMs, this.#timing.lastActivityAt);
    this.#screen.resetControls();
    this.#bytes = 0;
    // A line editor may repaint the whole line for each key.
    this.#byteLimit = this.#options.maxBytes + command.length ** 2;
  }

  receive(bytes: Uint8Array, now: number): void {
    if (this.#closed || bytes.length === 0) return;
    this.#timing.received(now);
    this.#inSync = false;
    for (let start = 0; start < bytes.length && !this.#isOverLimit(); start += SLICE_BYTES) {
      const slice = bytes.subarray(start, start + SLICE_BYTES);
      this.#bytes += slice.length;
      this.#screen.write(this.#decoder.decode(slice, { stream: true }));
      if (!this.#phase && this.#screen.unfinishedLength > MAX_BACKLOG_LENGTH) this.#screen.flush();
    }
  }

  poll(now: number): CliEvent {
    const phase = this.#phase;
    if (!phase) return { type: "wait", until: Number.POSITIVE_INFINITY };
    if (this.#isOverLimit()) return this.#fail(phase, "too-many-bytes", now);
    const { deadline } = this.#timing;
    const step = phase.nextStep();
    const dueAt = step ? this.#timing.dueAt(step.after) : Number.POSITIVE_INFINITY;
    // A command is not typed once its time is up, but a reply that has arrived is not thrown away.
    if (step && dueAt <= now && (now < deadline || phase.sent)) return this.#apply(phase, step.take(), now);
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
    return this.#backlog.take();
  }

  /** Log lines are set aside here, so that they hide no prompt, pager or question from any phase. */
  #onLine(line: Line): string {
    const logAt = this.#stragglers?.test(line.text) ? 0 : findLogStart(line.text);
    const isOwnOutput = logAt < 0 || (logAt === 0 && this.#phase?.mayHoldLogs && !awaitsKey(this.#screen.tail.text));
    const text = isOwnOutput ? line.text : line.text.slice(0, logAt).trimEnd();
    if (isOwnOutput || text) {
      if (this.#phase) this.#phase.onLine(isOwnOutput ? line : { ...line, text });
      else this.#backlog.add(text, this.prompt);
    }
    if (isOwnOutput) return text;
    const { tail, lineNumber } = this.#screen;
    this.#phase?.onInterruption?.(text ? { ...tail, text, lineNumber: lineNumber - 1 } : tail);
    this.#backlog.add(line.text.slice(logAt), this.prompt);
    return text;
  }

  /** Rendered size counts too, because a few bytes of cursor movement can stand for thousands of spaces. */
  #isOverLimit(): boolean {
    if (!this.#phase) return false;
    return this.#bytes > this.#byteLimit || this.#phase.size + this.#screen.unfinishedLength > this.#options.maxBytes;
  }

  #apply(phase: Phase, outcome: Outcome, now: number): CliEvent {
    if (outcome.type === "failure") return this.#fail(phase, outcome.reason, now);
    if (outcome.type === "write") {
      if (now >= this.#timing.deadline) return this.#fail(phase, "timeout", now);
      this.#timing.wrote(now);
      return outcome;
    }
    this.#phase = undefined;
    this.#known = outcome.shown;
    this.#idleSinceLine = this.#screen.lineNumber;
    if (outcome.type === "ready") return { type: "ready", prompt: outcome.shown.prompt };
    const { shown, atPrompt, ...reply } = outcome;
    this.#inSync = atPrompt;
    this.#naming.confirmed = true;
    this.#backlog.resynchronise();
    if (reply.doubt === "ended-on-silence") this.#stragglers ??= this.#lateOutput?.stragglers;
    return { ...reply, prompt: shown.prompt };
  }

  #fail(phase: Phase, reason: FailureReason, now: number): Failure {
    const output = joinLines(phase.abandon()).slice(0, this.#options.maxBytes).toWellFormed();
    this.#phase = undefined;
    this.#closed = true;
    const diagnostics = {
      bytes: this.#bytes,
      elapsedMs: Math.round(now - this.#timing.startedAt),
      idleMs: Math.round(now - this.#timing.lastActivityAt),
      pagesAdvanced: phase.pagesAdvanced,
      lastPrompt: this.prompt?.text,
      controls: this.#screen.controls,
    };
    return { type: "failure", reason, sent: phase.sent, output, diagnostics };
  }
}
