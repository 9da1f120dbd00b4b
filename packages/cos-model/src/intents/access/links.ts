// What a request takes in without meaning to: the firewall's own address in a network, and neighbours on one link.

import type { Model } from "../../policy/model/model.ts";
import { addressesOf, ownAddresses, type Place } from "../../policy/reach/names.ts";
import type { PacketSet } from "../../policy/reach/packet-set.ts";
import { someOf } from "../../policy/words.ts";
import { formatNetworks, holdsWholeFamily } from "../../sets/addresses.ts";
import { covers, subtract } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";

/** Whoever opens a network does not mean the firewall's own address in it. */
export function withoutFirewall({ routing }: Model, destinations: readonly Place[]): Place[] {
  const own = ownAddresses(routing);
  return destinations.map((place) => {
    const isNetwork = (place.kind === "address" || place.kind === "literal") && !holdsWholeFamily(place.addresses);
    const addresses = subtract(place.addresses, subtract(own, place.hosts));
    return isNetwork && addresses.length > 0 ? { ...place, addresses } : place;
  });
}

export function describeLeftOut(typed: PacketSet, meant: PacketSet): string[] {
  const own = subtract(addressesOf(typed.destinations), addressesOf(meant.destinations));
  return own.length > 0 ? [`The firewall's own ${someOf(formatNetworks(own), 3)} counts only if you name it.`] : [];
}

/** No rule sees what one host sends to another on its own link. */
export function describeNeighbours(model: Model, { sources, destinations }: PacketSet): string[] {
  const { catalogue, resolver, routing } = model;
  const [from, to] = [addressesOf(sources), addressesOf(destinations)];
  if (covers(ownAddresses(routing), to)) return [];
  const link = catalogue
    .enabled((type) => ["Ethernet", "VLAN", "LinkAggregation"].includes(type))
    .find(({ object }) => {
      const { sure } = resolver.addresses(textOf(object, "Network") ?? "");
      return !holdsWholeFamily(sure) && covers(sure, from) && covers(sure, to);
    });
  return link ? [`Both ends are on ${link.name}, where hosts reach each other without passing the firewall.`] : [];
}
