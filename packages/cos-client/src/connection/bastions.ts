import { isDeepStrictEqual } from "node:util";
import { ConfigError, type Credentials, formatAccount, type Login, type Settings } from "@pi-clavister/config";
import { type Bastion, nameBastion, SshError } from "@pi-clavister/ssh-transport";
import pLimit, { type LimitFunction } from "p-limit";
import { type Clock, SYSTEM_CLOCK } from "../clock.ts";
import { toFault } from "../safety/explain.ts";
import { cancelled } from "../safety/fault.ts";
import { Refusal } from "./refusal.ts";

/** OpenSSH starts to drop connections when ten are logging in at once. */
const MAX_PARALLEL_LOGINS = 8;

/** A plain `SshError` would be taken to be about the firewall and its password. */
function blameBastion(error: unknown): never {
  throw toFault(error).restated({ details: { atBastion: true } });
}

/** One account on one bastion. A fleet's firewalls share it, and must not each try a wrong password on it. */
class BastionAccount {
  readonly refusal = new Refusal();
  readonly #turns: LimitFunction = pLimit(1);
  #accepted: Credentials | undefined;

  /** Logins go one at a time until one has succeeded, and again after a refusal. */
  logIn<Result>(
    credentials: Credentials,
    attempt: () => Promise<Result>,
    clock: Clock,
    signal?: AbortSignal,
  ): Promise<Result> {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const leaveQueue = (): void => reject(cancelled());
    signal?.addEventListener("abort", leaveQueue);
    void this.#turns(() => {
      signal?.removeEventListener("abort", leaveQueue);
      return this.#try(credentials, attempt, clock).catch(blameBastion).then(resolve, reject);
    });
    return promise;
  }

  async #try<Result>(credentials: Credentials, attempt: () => Promise<Result>, clock: Clock): Promise<Result> {
    this.refusal.check(credentials);
    try {
      const result = await attempt();
      this.#accepted = credentials;
      this.#turns.concurrency = MAX_PARALLEL_LOGINS;
      return result;
    } catch (error) {
      if (!(error instanceof SshError)) throw error;
      // One firewall's cancel or timeout must not shut out the others, once the password is known to be right.
      const isKnownRight = error.code !== "login-refused" && isDeepStrictEqual(credentials, this.#accepted);
      if (!isKnownRight) {
        this.#accepted = undefined;
        this.#turns.concurrency = 1;
      }
      throw isKnownRight ? error : this.refusal.note(credentials, error, clock);
    }
  }
}

const accounts = new Map<string, BastionAccount>();

/** The same address behind another bastion is another host. */
function accountAt(route: Login[]): BastionAccount {
  const key = JSON.stringify(route.map(formatAccount));
  const account = accounts.get(key) ?? new BastionAccount();
  accounts.set(key, account);
  return account;
}

export interface BastionSources {
  credentialsFor(login: Pick<Settings, "path" | "auth">): Promise<Credentials>;
  /** Forgetting it also ends the pause of these bastions. */
  refusal?: Refusal;
  signal?: AbortSignal | undefined;
  clock?: Clock;
}

/** The bastions in these settings, with their secrets. All are read before any is used. */
export async function prepareBastions(
  { path, jump = [] }: Pick<Settings, "path" | "jump">,
  { credentialsFor, refusal, signal, clock = SYSTEM_CLOCK }: BastionSources,
): Promise<Bastion[]> {
  const bastions: Bastion[] = [];
  for (const [index, { auth, ...server }] of jump.entries()) {
    const credentials = await credentialsFor({ path, auth }).catch((error: unknown) => {
      if (!(error instanceof ConfigError)) throw error;
      throw new ConfigError(error.code, `${nameBastion(jump, index)} has no login: ${error.message}`);
    });
    const account = accountAt(jump.slice(0, index + 1));
    refusal?.include(account.refusal);
    const around: Bastion["around"] = (logIn) => account.logIn(credentials, logIn, clock, signal);
    bastions.push({ ...server, credentials, around });
  }
  return bastions;
}
