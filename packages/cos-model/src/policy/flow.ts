import { formatAddress, parseAddress } from "../sets/addresses.ts";
import { type Point, single } from "../sets/ranges.ts";
import {
  ECHO_REQUEST,
  ECHO_REQUEST_IPV6,
  formatServices,
  hasPorts,
  PROTOCOLS,
  parseServices,
  portOf,
  protocolOf,
  servicePoint,
} from "../sets/services.ts";
import { ModelError } from "../tree/tree.ts";
import type { Packet } from "./space/boxes.ts";
import type { Flow, FlowSet } from "./types.ts";
import { oneLine, quoted } from "./words.ts";

const FORM = "<source>[:port] <destination> <tcp/443, udp/53, icmp or proto/47> [--in <interface>]";

export function refusal(word: string, problem: string): ModelError {
  return new ModelError(`${quoted(word)} ${problem}`);
}

/** The words of a flow, and the interface after `--in`. A list may have spaces beside its commas. */
export function splitFlow(text: string): { words: string[]; inInterface: string | undefined } {
  const words = text
    .trim()
    .split(",")
    .map((part) => part.trim())
    .join()
    .split(/\s+/)
    .flatMap((word) => (/^--in=/i.test(word) ? ["--in", word.slice(5)] : word));
  const at = words.findIndex((word) => word.toLowerCase() === "--in");
  const [flag, inInterface] = at < 0 ? [] : words.splice(at, 2);
  if (flag && !inInterface) throw new ModelError("--in needs the name of an interface, as in --in wan.");
  return { words, inInterface };
}

/** One packet. */
export function parseFlow(text: string): Flow {
  const { words, inInterface } = splitFlow(text);
  const [from, to, service, extra] = words;
  if (!from || !to || !service || extra) throw new ModelError(`Write a flow as ${FORM}.`);
  const [source, sourcePort] = splitPort(from);
  const [destination, misplaced] = splitPort(to);
  if (misplaced !== undefined) throw refusal(to, "has a port. Put the destination port in the service, as in tcp/443.");
  const flow: Flow = { source: addressOf(source), destination: addressOf(destination), ...parseService(service) };
  if (flow.source.includes(":") !== flow.destination.includes(":")) {
    throw new ModelError("The source and the destination must both be IPv4, or both be IPv6.");
  }
  if (sourcePort !== undefined) {
    if (flow.port === undefined) throw refusal(from, "has a port, which only tcp and udp have. Leave it out.");
    flow.sourcePort = parsePort(sourcePort);
  }
  return inInterface ? { ...flow, inInterface } : flow;
}

export function formatFlow(flow: Flow | FlowSet): string {
  const { sourcePort, inInterface } = flow;
  const [source, ...rest] =
    "sources" in flow
      ? [flow.sources.join(), flow.destinations.join(), flow.services.join()]
      : [flow.source, flow.destination, formatService(flow)];
  const from = sourcePort === undefined ? source : `${source?.includes(":") ? `[${source}]` : source}:${sourcePort}`;
  return oneLine([from, ...rest, ...(inInterface ? ["--in", inInterface] : [])].join(" "));
}

export function formatService({ protocol, port, message }: Pick<Flow, "protocol" | "port" | "message">): string {
  if (typeof protocol === "string") return port === undefined ? protocol : `${protocol}/${port}`;
  return message === undefined ? `proto/${protocol}` : formatServices(single(servicePoint(protocol, message))).join();
}

export function splitPort(word: string): [string, string | undefined] {
  const [, address = word, port] = /^\[(.*)\](?::(.*))?$/.exec(word) ?? /^([^:]*):([^:]*)$/.exec(word) ?? [];
  return [address, port];
}

export function addressOf(word: string): string {
  const address = parseAddress(word);
  if (address !== undefined) return formatAddress(address);
  throw refusal(word, "is not an IP address. Give one host without leading zeros, such as 192.0.2.10 or 2001:db8::1.");
}

export function parsePort(word: string): number {
  if (!/^\d+$/.test(word) || Number(word) > 65_535)
    throw refusal(word, "is not a port. Give a number from 0 to 65535.");
  return Number(word);
}

export function parseService(word: string): Pick<Flow, "protocol" | "port" | "message"> {
  const [message] = (/^icmp(?:v6)?\/\d+\.\d+$/i.test(word) && parseServices(word)) || [];
  if (message !== undefined) return { protocol: protocolOf(message), message: portOf(message) };
  const [, name, number] = /^(tcp|udp|proto)\/(.+)$/.exec(word.toLowerCase()) ?? [];
  if (/^icmp(?:v?6)?$/i.test(word)) return { protocol: "icmp" };
  if (number === undefined) throw refusal(word, "is not a service. Write tcp/443, udp/53, icmp or proto/47.");
  if (name === "tcp" || name === "udp") return { protocol: name, port: parsePort(number) };
  const protocol = Number(number);
  if (!/^\d+$/.test(number) || protocol > 255) throw refusal(word, "is not a protocol. Give a number from 0 to 255.");
  if (protocol === PROTOCOLS.tcp || protocol === PROTOCOLS.udp)
    throw refusal(word, "needs a port. Write tcp/443 or udp/53.");
  return { protocol };
}

export function serviceFields(service: Point): Pick<Flow, "protocol" | "port"> {
  const protocol = protocolOf(service);
  if (hasPorts(service)) return { protocol: protocol === PROTOCOLS.tcp ? "tcp" : "udp", port: portOf(service) };
  return { protocol: protocol === PROTOCOLS.icmp || protocol === PROTOCOLS.icmpv6 ? "icmp" : protocol };
}

/** The flow that is exactly this packet, apart from its interface and its source port. */
export function flowOf([, , source, destination, service]: Packet): Flow {
  const fields = serviceFields(service);
  const isEcho = service === (typeof source === "bigint" ? ECHO_REQUEST_IPV6 : ECHO_REQUEST);
  return {
    source: formatAddress(source),
    destination: formatAddress(destination),
    ...(fields.protocol === "icmp" && !isEcho ? { protocol: protocolOf(service), message: portOf(service) } : fields),
  };
}
