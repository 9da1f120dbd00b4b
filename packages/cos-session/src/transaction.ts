import {
  checkLine,
  contextCommands,
  type Drawing,
  endedInPlace,
  MAX_SCRIPT_LINE_LENGTH,
  type Prompt,
  RESET_COMMAND,
  type Reply,
} from "@pi-clavister/cos-cli-framing";
import type { DownloadOptions } from "@pi-clavister/ssh-transport";
import type { Connection, LoginFacts, Route } from "./connection.ts";
import type { CliDriver } from "./driver.ts";
import { SessionError, type SessionErrorCode } from "./errors.ts";

/** A kept connection that does not answer a reset this soon is replaced rather than waited for. */
const STALE_AFTER_MS = 5000;
/** Failures that a new connection can cure, as long as the command was not written. */
const STALE_CONNECTION: SessionErrorCode[] = [
  "link-lost",
  "timeout",
  "not-at-prompt",
  "question",
  "reset-failed",
  "too-many-bytes",
];

export interface CommandRequest {
  command: string;
  /** Steps from the root, such as `OSPFProcess p1 > OSPFArea a1`. */
  context?: string;
  /** The total time for this command. Without it `commandTimeoutMs` applies, which each page of a known read renews. */
  timeoutMs?: number;
}

export interface SessionReply extends Reply {
  /** The prompt at which the command was typed. */
  typedAt: Prompt;
}

/** One turn in a firewall's queue. Nothing that it returns is redacted. */
export class SessionTransaction {
  readonly signal: AbortSignal;
  readonly #connection: Connection;
  readonly #route: Route;

  constructor(connection: Connection, route: Route, signal: AbortSignal) {
    this.#connection = connection;
    this.#route = route;
    this.signal = signal;
  }

  /** While connected. */
  get prompt(): Prompt | undefined {
    return this.#connection.driver?.prompt;
  }

  /** While connected. */
  get drawing(): Drawing | undefined {
    return this.#connection.driver?.drawing;
  }

  get outputSoFar(): string {
    return this.#connection.driver?.outputSoFar ?? "";
  }

  get lastLogin(): LoginFacts {
    return this.#connection.lastLogin;
  }

  /** The same turn under another signal, for a step with its own deadline or a clean-up. */
  under(signal: AbortSignal): SessionTransaction {
    return new SessionTransaction(this.#connection, this.#route, signal);
  }

  /** The same turn, making its new logins another way. */
  through(route: Route): SessionTransaction {
    return new SessionTransaction(this.#connection, route, this.signal);
  }

  /** Logs in, unless already connected, and sends no command. */
  async connect(): Promise<void> {
    if (!this.#connection.driver) await this.#connection.open(this.#route, this.signal);
  }

  logOut(): void {
    this.#connection.driver?.close();
  }

  /** Connects if need be, goes to the request's context from the root, and runs its command once. */
  async send({ command, context = "", timeoutMs }: CommandRequest): Promise<SessionReply> {
    const [line, steps] = [checkLine(command, "The command", MAX_SCRIPT_LINE_LENGTH), contextCommands(context)];
    return this.#withDriver(async (driver, resetTimeoutMs) => {
      if (driver.needsReset(line)) await this.#reset(driver, resetTimeoutMs);
      await this.#descend(driver, steps);
      return this.#send(driver, line, timeoutMs);
    });
  }

  /** Connects if need be, proves that the link is alive, and goes to a context for `sendInPlace`. */
  async enter(context = ""): Promise<void> {
    const steps = contextCommands(context);
    await this.#withDriver(async (driver, resetTimeoutMs) => {
      await this.#reset(driver, resetTimeoutMs);
      await this.#descend(driver, steps);
    });
  }

  /** Runs a command where the last one left off. It never reconnects, because that would lose the context. */
  sendInPlace(command: string, timeoutMs?: number, onHeard?: () => void): Promise<SessionReply> {
    return this.#send(this.#connection.driver, command, timeoutMs, onHeard);
  }

  download(path: string, limits: Omit<DownloadOptions, "signal">): Promise<Buffer> {
    const { signal } = this;
    return this.#connection.transfer(this.#route, signal, (ssh) => ssh.download(path, { ...limits, signal }));
  }

  upload(path: string, bytes: Buffer, timeoutMs: number): Promise<void> {
    const { signal } = this;
    return this.#connection.transfer(this.#route, signal, (ssh) => ssh.upload(path, bytes, { timeoutMs, signal }));
  }

  /** Returns and forgets what the firewall has printed outside the replies, such as log lines. */
  takeOtherOutput(): string {
    return this.#connection.takeOtherOutput();
  }

  async #withDriver<Result>(work: (driver: CliDriver, resetTimeoutMs: number) => Promise<Result>): Promise<Result> {
    const { commandTimeoutMs } = this.#route;
    const kept = this.#connection.driver;
    try {
      if (kept) return await work(kept, Math.min(commandTimeoutMs, STALE_AFTER_MS));
    } catch (error) {
      const isStale =
        error instanceof SessionError && !error.details.mayHaveRun && STALE_CONNECTION.includes(error.code);
      if (!isStale) throw error;
      this.#connection.keepOtherOutput(error.details.output ?? "");
      kept?.close();
    }
    if (this.signal.aborted) throw new SessionError("cancelled");
    return work(await this.#connection.open(this.#route, this.signal), commandTimeoutMs);
  }

  async #reset(driver: CliDriver, timeoutMs: number): Promise<void> {
    const { output, prompt } = await driver.send(RESET_COMMAND, {
      timeoutMs,
      signal: this.signal,
      during: "preparation",
    });
    this.#connection.keepOtherOutput(output);
    if (prompt.context === "/") return;
    driver.close();
    throw new SessionError("reset-failed", { line: RESET_COMMAND });
  }

  async #descend(driver: CliDriver, steps: string[]): Promise<void> {
    const options = { timeoutMs: this.#route.commandTimeoutMs, signal: this.signal, during: "preparation" } as const;
    for (const line of steps) {
      const before = driver.prompt?.context ?? "/";
      const { output, error, prompt } = await driver.send(line, options);
      if (error || !endedInPlace(line, before, prompt.context))
        throw new SessionError("context-failed", { line, output });
      this.#connection.keepOtherOutput(output);
    }
  }

  async #send(
    driver: CliDriver | undefined,
    command: string,
    timeoutMs?: number,
    onHeard?: () => void,
  ): Promise<SessionReply> {
    const typedAt = driver?.prompt;
    if (!driver || !typedAt) throw new SessionError(this.signal.aborted ? "cancelled" : "link-lost");
    const reply = await driver.send(command, {
      timeoutMs,
      defaultTimeoutMs: this.#route.commandTimeoutMs,
      signal: this.signal,
      onHeard,
    });
    return { ...reply, typedAt };
  }
}
