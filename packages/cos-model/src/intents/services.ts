// The object that stands for some services: one that is there, or else a new one with a plain name.

import type { Entry } from "../policy/model/catalogue.ts";
import type { Model } from "../policy/model/model.ts";
import { serviceCalled } from "../policy/reach/names.ts";
import { kindOf } from "../schema/schema.ts";
import { ICMP_MESSAGES } from "../schema/types/objects.ts";
import { covers, intersect, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices, onPorts, PROTOCOLS } from "../sets/services.ts";
import type { Draft } from "./draft.ts";
import { Refusal } from "./intent.ts";
import { hasPredefined, isGroup, nameForGroup } from "./objects.ts";

const BY_VALUE = new WeakMap<Model, Map<string, Entry[]>>();

/** A service with an ALG, or for some source ports only, is not the same as its ports. */
function servicesByValue(model: Model): Map<string, Entry[]> {
  let known = BY_VALUE.get(model);
  known ??= Map.groupBy(
    model.catalogue.enabled((type) => kindOf(type) === "service"),
    ({ name }) => {
      const { sure, doubts } = model.resolver.services(name);
      const isPlain = sure.every(({ sourcePorts, inspection }) => covers(sourcePorts, ALL_PORTS) && !inspection);
      return isPlain && doubts.length === 0 ? unite(sure.map(({ services }) => services)).join() : "other";
    },
  );
  BY_VALUE.set(model, known);
  return known;
}

function portsIn(services: Ranges, protocol: number): Ranges {
  const whole = onPorts(protocol, ALL_PORTS);
  return intersect(services, whole).map((point) => Number(point) - Number(whole[0]));
}

function messageProperties(protocol: keyof typeof ICMP_MESSAGES, messages: Ranges): Record<string, string> {
  if (covers(messages, ALL_PORTS)) return { MessageTypes: "All" };
  const properties: Record<string, string> = { MessageTypes: "Specific" };
  let left = messages;
  for (const [name, type] of Object.entries(ICMP_MESSAGES[protocol])) {
    const ofType = [type * 256, (type + 1) * 256];
    const codes = intersect(messages, ofType).map((point) => Number(point) - type * 256);
    if (codes.length > 0) properties[name] = "True";
    if (codes.length > 0 && !covers(messages, ofType)) properties[`${name}Codes`] = formatNumbers(codes).join();
    left = subtract(left, ofType);
  }
  if (left.length === 0) return properties;
  const [item] = formatServices(onPorts(PROTOCOLS[protocol], left));
  throw new Refusal(`No service can stand for ${item} alone. Give proto/${PROTOCOLS[protocol]} for all its messages.`);
}

interface Piece {
  services: Ranges;
  type: string;
  properties: () => Record<string, string>;
  name?: string;
}

/** One piece for each type of object that it takes. */
function piecesOf(services: Ranges): Piece[] {
  const [tcp, udp] = [portsIn(services, PROTOCOLS.tcp), portsIn(services, PROTOCOLS.udp)];
  const withPorts = (Type: string, protocols: number[], ports: Ranges): Piece => ({
    services: unite(protocols.map((protocol) => onPorts(protocol, ports))),
    type: "ServiceTCPUDP",
    properties: () => ({ DestinationPorts: formatNumbers(ports).join(), Type }),
    name: `${Type.toLowerCase()}_${formatNumbers(ports).join("_")}`,
  });
  const withMessages = (protocol: keyof typeof ICMP_MESSAGES, type: string): Piece => ({
    services: intersect(services, onPorts(PROTOCOLS[protocol], ALL_PORTS)),
    type,
    properties: () => messageProperties(protocol, portsIn(services, PROTOCOLS[protocol])),
  });
  const others = subtract(services, unite(Object.values(PROTOCOLS).map((each) => onPorts(each, ALL_PORTS))));
  const IPProto = formatNumbers(others.map((point) => Number(point) / Number(ALL_PORTS[1]))).join();
  return [
    ...(tcp.join() === udp.join()
      ? [withPorts("TCPUDP", [PROTOCOLS.tcp, PROTOCOLS.udp], tcp)]
      : [withPorts("TCP", [PROTOCOLS.tcp], tcp), withPorts("UDP", [PROTOCOLS.udp], udp)]),
    withMessages("icmp", "ServiceICMP"),
    withMessages("icmpv6", "ServiceICMPv6"),
    { services: others, type: "ServiceIPProto", properties: () => ({ IPProto }) },
  ].filter((piece) => piece.services.length > 0);
}

/** `items` are in the notation of `reach`. Those that name a service are used by that name. */
export function serviceFor(draft: Draft, items: readonly string[], isIpv6 = false): string {
  const called = items.map((item) => serviceCalled(draft.model, item));
  const all = unite(called.flatMap(({ name, parts }) => (name ? [] : parts.map(({ services }) => services))));
  if (covers(all, ALL_SERVICES))
    return hasPredefined(draft.model, "service", "all_services")
      ? "all_services"
      : draft.add("ServiceIPProto", "all_services", { IPProto: "0-255" });
  // Each family has an ICMP of its own.
  const spelt = subtract(all, onPorts(isIpv6 ? PROTOCOLS.icmp : PROTOCOLS.icmpv6, ALL_PORTS));
  const known = servicesByValue(draft.model);
  const names = [...new Set(called.flatMap(({ name }) => name ?? []))];
  const pieces = piecesOf(spelt);
  const whole = pieces.length > 1 ? known.get(spelt.join())?.[0] : undefined;
  const nameOf = ({ services, type, properties, name }: Piece): string =>
    known.get(services.join())?.find((entry) => !isGroup(entry))?.name ??
    draft.add(
      type,
      name ??
        formatServices(services)
          .join("_")
          .replace(/^icmp\/8$/, "ping"),
      properties(),
    );
  const members = [...names, ...(whole ? [whole.name] : pieces.map(nameOf))];
  if (members.length === 1) return members[0] as string;
  const Members = members.join();
  const same = draft.model.catalogue
    .enabled("ServiceGroup")
    .find(({ object }) => object.properties.Members === Members);
  return same?.name ?? draft.add("ServiceGroup", nameForGroup(members), { Members });
}
