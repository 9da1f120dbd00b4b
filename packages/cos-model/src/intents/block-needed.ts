// The addresses that a site cannot do without, and that `block` therefore skips.

import { mention } from "../policy/mention.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { internetLines, routedAddresses } from "../policy/model/internet.ts";
import { leasingInterfaces } from "../policy/model/leases.ts";
import type { Model } from "../policy/model/model.ts";
import { ownAddresses } from "../policy/reach/names.ts";
import { CORE, NO_ROUTE } from "../policy/space/boxes.ts";
import { forwardsOf } from "../policy/trace/published.ts";
import { kindOf, propertiesWhere, roleOf } from "../schema/schema.ts";
import { ALL_IPV4, holdsWholeFamily, MULTICAST, PRIVATE, PUBLIC, parseNetwork } from "../sets/addresses.ts";
import { covers, intersect, overlaps, type Ranges, sizeOf, subtract, unite } from "../sets/ranges.ts";
import { textOf } from "../tree/properties.ts";
import { addressesIn } from "./block-lists.ts";
import type { OwnAddress } from "./intent.ts";

interface Need {
  what: string;
  addresses: Ranges;
  /** Narrows which of the overlapping entries count. */
  isHitBy?(entry: Ranges): boolean;
}

/** DHCP and neighbour discovery come from these, or go to them. */
const ON_EVERY_LINK = unite([MULTICAST, addressesIn(["0.0.0.0", "255.255.255.255", "::", "fe80::/10"])]);

const isNarrow = (network: Ranges): boolean => sizeOf(network) <= (overlaps(network, ALL_IPV4) ? 256 : 2 ** 64);

function fixedNetworks({ resolver }: Model, { object }: Entry, property: string): Ranges[] {
  const list = textOf(object, property);
  if (list === undefined) return [];
  return resolver.networks(list).flatMap(({ value, doubt }) => (doubt || holdsWholeFamily(value) ? [] : [value]));
}

/** Gateways, tunnels' ends, pools, translated addresses, and the DNS, log and login servers. */
function namedHosts(model: Model): Need[] {
  const { catalogue } = model;
  const types = new Set(catalogue.entries.map(({ object }) => object.type));
  return [...types].flatMap((type) => {
    if (kindOf(type) === "address" || roleOf(type) === "route-learner") return [];
    // The routes tell which networks are inside. A neighbour on the provider's network may well be blocked.
    const properties = propertiesWhere(
      type,
      ({ target, bearing }) => target === "address" && bearing !== "matching",
    ).filter((property) => !["Network", "IPv6Network"].includes(property));
    return catalogue.enabled(type).flatMap((entry) =>
      properties.flatMap((property) => {
        const addresses = unite(fixedNetworks(model, entry, property));
        return addresses.length > 0 ? { what: `the ${property} of ${mention(entry)}`, addresses } : [];
      }),
    );
  });
}

/** A person may block one of the administrators' addresses, if we know that it is not ours. A feed may not. */
function administrators(model: Model, own: OwnAddress | undefined, isFeed: boolean): Need[] {
  if (own?.isSure && !isFeed) return [];
  return model.catalogue.withRole("management").flatMap((entry) =>
    fixedNetworks(model, entry, "Network")
      .filter(isNarrow)
      .map((addresses) => ({
        what: `the Network of ${mention(entry)}, where administrators log in`,
        addresses,
        isHitBy: (blocked: Ranges): boolean => isFeed || covers(blocked, addresses),
      })),
  );
}

function needsOf(model: Model, own: OwnAddress | undefined, isFeed: boolean): Need[] {
  const lines = new Set([CORE, ...internetLines(model)]);
  const inside = model.numbers.names.flatMap((name, number) =>
    lines.has(number)
      ? []
      : { what: `the network behind ${name}`, addresses: routedAddresses(model, (exit) => exit === number) },
  );
  const published = forwardsOf(model)
    .map(({ rule }) => ({ what: `the address of ${mention(rule.entry)}`, addresses: rule.filter.destination.sure }))
    .filter(({ addresses }) => isNarrow(addresses));
  // A provider's gateway often lies in a private or shared network, and lists of bogons hold those.
  const leases = leasingInterfaces(model.catalogue).map(({ name }) => ({
    what: `addresses that ${name} may lease`,
    addresses: subtract(model.resolver.outside, PUBLIC),
    isHitBy: (blocked: Ranges): boolean => !isNarrow(blocked),
  }));
  const learned = model.routing.tables.flatMap(({ stretches }) =>
    stretches.flatMap(({ addresses, exits }) =>
      exits.some((exit) => exit !== NO_ROUTE && !lines.has(exit)) ? [intersect(addresses, PRIVATE)] : [],
    ),
  );
  return [
    {
      what: own?.isSure ? "our own login" : "an address that our own login may come from",
      addresses: unite(own?.candidates.map((each) => parseNetwork(each) ?? []) ?? []),
    },
    { what: "the firewall's own address", addresses: ownAddresses(model.routing) },
    ...inside,
    ...namedHosts(model),
    ...published,
    ...administrators(model, own, isFeed),
    { what: "addresses that every local network uses", addresses: ON_EVERY_LINK },
    ...leases,
    {
      what: "private networks that may be inside",
      addresses: unite(learned),
      isHitBy: (blocked) => isFeed || sizeOf(blocked) > 1,
    },
  ];
}

/** Gives what an entry covers that the site needs, if anything. */
export function findNeeded(
  model: Model,
  own: OwnAddress | undefined,
  isFeed: boolean,
): (entry: string) => string | undefined {
  const needs = needsOf(model, own, isFeed);
  const all = unite(needs.map(({ addresses }) => addresses));
  return (entry) => {
    const blocked = addressesIn([entry]);
    if (!overlaps(all, blocked)) return undefined;
    return needs.find(({ addresses, isHitBy }) => overlaps(addresses, blocked) && (isHitBy?.(blocked) ?? true))?.what;
  };
}
