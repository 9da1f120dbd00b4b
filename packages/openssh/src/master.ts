import { existsSync, mkdtempSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installAskpass, takeRequest } from "./askpass.ts";
import { Deadline } from "./deadline.ts";
import { LOGIN_TIMEOUT_MS, type Login, loginUnfinished } from "./login.ts";
import { LOG_OPTION, type SshLog } from "./ssh-log.ts";
import { Subprocess } from "./subprocess.ts";
import { asOptions, loginArgs, settingOf, type Target } from "./target.ts";

const LOGIN_POLL_MS = 5;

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
  readonly #log: SshLog;
  #closing = false;

  constructor(target: Target, log: SshLog, loginOptions: string[]) {
    this.#target = target;
    this.#log = log;
    const login = [...asOptions([LOG_OPTION, ...loginOptions]), ...loginArgs(target, { canAsk: true })];
    const args = [
      "-c",
      GUARDED_SSH,
      this.#directory,
      "-N",
      "-T",
      "-M",
      "-S",
      this.#socket,
      ...login,
      "--",
      target.name,
    ];
    const env = { ...process.env, ...installAskpass(this.#directory) };
    this.#ssh = new Subprocess("/bin/sh", args, { env, detached: true, onOutput: log.append });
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
  async logIn(login: Login, signal: AbortSignal | undefined): Promise<void> {
    const deadline = new Deadline(LOGIN_TIMEOUT_MS, signal);
    const gone = new AbortController();
    void this.#ssh.closed.then(() => gone.abort());
    const pointless = AbortSignal.any([deadline.signal, gone.signal]);
    try {
      while (!existsSync(this.#socket)) {
        if (pointless.aborted) throw loginUnfinished(this.#target, deadline);
        const request = takeRequest(this.#directory);
        if (!request) await sleep(LOGIN_POLL_MS);
        else
          request.reply(await deadline.pausedFor(login.answer(request, request.askerPid !== this.#ssh.pid, pointless)));
      }
    } catch (error) {
      const failedByItself = !this.running;
      // A question is cancelled by ending ssh: if the helper failed instead, ssh would try an empty password.
      await this.close();
      throw failedByItself ? login.failure(this.#log.text) : error;
    } finally {
      deadline.clear();
      login.reportAddedKeys(this.#log.text);
    }
  }

  /** Asks the master itself, because a client may notice a lost connection before the master has exited. */
  async answers(): Promise<boolean> {
    const socket = connect(this.#socket);
    const greeted = await new Promise<boolean>((resolve) => {
      socket
        .on("data", () => resolve(true))
        .on("error", () => {})
        .on("close", () => resolve(false));
    });
    socket.destroy();
    if (!greeted) await this.close();
    return greeted;
  }

  async close(): Promise<void> {
    this.#closing = true;
    this.#ssh.endInput();
    await this.#ssh.closed;
  }
}
