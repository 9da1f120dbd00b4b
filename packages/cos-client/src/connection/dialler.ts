import { type Credentials, type Environment, readCredentials, type Settings } from "@pi-clavister/config";
import type { Route } from "@pi-clavister/cos-session";
import { connectThrough, type SshConnection, SshError } from "@pi-clavister/ssh-transport";
import { cancelled } from "../safety/fault.ts";
import type { Secrets } from "../safety/secrets.ts";
import type { ActivationRecords } from "./activation-records.ts";
import { prepareBastions } from "./bastions.ts";
import { Refusal } from "./refusal.ts";

/** Logs in, through any bastions, with the secrets that the settings point to. */
export class Dialler {
  readonly refusal = new Refusal();
  readonly #env: Environment;
  readonly #activations: ActivationRecords;
  readonly #secrets: Secrets;

  constructor(env: Environment, secrets: Secrets, activations: ActivationRecords) {
    this.#activations = activations;
    this.#env = env;
    this.#secrets = secrets;
  }

  routeFor(settings: Settings): Route {
    const { connectTimeoutMs, commandTimeoutMs, maxResponseBytes, encoding } = settings;
    const dial: Route["dial"] = (signal) => this.#dial(settings, signal);
    return { dial, connectTimeoutMs, commandTimeoutMs, maxResponseBytes, encoding };
  }

  async credentialsFor(settings: Pick<Settings, "path" | "auth">, signal?: AbortSignal): Promise<Credentials> {
    const credentials = await readCredentials(settings, this.#env, signal).catch((error: unknown) => {
      throw signal?.aborted ? cancelled() : error;
    });
    this.#secrets.noteLogin(credentials);
    return credentials;
  }

  async #dial(settings: Settings, signal: AbortSignal): Promise<SshConnection> {
    const { host, port, username, hostKeySha256, connectTimeoutMs: timeoutMs } = settings;
    const credentials = await this.credentialsFor(settings, signal);
    this.refusal.check(credentials);
    const { clock } = this.#activations;
    const bastions = await prepareBastions(settings, {
      credentialsFor: (login) => this.credentialsFor(login, signal),
      refusal: this.refusal,
      signal,
      clock,
    });
    const options = { host, port, username, hostKeySha256, credentials, timeoutMs, signal };
    return connectThrough(bastions, options).catch((error: unknown) => {
      if (!(error instanceof SshError && error.passwordSent)) throw error;
      throw this.refusal.note(credentials, error, clock, this.#activations.find(settings)?.rollbackAt);
    });
  }
}
