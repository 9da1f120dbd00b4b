import { localTime } from "../clock.ts";
import { resolve } from "../configuration.ts";
import { familyOf, holds, isPrivate } from "../ip.ts";
import { splitList } from "../property.ts";
import type { ConfigObject } from "../tree.ts";
import { ADDRESS_TYPES, SERVICE_TYPES } from "../types/common.ts";

/** What every host name resolves to. No packet ever leaves the simulator. */
export const RESOLVED_IP = "198.51.100.80";

/** Where every public address lies. */
const COUNTRY = "SE";

/** Hosts that end in .99 never answer, neither a ping nor a route's monitor. */
export function answers(ip: string): boolean {
  return !ip.endsWith(".99");
}

export interface Packet {
  protocol: "ICMP" | "TCP" | "UDP";
  sourceInterface: string;
  sourceIp: string;
  sourcePort: number;
  destinationIp: string;
  destinationPort: number;
  /** When it arrives by the device's clock. The real time by default. */
  time?: Date;
}

export function resolveEnabled(root: ConfigObject, types: string[], reference: string): ConfigObject | undefined {
  const object = resolve(root, types, reference);
  const folder = resolve(root, ["AddressFolder"], reference.split("/").at(-2) ?? "");
  return object?.disabled || folder?.disabled ? undefined : object;
}

/** The literal addresses, networks and ranges behind a value. `seen` ends circular references. */
export function expandAddresses(root: ConfigObject, value: string | undefined, seen = new Set<number>()): string[] {
  return splitList(value).flatMap((item) => {
    if (familyOf(item)) return [item];
    const target = resolveEnabled(root, ADDRESS_TYPES, item);
    // A simulated packet comes from no logged-in user.
    if (!target || seen.has(target.id) || target.properties.UserAuthGroups) return [];
    if (target.type === "FQDNAddress") return [RESOLVED_IP];
    return expandAddresses(root, target.properties.Address ?? target.properties.Members, seen.add(target.id));
  });
}

export function covers(root: ConfigObject, value: string | undefined, ip: string): boolean {
  return expandAddresses(root, value).some((literal) => holds(literal, ip));
}

export function coversInterface(
  root: ConfigObject,
  value: string | undefined,
  name: string,
  seen = new Set<number>(),
): boolean {
  return splitList(value).some((item) => {
    if (item === "any" || item === name) return true;
    const group = resolveEnabled(root, ["InterfaceGroup"], item);
    return group && !seen.has(group.id) && coversInterface(root, group.properties.Members, name, seen.add(group.id));
  });
}

function coversNumber(ranges: string | undefined, number: number): boolean {
  return splitList(ranges).some((range) => {
    const [low = 0, high = low] = range.split("-").map(Number);
    return number >= low && number <= high;
  });
}

function coversService(
  root: ConfigObject,
  value: string | undefined,
  packet: Packet,
  seen = new Set<number>(),
): boolean {
  const { protocol, sourcePort, destinationPort } = packet;
  const ipv6 = familyOf(packet.destinationIp) === 6;
  return splitList(value).some((item) => {
    const service = resolveEnabled(root, SERVICE_TYPES, item);
    if (!service || seen.has(service.id)) return false;
    const { type, properties } = service;
    if (type === "ServiceGroup") return coversService(root, properties.Members, packet, seen.add(service.id));
    if (type === "ServiceIPProto") {
      return coversNumber(properties.IPProto, { TCP: 6, UDP: 17, ICMP: ipv6 ? 58 : 1 }[protocol]);
    }
    if (type === "ServiceTCPUDP") {
      return (
        properties.Type?.includes(protocol) &&
        coversNumber(properties.SourcePorts, sourcePort) &&
        coversNumber(properties.DestinationPorts, destinationPort)
      );
    }
    const echo = properties.EchoRequest === "Yes" && coversNumber(properties.EchoRequestCodes, 0);
    return protocol === "ICMP" && ipv6 === (type === "ServiceICMPv6") && (properties.MessageTypes === "All" || echo);
  });
}

/** Whether a rule with this schedule counts at that time. `8-17` ends as hour 17 begins. */
function isInSchedule(root: ConfigObject, name: string | undefined, time = new Date()): boolean {
  if (name === undefined) return true;
  const now = localTime(root, time.getTime());
  const profile = resolveEnabled(root, ["ScheduleProfile"], name)?.properties ?? {};
  const { StartDate = now.text, EndDate = now.text } = profile;
  const inHours = splitList(profile[now.day]).some((hours) => {
    const [from = 0, until = from + 1] = hours.split("-").map(Number);
    return now.hour >= from && now.hour < until;
  });
  return inHours && StartDate <= now.text && now.text <= EndDate;
}

function isInRegion(root: ConfigObject, name: string | undefined, ip: string): boolean {
  if (name === undefined) return true;
  const { Countries, MatchPrivate } = resolveEnabled(root, ["GeolocationFilter"], name)?.properties ?? {};
  return isPrivate(ip) ? MatchPrivate === "Yes" : splitList(Countries).includes(COUNTRY);
}

/** Whether a rule's filter holds a packet that is routed to `destinationInterface`. */
export function matches(
  root: ConfigObject,
  { properties }: ConfigObject,
  packet: Packet,
  destinationInterface: string,
): boolean {
  return (
    coversInterface(root, properties.SourceInterface, packet.sourceInterface) &&
    coversInterface(root, properties.DestinationInterface, destinationInterface) &&
    covers(root, properties.SourceNetwork, packet.sourceIp) &&
    covers(root, properties.DestinationNetwork, packet.destinationIp) &&
    coversService(root, properties.Service, packet) &&
    isInSchedule(root, properties.Schedule, packet.time) &&
    isInRegion(root, properties.SourceGeoFilter, packet.sourceIp) &&
    isInRegion(root, properties.DestinationGeoFilter, packet.destinationIp)
  );
}
