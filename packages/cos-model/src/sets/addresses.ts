import ipaddr from "ipaddr.js";
import { covers, type Point, pairsOf, type Ranges, single, subtract, unite } from "./ranges.ts";

/** IPv6 addresses are moved up by this much, so that one set can hold both families. */
const IPV6_START = 1n << 128n;

export const ALL_IPV4: Ranges = [0, 2 ** 32];
export const ALL_IPV6: Ranges = [IPV6_START, IPV6_START * 2n];
export const FAMILIES: readonly Ranges[] = [ALL_IPV4, ALL_IPV6];
export const ALL_ADDRESSES: Ranges = FAMILIES.flat();
export const MULTICAST: Ranges = [224 * 2 ** 24, 240 * 2 ** 24, IPV6_START + (0xffn << 120n), IPV6_START * 2n];

// A leading zero is refused: some programs read it as octal, and others do not.
const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const IPV4 = new RegExp(`^${OCTET}\\.${OCTET}\\.${OCTET}\\.${OCTET}$`);

export function parseAddress(text: string): Point | undefined {
  const octets = IPV4.exec(text);
  if (octets) return octets.slice(1).reduce((sum, octet) => sum * 256 + Number(octet), 0);
  if (!text.includes(":") || text.length > 45) return undefined;
  const hex = text.replace(/(?<=:)\d+\.[\d.]+$/, (dotted) => {
    const tail = parseAddress(dotted);
    return typeof tail === "number" ? `${(tail >>> 16).toString(16)}:${(tail & 0xffff).toString(16)}` : dotted;
  });
  if (!/^[\da-f:]+$/i.test(hex) || !ipaddr.IPv6.isValid(hex)) return undefined;
  return IPV6_START + ipaddr.IPv6.parse(hex).parts.reduce((sum, part) => (sum << 16n) + BigInt(part), 0n);
}

/** A host, a network in CIDR form, or a range. */
export function parseNetwork(text: string): Ranges | undefined {
  const [, first = "", sign, second = ""] = /^([\da-f.:]+)(?: ?([/-]) ?([\da-f.:]+))?$/i.exec(text) ?? [];
  const start = parseAddress(first);
  if (start === undefined) return undefined;
  if (!sign) return single(start);
  if (sign === "-") {
    const end = parseAddress(second);
    return end !== undefined && typeof end === typeof start && start <= end ? [start, shift(end, 1)] : undefined;
  }
  const hostBits = (typeof start === "bigint" ? 128 : 32) - Number(second);
  if (!/^\d+$/.test(second) || hostBits < 0) return undefined;
  const size = 2 ** hostBits;
  const base = typeof start === "bigint" ? start - (start % BigInt(size)) : start - (start % size);
  return [base, shift(base, size)];
}

export function shift(address: Point, by: Point): Point {
  return typeof address === "bigint" ? address + BigInt(by) : address + Number(by);
}

export function formatAddress(address: Point): string {
  if (typeof address === "number") return [24, 16, 8, 0].map((bits) => (address >>> bits) & 255).join(".");
  const parts = Array.from({ length: 8 }, (_, at) => Number((address >> BigInt(112 - 16 * at)) & 0xffffn));
  return new ipaddr.IPv6(parts).toRFC5952String();
}

export function formatNetworks(ranges: Ranges): string[] {
  return pairsOf(ranges).map(([from, to]) => {
    const size = BigInt(to) - BigInt(from);
    if (size === 1n) return formatAddress(from);
    const isPrefix = (size & (size - 1n)) === 0n && BigInt(from) % size === 0n;
    if (!isPrefix) return `${formatAddress(from)}-${formatAddress(shift(to, -1))}`;
    return `${formatAddress(from)}/${(typeof from === "bigint" ? 129 : 33) - size.toString(2).length}`;
  });
}

export function holdsWholeFamily(ranges: Ranges): boolean {
  return FAMILIES.some((family) => covers(ranges, family));
}

const networks = (...list: string[]): Ranges => unite(list.map((text) => parseNetwork(text) ?? []));

export const PRIVATE: Ranges = networks("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fd00::/8");

/** Unicast addresses that may lie on the internet, the documentation ranges among them. */
export const PUBLIC: Ranges = subtract(
  networks("1.0.0.0-223.255.255.255", "2000::/3"),
  unite([PRIVATE, networks("100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16")]),
);
