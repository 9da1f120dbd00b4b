import { HOST_KEY_ALGORITHMS, keyTypeOf } from "./algorithms.ts";
import { prepareAuthentication } from "./authentication.ts";
import { withDeadline } from "./deadline.ts";
import { explainTimeout, hostKeyMismatch, unknownHost } from "./diagnosis.ts";
import { SshError } from "./errors.ts";
import { download, upload } from "./scp.ts";
import { openShell } from "./shell.ts";
import { type LoginPlan, type Negotiated, Transport } from "./transport.ts";
import type {
  ConnectOptions,
  Deadline,
  DownloadOptions,
  Endpoint,
  HostKey,
  ShellChannel,
  ShellOptions,
  SshConnection,
} from "./types.ts";

interface LoggedIn {
  transport: Transport;
  negotiated: Negotiated;
}

/**
 * Logs in, or returns every key that the server presented. A fingerprint does not reveal its key's type and a
 * handshake shows one key, so each type that the server announces gets a connection until a pin matches.
 */
export async function tryEachHostKey(endpoint: Endpoint, login: LoginPlan): Promise<LoggedIn | HostKey[]> {
  // Node would connect to localhost if the name were empty.
  if (!endpoint.host) throw unknownHost(endpoint.host, "it is empty");
  let transport: Transport;
  const timedOut = (): SshError => explainTimeout(transport);

  return withDeadline(endpoint, timedOut, async (stop) => {
    stop.addEventListener("abort", () => transport.end(stop.reason));
    const presented: HostKey[] = [];
    let untried = HOST_KEY_ALGORITHMS;
    while (untried.length > 0) {
      stop.throwIfAborted();
      transport = new Transport(endpoint);
      try {
        return { transport, negotiated: await transport.logIn(login, untried) };
      } catch (error) {
        transport.close();
        if (transport.startsOver) continue;
        const { untrustedKey, server } = transport;
        if (!untrustedKey) throw error;
        presented.push(untrustedKey);
        untried = untried.filter(
          (name) => keyTypeOf(name) !== untrustedKey.type && server.offered("host key format").includes(name),
        );
      }
    }
    return presented;
  });
}

export async function logIn(options: ConnectOptions): Promise<LoggedIn> {
  const { username, hostKeySha256, credentials } = options;
  const { start, explain } = prepareAuthentication(username, credentials);
  try {
    const outcome = await tryEachHostKey(options, { username, pins: hostKeySha256, start });
    if (Array.isArray(outcome)) throw hostKeyMismatch(options, outcome);
    return outcome;
  } catch (error) {
    throw error instanceof SshError ? explain(error) : error;
  }
}

export function connectionOver({ transport, negotiated }: LoggedIn): SshConnection {
  return {
    ...negotiated,
    openShell: (options: ShellOptions): Promise<ShellChannel> => openShell(transport, options),
    download: (path: string, options: DownloadOptions): Promise<Buffer> => download(transport, path, options),
    upload: (path: string, bytes: Uint8Array, options: Deadline): Promise<void> =>
      upload(transport, path, bytes, options),
    close: (): void => transport.close(),
  };
}
