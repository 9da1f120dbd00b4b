import { propertiesWhere } from "../../schema/schema.ts";
import { holdsWholeFamily, MULTICAST, PUBLIC } from "../../sets/addresses.ts";
import { NOTHING, overlaps, type Point, type Ranges, sizeOf, subtract, unite } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import { Catalogue } from "../model/catalogue.ts";
import { InterfaceNumbers } from "../model/interface-numbers.ts";
import { internetLines } from "../model/internet.ts";
import { leasingInterfaces } from "../model/leases.ts";
import { isDown } from "../model/links.ts";
import { compileNetwork, type Network } from "../model/network.ts";
import type { Route } from "../model/route-sources.ts";
import { compileRoutingRules } from "../model/routing-rules.ts";
import type { Policy } from "../policy.ts";
import { CORE } from "../space/boxes.ts";
import { clusterIn } from "../upkeep.ts";
import { type TunnelEnd, tunnelEndsOf } from "./tunnel-end.ts";

export interface Port {
  name: string;
  /** Its own, and those that it publishes. */
  addresses: Ranges;
  network: Ranges;
}

export interface Way {
  addresses: Ranges;
  exit: string;
  gateway: Point | undefined;
  isDefault: boolean;
}

/** What other firewalls can see of one. It is small, and does not keep the configuration in memory. */
export interface Outline {
  own: Ranges;
  ports: Port[];
  ways: Way[];
  /** The interfaces towards the internet. */
  lines: string[];
  /** The internet knows it by an address that its file does not tell: a leased one, or that of a router with NAT. */
  isAddressHidden: boolean;
  tunnels: TunnelEnd[];
  /** The same for both nodes of an HA pair with a public address. */
  cluster: string | undefined;
}

/** Undefined if the route has none, or the file does not tell its address. */
export function gatewayOf({ gateway }: Route, { resolver }: Network): Point | undefined {
  const addresses = gateway === undefined ? NOTHING : resolver.addresses(gateway).sure;
  return sizeOf(addresses) === 1 ? addresses[0] : undefined;
}

function portsOf({ catalogue, resolver }: Network): Port[] {
  const published = catalogue.enabled("ARPND").filter(({ object }) => textOf(object, "Mode") !== "Static");
  const addressesIn = (lists: (string | undefined)[]): Ranges =>
    unite(lists.map((list) => (list ? resolver.addresses(list).sure : NOTHING)));
  return catalogue
    .withRole("port")
    .filter((entry) => !isDown(entry, catalogue))
    .map(({ object, name }) => ({
      name,
      addresses: addressesIn([
        ...propertiesWhere(object.type, ({ isOwnAddress }) => isOwnAddress).map((key) => textOf(object, key)),
        ...published.map((arp) => (textOf(arp.object, "Interface") === name ? textOf(arp.object, "IP") : undefined)),
      ]),
      network: addressesIn([textOf(object, "Network"), textOf(object, "IPv6Network")]),
    }));
}

function draw({ configuration }: Policy): Outline {
  // The rules are left uncompiled, since most firewalls of a fleet lie on no path.
  const network = compileNetwork(new Catalogue(configuration), new InterfaceNumbers());
  const { catalogue, routing, numbers } = network;
  // This makes the tables that only a routing rule uses.
  compileRoutingRules(network);
  const ports = portsOf(network);
  const ways = routing.tables
    .flatMap(({ stretches }) => stretches)
    .flatMap(({ addresses, route }): Way[] => {
      if (!route || route.exit <= CORE) return [];
      const exit = numbers.names[route.exit] as string;
      return [{ addresses, exit, gateway: gatewayOf(route, network), isDefault: holdsWholeFamily(route.network) }];
    });
  const lines = internetLines(network).map((exit) => numbers.names[exit] as string);
  const own = unite([subtract(routing.behind(CORE).sure, MULTICAST), ...ports.map(({ addresses }) => addresses)]);
  const isBehindNat = ports.some(({ name, addresses }) => lines.includes(name) && !overlaps(addresses, PUBLIC));
  const pair = clusterIn(catalogue);
  return {
    // A slice of the file's text would keep the whole file in memory.
    ...structuredClone({ own, ports, ways, lines }),
    isAddressHidden: isBehindNat || leasingInterfaces(catalogue).length > 0,
    tunnels: tunnelEndsOf(network),
    cluster: pair && overlaps(own, PUBLIC) ? `${Number(textOf(pair.object, "ClusterID"))} ${own}` : undefined,
  };
}

const drawn = new WeakMap<Policy, Outline>();

export function outlineOf(policy: Policy): Outline {
  const outline = drawn.get(policy) ?? draw(policy);
  drawn.set(policy, outline);
  return outline;
}

export interface Site extends Outline {
  name: string;
  /** The nodes of an HA pair share it. */
  unit: string;
}

/** Each node's HA peer, by name. */
export type HaPeers = ReadonlyMap<string, string>;

export function sitesOf(outlines: ReadonlyMap<string, Outline>, haPeers: HaPeers = new Map()): Site[] {
  const sites: Site[] = [];
  for (const [name, outline] of outlines) {
    const twin = sites.find(
      (site) => site.name === haPeers.get(name) || (site.cluster !== undefined && site.cluster === outline.cluster),
    );
    sites.push({ ...outline, name, unit: twin?.unit ?? name });
  }
  return sites;
}
