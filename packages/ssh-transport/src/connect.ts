// The public half of login.ts. Its declarations must not mention ssh2, whose types our users do not have.
import { connectionOver, logIn, tryEachHostKey } from "./login.ts";
import type { NextMethod } from "./transport.ts";
import type { ConnectOptions, Endpoint, HostKey, SshConnection } from "./types.ts";

/** Connects, checks the host key against the pins and logs in, all under one deadline. Fails with an SshError. */
export async function connectSsh(options: ConnectOptions): Promise<SshConnection> {
  return connectionOver(await logIn(options));
}

/** The server's host keys, ECDSA first, read without a login attempt. They are claims that a person must verify. */
export async function readHostKeys(endpoint: Endpoint): Promise<HostKey[]> {
  // With no pin every key is refused, so the result is always the list of keys.
  return (await tryEachHostKey(endpoint, {
    username: "",
    pins: [],
    start: (): NextMethod => () => false,
  })) as HostKey[];
}
