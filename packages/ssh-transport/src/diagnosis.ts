import { printable, quote, SshError, serverSaid } from "./errors.ts";
import type { ServerNotes } from "./server-notes.ts";
import { GROUP_BITS } from "./ssh2-internals.ts";
import type { Endpoint, HostKey } from "./types.ts";

export type Phase = "lookup" | "tcp" | "handshake" | "login" | "open";

/** How far a connection got. */
export interface Progress {
  readonly endpoint: Endpoint;
  readonly phase: Phase;
  readonly server: ServerNotes;
}

export interface Cause extends Error {
  code?: string | number;
  level?: string;
}

const CHECK_ROUTE = "Check the address and port, the route or VPN, and that SSH is allowed from this computer.";
const OUT_OF_TRIES = /too many auth/i;

export function addressOf({ host, port }: Pick<Endpoint, "host" | "port">): string {
  return printable(host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`);
}

export function unknownHost(host: string, reason: string): SshError {
  return new SshError(
    "name-lookup",
    `Could not look up the host name ${quote(host)} (${reason}). Check its spelling and your DNS or VPN, or use the IP address.`,
  );
}

function notSsh({ endpoint, server }: Progress): SshError {
  return new SshError(
    "not-ssh",
    `${addressOf(endpoint)} did not answer as an SSH 2 server. It sent ${quote(server.greeting)}. Check that this is the SSH port.`,
  );
}

function noCommonAlgorithm({ endpoint, server }: Progress, list: string): SshError {
  const names = server.offered(list);
  const kind = list.replace(/^\w->\w /, "");
  return new SshError(
    "no-common-algorithm",
    `No ${kind} in common with ${addressOf(endpoint)}, which offers ${quote(names.join(", "))}. ` +
      'Enable modern algorithms in its SSH settings (the "Recommended" set); there is no fallback to SHA-1 or CBC.',
    { offered: names.map(printable) },
  );
}

export function unusableGroup(endpoint: Endpoint, bits: number): SshError {
  return new SshError(
    "no-common-algorithm",
    `${addressOf(endpoint)} chose a Diffie-Hellman group of ${bits} bits, and only ${GROUP_BITS.min} to ${GROUP_BITS.max} are accepted. ` +
      "Enable another key exchange algorithm in its SSH settings, such as ECDH.",
  );
}

export function hostKeyMismatch(endpoint: Endpoint, presented: HostKey[]): SshError {
  const keys = presented.map(({ type, fingerprint }) => `${type} ${fingerprint}`).join(", ");
  return new SshError(
    "host-key-mismatch",
    `No host key of ${addressOf(endpoint)} matches a pinned fingerprint, so no credentials were sent. It presented ${keys}. ` +
      "This may be another device or an interception: verify the fingerprint over a trusted path before you pin it.",
  );
}

export function explainTimeout(progress: Progress): SshError {
  const { endpoint, phase, server } = progress;
  const limit = `within ${endpoint.timeoutMs} ms`;
  if (phase === "lookup") return unknownHost(endpoint.host, `no answer ${limit}`);
  if (server.greeting && !server.version) return notSsh(progress);
  const problem =
    phase === "tcp"
      ? `did not answer ${limit}. ${CHECK_ROUTE}`
      : `accepted the connection but the SSH ${phase} did not finish ${limit}. Check that this is the SSH port and that the ${phase === "login" ? "authentication server or ssh-agent" : "device"} is responding, then try again.`;
  return new SshError("connect-timeout", `${addressOf(endpoint)} ${problem}${serverSaid(server.banner)}`);
}

/** Explains why the connection ended. There is no cause when the peer just closed it. */
export function explainFailure(progress: Progress, cause?: Cause): SshError {
  const { endpoint, phase, server } = progress;
  const address = addressOf(endpoint);
  const reason = printable(typeof cause?.code === "string" ? cause.code : (cause?.message ?? "closed by the server"));

  if (phase === "lookup") return unknownHost(endpoint.host, reason);
  if (phase === "tcp" && cause?.code === "ECONNREFUSED") {
    return new SshError("refused", `${address} refused the connection. Check the port, and that SSH is enabled there.`);
  }
  if (phase === "tcp" && cause?.code === "ETIMEDOUT") {
    return new SshError("connect-timeout", `${address} did not answer. ${CHECK_ROUTE}`);
  }
  // A reset means that the server accepted the connection, even if Node reports it before the "connect" event.
  if (phase === "tcp" && cause?.code !== "ECONNRESET") {
    return new SshError("unreachable", `${address} cannot be reached (${reason}). ${CHECK_ROUTE}`);
  }
  if (server.greeting && !server.version) return notSsh(progress);
  if (cause?.level === "agent") {
    const check =
      process.platform === "win32"
        ? "Check that the OpenSSH Authentication Agent service runs (Git Bash's own agent cannot be reached)"
        : "Check SSH_AUTH_SOCK";
    return new SshError(
      "agent-unavailable",
      `The ssh-agent cannot be used (${reason}). ${check}, and that "ssh-add -l" lists an unlocked RSA, ECDSA or Ed25519 key.`,
    );
  }
  const list = /^Handshake failed: no matching (.*)/.exec(cause?.message ?? "")?.[1];
  if (list) return noCommonAlgorithm(progress, list);

  if (phase === "login" && OUT_OF_TRIES.test(server.farewell ?? "")) {
    return new SshError(
      "login-refused",
      `${address} refused the login and allows no more tries. Check the user name and the password or key.${serverSaid(`${server.farewell} ${server.banner}`)}`,
    );
  }

  const detail = server.farewell ? "closed by the server" : reason;
  const problem =
    phase === "open"
      ? `was lost (${detail}). Connect again.`
      : `ended during the SSH ${phase === "login" ? "login" : "handshake"} (${detail}). Check that the server has a free session and allows this user and computer.`;
  const words = `${server.farewell ?? ""} ${phase === "open" ? "" : server.banner}`;
  return new SshError("link-lost", `The connection to ${address} ${problem}${serverSaid(words)}`);
}
