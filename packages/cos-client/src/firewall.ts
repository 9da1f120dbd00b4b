import { type Environment, loadSettings, type Settings } from "@pi-clavister/config";
import type { Actor } from "./actor.ts";
import { runCommand } from "./command.ts";
import { cancelled, toFirewallError } from "./errors.ts";
import { Link } from "./link.ts";
import { Operation } from "./operation.ts";
import type { CommandRequest } from "./plan.ts";
import { Queue } from "./queue.ts";
import type { CommandResult } from "./report.ts";

const PROGRESS_INTERVAL_MS = 1000;

export interface FirewallOptions {
  /** Where passwords named in the settings are read. */
  env?: Environment;
  /** Called when `device` or `commitDueAt` may have changed. */
  onChange?: () => void;
}

export interface Progress {
  elapsedMs: number;
  /** The finished lines so far, redacted. */
  output: string;
  /** What a held commit is waiting for, and the time left. */
  stage?: string;
}

export interface RunOptions {
  signal?: AbortSignal;
  /** Called once a second while the command runs. */
  onProgress?: (progress: Progress) => void;
  /** A change that was asked for together with this command has failed, so `activate` and `commit` are refused. */
  afterFailedChange?: boolean;
  /** Who reads the result. Each reader is told once of a rollback. */
  actor?: Actor;
}

/** One firewall. It reads its settings and connects on first use, keeps the connection, and runs one thing at a time. */
export class Firewall {
  readonly settingsPath: string;
  readonly #link: Link;
  readonly #queue = new Queue();
  readonly #onChange: () => void;
  #settings: Settings | undefined;
  #closed = false;

  constructor(settingsPath: string, { env = process.env, onChange = (): void => {} }: FirewallOptions = {}) {
    this.settingsPath = settingsPath;
    this.#link = new Link(env, onChange);
    this.#onChange = onChange;
  }

  /** The name in the prompt, while connected. */
  get device(): string | undefined {
    const name = this.#link.shell?.session.prompt?.name;
    return name && this.redact(name);
  }

  /** When the last activation is rolled back, in milliseconds since the epoch, unless it was settled since. */
  get commitDueAt(): number | undefined {
    return this.#settings && this.#link.activations.find(this.#settings)?.rollbackAt;
  }

  /** Redacts by property name, and by the secrets that this firewall has used so far. */
  redact(text: string): string {
    return this.#link.secrets.redact(text);
  }

  /** Opens no connection and reads no secret. */
  async settings(): Promise<Settings> {
    try {
      this.#settings ??= await loadSettings(this.settingsPath);
      return this.#settings;
    } catch (error) {
      throw toFirewallError(error);
    }
  }

  /** Runs one command, at the root or in the request's context. Throws `FirewallError`. */
  run(request: CommandRequest, options: RunOptions = {}): Promise<CommandResult> {
    const { signal, onProgress, afterFailedChange, actor } = options;
    return this.operate(async (operation) => {
      const startedAt = performance.now();
      let stage: string | undefined;
      const report = (): void => {
        const output = this.redact(this.#link.shell?.session.outputSoFar ?? "");
        onProgress?.({ elapsedMs: Math.round(performance.now() - startedAt), output, stage });
      };
      // A commit reports each second by itself.
      const ticker = onProgress && setInterval(() => stage ?? report(), PROGRESS_INTERVAL_MS);
      try {
        const onStage = (text: string): void => {
          stage = text;
          report();
        };
        return await runCommand(operation, request, { onStage, afterFailedChange, actor });
      } finally {
        clearInterval(ticker);
      }
    }, signal);
  }

  /** Logs in, unless already connected, and waits for the prompt. It sends no command. */
  connect(signal?: AbortSignal): Promise<void> {
    return this.operate(async (operation) => {
      this.#link.refusal.forget();
      if (!this.#link.shell) await this.#link.openShell(operation.settings, operation.signal);
    }, signal);
  }

  /** Closes the connection and cancels all running and queued work. A later call connects again. */
  async disconnect(): Promise<void> {
    const stopped = this.#queue.cancelAll();
    // Cancelled work may reconnect to clean up, so the closing takes its turn after it.
    const closed = this.#queue.run(async () => this.#link.shell?.close());
    // Only another disconnect can cancel that turn, and it closes the connection itself.
    await Promise.allSettled([stopped, closed]);
  }

  /** Disconnects for good: later calls are cancelled. */
  close(): Promise<void> {
    this.#closed = true;
    return this.disconnect();
  }

  /** Disconnects, and reads the settings again on the next use. */
  reload(): Promise<void> {
    this.#settings = undefined;
    this.#link.refusal.forget();
    return this.disconnect();
  }

  /** Holds the queue for a workflow of several commands. */
  operate<Result>(work: (operation: Operation) => Promise<Result>, callerSignal?: AbortSignal): Promise<Result> {
    if (this.#closed) return Promise.reject(cancelled());
    return this.#queue.run(async (signal) => {
      try {
        return await work(new Operation(this.#link, await this.settings(), signal));
      } catch (error) {
        throw toFirewallError(error, this.#link.secrets.redact);
      } finally {
        this.#onChange();
      }
    }, callerSignal);
  }
}
