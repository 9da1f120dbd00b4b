import { ICMP_MESSAGES } from "../../schema/types/objects.ts";
import { has, type Ranges, unite } from "../../sets/ranges.ts";
import { ALL_PORTS, onPorts, PROTOCOLS, parseNumbers, wholeProtocols } from "../../sets/services.ts";
import { textOf } from "../../tree/properties.ts";
import type { ConfigObject } from "../../tree/tree.ts";
import { type Packet, SERVICE, SOURCE_PORT } from "../space/boxes.ts";
import type { Treatment } from "./inspection.ts";

export interface ServicePart {
  services: Ranges;
  sourcePorts: Ranges;
  /** Its ALG or protocol, if it has one. */
  inspection?: readonly Treatment[] | undefined;
}

/** The packets of one service that is not a group. Undefined if its values cannot be read. */
export function servicePartOf(object: ConfigObject): ServicePart | undefined {
  if (object.type === "ServiceTCPUDP") return portsOf(object);
  const services =
    object.type === "ServiceIPProto"
      ? protocolsOf(object)
      : messagesOf(object, object.type === "ServiceICMP" ? "icmp" : "icmpv6");
  return services && { services, sourcePorts: ALL_PORTS };
}

function portsOf(object: ConfigObject): ServicePart | undefined {
  const type = textOf(object, "Type")?.toLowerCase() ?? "";
  const ports = parseNumbers(textOf(object, "DestinationPorts") ?? "", 65_535);
  const from = textOf(object, "SourcePorts") ?? "";
  const sourcePorts = from === "0-65535" ? ALL_PORTS : parseNumbers(from, 65_535);
  if (!ports || !sourcePorts || !/^(?:tcp|udp|tcp\/?udp)$/.test(type)) return undefined;
  const protocols = (["tcp", "udp"] as const).filter((protocol) => type.includes(protocol));
  return { services: unite(protocols.map((protocol) => onPorts(PROTOCOLS[protocol], ports))), sourcePorts };
}

function protocolsOf(object: ConfigObject): Ranges | undefined {
  const protocols = parseNumbers(textOf(object, "IPProto") ?? "", 255);
  return protocols && wholeProtocols(protocols);
}

function messagesOf(object: ConfigObject, protocol: keyof typeof ICMP_MESSAGES): Ranges | undefined {
  const choice = textOf(object, "MessageTypes")?.toLowerCase();
  if (choice === "all") return onPorts(PROTOCOLS[protocol], ALL_PORTS);
  if (choice !== "specific") return undefined;
  const messages: Ranges[] = [];
  for (const [name, type] of Object.entries(ICMP_MESSAGES[protocol])) {
    if (textOf(object, name) !== "True") continue;
    const codes = parseNumbers(textOf(object, `${name}Codes`) ?? "0-255", 255);
    if (!codes) return undefined;
    messages.push(codes.map((code) => type * 256 + Number(code)));
  }
  return onPorts(PROTOCOLS[protocol], unite(messages));
}

/** The part that holds the packet's service and source port. */
export function partFor(parts: readonly ServicePart[], packet: Packet): ServicePart | undefined {
  return parts.find(
    ({ services, sourcePorts }) => has(services, packet[SERVICE]) && has(sourcePorts, packet[SOURCE_PORT]),
  );
}
