import { isIPv6, SocketAddress } from "node:net";
import type { z } from "zod";
import { ConfigError } from "../errors.ts";
import { hostField, portField, usernameField } from "./fields.ts";
import type { Settings } from "./settings.ts";

/** What was typed for "host". A part that was left out is absent. */
export interface HostInput {
  host: string;
  port?: number;
  username?: string;
}

type Address = Pick<Settings, "host" | "port">;

export function parseField<Value>(label: string, field: z.ZodType<Value>, text: string | string[]): Value {
  const result = field.safeParse(text);
  if (result.success) return result.data;
  throw new ConfigError("bad-input", `The ${label} ${result.error.issues[0]?.message}.`);
}

export function parsePort(text: string): number {
  return parseField("port", portField, text);
}

export function parseUsername(text: string): string {
  return parseField("user", usernameField, text);
}

/** Reads `host`, `host:port`, `user@host`, a bare IPv6 address or `[address]:port`, with or without `ssh://`. */
export function parseTarget(text: string): HostInput {
  const target = text.trim().replace(/^ssh(?::\/\/|\s+)|\/$/gi, "");
  const at = target.lastIndexOf("@");
  const address = target.slice(at + 1);
  const user = at === -1 ? undefined : target.slice(0, at);
  // The user name is shown and saved, so `user:password@host` must not become one.
  if (user && /[:\s]/.test(user)) {
    throw new ConfigError("bad-input", "Type host, host:port or user@host, with no password or options.");
  }
  const [, host = address, port] = /^(\[.*\]|[^:]*):([^:/]*)$/.exec(address) ?? [];
  return {
    host: parseField("host", hostField, host),
    ...(port !== undefined && { port: parsePort(port) }),
    ...(user !== undefined && { username: parseUsername(user) }),
  };
}

/** `host:port`, with brackets around an IPv6 address. */
export function formatAddress({ host, port }: Address): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** `user@host:port`. */
export function formatAccount(account: Address & Pick<Settings, "username">): string {
  return `${account.username}@${formatAddress(account)}`;
}

export function canonicalHost(host: string): string {
  if (isIPv6(host)) return new SocketAddress({ address: host, family: "ipv6" }).address;
  return host.toLowerCase().replace(/\.$/, "");
}

/**
 * Whether the saved settings vouch for a server that presents these fingerprints. A "new" one needs a person's
 * check; a "changed" one must be refused, however its address was spelled.
 */
export function judgeHostKeys(
  saved: Pick<Settings, "host" | "port" | "hostKeySha256"> | undefined,
  target: Address,
  fingerprints: string[],
): "new" | "pinned" | "changed" {
  if (saved?.port !== target.port || canonicalHost(saved.host) !== canonicalHost(target.host)) return "new";
  return fingerprints.some((fingerprint) => saved.hostKeySha256.includes(fingerprint)) ? "pinned" : "changed";
}
