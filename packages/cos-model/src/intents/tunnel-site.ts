// What one firewall brings to a tunnel: the address that it is called at, and the networks behind it.
import { listed } from "../policy/across/mismatches.ts";
import { type Outline, outlineOf, type Port } from "../policy/across/outline.ts";
import { isVpn } from "../policy/model/internet.ts";
import { takesLease } from "../policy/model/leases.ts";
import type { Policy } from "../policy/policy.ts";
import { placeCalled } from "../policy/reach/names.ts";
import { CORE } from "../policy/space/boxes.ts";
import { quoted, someOf } from "../policy/words.ts";
import { ALL_IPV4, PUBLIC } from "../sets/addresses.ts";
import { covers, intersect, NOTHING, overlaps, type Ranges, sizeOf, subtract, unite } from "../sets/ranges.ts";
import { textOf } from "../tree/properties.ts";
import { Refusal } from "./intent.ts";

export interface TunnelSite {
  name: string;
  policy: Policy;
  outline: Outline;
  /** Its public address on the line of its usual default route. Empty if it is leased, or behind another router's NAT. */
  address: Ranges;
  /** What the tunnel is to carry for it. */
  networks: Ranges;
  /** The interfaces that those lie behind. */
  interfaces: string[];
  /** The networks without its own addresses, and without the clients of a VPN that borrow addresses there. */
  hosts: Ranges;
}

function fixedAddressOf({ model }: Policy, { ways, lines }: Outline): Ranges {
  const line = ways.find(({ isDefault, exit }) => isDefault && lines.includes(exit))?.exit;
  if (line === undefined) throw new Refusal("It has no default route to the internet. Give it one first.");
  const entry = model.catalogue.find("interface", line);
  const own = entry && !takesLease(entry) ? textOf(entry.object, "IP") : undefined;
  const address = own ? model.resolver.addresses(own).sure : NOTHING;
  return sizeOf(address) === 1 && covers(PUBLIC, address) ? address : NOTHING;
}

function lanOf({ ports, lines, ways }: Outline, option: string): Port {
  const inside = ports.filter(
    (port) =>
      !lines.includes(port.name) &&
      ways.some(({ exit, addresses }) => exit === port.name && overlaps(addresses, intersect(port.network, ALL_IPV4))),
  );
  const [lan, rival] = inside.length === 1 ? inside : inside.filter((port) => /^lan/i.test(port.name));
  if (lan && !rival) return lan;
  const choices = inside.map((port) => `${port.name} has ${listed(intersect(port.network, ALL_IPV4))}`);
  const there = choices.length > 0 ? `: ${someOf(choices)}` : "";
  throw new Refusal(`It is not clear which network is its LAN${there}. Name it with ${option}.`);
}

function networksOf(item: string, { model }: Policy, { ports }: Outline, option: string): Ranges {
  const { kind, addresses, interfaces } = placeCalled(model, item);
  const connected = ports.filter(
    ({ name }) => interfaces && overlaps(interfaces, model.resolver.interfaces(name).sure),
  );
  const all = unite([addresses, ...connected.map(({ network }) => network)]);
  const networks = interfaces ? intersect(all, ALL_IPV4) : all;
  if (kind === "any" || kind === "internet" || networks.length === 0 || !covers(ALL_IPV4, networks))
    throw new Refusal(`${option} takes IPv4 networks behind the firewall, and ${quoted(item)} is not one.`);
  return networks;
}

/** `items` are in the notation of `reach`, and come from `option`. Without them it is the LAN. */
export function tunnelSiteOf(name: string, policy: Policy, items: string[] | undefined, option: string): TunnelSite {
  const { model } = policy;
  const outline = outlineOf(policy);
  const address = fixedAddressOf(policy, outline);
  const networks = items
    ? unite(items.map((item) => networksOf(item, policy, outline, option)))
    : intersect(lanOf(outline, option).network, ALL_IPV4);
  const inward = outline.ways.filter(
    ({ exit, isDefault, addresses }) => !isDefault && !outline.lines.includes(exit) && overlaps(addresses, networks),
  );
  const connected = unite(outline.ports.map(({ network }) => network));
  // Such clients have rules of their own, which the tunnel must not widen.
  const ways = inward.filter(
    ({ exit, addresses }) => !isVpn(model, model.numbers.find(exit)) || !covers(connected, addresses),
  );
  const own = model.routing.behind(CORE).sure;
  const hosts = subtract(intersect(networks, unite(ways.map(({ addresses }) => addresses))), own);
  const elsewhere = subtract(networks, unite([own, ...inward.map(({ addresses }) => addresses)]));
  if (elsewhere.length > 0 || hosts.length === 0) {
    const stray = listed(elsewhere.length > 0 ? elsewhere : networks);
    throw new Refusal(`${stray} is no network behind it. ${option} takes those that it routes inwards.`);
  }
  return { name, policy, outline, address, networks, hosts, interfaces: [...new Set(ways.map(({ exit }) => exit))] };
}
