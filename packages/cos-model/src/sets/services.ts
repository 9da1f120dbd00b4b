import { type Point, pairsOf, type Ranges, single, unite } from "./ranges.ts";

// A service is one number: the protocol times 65536, plus the destination port. ICMP has type * 256 + code for a port.
const PORTS = 65_536;

export const PROTOCOLS = { icmp: 1, tcp: 6, udp: 17, icmpv6: 58 } as const;
export const ALL_PORTS: Ranges = [0, PORTS];
export const ALL_SERVICES: Ranges = [0, 256 * PORTS];

export function servicePoint(protocol: number, port: number): number {
  return protocol * PORTS + port;
}

export const ECHO_REQUEST = servicePoint(PROTOCOLS.icmp, 8 * 256);
export const ECHO_REQUEST_IPV6 = servicePoint(PROTOCOLS.icmpv6, 128 * 256);

export function onPorts(protocol: number, ports: Ranges): Ranges {
  return ports.map((port) => servicePoint(protocol, Number(port)));
}

/** All of TCP, and all of UDP. */
export const WITH_PORTS: readonly Ranges[] = [PROTOCOLS.tcp, PROTOCOLS.udp].map((protocol) =>
  onPorts(protocol, ALL_PORTS),
);

export function wholeProtocols(protocols: Ranges): Ranges {
  return protocols.map((protocol) => servicePoint(Number(protocol), 0));
}

/** A list such as `80,8000-8080`. Undefined if it is anything else. */
export function parseNumbers(text: string, highest: number): Ranges | undefined {
  const sets: Ranges[] = [];
  for (const item of text.split(",")) {
    const [, from, to = from] = /^ *(\d+)(?: *- *(\d+))? *$/.exec(item) ?? [];
    if (from === undefined || Number(from) > Number(to) || Number(to) > highest) return undefined;
    sets.push([Number(from), Number(to) + 1]);
  }
  return unite(sets);
}

const span = (first: number | string, last: number | string): string =>
  first === last ? `${first}` : `${first}-${last}`;

export function formatNumbers(ranges: Ranges): string[] {
  return pairsOf(ranges).map(([from, to]) => span(Number(from), Number(to) - 1));
}

const NAMES = new Map<number, string>(Object.entries(PROTOCOLS).map(([name, protocol]) => [protocol, name]));

/** Items such as `tcp/443`, `udp`, `icmp/8` (a type), `icmp/3.1` (with a code) and `proto/47-50`. */
export function formatServices(ranges: Ranges): string[] {
  const items: string[] = [];
  for (const [start, end] of pairsOf(ranges)) {
    for (let from = Number(start); from < end; ) {
      const protocol = Math.floor(from / PORTS);
      const whole = from % PORTS === 0 ? Math.floor((Number(end) - from) / PORTS) : 0;
      const to = whole ? from + whole * PORTS : Math.min(Number(end), servicePoint(protocol + 1, 0));
      const name = NAMES.get(protocol);
      if (!whole) items.push(`${name}/${formatPorts(protocol, from % PORTS, (to - 1) % PORTS)}`);
      else items.push((whole === 1 && name) || `proto/${span(protocol, protocol + whole - 1)}`);
      from = to;
    }
  }
  return items;
}

function formatPorts(protocol: number, first: number, last: number): string {
  if (protocol === PROTOCOLS.tcp || protocol === PROTOCOLS.udp) return span(first, last);
  if (first % 256 === 0 && last % 256 === 255) return span(first >> 8, last >> 8);
  return span(`${first >> 8}.${first % 256}`, `${last >> 8}.${last % 256}`);
}

export function portOf(service: Point): number {
  return Number(service) % PORTS;
}

export function protocolOf(service: Point): number {
  return Math.floor(Number(service) / PORTS);
}

export function hasPorts(service: Point): boolean {
  return protocolOf(service) === PROTOCOLS.tcp || protocolOf(service) === PROTOCOLS.udp;
}

/** One item as `formatServices` writes it. `icmp` alone is an echo request. Undefined if it is anything else. */
export function parseServices(item: string): Ranges | undefined {
  const [name = "", numbers, extra] = item.toLowerCase().split("/");
  if (extra !== undefined) return undefined;
  if (name === "proto") {
    const protocols = parseNumbers(numbers ?? "", 255);
    return protocols && wholeProtocols(protocols);
  }
  if (name === "tcp" || name === "udp") {
    const ports = numbers === undefined ? ALL_PORTS : parseNumbers(numbers, PORTS - 1);
    return ports && onPorts(PROTOCOLS[name], ports);
  }
  if (!/^icmp(?:v?6)?$/.test(name)) return undefined;
  if (numbers === undefined) return [...single(ECHO_REQUEST), ...single(ECHO_REQUEST_IPV6)];
  const [, type, code] = /^(\d+)(?:\.(\d+))?$/.exec(numbers) ?? [];
  if (type === undefined || Number(type) > 255 || Number(code) > 255) return undefined;
  const first = servicePoint(name === "icmp" ? PROTOCOLS.icmp : PROTOCOLS.icmpv6, Number(type) * 256);
  return code === undefined ? [first, first + 256] : single(first + Number(code));
}
