import type { Call } from "./call.ts";
import { Connection } from "./connection.ts";
import { Deadline, unlessAborted } from "./deadline.ts";
import { download } from "./download.ts";
import { NOT_RUN, SshError } from "./error.ts";
import { type Command, type Ending, RemoteCommand } from "./remote-command.ts";
import { Attempt, type Secrets } from "./secrets.ts";
import type { Target } from "./target.ts";
import type { ProgressListener } from "./transfer.ts";
import type { Transfer } from "./transfer-plan.ts";
import { upload } from "./upload.ts";

export interface CommandResult extends Ending {
  /** The connection was already open. */
  reused: boolean;
}

/** Runs one target's calls, one at a time and in order, and closes its connection when they stop coming. */
export class Host {
  readonly target: Target;
  readonly connection: Connection;
  readonly #secrets: Secrets;
  readonly #idleMs: number;
  readonly #closing = new AbortController();
  #queue: Promise<unknown> = Promise.resolve();
  #calls = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(target: Target, secrets: Secrets, { multiplex, idleMs }: { multiplex: boolean; idleMs: number }) {
    this.target = target;
    this.connection = new Connection(target, secrets, multiplex);
    this.#secrets = secrets;
    this.#idleMs = idleMs;
  }

  run(command: Command, call: Call): Promise<CommandResult> {
    return this.#inTurn(call, async (deadline, reused) => {
      const sudoPassword = new Attempt(this.#secrets, call.operator);
      return { ...(await new RemoteCommand(this.connection, command, deadline).finish(sudoPassword)), reused };
    });
  }

  copy(transfer: Transfer, onProgress: ProgressListener, call: Call): Promise<number> {
    const copy = transfer.direction === "upload" ? upload : download;
    return this.#inTurn(call, (deadline) =>
      copy(transfer, this.connection, { onProgress, deadline, operator: call.operator }),
    );
  }

  /** Cancels every call, running or queued. The host cannot be used afterwards. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#queue;
    clearTimeout(this.#idleTimer);
    await this.connection.close();
  }

  /** Waits for earlier calls, and logs in if that is needed. */
  async #inTurn<T>(call: Call, work: (deadline: Deadline, reused: boolean) => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([this.#closing.signal, ...(call.signal ? [call.signal] : [])]);
    const earlier = this.#queue;
    const turn = Promise.withResolvers<void>();
    this.#queue = earlier.then(() => turn.promise);
    this.#calls++;
    clearTimeout(this.#idleTimer);
    await unlessAborted(earlier, signal);
    const deadline = new Deadline(call.timeoutMs, signal);
    try {
      if (signal.aborted) throw deadline.error(NOT_RUN);
      if (call.fresh) await this.connection.close();
      const reused = this.connection.isOpen;
      await deadline.pausedFor(this.connection.open({ ...call, signal }));
      if (signal.aborted) throw deadline.error(NOT_RUN);
      return await work(deadline, reused);
    } catch (error) {
      // The server remembers an expired password for as long as the connection lasts.
      if (error instanceof SshError && error.code === "password-expired") await this.connection.close();
      throw error;
    } finally {
      deadline.clear();
      if (--this.#calls === 0) this.#idleTimer = setTimeout(() => void this.connection.close(), this.#idleMs).unref();
      turn.resolve();
    }
  }
}
