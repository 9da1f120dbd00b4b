import { isIP } from "node:net";

/** An inclusive range. IPv6 addresses are numbered above all of IPv4, so that the two never overlap. */
export interface Range {
  first: bigint;
  last: bigint;
}

const IPV6_BASE = 1n << 128n;

/** 4 or 6 for an address, a network or a range, and 0 for anything else. */
export function familyOf(literal: string): number {
  const [, first = "", bits, last] = /^([\da-f.:]+)(?:\/(\d+)|-([\da-f.:]+))?$/i.exec(literal) ?? [];
  const family = isIP(first);
  const fits = Number(bits ?? 0) <= (family === 4 ? 32 : 128) && (last === undefined || isIP(last) === family);
  return fits ? family : 0;
}

export function toNumber(ip: string): bigint {
  if (!ip.includes(":")) return BigInt(ip.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0));
  // The URL parser rewrites a dotted tail as groups.
  const [head = [], tail = []] = canonicalIpv6(ip)
    .split("::")
    .map((half) => (half ? half.split(":") : []));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return IPV6_BASE + BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`);
}

export function toText(ip: bigint): string {
  if (ip < IPV6_BASE) return [24n, 16n, 8n, 0n].map((shift) => (ip >> shift) & 255n).join(".");
  return canonicalIpv6(
    ip
      .toString(16)
      .slice(1)
      .replace(/.{4}(?!$)/g, "$&:"),
  );
}

export function toRange(literal: string): Range {
  const [start = "", end = start] = literal.split("-");
  const [base = "", bits] = start.split("/");
  const ip = toNumber(base);
  if (bits === undefined) return { first: ip, last: toNumber(end) };
  const size = 1n << BigInt((base.includes(":") ? 128 : 32) - Number(bits));
  const first = ip - (ip % size);
  return { first, last: first + size - 1n };
}

export function holds(literal: string, ip: string): boolean {
  const { first, last } = toRange(literal);
  const number = toNumber(ip);
  return number >= first && number <= last;
}

export function isPrivate(ip: string): boolean {
  return ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fd00::/8"].some((network) => holds(network, ip));
}

function canonicalIpv6(ip: string): string {
  return new URL(`ssh://[${ip}]`).hostname.slice(1, -1);
}
