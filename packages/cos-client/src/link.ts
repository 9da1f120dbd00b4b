import { type Credentials, type Environment, locateState, readCredentials, type Settings } from "@pi-clavister/config";
import { connectSsh, type SshConnection, SshError } from "@pi-clavister/ssh-transport";
import { ActivationRecords } from "./commit/records.ts";
import { explainFailure } from "./failures.ts";
import { Refusal } from "./refusal.ts";
import { Secrets } from "./secrets.ts";
import { Shell } from "./shell.ts";

const MAX_LATE_LENGTH = 262_144;

export type SshFacts = Pick<SshConnection, "hostKey" | "algorithms" | "serverVersion">;

/** The way to one firewall: the current shell, if any, and what outlives each shell. */
export class Link {
  readonly secrets = new Secrets();
  readonly refusal = new Refusal();
  readonly activations: ActivationRecords;
  /** How long the last login took, up to its prompt. */
  loginMs = 0;
  /** Of the last attempt to connect, if it got through the login. */
  ssh: SshFacts | undefined;
  readonly #env: Environment;
  readonly #onChange: () => void;
  #shell: Shell | undefined;
  #lateOutput = "";

  constructor(env: Environment, onChange: () => void) {
    this.#env = env;
    this.activations = new ActivationRecords(locateState(env), onChange);
    this.#onChange = onChange;
  }

  /** The shell, while it is logged in and open. */
  get shell(): Shell | undefined {
    return this.#shell;
  }

  readCredentials(settings: Settings): Promise<Credentials> {
    return readCredentials(settings, this.#env);
  }

  /** A pinned, logged-in SSH connection that the caller must close. */
  async connectSsh(settings: Settings, signal: AbortSignal): Promise<SshConnection> {
    const { host, port, username, hostKeySha256, connectTimeoutMs: timeoutMs } = settings;
    this.ssh = undefined;
    const credentials = await this.readCredentials(settings);
    this.secrets.noteLogin(credentials);
    this.refusal.check(credentials);
    const options = { host, port, username, hostKeySha256, credentials, timeoutMs, signal };
    const connection = await connectSsh(options).catch((error: unknown) => {
      if (error instanceof SshError && error.code === "login-refused") this.refusal.note(credentials);
      throw error;
    });
    const { hostKey, algorithms, serverVersion } = connection;
    this.ssh = { hostKey, algorithms, serverVersion };
    return connection;
  }

  async openShell(settings: Settings, signal: AbortSignal): Promise<Shell> {
    const startedAt = performance.now();
    const deadline = startedAt + settings.connectTimeoutMs;
    const connection = await this.connectSsh(settings, signal);
    const timeLeft = Math.max(1, Math.round(deadline - performance.now()));
    const shell: Shell = new Shell(connection, settings, timeLeft, () => {
      this.keepLate(shell.session.takeUnsolicited());
      this.#shell = undefined;
      this.#onChange();
    });
    const ending = await shell.login(timeLeft, signal);
    if (ending.type === "failure") {
      throw await explainFailure(ending, {
        during: "login",
        signal,
        secrets: this.secrets,
        linkError: shell.linkError,
      });
    }
    this.loginMs = performance.now() - startedAt;
    if (shell.session.state === "idle") this.#shell = shell;
    this.#onChange();
    return shell;
  }

  /** Holds text for the next report. It is redacted now, while the secrets that it may hold are still known. */
  keepLate(text: string): void {
    if (!text) return;
    const all = [this.#lateOutput, this.secrets.redactLate(text)].filter(Boolean).join("\n");
    this.#lateOutput =
      all.length > MAX_LATE_LENGTH ? `${all.slice(0, MAX_LATE_LENGTH)}\n[More arrived and was not kept]` : all;
  }

  takeLate(): string {
    this.keepLate(this.#shell?.session.takeUnsolicited() ?? "");
    const text = this.#lateOutput;
    this.#lateOutput = "";
    return text;
  }
}
