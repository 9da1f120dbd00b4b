// A request, cut into the parts that one rule each can say.

import { internetLines, routedAddresses } from "../../policy/model/internet.ts";
import type { Model } from "../../policy/model/model.ts";
import type { Area } from "../../policy/reach/goals.ts";
import type { Place } from "../../policy/reach/names.ts";
import { addressesOf, networkPlace } from "../../policy/reach/names.ts";
import { boxesOf, type PacketSet } from "../../policy/reach/packet-set.ts";
import { ANY_INTERFACE, type Box, CORE, IN } from "../../policy/space/boxes.ts";
import { ALL_IPV4, FAMILIES, formatAddress, MULTICAST } from "../../sets/addresses.ts";
import { intersect, NOTHING, numbersIn, overlaps, type Ranges, single, subtract, unite } from "../../sets/ranges.ts";
import { Refusal } from "../intent.ts";
import { withoutFirewall } from "./links.ts";

/** One end of a rule. */
export interface End {
  /** What was asked for. */
  places: Place[];
  /** Undefined for `any`. */
  interfaces: number[] | undefined;
  /** Undefined for all of the family. */
  addresses: Ranges | undefined;
}

export interface Part {
  family: Ranges;
  from: End;
  to: End;
  /** The packets that it is for. */
  set: PacketSet;
  /** In the notation of `reach`. */
  services: readonly string[];
  leavesByLine: boolean;
}

const hasLease = (places: readonly Place[]): boolean => places.some(({ leases }) => leases.length > 0);

/** It stands for very many addresses, which nobody has named. */
export const isWord = ({ kind }: Place): boolean => kind === "any" || kind === "internet";

function narrowed(place: Place, to: Ranges, keepsLeases: boolean): Place {
  const { own, ...rest } = place;
  const [addresses, hosts] = [intersect(place.addresses, to), intersect(place.hosts, to)];
  return { ...rest, addresses, hosts, leases: keepsLeases ? place.leases : [] };
}

/** Addresses are one end, and whole interfaces another. `internet` is all that lies behind the lines. */
function endsOf(model: Model, all: readonly Place[], family: Ranges): End[] {
  const places = all
    .map((place) => narrowed(place, family, family === ALL_IPV4))
    .filter(({ addresses, leases }) => addresses.length + leases.length > 0);
  const any = places.filter(({ kind }) => kind === "any");
  if (any.length > 0) return [{ places: any, interfaces: undefined, addresses: undefined }];
  const wholes = places.filter(({ kind }) => kind === "interface" || kind === "internet");
  const named = places.filter((place) => !wholes.includes(place));
  const interfaces = wholes.flatMap((place) => (place.interfaces ? numbersIn(place.interfaces) : internetLines(model)));
  return [
    { places: named, interfaces: undefined, addresses: addressesOf(named) },
    { places: wholes, interfaces: [...new Set(interfaces)], addresses: undefined },
  ].filter((end) => end.places.length > 0 && end.interfaces?.length !== 0);
}

/** `any` if the firewall itself is among them, or one that has no name. */
function namedInterfaces({ routing }: Model, interfaces: readonly number[]): number[] | undefined {
  const each = [...new Set(interfaces)].sort((a, b) => a - b);
  const isNamed = each.every((number) => routing.interfaces.has(number) && (number !== CORE || each.length === 1));
  return isNamed && each.length > 0 ? each : undefined;
}

function pairsOfEnds(model: Model, set: PacketSet): { family: Ranges; from: End; to: End }[] {
  return FAMILIES.flatMap((family) =>
    endsOf(model, set.sources, family).flatMap((from) =>
      endsOf(model, set.destinations, family).map((to) => ({ family, from, to })),
    ),
  );
}

function partOf(set: PacketSet, services: readonly string[], ends: Pick<Part, "family" | "from" | "to">): Part {
  const own = { ...set, sources: ends.from.places, destinations: ends.to.places };
  return { ...ends, set: own, services, leavesByLine: false };
}

/** An allow names its interfaces, and what leaves by a line has a rule of its own, for the sake of NAT. */
export function partsToAllow(model: Model, set: PacketSet, services: readonly string[]): Part[] {
  const { routing, numbers } = model;
  const lines = internetLines(model);
  const inside = subtract(
    routedAddresses(model, (exit) => !lines.includes(exit)),
    MULTICAST,
  );
  return pairsOfEnds(model, set).flatMap(({ family, from, to }) => {
    const boxes = boxesOf(model, { ...set, sources: from.places }, "routed", family);
    const arrivals = numbersIn(unite(boxes.map((box) => box[IN])));
    const source = from.addresses ? { ...from, interfaces: namedInterfaces(model, arrivals) } : from;
    const tables = [...new Set(arrivals.map((arrival) => routing.tableOf(arrival)))];
    const meant = withoutFirewall(model, to.places);
    const wanted = addressesOf(meant);
    const routedTo = (exit: number): Ranges =>
      intersect(wanted, unite(tables.map((table) => routing.behind(exit, table).maybe)));
    const outward = unite(lines.map(routedTo));

    const [astray] = to.places.some(isWord) ? [] : intersect(outward, inside);
    const line = lines.find((each) => astray !== undefined && overlaps(routedTo(each), single(astray)));
    const isSure = tables.some((table) => overlaps(routing.behind(line ?? CORE, table).sure, single(astray ?? -1)));
    if (astray !== undefined && line !== undefined && isSure && !to.interfaces?.includes(line))
      throw new Refusal(
        `The routing table of that source sends ${formatAddress(astray)} out by ${numbers.names[line]}, so no rule can let it through. Add a route first.`,
      );

    const exits = [...routing.interfaces].filter((exit) => !lines.includes(exit) && routedTo(exit).length > 0);
    const isLeased = hasLease(to.places);
    const inward = unite([subtract(wanted, outward), ...exits.map(routedTo)]);
    const inner = isLeased ? [...exits, CORE] : exits;
    // One rule for both the firewall and a network needs `any` interface, and would take the NAT rule's packets too.
    const isMixed = to.addresses && outward.length > 0 && inner.includes(CORE) && inner.some((exit) => exit !== CORE);
    const exitGroups = isMixed && !routing.isPartial ? [inner.filter((exit) => exit !== CORE), [CORE]] : [inner];
    const sides = [
      {
        leavesByLine: true,
        keepsLeases: false,
        addresses: outward,
        interfaces: to.interfaces?.filter((each) => lines.includes(each)) ?? lines,
      },
      ...exitGroups.map((group) => ({
        leavesByLine: false,
        keepsLeases: isLeased && group.includes(CORE),
        addresses: exitGroups.length > 1 ? unite(group.map(routedTo)) : inward,
        interfaces:
          to.interfaces?.filter((each) => !lines.includes(each)) ??
          (routing.isPartial ? undefined : namedInterfaces(model, group)),
      })),
    ];
    return sides.flatMap(({ leavesByLine, keepsLeases, addresses, interfaces }) => {
      if ((addresses.length === 0 && !keepsLeases) || interfaces?.length === 0) return [];
      const places = meant.map((place) => narrowed(place, addresses, keepsLeases));
      const part = partOf(set, services, { family, from: source, to: { ...to, interfaces } });
      return { ...part, set: { ...part.set, destinations: places }, leavesByLine };
    });
  });
}

/** To reach the firewall's address on an interface is to reach that interface. */
function ownPlaces({ catalogue, resolver }: Model, places: readonly Place[]): Place[] {
  return places.flatMap(({ own }): Place[] => {
    const leased = (own?.lines ?? []).map((line): Place => {
      const name = String(catalogue.find("interface", line)?.object.properties.IP);
      return { kind: "address", name, addresses: resolver.addresses(name).sure, hosts: NOTHING, leases: [line] };
    });
    return own ? [networkPlace(own.addresses), ...leased] : [];
  });
}

/**
 * A deny goes by addresses wherever they arrive. With `byAddress`, it does so for the networks behind an inner
 * interface too, which another routing table may send elsewhere.
 */
export function partsToDeny(model: Model, set: PacketSet, services: readonly string[], byAddress: boolean): Part[] {
  const isInner = ({ interfaces }: Place): boolean =>
    interfaces !== undefined && !numbersIn(interfaces).some((each) => model.routing.defaultExits.has(each));
  const destinations = [
    ...set.destinations.map((place): Place => (byAddress && isInner(place) ? { ...place, kind: "literal" } : place)),
    ...ownPlaces(model, set.destinations),
  ];
  return pairsOfEnds(model, { ...set, destinations }).map((ends) => partOf(set, services, ends));
}

/** The packets that a part may change. They follow from the request, and not from the objects that are written. */
export function areasOf(model: Model, { family, from, to, set }: Part): Area[] {
  const { routing, resolver } = model;
  const behind = (interfaces: number[]): Ranges =>
    unite(interfaces.flatMap((exit) => routing.tables.map((table) => routing.behind(exit, table).maybe)));
  const isWhole = to.places.some(({ kind }) => kind === "any");
  const destinations = to.addresses ?? (isWhole || !to.interfaces ? family : intersect(behind(to.interfaces), family));
  const arrivals = from.addresses || !from.interfaces ? ANY_INTERFACE : unite(from.interfaces.map(single));
  const sources = from.addresses && !hasLease(from.places) ? from.addresses : family;
  const boxesTo = (addresses: Ranges): Box[] =>
    set.services.map(({ services, sourcePorts }) => [
      arrivals,
      ANY_INTERFACE,
      sources,
      addresses,
      services,
      sourcePorts,
    ]);
  const leases = new Set(to.places.flatMap((place) => place.leases));
  return [
    ...boxesTo(destinations).map((box) => ({ box })),
    ...[...leases].flatMap((lease) => boxesTo(resolver.outside).map((box) => ({ box, lease }))),
  ];
}
