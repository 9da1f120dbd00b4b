import { ALL_ADDRESSES, PRIVATE, shift } from "../../sets/addresses.ts";
import { has, NOTHING, overlaps, type Point, pairsOf } from "../../sets/ranges.ts";
import { hasPorts, portOf, WITH_PORTS } from "../../sets/services.ts";
import {
  type Box,
  CORE,
  DESTINATION,
  EVERYTHING,
  OUT,
  type Packet,
  SERVICE,
  SOURCE,
  withAxis,
} from "../space/boxes.ts";
import type { Network } from "./network.ts";
import { type Mapping, mappedInto, natAddressOf, type Rewrite, type Rewrites, rewritesOf } from "./rewrites.ts";
import type { RoutingTable } from "./routing-table.ts";
import type { Rule } from "./rule.ts";

/** Where an allowed packet ends up. */
export interface Delivery {
  /** The interfaces by which it may leave, after translation. */
  leavesBy: readonly number[];
  source?: { rule: Rule; to: Mapping } | undefined;
  destination?: { rule: Rule; to: Mapping } | undefined;
  /** The new destination port. */
  port?: { number: number; isTransposed: boolean } | undefined;
}

/** Undefined for an address that cannot be told. */
export function mapAddress(mapping: Mapping | undefined, address: Point): Point | undefined {
  if (!mapping) return address;
  return mapping.kind === "one" ? mapping.address : mapping.kind === "shift" ? shift(address, mapping.by) : undefined;
}

/** Those of the rule's rewrites that apply to the packet. */
export function rewritesFor(rule: Rule, packet: Packet, network: Network): Rewrites {
  const { source, destination } = rewritesOf(rule, network);
  const onlyTo = source?.onlyTo;
  const applies = !onlyTo || (has(PRIVATE, packet[SOURCE]) && has(onlyTo, packet[DESTINATION]));
  return { source: applies ? source : undefined, destination };
}

function newPort({ port }: Rewrite, { filter }: Rule, service: Point): Delivery["port"] {
  const protocolStart = Number(service) - portOf(service);
  if (!port || !hasPorts(service)) return undefined;
  if (!port.isTransposed) return { number: port.base, isTransposed: false };
  const { services = NOTHING } = filter.service.maybe.find((part) => has(part.services, service)) ?? {};
  const lowest = services.find((edge, at) => at % 2 === 0 && edge >= protocolStart && edge <= service) ?? protocolStart;
  return { number: port.base + Number(service) - Number(lowest), isTransposed: true };
}

/** A translated destination is routed anew. */
export function exitsTo(mapping: Mapping, destination: Point, table: RoutingTable): readonly number[] {
  const address = mapAddress(mapping, destination);
  if (address !== undefined) return table.lookUp(address).exits;
  const among = mapping.kind === "unknown" ? mapping.among : ALL_ADDRESSES;
  return [...new Set(table.stretches.flatMap(({ addresses, exits }) => (overlaps(addresses, among) ? exits : [])))];
}

export function natAddressOn(exits: readonly number[], network: Network): Mapping {
  const name = exits.length === 1 ? network.numbers.names[exits[0] as number] : undefined;
  return natAddressOf(network.catalogue.find("interface", name ?? ""), network);
}

/** `passed` are the rules that matched, in order. The first to translate a side decides that side. */
export function deliveryOf(passed: readonly Rule[], packet: Packet, table: RoutingTable, network: Network): Delivery {
  const delivery: Delivery = { leavesBy: [passed.at(-1)?.builtIn === "vpn" ? CORE : Number(packet[OUT])] };
  for (const rule of passed) {
    const { source, destination } = rewritesFor(rule, packet, network);
    if (source) delivery.source ??= { rule, to: source.to };
    if (!destination || delivery.destination) continue;
    delivery.destination = { rule, to: destination.to };
    delivery.port = newPort(destination, rule, packet[SERVICE]);
    delivery.leavesBy = exitsTo(destination.to, packet[DESTINATION], table);
  }
  if (delivery.source?.to.kind === "interface" && typeof packet[SOURCE] === "number")
    delivery.source.to = natAddressOn(delivery.leavesBy, network);
  return delivery;
}

/** Where a rule's translation, or the route of what it translates, changes within the packets that it matches. */
export function deliveryEdges(rule: Rule, network: Network): Box[] {
  const { source, destination } = rewritesOf(rule, network);
  const edges = source?.onlyTo ? [withAxis(withAxis(EVERYTHING, SOURCE, PRIVATE), DESTINATION, source.onlyTo)] : [];
  // Only TCP and UDP have a port to translate, and each range of a service counts from its own start.
  const ranges = destination?.port
    ? [...WITH_PORTS, ...rule.filter.service.maybe.flatMap(({ services }) => pairsOf(services))]
    : [];
  edges.push(...ranges.map((range) => withAxis(EVERYTHING, SERVICE, range)));
  if (destination?.to.kind !== "shift") return edges;
  return edges.concat(
    network.routing.tables.flatMap(({ stretches }) =>
      stretches.map(({ addresses }) =>
        withAxis(EVERYTHING, DESTINATION, mappedInto(destination.to, { sure: addresses, maybe: addresses }).sure),
      ),
    ),
  );
}

export function mappingKey(mapping: Mapping | undefined): string {
  if (!mapping || mapping.kind === "interface") return mapping?.kind ?? "";
  if (mapping.kind === "unknown") return `${mapping.words} ${mapping.among} ${mapping.basis}`;
  return mapping.kind === "one" ? `=${mapping.address}` : `+${mapping.by}`;
}
