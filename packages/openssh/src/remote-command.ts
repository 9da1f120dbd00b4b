import { randomUUID } from "node:crypto";
import type { Connection } from "./connection.ts";
import { type Deadline, unlessAborted } from "./deadline.ts";
import { NOT_RUN, SshError } from "./error.ts";
import { assertNotExpired, saysExpired } from "./login.ts";
import { type Marker, MarkerReader } from "./markers.ts";
import { KILL_AFTER_SECONDS, sudoRequest, watchedRequest } from "./request.ts";
import type { Attempt } from "./secrets.ts";
import { type OutputListener, SSH_FAILED, type StreamName, Subprocess } from "./subprocess.ts";

export interface Command {
  /** For the account's login shell. Its stdin is empty. */
  command: string;
  sudo?: boolean;
  /** Sends the command and nothing else, for a host that allow-lists commands. It cannot be stopped, or use sudo. */
  bare?: boolean;
  onOutput: OutputListener;
}

export interface Ending {
  /** Undefined only with `leftRunning`, where ssh may not have been told it. */
  exitCode: number | undefined;
  /** The command has ended, but a process that it started still had its output open. */
  leftRunning?: true;
  /** The host did not run the watchdog's line. It may have run, refused or replaced the command. */
  unwatched?: true;
}

const STOP_TIMEOUT_MS = (KILL_AFTER_SECONDS + 3) * 1000;
/** How long background processes get to finish their output, and how often the watchdog is asked to look. */
const TICK_MS = 1000;
/** A forced command that runs in place of the watchdog may be waiting for the end of its input. */
const WATCHDOG_PATIENCE_MS = 10_000;
const MAX_EARLY_LENGTH = 4000;
/** Far more than ssh's window, so only a start-up file or a forced command gets there. */
const MAX_HELD_LENGTH = 8_000_000;
const MAY_BE_RUNNING = "The command may have taken effect and may still be running on the host.";

/** One command in one session. */
export class RemoteCommand {
  readonly #connection: Connection;
  readonly #command: Command;
  readonly #deadline: Deadline;
  readonly #ssh: Subprocess;
  readonly #reader: MarkerReader;
  readonly #isBare: boolean;
  readonly #seen: Record<Marker, number> = { sudo: 0, password: 0, started: 0, ended: 0, stopped: 0 };
  /** The end of the output before `started`, which has sudo's side of the dialogue and tells why it failed. */
  readonly #early: Record<StreamName, string> = { stdout: "", stderr: "" };
  /** With sudo, stdout waits for `started`. That comes on stderr, so the command's own output can overtake it. */
  readonly #held = { text: "", leftOut: 0 };
  #timer: NodeJS.Timeout | undefined;
  #onChange = (): void => {};
  #closed = false;
  #passwordsSent = 0;

  constructor(connection: Connection, command: Command, deadline: Deadline) {
    const { posixServer, software } = connection.log;
    const server = command.bare ? undefined : posixServer;
    if (command.sudo && !server) {
      const cause = command.bare ? "A bare command cannot" : `This host's server (${software}) is not known to`;
      throw new SshError("sudo-failed", `${cause} use sudo. Write "sudo -n" in the command instead. ${NOT_RUN}`);
    }
    const token = randomUUID();
    const wrap = command.sudo ? sudoRequest : watchedRequest;
    const request = server ? wrap(command.command, token, server) : command.command;
    this.#connection = connection;
    this.#command = command;
    this.#deadline = deadline;
    this.#isBare = !server;
    this.#reader = new MarkerReader(token, this.#onText.bind(this), this.#onMarker.bind(this));
    connection.log.exitCode = undefined;
    this.#ssh = new Subprocess("ssh", [...connection.sessionArgs, request], {
      onOutput: this.#reader.push.bind(this.#reader),
    });
    void this.#ssh.closed.then(() => {
      this.#closed = true;
      this.#onChange();
    });
    if (!server) this.#ssh.endInput();
    else if (!command.sudo) this.#timer = setTimeout(() => this.#ssh.endInput(), WATCHDOG_PATIENCE_MS);
  }

  /** `sudoPassword` answers if sudo asks. */
  async finish(sudoPassword: Attempt): Promise<Ending> {
    try {
      if (this.#command.sudo) await this.#answerSudo(sudoPassword).finally(() => sudoPassword.finish(this.#started));
      await this.#until(() => this.#ended, this.#deadline.signal);
      if (!this.#closed && !this.#ended) throw this.#deadline.error(await this.#stop());
      await this.#until(() => false, AbortSignal.timeout(TICK_MS));
      return this.#closed ? await this.#ending() : { exitCode: this.#connection.log.exitCode, leftRunning: true };
    } finally {
      clearTimeout(this.#timer);
      await this.#ssh.kill();
      this.#reader.flush();
    }
  }

  get #started(): boolean {
    return this.#seen.started > 0;
  }

  get #sudoAsks(): boolean {
    return !this.#started && this.#seen.password > this.#passwordsSent;
  }

  /** The command's shell has exited, and all that it wrote to both streams has arrived. */
  get #ended(): boolean {
    return this.#seen.ended === 2;
  }

  /** Also ends when the session closes or `signal` fires. */
  async #until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    const met = new Promise<void>((resolve) => {
      this.#onChange = (): void => (this.#closed || condition() ? resolve() : undefined);
      this.#onChange();
    });
    await unlessAborted(met, signal);
  }

  #onText(text: string, stream: StreamName): void {
    if (!this.#started) this.#early[stream] = (this.#early[stream] + text).slice(-MAX_EARLY_LENGTH);
    if (this.#started || !this.#command.sudo) this.#command.onOutput(text, stream);
    else if (stream === "stderr") this.#onChange();
    else if (this.#held.text.length < MAX_HELD_LENGTH) this.#held.text += text;
    else this.#held.leftOut += text.length;
  }

  #onMarker(marker: Marker): void {
    this.#seen[marker]++;
    if (marker === "started") {
      const { text, leftOut } = this.#held;
      const gap = leftOut > 0 ? `\n[Output truncated: ${leftOut} characters from before sudo started are lost.]\n` : "";
      if (text) this.#command.onOutput(text + gap, "stdout");
      clearTimeout(this.#timer);
      this.#ssh.write("\n");
      this.#timer = setInterval(() => this.#ssh.write("\n"), TICK_MS);
    }
    this.#onChange();
  }

  /** Sends the password only when sudo has asked for it. */
  async #answerSudo(attempt: Attempt): Promise<void> {
    const { signal } = this.#deadline;
    for (; ; this.#passwordsSent++) {
      // After an expired password, sudo waits for a new one.
      await this.#until(() => this.#started || this.#sudoAsks || saysExpired(this.#early.stderr), signal);
      if (this.#started || this.#closed || signal.aborted) return;
      assertNotExpired(this.#connection.target, this.#early.stderr);
      const question = { kind: "sudo", forJumpHost: false, prompt: "" } as const;
      this.#ssh.write(`${await this.#deadline.pausedFor(attempt.answer(question, "sudo", signal))}\n`);
    }
  }

  /** Wakes the watchdog and says what came of it. */
  async #stop(): Promise<string> {
    if (this.#isBare) return `A bare command cannot be stopped. ${MAY_BE_RUNNING}`;
    const patience = AbortSignal.timeout(STOP_TIMEOUT_MS);
    // A line arms a watchdog that has yet to start, but sudo would take it for a password.
    if (!this.#command.sudo) this.#ssh.write("\n");
    else await this.#until(() => this.#started || this.#sudoAsks, AbortSignal.timeout(STOP_TIMEOUT_MS - TICK_MS));
    if (this.#sudoAsks) return NOT_RUN;
    this.#ssh.endInput();
    await this.#until(() => this.#ended, patience);
    if (this.#ended) return "The command had just ended by itself.";
    if (this.#closed && this.#seen.stopped > 0) {
      return "The command was stopped on the host. What it had done by then is not undone.";
    }
    await this.#connection.close();
    return `The host did not confirm the stop. ${MAY_BE_RUNNING}`;
  }

  async #ending(): Promise<Ending> {
    const exitCode = await this.#ssh.closed;
    if (this.#ended && exitCode !== SSH_FAILED) return { exitCode };
    // ssh's exit code proves little: it can arrive ahead of output that then gets lost, and 255 may be ssh's own.
    const { target } = this.#connection;
    const isWhole = (await this.#connection.survived()) ?? (this.#ended || (!this.#started && exitCode !== SSH_FAILED));
    // Some appliances hang up after each command.
    if (!isWhole && !(this.#isBare && exitCode !== SSH_FAILED)) {
      const cause = `The session on ${target.address} broke off, so the output may be incomplete.`;
      throw new SshError("connection-lost", `${cause} ${MAY_BE_RUNNING} It was not sent again.`);
    }
    if (this.#started) return { exitCode };
    assertNotExpired(target, this.#early.stderr);
    if (this.#isBare) return { exitCode };
    if (!this.#command.sudo) return { exitCode, unwatched: true };
    const cause =
      this.#seen.sudo > 0
        ? `sudo refused. ${NOT_RUN}`
        : `The host did not start sudo, and ended with exit code ${exitCode}. It may have a forced command.`;
    // sudo quotes the whole command line when it refuses, and ours is mostly the watchdog.
    const reason = this.#early.stderr.replace(/\/bin\/sh -c '?eval .*'(?= as )/s, "/bin/sh'");
    throw new SshError("sudo-failed", `${cause}\n${this.#early.stdout}${reason}`.trim());
  }
}
