import type { Call } from "./call.ts";
import { Deadline, unlessAborted } from "./deadline.ts";
import { LOGIN_TIMEOUT_MS, Login, loginFailure, loginUnfinished, reportAddedKeys } from "./login.ts";
import { Master } from "./master.ts";
import type { Secrets } from "./secrets.ts";
import { LOG_OPTION, SshLog } from "./ssh-log.ts";
import { Subprocess } from "./subprocess.ts";
import { asOptions, assertUnchanged, loginArgs, type Target } from "./target.ts";

const TOO_MANY_KEYS = "Too many authentication failures";

/** The way to one target: a master, or else a new login for each client. */
export class Connection {
  readonly target: Target;
  readonly #secrets: Secrets;
  readonly #multiplex: boolean;
  #master: Master | undefined;
  #log = new SshLog();

  constructor(target: Target, secrets: Secrets, multiplex: boolean) {
    this.target = target;
    this.#secrets = secrets;
    this.#multiplex = multiplex;
  }

  get isOpen(): boolean {
    return this.#master?.running ?? false;
  }

  /** Of the latest login. */
  get log(): SshLog {
    return this.#log;
  }

  /** For ssh and scp, after `open`. */
  get clientArgs(): string[] {
    if (this.#master) return this.#master.clientArgs;
    return [...loginArgs(this.target, { canAsk: false }), ...asOptions(["ControlMaster=no", "ControlPath=none"])];
  }

  /** Everything for ssh up to the remote command. Without "--", ssh reads a command that starts with "-" as options. */
  get sessionArgs(): string[] {
    return ["-T", ...this.clientArgs, "--", this.target.name];
  }

  async open(call: Call): Promise<void> {
    if (this.isOpen) return;
    await this.#master?.close();
    await assertUnchanged(this.target);
    if (call.signal?.aborted) return;
    if (this.#multiplex) await this.#startMaster(call);
    else if (this.#log.software === undefined) await this.#identifyServer(call);
  }

  async #startMaster({ operator, signal }: Call): Promise<void> {
    const login = new Login(this.target, this.#secrets, operator);
    const logIn = (options: string[]): Promise<void> => {
      this.#log = new SshLog();
      this.#master = new Master(this.target, this.#log, options);
      return this.#master.logIn(login, signal);
    };
    try {
      await logIn([]).catch((error: unknown) => {
        // Each key counts as a try, so the target may hang up before the password's turn.
        if (this.#log.software === undefined || !this.#log.text.includes(TOO_MANY_KEYS)) throw error;
        login.startOverWithoutKeys();
        return logIn(["PubkeyAuthentication=no"]);
      });
    } finally {
      login.finish(this.isOpen);
    }
  }

  /** Without a master, it takes a login that runs nothing to learn which request the server understands. */
  async #identifyServer({ operator, signal }: Call): Promise<void> {
    const log = new SshLog();
    const args = ["-N", ...asOptions([LOG_OPTION, "LogLevel=VERBOSE"]), ...this.sessionArgs];
    const loggedIn = (): boolean => log.text.includes(`Authenticated to ${this.target.settings.hostname} `);
    const ssh = new Subprocess("ssh", args, {
      onOutput(text, stream): void {
        log.append(text, stream);
        if (loggedIn()) void ssh.kill();
      },
    });
    const deadline = new Deadline(LOGIN_TIMEOUT_MS, signal);
    await unlessAborted(ssh.closed, deadline.signal);
    await ssh.kill();
    reportAddedKeys(log.text, operator);
    if (deadline.signal.aborted) throw loginUnfinished(this.target, deadline);
    if (!loggedIn()) throw loginFailure(this.target, log.text);
    this.#log = log;
  }

  /** Whether the connection is still there after a client has ended. Without a master there is no telling. */
  async survived(): Promise<boolean | undefined> {
    return this.#master?.answers();
  }

  async close(): Promise<void> {
    this.#log = new SshLog();
    await this.#master?.close();
  }
}
