// From a log's words to a packet.

import type { LoggedFlow } from "@pi-clavister/cos-log";
import { formatAddress, parseAddress } from "../../sets/addresses.ts";
import type { Point } from "../../sets/ranges.ts";
import {
  ECHO_REQUEST,
  ECHO_REQUEST_IPV6,
  formatServices,
  hasPorts,
  PROTOCOLS,
  portOf,
  protocolOf,
  servicePoint,
} from "../../sets/services.ts";
import type { Flow } from "../types.ts";

const NUMBERS = new Map<string, number>(
  Object.entries({
    ...PROTOCOLS,
    ...{ "ipv6-icmp": 58, igmp: 2, ipip: 4, gre: 47, esp: 50, ah: 51, ospf: 89, ospfigp: 89, vrrp: 112, sctp: 132 },
  }).flatMap(([name, number]) => [name, name.toUpperCase()].map((spelling) => [spelling, number] as const)),
);

export interface LoggedPacket {
  source: Point;
  destination: Point;
  service: number;
}

export function addressOf(logged: LoggedFlow["source"]): Point | undefined {
  return typeof logged === "number" ? logged : parseAddress(logged);
}

function serviceOf({ protocol: word, port, icmpType, verdict }: LoggedFlow, isIPv6: boolean): number | undefined {
  const protocol = NUMBERS.get(word) ?? NUMBERS.get(word.toLowerCase()) ?? (/^\d+$/.test(word) ? Number(word) : 256);
  if (protocol === PROTOCOLS.tcp || protocol === PROTOCOLS.udp)
    return port !== undefined && port >= 0 && port < 65_536 ? servicePoint(protocol, port) : undefined;
  if (protocol !== PROTOCOLS.icmp && protocol !== PROTOCOLS.icmpv6)
    return protocol < 256 ? servicePoint(protocol, 0) : undefined;
  // Only an echo request opens a connection. How the log spells the other messages is not known.
  const isEcho = icmpType ? /^ECHO_?REQUEST$/i.test(icmpType) : verdict === "allow";
  return isEcho ? (isIPv6 ? ECHO_REQUEST_IPV6 : ECHO_REQUEST) : undefined;
}

/** Undefined if the lines do not give all of it. */
export function packetOf(flow: LoggedFlow): LoggedPacket | undefined {
  const source = addressOf(flow.source);
  const destination = addressOf(flow.destination);
  if (source === undefined || destination === undefined || typeof source !== typeof destination) return undefined;
  const service = serviceOf(flow, typeof source === "bigint");
  return service === undefined ? undefined : { source, destination, service };
}

export function toFlow({ source, destination, service }: LoggedPacket, logged: LoggedFlow): Flow {
  const addresses = { source: formatAddress(source), destination: formatAddress(destination) };
  const arrival = logged.inInterface ? { inInterface: logged.inInterface } : {};
  if (!hasPorts(service)) {
    const isEcho = service === ECHO_REQUEST || service === ECHO_REQUEST_IPV6;
    return { ...addresses, protocol: isEcho ? "icmp" : protocolOf(service), ...arrival };
  }
  const sourcePort = sourcePortOf(logged, service);
  const protocol = protocolOf(service) === PROTOCOLS.tcp ? "tcp" : "udp";
  return { ...addresses, protocol, port: portOf(service), ...(sourcePort && { sourcePort }), ...arrival };
}

export function sourcePortOf({ sourcePort }: LoggedFlow, service: number): number | undefined {
  if (!hasPorts(service)) return 0;
  return sourcePort !== undefined && sourcePort >= 0 && sourcePort < 65_536 ? sourcePort : undefined;
}

/** Such as `10.0.0.5 192.0.2.9 tcp/443`. None of the log's own text is in it, and what cannot be read is `?`. */
export function describeLogged(flow: LoggedFlow): string {
  const [source, destination] = [addressOf(flow.source), addressOf(flow.destination)];
  const service = serviceOf(flow, typeof source === "bigint");
  const words = [source, destination].map((address) => (address === undefined ? "?" : formatAddress(address)));
  if (service === ECHO_REQUEST || service === ECHO_REQUEST_IPV6) return `${words.join(" ")} icmp`;
  const protocol = flow.protocol.toLowerCase();
  const partly = NUMBERS.has(protocol) ? `${protocol}/?` : "?";
  const whole = (each: number): string =>
    hasPorts(each) ? formatServices([each, each + 1]).join() : `proto/${protocolOf(each)}`;
  return `${words.join(" ")} ${service === undefined ? partly : whole(service)}`;
}
