import { ALL_ADDRESSES, MULTICAST } from "../../sets/addresses.ts";
import {
  comparePoints,
  covers,
  intersect,
  NOTHING,
  numbersIn,
  type Point,
  type Ranges,
  single,
  sizeOf,
  subtract,
  unite,
} from "../../sets/ranges.ts";
import {
  ALL_PORTS,
  ALL_SERVICES,
  ECHO_REQUEST,
  ECHO_REQUEST_IPV6,
  onPorts,
  PROTOCOLS,
  protocolOf,
  wholeProtocols,
} from "../../sets/services.ts";
import { flowOf, serviceFields } from "../flow.ts";
import { isVpn } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import type { ServicePart } from "../model/service-objects.ts";
import {
  type Axis,
  type Box,
  byFamily,
  CORE,
  DESTINATION,
  EVERYTHING,
  IN,
  isEmpty,
  mergeBoxes,
  NO_ROUTE,
  OUT,
  SERVICE,
  SOME_INTERFACE,
  SOURCE,
  SOURCE_PORT,
  withAxis,
} from "../space/boxes.ts";
import { particularArrival } from "../trace/judge.ts";
import { interfaceCalled } from "../trace/trace.ts";
import type { Flow, FlowSet } from "../types.ts";
import { ownAddresses, type Place, placeCalled, servicesCalled } from "./names.ts";

/** What a `FlowSet` stands for. */
export interface PacketSet {
  sources: Place[];
  destinations: Place[];
  services: ServicePart[];
  sourcePort?: number | undefined;
  arrival?: number | undefined;
}

export function resolveSet(
  model: Model,
  { sources, destinations, services, sourcePort, inInterface }: FlowSet,
): PacketSet {
  return {
    sources: sources.map((item) => placeCalled(model, item)),
    destinations: destinations.map((item) => placeCalled(model, item)),
    services: services.flatMap((item) => servicesCalled(model, item)),
    sourcePort,
    arrival: inInterface === undefined ? undefined : model.numbers.find(interfaceCalled(model, inInterface)),
  };
}

/** No connection comes from port 0. */
export const CLIENT_PORTS: Ranges = [1, 65_536];

/**
 * Where sources arrive: `routed` is on the interfaces that the routes put them on, and `anywhere` on every one. `named`
 * is `routed` for addresses, and `anywhere` for `internet` and `any`.
 */
export type Arrivals = "routed" | "named" | "anywhere";

/** Each packet on the interface on which `trace` would let it arrive. */
function onUsualArrivals(model: Model, box: Box, arrivals: Arrivals): Box[] {
  const { routing, numbers } = model;
  const cutAt = (axis: Axis, edges: Point[]): Ranges[] => {
    const inner = [...new Set([...edges, ...ALL_ADDRESSES])].sort(comparePoints);
    return inner
      .slice(1)
      .map((end, at) => intersect(box[axis], [inner[at] as Point, end]))
      .filter(({ length }) => length > 0);
  };
  const sources = cutAt(
    SOURCE,
    routing.tables.flatMap(({ stretches }) => stretches.flatMap(({ addresses }) => addresses)),
  );
  const destinations = cutAt(DESTINATION, routing.lines.size > 1 ? [...routing.lines.values()].flat() : []);
  const arrivalsOf = (source: Point, destination: Point): Ranges => {
    const particular = particularArrival(model, { source, destination });
    const exits = particular === undefined ? routing.main.lookUp(source).exits : [particular];
    // An Access rule may let in a source that has no route.
    if (exits.includes(SOME_INTERFACE) || (arrivals === "named" && exits.includes(NO_ROUTE)))
      return [CORE + 1, numbers.names.length];
    // No source is let in on an interface that does not exist.
    return unite(exits.map((exit) => single(exit === NO_ROUTE ? numbers.find("") : exit)));
  };
  const boxes = sources.flatMap((from) =>
    destinations.map(
      (to): Box => [arrivalsOf(from[0] as Point, to[0] as Point), box[OUT], from, to, box[SERVICE], box[SOURCE_PORT]],
    ),
  );
  return mergeBoxes(boxes, [SOURCE, DESTINATION]);
}

/** What the firewall sends itself is no part of a network. */
function sourceBoxes(model: Model, place: Place, to: Ranges, arrival: number | undefined, arrivals: Arrivals): Box[] {
  const { kind, addresses, hosts, interfaces } = place;
  const { routing, numbers } = model;
  const own = ownAddresses(routing);
  const others = kind === "any" ? addresses : subtract(addresses, subtract(own, hosts));
  const box = withAxis(withAxis(EVERYTHING, SOURCE, others), DESTINATION, to);
  if (arrival !== undefined) return [withAxis(box, IN, single(arrival))];
  if (interfaces) {
    return numbersIn(interfaces).map((each) => {
      const behind = intersect(others, model.admission.reversePath(each).maybe);
      return withAxis(withAxis(box, IN, single(each)), SOURCE, arrivals === "routed" ? behind : ALL_ADDRESSES);
    });
  }
  const isWord = kind === "any" || kind === "internet";
  if (arrivals === "routed" || (arrivals === "named" && !isWord)) {
    const unicast = isWord ? withAxis(box, SOURCE, subtract(others, unite([own, MULTICAST]))) : box;
    return onUsualArrivals(model, unicast, arrivals);
  }
  const all: Ranges = [CORE + 1, numbers.names.length];
  // The users of a VPN are not the internet, whatever their addresses.
  const vpns =
    kind === "internet" ? numbersIn(all).filter((each) => isVpn(model, each) && !routing.defaultExits.has(each)) : [];
  const fromItself = withAxis(withAxis(box, IN, single(CORE)), SOURCE, isWord ? NOTHING : intersect(hosts, own));
  return [withAxis(box, IN, subtract(all, unite(vpns.map(single)))), fromItself];
}

/** The set's sources and source ports, with these destinations and services. */
export function boxesOf(model: Model, set: PacketSet, arrivals: Arrivals, to: Ranges, parts = set.services): Box[] {
  const sources = mergeBoxes(
    set.sources.flatMap((place) => sourceBoxes(model, place, to, set.arrival, arrivals)),
    [SOURCE],
  );
  const ports = set.sourcePort === undefined ? CLIENT_PORTS : single(set.sourcePort);
  const boxes = sources.flatMap(byFamily).flatMap((box) => {
    // Each family has an ICMP of its own.
    const foreign = onPorts(typeof box[SOURCE][0] === "bigint" ? PROTOCOLS.icmp : PROTOCOLS.icmpv6, ALL_PORTS);
    return parts.map(({ services, sourcePorts }) =>
      withAxis(
        withAxis(box, SERVICE, covers(services, ALL_SERVICES) ? services : subtract(services, foreign)),
        SOURCE_PORT,
        intersect(sourcePorts, ports),
      ),
    );
  });
  return mergeBoxes(
    boxes.filter((box) => !isEmpty(box)),
    [SERVICE],
  );
}

/** The flow that the set is, if it is one packet. */
export function onlyPacketOf(set: PacketSet, { sourcePort, inInterface }: FlowSet): Flow | undefined {
  const [from, to] = [set.sources, set.destinations].map((places) =>
    places.some(({ interfaces, leases }) => interfaces || leases.length > 0)
      ? NOTHING
      : unite(places.map(({ addresses }) => addresses)),
  ) as [Ranges, Ranges];
  if (sizeOf(from) !== 1 || sizeOf(to) !== 1 || typeof from[0] !== typeof to[0]) return undefined;
  const foreignEcho = single(typeof from[0] === "bigint" ? ECHO_REQUEST : ECHO_REQUEST_IPV6);
  const services = subtract(unite(set.services.map((part) => part.services)), foreignEcho);
  const [first = 0] = services;
  const isBare =
    serviceFields(first).protocol === protocolOf(first) &&
    services.join() === wholeProtocols(single(protocolOf(first))).join();
  if ((sizeOf(services) !== 1 && !isBare) || set.services.some(({ sourcePorts }) => !covers(sourcePorts, CLIENT_PORTS)))
    return undefined;
  const flow = flowOf([CORE, CORE, from[0] as Point, to[0] as Point, first, 0]);
  return { ...flow, ...(sourcePort !== undefined && { sourcePort }), ...(inInterface && { inInterface }) };
}
