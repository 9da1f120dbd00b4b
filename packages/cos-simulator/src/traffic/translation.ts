import { familyOf, isPrivate, toNumber, toRange, toText } from "../ip.ts";
import { splitList } from "../property.ts";
import type { ConfigObject } from "../tree.ts";
import { covers, expandAddresses, type Packet, resolveEnabled } from "./matching.ts";
import { addressOfInterface } from "./routing.ts";

export interface Translation {
  ip: string;
  port?: number;
  rule: ConfigObject;
}

/** Where a rule sends a packet that it matches, if it changes that. */
export function translateDestination(root: ConfigObject, packet: Packet, rule: ConfigObject): Translation | undefined {
  const { properties } = rule;
  const to = (target: string | undefined, transposed: boolean, port?: number): Translation | undefined => {
    const ip = mapAddress(root, packet.destinationIp, transposed ? properties.DestinationNetwork : undefined, target);
    return ip ? { ip, port: packet.protocol === "ICMP" ? undefined : port, rule } : undefined;
  };
  if (properties.Action === "SAT" && properties.SATTranslate === "DestinationIP") {
    return to(properties.SATTranslateToIP, properties.SATAllToOne === "No", transposePort(root, packet, rule));
  }
  if (properties.DestAddressTranslation !== "SAT") return undefined;
  const transposed = properties.DestAddressAction === "Transposed";
  const port = properties.DestPortAction === "SinglePort" ? Number(properties.DestNewSinglePort) : undefined;
  return to(transposed ? properties.DestBaseIP : properties.DestNewIP, transposed, port);
}

/** The sender that a rule gives a packet, if it changes that. `outgoing` leads to the translated destination. */
export function translateSource(
  root: ConfigObject,
  packet: Packet,
  rule: ConfigObject,
  outgoing: string,
): Translation | undefined {
  const { properties } = rule;
  const to = (target: string | undefined, transposed = false): Translation | undefined => {
    const ip = mapAddress(root, packet.sourceIp, transposed ? properties.SourceNetwork : undefined, target);
    return ip ? { ip, rule } : undefined;
  };
  if (properties.Action === "SAT" && properties.SATTranslate === "SourceIP") {
    return to(properties.SATTranslateToIP, properties.SATAllToOne === "No");
  }
  if (properties.SourceAddressTranslation === "SAT") {
    const transposed = properties.SATSourceAddressAction === "Transposed";
    return to(transposed ? properties.SourceBaseIP : properties.SourceNewIP, transposed);
  }
  if (!hidesSource(root, packet, rule)) return undefined;
  if (properties.NATAction === "SpecifySenderAddress") return to(properties.NATSenderAddress);
  if (properties.NATSourceAddressAction === "SingleIP") return to(properties.SourceNewIP);
  return to(addressOfInterface(root, outgoing, familyOf(packet.sourceIp)));
}

function hidesSource(root: ConfigObject, packet: Packet, rule: ConfigObject): boolean {
  const { Action, SourceAddressTranslation: mode, SourceNetwork } = rule.properties;
  if (mode !== "Auto") return mode === "NAT" || Action === "NAT";
  const target = translateDestination(root, packet, rule)?.ip;
  const staysInside = isPrivate(target ?? packet.destinationIp);
  const turnsBack = target !== undefined && covers(root, SourceNetwork, target);
  return isPrivate(packet.sourceIp) && (!staysInside || turnsBack);
}

/** An address keeps its distance from the start of `network`. With no network, or all-nets, all map to one. */
function mapAddress(
  root: ConfigObject,
  ip: string,
  network: string | undefined,
  target: string | undefined,
): string | undefined {
  const lowest = (value: string | undefined): bigint | undefined =>
    expandAddresses(root, value)
      .filter((literal) => familyOf(literal) === familyOf(ip))
      .map((literal) => toRange(literal).first)
      .sort((a, b) => Number(a - b))[0];
  const base = lowest(target);
  if (base === undefined) return undefined;
  const isAllNets = expandAddresses(root, network).some((literal) => literal.endsWith("/0"));
  const start = isAllNets ? undefined : lowest(network);
  return toText(start === undefined ? base : base + toNumber(ip) - start);
}

/** A SAT rule's port keeps its distance from the first port of the rule's service. */
function transposePort(root: ConfigObject, packet: Packet, { properties }: ConfigObject): number | undefined {
  if (properties.SATTranslateToPort === undefined) return undefined;
  const ranges = resolveEnabled(root, ["ServiceTCPUDP"], properties.Service ?? "")?.properties.DestinationPorts;
  const first = Math.min(packet.destinationPort, ...splitList(ranges).map((range) => Number.parseInt(range, 10)));
  return Number(properties.SATTranslateToPort) + packet.destinationPort - first;
}
