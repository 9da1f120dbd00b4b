import { isIPv6 } from "node:net";
import { SshError } from "./error.ts";

/** A host as it was typed, before the user's config has had its say. */
export interface Destination {
  name: string;
  user?: string;
  port?: number;
}

// ssh hands both to a shell through ProxyCommand and Match exec, and reads a leading "-" as an option.
const HOST_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*$/u;
const USER_NAME = /^[\p{L}\p{N}_](?:[\p{L}\p{N}_.+@-]|\\(?=\p{L}))*$/u;
const MAX_LENGTH = 512;

export function parseDestination(typed: string): Destination {
  const refuse = (fault: string): SshError =>
    new SshError("invalid-input", `${fault} Write the host as [user@]host[:port], such as deploy@web1:2222.`);
  const text = typed.trim();
  if (text.length > MAX_LENGTH) throw refuse(`The host is longer than ${MAX_LENGTH} characters.`);
  const at = text.lastIndexOf("@");
  const user = at < 0 ? undefined : text.slice(0, at);
  const place = text.slice(at + 1);
  const [, name = place, port] = /^\[(.*)\](?::(.*))?$/.exec(place) ?? /^([^:]*):([^:]*)$/.exec(place) ?? [];

  if (user !== undefined && !USER_NAME.test(user)) throw refuse(`${JSON.stringify(user)} is not a user name.`);
  if (!HOST_NAME.test(name) && !isIPv6(name)) throw refuse(`${JSON.stringify(name)} is not a host name or alias.`);
  if (port === undefined) return { name, user };
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535) {
    throw refuse(`${JSON.stringify(port)} is not a port from 1 to 65535.`);
  }
  return { name, user, port: Number(port) };
}

export function formatAddress(user: string, hostname: string, port: string): string {
  return `${user}@${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`;
}
