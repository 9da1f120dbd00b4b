import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installAskpass, takeRequest } from "./askpass.ts";
import type { Call } from "./call.ts";
import { Deadline } from "./deadline.ts";
import { NOT_RUN } from "./error.ts";
import { Login, loginFailure } from "./login.ts";
import type { Secrets } from "./secrets.ts";
import { Subprocess } from "./subprocess.ts";
import { asOptions, loginArgs, settingOf, type Target } from "./target.ts";

const LOGIN_TIMEOUT_MS = 30_000;
const LOGIN_POLL_MS = 5;
const MAX_LOG_LENGTH = 4000;

/**
 * Becomes ssh, beside a guard that waits on our end of stdin. That closes however this process ends, even by
 * SIGKILL. The guard then removes the directory and ends the process group, with any jump host and askpass helper.
 */
const GUARDED_SSH = `exec 3<&0 </dev/null
(trap '' TERM; read -r _ <&3; kill -TERM 0; rm -rf -- "$0"; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec ssh "$@" 3<&-`;

/** A socket's path is limited to about 100 bytes, and ssh expands some characters in it. */
function socketParent(): string {
  return /^\/[\w./-]{1,60}$/.test(tmpdir()) ? tmpdir() : "/tmp";
}

/** One logged-in ssh, whose connection later ssh and scp processes share through a private socket. */
export class Master {
  /** Makes a client use this connection and nothing else. */
  readonly clientArgs: string[];
  readonly #target: Target;
  readonly #directory = mkdtempSync(join(socketParent(), "pi-ssh-"));
  readonly #socket = join(this.#directory, "socket");
  readonly #ssh: Subprocess;
  #log = "";
  #closing = false;

  constructor(target: Target) {
    this.#target = target;
    const args = ["-N", "-T", "-M", "-S", this.#socket, ...loginArgs(target, { canAsk: true }), "--", target.name];
    const env = { ...process.env, ...installAskpass(this.#directory) };
    this.#ssh = new Subprocess("/bin/sh", ["-c", GUARDED_SSH, this.#directory, ...args], { env, detached: true });
    this.#ssh.forward((text) => {
      this.#log = (this.#log + text.replaceAll("\r", "")).slice(-MAX_LOG_LENGTH);
    });
    // Clients skip the config, whose Match exec lines would run again, so its per-session settings are passed on.
    // ProxyCommand keeps a client from making a connection of its own when the master has gone.
    const options = asOptions([
      `ControlPath=${this.#socket}`,
      "ProxyCommand=false",
      settingOf(target, "forwardagent") !== "no" && "ForwardAgent=yes",
      ...(target.settings.sendenv ?? []).map((pattern) => `SendEnv=${pattern}`),
    ]);
    this.clientArgs = ["-F", "none", ...options];
  }

  get running(): boolean {
    return this.#ssh.running && !this.#closing;
  }

  /** Resolves once the socket is there, which ssh makes only after it has logged in. */
  async logIn(secrets: Secrets, { operator, signal }: Call): Promise<void> {
    const login = new Login(this.#target, secrets, operator);
    const deadline = new Deadline(LOGIN_TIMEOUT_MS, signal);
    const gone = new AbortController();
    void this.#ssh.closed.then(() => gone.abort());
    const pointless = AbortSignal.any([deadline.signal, gone.signal]);
    let loggedIn = false;
    try {
      while (!existsSync(this.#socket)) {
        if (pointless.aborted) throw deadline.error(`The login to ${this.#target.address} did not finish. ${NOT_RUN}`);
        const request = takeRequest(this.#directory);
        if (!request) await sleep(LOGIN_POLL_MS);
        else
          request.reply(await deadline.pausedFor(login.answer(request, request.askerPid !== this.#ssh.pid, pointless)));
      }
      loggedIn = true;
    } catch (error) {
      const failedByItself = !this.running;
      // A question is cancelled by ending ssh: if the helper failed instead, ssh would try an empty password.
      await this.close();
      throw failedByItself ? loginFailure(this.#target, this.#log) : error;
    } finally {
      deadline.clear();
      login.finish(loggedIn, this.#log);
    }
  }

  /** Asks the master itself, because a client may notice a lost connection before the master has exited. */
  async answers(): Promise<boolean> {
    if (!this.running) return false;
    const check = new Subprocess("ssh", [...this.clientArgs, "-O", "check", "--", this.#target.name]);
    if ((await check.closed) === 0) return true;
    await this.close();
    return false;
  }

  async close(): Promise<void> {
    this.#closing = true;
    this.#ssh.endInput();
    await this.#ssh.closed;
  }
}
