// What a request to publish stands for on one firewall.

import type { Entry } from "../policy/model/catalogue.ts";
import { internetLines, routedAddresses } from "../policy/model/internet.ts";
import { takesLease } from "../policy/model/leases.ts";
import type { Model } from "../policy/model/model.ts";
import { ownAddresses, type Place, placeCalled, servicesCalled } from "../policy/reach/names.ts";
import { CORE, NO_ROUTE } from "../policy/space/boxes.ts";
import { quoted, someOf } from "../policy/words.ts";
import { ALL_IPV4, formatAddress, formatNetworks, MULTICAST } from "../sets/addresses.ts";
import {
  covers,
  has,
  intersect,
  NOTHING,
  overlaps,
  type Point,
  pairsOf,
  type Ranges,
  sizeOf,
  subtract,
  unite,
} from "../sets/ranges.ts";
import { ALL_PORTS, hasPorts, onPorts, PROTOCOLS, portOf, protocolOf } from "../sets/services.ts";
import { itemsOf, textOf } from "../tree/properties.ts";
import { Refusal } from "./intent.ts";

/** An outside address, and the line on which its packets arrive. */
export interface Entrance {
  line: Entry;
  arrival: number;
  /** Left out if the line leases it. */
  address?: Ranges;
  /** How a rule names the line's own address. */
  reference?: string;
}

export interface Ports {
  outside: Ranges;
  /** What is added to an outside port to get the host's. */
  shift: number;
}

const isOneIPv4 = ({ addresses, leases, kind }: Place): boolean =>
  kind !== "interface" && leases.length === 0 && sizeOf(addresses) === 1 && covers(ALL_IPV4, addresses);

export function insideHost(model: Model, typed: string): Place {
  const place = placeCalled(model, typed);
  if (!isOneIPv4(place))
    throw new Refusal(`${quoted(typed)} is not one IPv4 host. Give its address, or a name for just that.`);
  const { exits } = model.routing.main.lookUp(place.addresses[0] as Point);
  if (exits.includes(CORE))
    throw new Refusal(
      `${quoted(typed)} is the firewall's own address, or a multicast one. Give a host behind the firewall.`,
    );
  if (exits.some((exit) => exit === NO_ROUTE || internetLines(model).includes(exit)))
    throw new Refusal(
      `The routing table main has no route inwards to ${quoted(typed)}. Check the address, or add a route first.`,
    );
  return place;
}

export function portsOf(model: Model, service: string[], as: string[] | undefined): Ports {
  const [inside, outside] = [service, as ?? service].map((items) =>
    // A forward is for IPv4.
    subtract(
      unite(items.flatMap((item) => servicesCalled(model, item)).map(({ services }) => services)),
      onPorts(PROTOCOLS.icmpv6, ALL_PORTS),
    ),
  ) as [Ranges, Ranges];
  if (inside.length === 0 || outside.length === 0)
    throw new Refusal("A forward is for IPv4. Give another service than ICMPv6.");
  const shift = Number(inside[0]) - Number(outside[0]);
  const pairs = pairsOf(outside);
  // A rule has one new port, from which a range counts. TCP and UDP may share it.
  const isOneRange = pairs.every(
    ([from, to]) =>
      hasPorts(from) &&
      [Number(to) - 1, Number(from) + shift, Number(to) - 1 + shift].every(
        (each) => protocolOf(each) === protocolOf(from),
      ) &&
      portOf(from) === portOf(outside[0] as Point),
  );
  if (outside.map((edge) => Number(edge) + shift).join() !== inside.join() || (shift !== 0 && !isOneRange))
    throw new Refusal(
      "--as needs one port or range of TCP or UDP, of the same protocol and size as the host's. Publish other ports one at a time.",
    );
  return { outside, shift };
}

function entranceOf({ resolver, numbers }: Model, line: Entry): Entrance[] {
  const reference = textOf(line.object, "IP");
  if (reference === undefined) return [];
  const entrance = { line, arrival: numbers.of(line.name), reference };
  if (takesLease(line)) return [entrance];
  const address = resolver.addresses(reference).sure;
  return sizeOf(address) === 1 ? [{ ...entrance, address }] : [];
}

/** Without an address, that of each line to the internet. */
export function entrancesOf(model: Model, typed: string | undefined): Entrance[] {
  const { catalogue, numbers, routing, resolver } = model;
  const lines = internetLines(model).flatMap((each) => catalogue.find("interface", numbers.names[each] ?? "") ?? []);
  const own = lines.flatMap((line) => entranceOf(model, line));
  if (own.length === 0)
    throw new Refusal(
      "No interface has both a default route and an IPv4 address, so there is nothing to publish on. Set up the line first.",
    );
  if (typed === undefined) return own;

  const place = placeCalled(model, typed);
  const isOne = isOneIPv4(place);
  const named = own.filter(({ line, arrival, address }) =>
    place.interfaces
      ? has(place.interfaces, arrival)
      : place.leases.includes(line.name) || (isOne && address && covers(address, place.addresses)),
  );
  if (named.length > 0) return named;
  const isInside = overlaps(
    place.addresses,
    routedAddresses(model, (exit) => exit !== CORE && !internetLines(model).includes(exit)),
  );
  const isOfInterface = catalogue
    .withRole("port")
    .some(({ object }) => overlaps(resolver.addresses(textOf(object, "IP") ?? "").sure, place.addresses));
  if (!isOne || isInside || isOfInterface || overlaps(place.addresses, MULTICAST))
    throw new Refusal(
      `${quoted(typed)} is not one outside address. Give one, or a line: ${someOf(own.map(({ line }) => line.name))}.`,
    );

  const address = place.addresses;
  const shown = formatAddress(address[0] as Point);
  const onLink = own.find(({ arrival }) => overlaps(routing.lines.get(arrival) ?? NOTHING, address));
  const routes = catalogue
    .withRole("route")
    .filter(
      ({ object }) =>
        textOf(object, "Interface") === "core" &&
        covers(resolver.addresses(textOf(object, "Network") ?? "").sure, address),
    );
  const answering = own.filter(({ arrival }) =>
    routes.some(
      ({ object }) =>
        textOf(object, "ProxyARPAllInterfaces") === "True" ||
        itemsOf(object, "ProxyARPInterfaces").some((each) => has(resolver.interfaces(each).sure, arrival)),
    ),
  );
  // The provider asks by ARP for an address in the line's own network, and routes any other to the line.
  if (!covers(ownAddresses(routing), address) || (onLink && !answering.includes(onLink))) {
    const arp = onLink ? ` ProxyARPInterfaces=${onLink.line.name}` : "";
    throw new Refusal(
      `The firewall does not answer at ${shown}. If that address is yours and nothing else has it, the routing table main needs: Route Interface=core Network=${shown}${arp}. Then publish again.`,
    );
  }
  return (onLink ? [onLink] : answering.length > 0 ? answering : own).map(({ line, arrival }) => ({
    line,
    arrival,
    address,
  }));
}

/** The IPv4 sources that were asked for. They must lie outside, since a forward is made for a line. */
export function outsideSources(model: Model, places: readonly Place[]): Ranges {
  const lines = internetLines(model);
  const inside = routedAddresses(model, (exit) => !lines.includes(exit));
  const addresses = unite(places.map((place) => place.addresses));
  const misplaced = unite([intersect(addresses, inside), subtract(addresses, ALL_IPV4)]);
  if (places.some(({ interfaces, leases }) => interfaces || leases.length > 0))
    throw new Refusal("--source takes addresses, and no interface or leased address. Choose a line with --address.");
  if (misplaced.length > 0)
    throw new Refusal(
      `${someOf(formatNetworks(misplaced), 3)} is no IPv4 source on the internet. Leave it out, and use allow to let it reach the host directly.`,
    );
  return addresses;
}
