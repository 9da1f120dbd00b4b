import {
  type Credentials,
  DEFAULT_CONNECT_TIMEOUT_MS,
  type Environment,
  readCredentials,
  type Settings,
} from "@pi-clavister/config";
import { type HostKey, readHostKeysThrough } from "@pi-clavister/ssh-transport";
import pLimit from "p-limit";
import { Exit } from "../safety/exit.ts";
import { toFault } from "../safety/explain.ts";
import { cancelled } from "../safety/fault.ts";
import { Secrets } from "../safety/secrets.ts";
import { prepareBastions } from "./bastions.ts";

const MAX_PARALLEL_SCANS = 32;
const inTurn = pLimit(MAX_PARALLEL_SCANS);

/** `path` is the settings file that messages name, which need not exist yet. */
export type ScanTarget = Pick<Settings, "path" | "host" | "port" | "jump"> & { connectTimeoutMs?: number | undefined };

/**
 * A firewall's host keys, read through its bastions and with no login on the firewall. They are claims that a person
 * must verify. Throws `FirewallError`.
 */
export async function scanHostKeys(
  target: ScanTarget,
  { env = process.env, signal }: { env?: Environment; signal?: AbortSignal } = {},
): Promise<HostKey[]> {
  const { host, port, connectTimeoutMs: timeoutMs = DEFAULT_CONNECT_TIMEOUT_MS } = target;
  const secrets = new Secrets();
  const credentialsFor = async (login: Pick<Settings, "path" | "auth">): Promise<Credentials> => {
    const credentials = await readCredentials(login, env, signal);
    secrets.noteLogin(credentials);
    return credentials;
  };
  try {
    return await inTurn(async () =>
      readHostKeysThrough(await prepareBastions(target, { credentialsFor, signal }), { host, port, timeoutMs, signal }),
    );
  } catch (error) {
    throw new Exit(secrets).failure(signal?.aborted ? cancelled() : toFault(error));
  }
}
