import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Call } from "./call.ts";
import { type Alias, type Directive, defaultConfigFile, listAliases, readConfig } from "./config-file.ts";
import { parseDestination } from "./destination.ts";
import { SshError } from "./error.ts";
import { type CommandResult, Host } from "./host.ts";
import type { Command } from "./remote-command.ts";
import { checkCommand } from "./request.ts";
import { Secrets } from "./secrets.ts";
import { resolveTarget, type Target } from "./target.ts";
import type { ProgressListener } from "./transfer.ts";
import type { Transfer } from "./transfer-plan.ts";

export interface OpenSshOptions {
  /** In place of the user's and the system's config, as with `ssh -F`. */
  configFile?: string;
  /** How long an unused connection stays open. Two minutes by default. */
  idleMs?: number;
  /** False logs in for each call, with keys only. That is the default on Windows, which has no ControlMaster. */
  multiplex?: boolean;
}

/** Aliases with the same settings share a connection. */
function connectionKey({ id, settings, asksAboutKeys }: Target): string {
  return JSON.stringify([id, { ...settings, host: undefined }, asksAboutKeys]);
}

/** Commands and copies through the system's ssh and scp. Only `run` and `copy` connect. */
export class OpenSsh {
  readonly #customConfigFile: string | undefined;
  readonly #hostOptions: { multiplex: boolean; idleMs: number };
  readonly #hosts = new Map<string, Host>();
  readonly #secrets = new Map<string, Secrets>();
  readonly #resolved = new Map<string, { target: Target; config: string }>();

  constructor({ configFile, idleMs = 120_000, multiplex = process.platform !== "win32" }: OpenSshOptions = {}) {
    this.#customConfigFile = configFile ? resolve(configFile) : undefined;
    this.#hostOptions = { multiplex, idleMs };
  }

  /** The file that both `aliases` and ssh read. */
  get configFile(): string {
    return this.#customConfigFile ?? defaultConfigFile();
  }

  aliases(): Alias[] {
    return listAliases(this.#readConfig());
  }

  /** Resolves `[user@]host[:port]` or an alias. The answer is reused while it has a connection and the config stands. */
  async resolve(host: string): Promise<Target> {
    const destination = parseDestination(host);
    const directives = this.#readConfig();
    const config = JSON.stringify(directives);
    const known = this.#resolved.get(host);
    if (known?.config === config && this.#hosts.get(connectionKey(known.target))?.connection.isOpen)
      return known.target;
    const target = await resolveTarget(destination, this.#customConfigFile, directives);
    this.#resolved.set(host, { target, config });
    return target;
  }

  /** A failing exit code is a result. Everything else that goes wrong is an `SshError`. */
  async run(target: Target, request: Command & Call): Promise<CommandResult> {
    checkCommand(request.command);
    return this.#hostFor(target).run(request, request);
  }

  /** Returns the bytes copied. */
  copy(target: Target, request: { transfer: Transfer; onProgress: ProgressListener } & Call): Promise<number> {
    return this.#hostFor(target).copy(request.transfer, request.onProgress, request);
  }

  /** The targets with an open connection. */
  connections(): Target[] {
    return [...this.#hosts.values()].filter((host) => host.connection.isOpen).map((host) => host.target);
  }

  /** Everything typed that should be masked if a host prints it. */
  secrets(): string[] {
    return [...this.#secrets.values()].flatMap(({ sensitive }) => [...sensitive]);
  }

  /** Cancels every call, closes every connection and forgets every secret. Later calls connect anew. */
  async disconnect(): Promise<void> {
    const hosts = [...this.#hosts.values()];
    this.#hosts.clear();
    await Promise.all(hosts.map((host) => host.close()));
    // Not sooner: the last output of a cancelled command must still be masked.
    for (const secrets of this.#secrets.values()) secrets.forget();
  }

  #readConfig(): Directive[] {
    if (this.#customConfigFile && !existsSync(this.#customConfigFile)) {
      throw new SshError("local-setup", `The SSH config ${this.#customConfigFile} does not exist.`);
    }
    return readConfig(this.configFile);
  }

  #hostFor(target: Target): Host {
    const key = connectionKey(target);
    const secrets = this.#secrets.get(target.id) ?? new Secrets();
    const host = this.#hosts.get(key) ?? new Host(target, secrets, this.#hostOptions);
    this.#secrets.set(target.id, secrets);
    this.#hosts.set(key, host);
    return host;
  }
}
