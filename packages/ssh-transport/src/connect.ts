import { HOST_KEY_ALGORITHMS, keyTypeOf } from "./algorithms.ts";
import { prepareAuthentication } from "./authentication.ts";
import { withDeadline } from "./deadline.ts";
import { explainTimeout, hostKeyMismatch, unknownHost } from "./diagnosis.ts";
import type { SshError } from "./errors.ts";
import { Link, type Login, type NextMethod } from "./link.ts";
import { download } from "./scp.ts";
import { openShell } from "./shell.ts";
import type { ConnectOptions, DownloadOptions, HostKey, Shell, ShellOptions, SshConnection, Target } from "./types.ts";

/**
 * Logs in, or returns every key that the server presented. A fingerprint does not reveal its key's type and a
 * handshake shows one key, so each type that the server announces gets a connection until a pin matches.
 */
async function tryEachHostKey(target: Target, login: Login): Promise<SshConnection | HostKey[]> {
  // Node would take an empty name for this computer.
  if (!target.host) throw unknownHost(target.host, "it is empty");
  let link: Link;
  const timedOut = (): SshError => explainTimeout(link);

  return withDeadline(target, timedOut, async (stop) => {
    stop.addEventListener("abort", () => link.end(stop.reason));
    const presented: HostKey[] = [];
    let untried = HOST_KEY_ALGORITHMS;
    while (untried.length > 0) {
      stop.throwIfAborted();
      link = new Link(target);
      try {
        const negotiated = await link.logIn(login, untried);
        return {
          ...negotiated,
          openShell: (options: ShellOptions): Promise<Shell> => openShell(link, options),
          download: (path: string, options: DownloadOptions): Promise<Buffer> => download(link, path, options),
          close: (): void => link.close(),
        };
      } catch (error) {
        link.close();
        if (link.startsOver) continue;
        const { untrustedKey, server } = link;
        if (!untrustedKey) throw error;
        presented.push(untrustedKey);
        untried = untried.filter(
          (name) => keyTypeOf(name) !== untrustedKey.type && server.hostKeyAlgorithms.includes(name),
        );
      }
    }
    return presented;
  });
}

/** Connects, checks the host key against the pins and logs in, all under one deadline. Fails with an SshError. */
export async function connectSsh(options: ConnectOptions): Promise<SshConnection> {
  const { username, hostKeySha256, credentials } = options;
  const start = prepareAuthentication(username, credentials);
  const outcome = await tryEachHostKey(options, { username, pins: hostKeySha256, start });
  if (Array.isArray(outcome)) throw hostKeyMismatch(options, outcome);
  return outcome;
}

/** The server's host keys, ECDSA first, read without a login attempt. They are claims that a person must verify. */
export async function readHostKeys(target: Target): Promise<HostKey[]> {
  // With no pin, no handshake completes.
  return (await tryEachHostKey(target, { username: "", pins: [], start: (): NextMethod => () => false })) as HostKey[];
}
