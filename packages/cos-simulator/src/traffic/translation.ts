import { holds, toNumber, toRange, toText } from "../ip.ts";
import type { ConfigObject } from "../tree.ts";
import type { Decision } from "./decision.ts";
import { covers, expandAddresses, type Packet } from "./matching.ts";
import { addressOfInterface } from "./routing.ts";

export interface Translation {
  side: "source" | "destination";
  ip: string;
  port: string | undefined;
  rule: ConfigObject;
}

const PRIVATE_NETWORKS = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];

function isPrivate(ip: string): boolean {
  return PRIVATE_NETWORKS.some((network) => holds(network, ip));
}

/** At most one translation for each side of an allowed packet: that of the first rule that has one. */
export function translate(
  root: ConfigObject,
  packet: Packet,
  outgoing: string,
  { passed, by }: Decision,
): Translation[] {
  const all = [...passed, ...(by ? [by] : [])].flatMap(({ rule }) => translationsOf(root, packet, outgoing, rule));
  return ["source", "destination"].flatMap((wanted) => all.find(({ side }) => side === wanted) ?? []);
}

function translationsOf(root: ConfigObject, packet: Packet, outgoing: string, rule: ConfigObject): Translation[] {
  const { properties } = rule;
  const lowest = (value: string | undefined): bigint | undefined =>
    expandAddresses(root, value)
      .map((literal) => toRange(literal).first)
      .sort((a, b) => Number(a - b))[0];
  /** A transposed address keeps its distance from the start of the rule's network. */
  const to = (side: Translation["side"], target?: string, transposed = false, port?: string): Translation[] => {
    const [ip, network] =
      side === "source"
        ? [packet.sourceIp, properties.SourceNetwork]
        : [packet.destinationIp, properties.DestinationNetwork];
    const base = lowest(target);
    const offset = transposed ? toNumber(ip) - (lowest(network) ?? 0n) : 0n;
    return base === undefined ? [] : [{ side, ip: toText(base + offset), port, rule }];
  };
  const nat = (sender: string | false | undefined): Translation[] =>
    to("source", sender || addressOfInterface(root, outgoing));

  if (properties.Action === "NAT")
    return nat(properties.NATAction === "SpecifySenderAddress" && properties.NATSenderAddress);
  if (properties.Action === "SAT") {
    const side = properties.SATTranslate === "SourceIP" ? "source" : "destination";
    return to(side, properties.SATTranslateToIP, properties.SATAllToOne === "No", properties.SATTranslateToPort);
  }
  const sat = (side: Translation["side"], prefix: string, port?: string): Translation[] => {
    if (properties[`${prefix}AddressTranslation`] !== "SAT") return [];
    const transposed = properties[`${prefix}AddressAction`] === "Transposed";
    return to(side, properties[`${prefix}${transposed ? "BaseIP" : "NewIP"}`], transposed, port);
  };
  const newPort = properties.DestPortAction === "SinglePort" ? properties.DestNewSinglePort : undefined;
  const destination = sat("destination", "Dest", newPort);
  const target = destination[0]?.ip;
  const staysInside = isPrivate(target ?? packet.destinationIp);
  const turnsBack = target !== undefined && covers(root, properties.SourceNetwork, target);
  const mode = properties.SourceAddressTranslation;
  const hidesSource = mode === "NAT" || (mode === "Auto" && isPrivate(packet.sourceIp) && (!staysInside || turnsBack));
  const source = hidesSource
    ? nat(properties.NATSourceAddressAction === "SingleIP" && properties.SourceNewIP)
    : sat("source", "Source");
  return [...source, ...destination];
}
