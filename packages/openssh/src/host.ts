import type { Call } from "./call.ts";
import { Connection } from "./connection.ts";
import { Deadline, unlessAborted } from "./deadline.ts";
import { NOT_RUN, SshError } from "./error.ts";
import { type Command, STOP_TIMEOUT_MS, SupervisedCommand, sudoFailure } from "./remote-command.ts";
import { Attempt, type Secrets } from "./secrets.ts";
import { SSH_FAILED, Subprocess } from "./subprocess.ts";
import type { Target } from "./target.ts";
import { copy, type ProgressListener } from "./transfer.ts";
import type { Transfer } from "./transfer-plan.ts";

export interface CommandResult {
  exitCode: number;
  /** The connection was already open. */
  reused: boolean;
}

const MAY_BE_RUNNING = "The command may have taken effect and may still be running on the host.";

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
    return this.#inTurn(call, async (queuedCall, deadline) => {
      const reused = this.connection.isOpen;
      const shell = await this.connection.takeShell(queuedCall, deadline);
      const exitCode = await (shell
        ? this.#runSupervised(shell, command, queuedCall, deadline)
        : this.#runPlain(command, deadline));
      return { exitCode, reused };
    });
  }

  copy(transfer: Transfer, onProgress: ProgressListener, call: Call): Promise<number> {
    return this.#inTurn(call, async (queuedCall, deadline) => {
      await deadline.pausedFor(this.connection.open(queuedCall));
      await this.connection.releaseSessions(deadline);
      const route = { args: this.connection.clientArgs, name: this.target.name };
      return copy(transfer, route, { onProgress, deadline, operator: call.operator });
    });
  }

  /** Cancels every call, running or queued. The host cannot be used afterwards. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#queue;
    clearTimeout(this.#idleTimer);
    await this.connection.close();
  }

  async #inTurn<T>(call: Call, work: (call: Call, deadline: Deadline) => Promise<T>): Promise<T> {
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
      return await work({ ...call, signal }, deadline);
    } finally {
      deadline.clear();
      if (--this.#calls === 0) this.#idleTimer = setTimeout(() => void this.connection.close(), this.#idleMs).unref();
      turn.resolve();
    }
  }

  async #runSupervised(shell: Subprocess, request: Command, call: Call, deadline: Deadline): Promise<number> {
    const command = new SupervisedCommand(shell, request.command);
    let started = true;
    if (request.sudo) {
      const attempt = new Attempt(this.#secrets, call.operator);
      started = await command.startWithSudo(attempt, deadline).catch(async (error: unknown) => {
        await shell.kill();
        throw error;
      });
    } else {
      command.start();
    }
    if (!started) {
      const exitCode = await unlessAborted(shell.closed, deadline.signal);
      if (exitCode !== undefined && exitCode !== SSH_FAILED) throw sudoFailure(shell.held.stderr);
    }
    const ended = command.forward(request.onOutput);
    this.connection.openSparesSoon();

    const exitCode = await unlessAborted(ended, deadline.signal);
    if (exitCode !== undefined) return exitCode;
    if (deadline.signal.aborted) throw deadline.error(await this.#stop(shell, ended));
    await this.connection.close();
    throw this.#lost();
  }

  /** Wakes the watchdog and says what came of it. */
  async #stop(shell: Subprocess, ended: Promise<number | undefined>): Promise<string> {
    shell.endInput();
    const exitCode = await unlessAborted(ended, AbortSignal.timeout(STOP_TIMEOUT_MS));
    if (exitCode !== undefined) return "The command was stopped on the host. What it had done by then is not undone.";
    await this.connection.close();
    return `The host did not confirm the stop. ${MAY_BE_RUNNING}`;
  }

  #lost(): SshError {
    const cause = `The session on ${this.target.address} broke off, so the output may be incomplete.`;
    return new SshError("connection-lost", `${cause} ${MAY_BE_RUNNING} It was not sent again.`);
  }

  async #runPlain({ command, sudo, onOutput }: Command, deadline: Deadline): Promise<number> {
    if (sudo) throw new SshError("sudo-failed", `sudo needs a POSIX shell, which this host did not offer. ${NOT_RUN}`);
    if (deadline.signal.aborted) throw deadline.error(NOT_RUN);
    const ssh = new Subprocess("ssh", [...this.connection.sessionArgs, command]);
    ssh.endInput();
    ssh.forward(onOutput);
    const exitCode = await unlessAborted(ssh.closed, deadline.signal);
    if (exitCode === undefined) {
      await Promise.all([ssh.kill(), this.connection.close()]);
      throw deadline.error(`This host has no POSIX shell to stop it with. ${MAY_BE_RUNNING}`);
    }
    if (await this.connection.wasLost(exitCode)) throw this.#lost();
    return exitCode;
  }
}
