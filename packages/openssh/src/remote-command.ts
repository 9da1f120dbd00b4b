import { randomUUID } from "node:crypto";
import { type Deadline, unlessAborted } from "./deadline.ts";
import { NOT_RUN, SshError } from "./error.ts";
import type { Attempt } from "./secrets.ts";
import type { OutputListener, StreamName, Subprocess } from "./subprocess.ts";

export interface Command {
  /** For the account's login shell. Its stdin is empty. */
  command: string;
  sudo?: boolean;
  onOutput: OutputListener;
}

/** Below the 128 KiB that Linux allows for one argument. */
const MAX_COMMAND_BYTES = 100_000;
const STATUS_DIGITS = 3;
const KILL_AFTER_SECONDS = 2;
export const STOP_TIMEOUT_MS = (KILL_AFTER_SECONDS + 3) * 1000;

/**
 * Runs the command in the login shell. When our end of stdin closes, by abort, timeout or a lost link, a watchdog signals
 * the session, or else the process group. The output passes through `cat`, so that the watchdog stays on duty
 * while a background child holds it open, and leaves a properly detached daemon alone.
 */
const SUPERVISOR = [
  'set -- "$pi_ssh_shell" "$pi_ssh_command"',
  "unset pi_ssh_script pi_ssh_shell pi_ssh_command",
  "exec 3<&0 4>&1 7>&2 </dev/null 2>/dev/null",
  "trap '' TERM",
  "stop() { pkill -$1 -s $$ || kill -$1 0; }",
  `(read -r _ <&3; trap '' USR1; stop TERM; sleep ${KILL_AFTER_SECONDS}; stop KILL) >/dev/null 4>&- 7>&- & exec 3<&-`,
  'run() (trap - TERM; exec "$1" -c "$2" 2>&1 >&5 4>&- 5>&- 6>&- 7>&-)',
  'status=$({ { { run "$@"; echo $? >&6; } | cat >&7; } 5>&1 | cat >&4; } 6>&1)',
  "kill -USR1 $!",
  'exit "$status"',
].join("; ");

/**
 * Gives the supervisor a session of its own: not every server does, and sudo must be outside it. Afterwards it ends
 * both streams with a marker and the status. ssh's exit code will not do: it can arrive ahead of output that then
 * gets lost, and 255 may be the command's or its own.
 *
 * The supervisor gets its text and the command through the environment. As arguments they would be found by the
 * command's own `pgrep -f` or `pkill -f`.
 */
const LAUNCHER = [
  "pi_ssh_token=$1",
  'export pi_ssh_script="$2" pi_ssh_shell="$3" pi_ssh_command="$4"',
  "exec 7>&2 2>/dev/null",
  "trap : TERM",
  `(exec $(command -v setsid) /bin/sh -c 'eval "$pi_ssh_script"' 2>&7 7>&-)`,
  "status=$?",
  `printf '\\036%s%0${STATUS_DIGITS}d' $pi_ssh_token $status`,
  `printf '\\036%s%0${STATUS_DIGITS}d' $pi_ssh_token $status >&7`,
  "exit $status",
].join("; ");

function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Throws unless `command` can be sent. */
export function checkCommand(command: string): void {
  if (command.trim() === "") throw new SshError("invalid-input", "The command is empty.");
  if (command.includes("\0")) throw new SshError("invalid-input", "A command cannot contain a NUL character.");
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new SshError("invalid-input", `The command is over ${MAX_COMMAND_BYTES} bytes. Upload it as a script.`);
  }
}

/** One command in one remote shell, under the supervisor. */
export class SupervisedCommand {
  readonly #shell: Subprocess;
  readonly #command: string;
  readonly #token = randomUUID();

  constructor(shell: Subprocess, command: string) {
    this.#shell = shell;
    // A shell would read a leading "-" or "+" as its own option.
    this.#command = command.replace(/^[-+]/, " $&");
  }

  /** `launch` gets the launcher's arguments. In braces, the shell runs none of it unless all of it arrives. */
  #send(launch: string): void {
    const args = `${this.#token} ${quote(SUPERVISOR)} "\${SHELL:-/bin/sh}" ${quote(this.#command)}`;
    this.#shell.write(`{ set -- ${args}; ${launch}; }\n`);
  }

  start(): void {
    this.#send(LAUNCHER);
  }

  /**
   * Sends the password only when sudo has asked for it. True once the command has started; false if the shell
   * ended or the deadline passed first.
   */
  async startWithSudo(attempt: Attempt, deadline: Deadline): Promise<boolean> {
    const [asking, started] = [`${this.#token} password:`, `${this.#token} started\n`];
    const asRoot = quote(`echo $1 started >&2; ${LAUNCHER}`);
    this.#send(`exec sudo -S -p ${quote(asking)} -- /bin/sh -c ${asRoot} sh "$@"`);
    for (;;) {
      const seen = await unlessAborted(this.#shell.expect("stderr", [asking, started]), deadline.signal);
      if (seen?.marker !== asking) {
        attempt.finish(seen !== undefined);
        return seen !== undefined;
      }
      const question = { kind: "sudo", forJumpHost: false, prompt: "" } as const;
      this.#shell.write(`${await deadline.pausedFor(attempt.answer(question, "sudo", deadline.signal))}\n`);
    }
  }

  /**
   * Passes the output on without the end markers, which may come in pieces. Gives the exit code once all of it has
   * arrived, or undefined if the session ends before that.
   */
  forward(listener: OutputListener): Promise<number | undefined> {
    const marker = `\x1e${this.#token}`;
    const held: Partial<Record<StreamName, string>> = { stdout: "", stderr: "" };
    return new Promise((resolve) => {
      void this.#shell.closed.then(() => resolve(undefined));
      this.#shell.forward((chunk, stream) => {
        if (held[stream] === undefined) return;
        const text = held[stream] + chunk;
        const at = text.includes(marker) ? text.indexOf(marker) : text.lastIndexOf("\x1e");
        const end = at >= 0 && marker.startsWith(text.slice(at, at + marker.length)) ? at : text.length;
        const status = text.slice(end + marker.length).slice(0, STATUS_DIGITS);
        held[stream] = status.length === STATUS_DIGITS ? undefined : text.slice(end);
        if (end > 0) listener(text.slice(0, end), stream);
        if (held.stdout === undefined && held.stderr === undefined) resolve(Number(status));
      });
    });
  }
}

export function sudoFailure(sudoLog: string): SshError {
  // sudo quotes the whole command line when it refuses, and ours is mostly the supervisor.
  const reason = sudoLog.replace(/\/bin\/sh -c '?echo .*'(?= as )/s, "/bin/sh'").trim();
  return new SshError("sudo-failed", `sudo refused. ${NOT_RUN}\n${reason}`);
}
