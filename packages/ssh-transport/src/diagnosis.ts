import { printable, quote, SshError, serverSaid } from "./errors.ts";
import type { ServerNotes } from "./server-notes.ts";
import type { HostKey, Target } from "./types.ts";

export type Phase = "lookup" | "tcp" | "handshake" | "login" | "open";

/** How far a connection got. */
export interface Progress {
  readonly target: Target;
  readonly phase: Phase;
  readonly server: ServerNotes;
}

export interface Cause extends Error {
  code?: string | number;
  level?: string;
}

const CHECK_ROUTE = "Check the address and port, the route or VPN, and that SSH is allowed from this computer.";

export function addressOf({ host, port }: Target): string {
  return printable(host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`);
}

export function unknownHost(host: string, reason: string): SshError {
  return new SshError(
    "name-lookup",
    `Could not look up the host name ${quote(host)} (${reason}). Check its spelling and your DNS or VPN, or use the IP address.`,
  );
}

function notSsh({ target, server }: Progress): SshError {
  return new SshError(
    "not-ssh",
    `${addressOf(target)} did not answer as an SSH 2 server. It sent ${quote(server.greeting)}. Check that this is the SSH port.`,
  );
}

function noCommonAlgorithm({ target, server }: Progress, kind: string): SshError {
  const names = server.lastOffer.split(",").filter((name) => !/^(?:ext-info|kex-strict)-/.test(name));
  return new SshError(
    "no-common-algorithm",
    `No ${kind} in common with ${addressOf(target)}, which offers ${quote(names.join(", "))}. ` +
      'Enable modern algorithms in its SSH settings (the "Recommended" set); there is no fallback to SHA-1 or CBC.',
    { offered: names.map(printable) },
  );
}

export function hostKeyMismatch(target: Target, presented: HostKey[]): SshError {
  const keys = presented.map(({ type, fingerprint }) => `${type} ${fingerprint}`).join(", ");
  return new SshError(
    "host-key-mismatch",
    `No host key of ${addressOf(target)} matches a pinned fingerprint, so no credentials were sent. It presented ${keys}. ` +
      "This may be another device or an interception: verify the fingerprint over a trusted path before you pin it.",
  );
}

export function explainTimeout(progress: Progress): SshError {
  const { target, phase, server } = progress;
  const limit = `within ${target.timeoutMs} ms`;
  if (phase === "lookup") return unknownHost(target.host, `no answer ${limit}`);
  if (server.greeting && !server.identified) return notSsh(progress);
  const problem =
    phase === "tcp"
      ? `did not answer ${limit}. ${CHECK_ROUTE}`
      : `accepted the connection but the SSH ${phase} did not finish ${limit}. Check that this is the SSH port and that the ${phase === "login" ? "authentication server or ssh-agent" : "device"} is responding, then try again.`;
  return new SshError("connect-timeout", `${addressOf(target)} ${problem}${serverSaid(server.banner)}`);
}

/** Explains why the link ended. There is no cause when the peer just closed it. */
export function explainFailure(progress: Progress, cause?: Cause): SshError {
  const { target, phase, server } = progress;
  const address = addressOf(target);
  const reason = printable(typeof cause?.code === "string" ? cause.code : (cause?.message ?? "closed by the server"));

  if (phase === "lookup") return unknownHost(target.host, reason);
  if (phase === "tcp" && cause?.code === "ECONNREFUSED") {
    return new SshError("refused", `${address} refused the connection. Check the port, and that SSH is enabled there.`);
  }
  if (phase === "tcp" && cause?.code === "ETIMEDOUT") {
    return new SshError("connect-timeout", `${address} did not answer. ${CHECK_ROUTE}`);
  }
  // A reset can overtake the news that the connection was accepted.
  if (phase === "tcp" && cause?.code !== "ECONNRESET") {
    return new SshError("unreachable", `${address} cannot be reached (${reason}). ${CHECK_ROUTE}`);
  }
  if (server.greeting && !server.identified) return notSsh(progress);
  if (cause?.level === "agent") {
    return new SshError(
      "agent-unavailable",
      `The ssh-agent cannot be used (${reason}). Check SSH_AUTH_SOCK, and that "ssh-add -l" lists an unlocked RSA, ECDSA or Ed25519 key.`,
    );
  }
  const kind = /^Handshake failed: no matching (?:\w->\w )?(.*)/.exec(cause?.message ?? "")?.[1];
  if (kind) return noCommonAlgorithm(progress, kind);

  const detail = server.farewell ? "closed by the server" : reason;
  const problem =
    phase === "open"
      ? `was lost (${detail}). Connect again.`
      : `ended during the SSH ${phase === "login" ? "login" : "handshake"} (${detail}). Check that the server has a free session and allows this user and computer.`;
  const words = `${server.farewell ?? ""} ${phase === "open" ? "" : server.banner}`;
  return new SshError("link-lost", `The connection to ${address} ${problem}${serverSaid(words)}`);
}
