import { EventEmitter } from "node:events";
import type { Prompt } from "@pi-clavister/cos-cli-framing";
import { type SshConnection, SshError, type SshErrorCode } from "@pi-clavister/ssh-transport";
import { CliDriver, type OpenStream } from "./driver.ts";
import { SessionError } from "./errors.ts";

/** Wide and tall, so that a device which honours it wraps and pages less. */
const PTY_SIZE = { columns: 511, rows: 1000 };
const MAX_OTHER_OUTPUT = 262_144;
const OVERFLOW_NOTICE = "[More arrived and was not kept]";
const NO_ANSWER: SshErrorCode[] = ["name-lookup", "unreachable", "connect-timeout", "not-ssh"];

function isSilence(error: unknown): error is Error {
  if (error instanceof SshError) return NO_ANSWER.includes(error.code);
  return error instanceof SessionError && error.code === "timeout";
}

/** How to reach a firewall, and the limits that apply on the way. */
export interface Route {
  /** Makes a new, logged-in connection. */
  dial(signal: AbortSignal): Promise<SshConnection>;
  connectTimeoutMs: number;
  commandTimeoutMs: number;
  maxResponseBytes: number;
  encoding: "utf-8" | "latin1";
}

export type SshFacts = Pick<SshConnection, "hostKey" | "algorithms" | "serverVersion">;

/** The last attempt to log in: `ssh` once it was accepted, `elapsedMs` once it reached a prompt. */
export interface LoginFacts {
  ssh?: SshFacts;
  elapsedMs?: number;
}

export interface SessionEvents {
  connected: [prompt: Prompt];
  disconnected: [];
}

/** The current shell, if there is one, and what the firewall printed outside any reply, which outlives each shell. */
export class Connection {
  readonly events: EventEmitter<SessionEvents> = new EventEmitter();
  lastLogin: LoginFacts = {};
  #driver: CliDriver | undefined;
  #ssh: SshConnection | undefined;
  #allowsSecondChannel = true;
  #otherOutput = "";
  #silence: { error: Error; at: number } | undefined;

  /** While it is logged in and open. */
  get driver(): CliDriver | undefined {
    return this.#driver;
  }

  /** The error of the last login, if that went unanswered after this time. */
  silenceSince(time: number): Error | undefined {
    return this.#silence && this.#silence.at > time ? this.#silence.error : undefined;
  }

  async open(route: Route, signal: AbortSignal): Promise<CliDriver> {
    try {
      const driver = await this.#logIn(route, signal);
      this.#silence = undefined;
      return driver;
    } catch (error) {
      // An error that was only handed on says nothing new about the firewall.
      if (isSilence(error) && error !== this.#silence?.error) this.#silence = { error, at: performance.now() };
      throw error;
    }
  }

  async #logIn(route: Route, signal: AbortSignal): Promise<CliDriver> {
    const startedAt = performance.now();
    this.lastLogin = {};
    const ssh = await route.dial(signal);
    const { hostKey, algorithms, serverVersion } = ssh;
    this.lastLogin.ssh = { hostKey, algorithms, serverVersion };

    const timeoutMs = Math.max(1, Math.round(startedAt + route.connectTimeoutMs - performance.now()));
    const driver: CliDriver = new CliDriver({
      timeoutMs,
      maxBytes: route.maxResponseBytes,
      encoding: route.encoding,
      onClose: (): void => {
        ssh.close();
        this.keepOtherOutput(driver.takeUnsolicited());
        if (this.#driver !== driver) return;
        this.#driver = undefined;
        this.#ssh = undefined;
        this.events.emit("disconnected");
      },
    });
    const openShell: OpenStream = async (listeners) => {
      const shell = await ssh.openShell({ ...PTY_SIZE, timeoutMs, signal, ...listeners });
      return { write: (bytes): void => shell.write(bytes), close: (): void => ssh.close() };
    };
    const prompt = await driver.start(openShell, signal);
    this.lastLogin.elapsedMs = performance.now() - startedAt;
    if (driver.isIdle) {
      this.#driver = driver;
      this.#ssh = ssh;
      this.events.emit("connected", prompt);
    }
    return driver;
  }

  /**
   * Runs a file transfer beside the shell. Firmware may allow only one channel on a connection, and has few session
   * slots, so if that fails the shell is closed and the transfer gets a connection of its own.
   */
  async transfer<Result>(
    route: Route,
    signal: AbortSignal,
    work: (ssh: SshConnection) => Promise<Result>,
  ): Promise<Result> {
    const shared = this.#allowsSecondChannel && this.#ssh;
    try {
      if (shared) return await work(shared);
    } catch (error) {
      if (signal.aborted) throw error;
    }
    this.#driver?.close();
    const own = await route.dial(signal);
    const result = await work(own).finally(() => own.close());
    if (shared) this.#allowsSecondChannel = false;
    return result;
  }

  keepOtherOutput(text: string): void {
    if (!text || this.#otherOutput.endsWith(OVERFLOW_NOTICE)) return;
    const all = this.#otherOutput ? `${this.#otherOutput}\n${text}` : text;
    // Only whole lines are kept, because half a secret might not be recognised.
    const fitting = all.slice(0, all.lastIndexOf("\n", MAX_OTHER_OUTPUT) + 1);
    this.#otherOutput = all.length > MAX_OTHER_OUTPUT ? fitting + OVERFLOW_NOTICE : all;
  }

  takeOtherOutput(): string {
    this.keepOtherOutput(this.#driver?.takeUnsolicited() ?? "");
    const text = this.#otherOutput;
    this.#otherOutput = "";
    return text;
  }
}
