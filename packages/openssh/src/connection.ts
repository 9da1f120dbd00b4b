import type { Call } from "./call.ts";
import { type Deadline, unlessAborted } from "./deadline.ts";
import { NOT_RUN, SshError } from "./error.ts";
import { loginFailure, reportAddedKeys } from "./login.ts";
import { Master } from "./master.ts";
import { RemoteShell } from "./remote-shell.ts";
import type { Secrets } from "./secrets.ts";
import { SSH_FAILED, type Subprocess } from "./subprocess.ts";
import { asOptions, assertUnchanged, loginArgs, type Target } from "./target.ts";

/** A shell takes two round trips to open and a command takes one, so two spares keep up with any caller. */
const SPARE_SHELLS = 2;
const REFILL_DELAY_MS = 2;
const FIRST_SHELL_TIMEOUT_MS = 20_000;

/** The way to one target: a master with its spare shells, or else a new login for each client. */
export class Connection {
  readonly #target: Target;
  readonly #secrets: Secrets;
  readonly #multiplex: boolean;
  #master: Master | undefined;
  #spares: RemoteShell[] = [];
  /** A result is complete a moment before its session has closed. */
  #lastUsed: Subprocess | undefined;
  #refill: NodeJS.Timeout | undefined;
  /** Unknown until a shell has been tried. */
  #hasPosixShell: boolean | undefined;

  constructor(target: Target, secrets: Secrets, multiplex: boolean) {
    this.#target = target;
    this.#secrets = secrets;
    this.#multiplex = multiplex;
  }

  get isOpen(): boolean {
    return this.#master?.running ?? false;
  }

  /** For ssh and scp, after `open`. */
  get clientArgs(): string[] {
    if (this.#master) return this.#master.clientArgs;
    return [...loginArgs(this.#target, { canAsk: false }), ...asOptions(["ControlMaster=no", "ControlPath=none"])];
  }

  /** Everything for ssh up to the remote command. Without "--", ssh reads a command that starts with "-" as options. */
  get sessionArgs(): string[] {
    return ["-T", ...this.clientArgs, "--", this.#target.name];
  }

  async open(call: Call): Promise<void> {
    if (this.isOpen) return;
    await this.#dropMaster();
    await assertUnchanged(this.#target);
    if (!this.#multiplex || call.signal?.aborted) return;
    this.#master = new Master(this.#target);
    await this.#master.logIn(this.#secrets, call);
  }

  /** Whether a client's exit code came from a lost connection. Without a master there is no telling. */
  async wasLost(exitCode: number): Promise<boolean> {
    return exitCode === SSH_FAILED && this.#master !== undefined && !(await this.#master.answers());
  }

  /** A shell that is ready for a script, or undefined where the host offers none, as on Windows. */
  async takeShell(call: Call, deadline: Deadline): Promise<Subprocess | undefined> {
    const wasOpen = this.isOpen;
    await deadline.pausedFor(this.open(call));
    if (this.#hasPosixShell === false) return undefined;
    // A spare may have been refused (MaxSessions) or ended while it waited. It was sent nothing, so try the next.
    for (let spare = this.#spares.shift(); spare; spare = this.#spares.shift()) {
      if (await this.#awaitReady(spare, call, deadline)) return spare.ssh;
    }
    await this.releaseSessions(deadline);
    const shell = new RemoteShell(this.sessionArgs);
    if (await this.#awaitReady(shell, call, deadline)) return shell.ssh;

    const exitCode = await shell.ssh.closed;
    const lost = await this.wasLost(exitCode);
    if (lost && wasOpen) return this.takeShell(call, deadline);
    if (!this.#master && exitCode === SSH_FAILED) throw loginFailure(this.#target, shell.ssh.held.stderr);
    if (lost || this.#hasPosixShell) {
      const reason = shell.ssh.held.stderr.trim();
      throw new SshError("connection-lost", `${this.#target.address} did not start a shell. ${NOT_RUN}\n${reason}`);
    }
    this.#hasPosixShell = false;
    // Some appliances hang up after one command.
    await this.#master?.answers();
    return this.takeShell(call, deadline);
  }

  async #awaitReady(shell: RemoteShell, call: Call, deadline: Deadline): Promise<boolean> {
    // Whatever runs in place of a shell may be waiting for input.
    const giveUp = this.#hasPosixShell ? undefined : setTimeout(() => void shell.ssh.kill(), FIRST_SHELL_TIMEOUT_MS);
    const preamble = await unlessAborted(shell.ready, deadline.signal);
    clearTimeout(giveUp);
    if (!this.#master) reportAddedKeys(preamble ?? shell.ssh.held.stderr, call.operator);
    if (deadline.signal.aborted) {
      await shell.ssh.kill();
      throw deadline.error(NOT_RUN);
    }
    if (preamble === undefined) return false;
    this.#hasPosixShell = true;
    this.#lastUsed = shell.ssh;
    return shell.ssh.running;
  }

  /** Call it after sending a command. Starting a process at once would compete with getting the command out. */
  openSparesSoon(): void {
    this.#refill ??= setTimeout(() => {
      this.#refill = undefined;
      while (this.isOpen && this.#spares.length < SPARE_SHELLS) this.#spares.push(new RemoteShell(this.sessionArgs));
    }, REFILL_DELAY_MS);
  }

  /** Frees our sessions on the server, which may allow as few as one. */
  async releaseSessions(deadline: Deadline): Promise<void> {
    const sessions = this.#takeSessions();
    for (const ssh of sessions) ssh.endInput();
    await unlessAborted(Promise.all(sessions.map((ssh) => ssh.closed)), deadline.signal);
    await Promise.all(sessions.map((ssh) => ssh.kill()));
    if (deadline.signal.aborted) throw deadline.error(NOT_RUN);
  }

  #takeSessions(): Subprocess[] {
    const sessions = [...this.#spares.splice(0).map(({ ssh }) => ssh), ...(this.#lastUsed ? [this.#lastUsed] : [])];
    clearTimeout(this.#refill);
    this.#refill = undefined;
    this.#lastUsed = undefined;
    return sessions;
  }

  async #dropMaster(): Promise<void> {
    await Promise.all([...this.#takeSessions().map((ssh) => ssh.kill()), this.#master?.close()]);
  }

  async close(): Promise<void> {
    this.#hasPosixShell = undefined;
    await this.#dropMaster();
  }
}
