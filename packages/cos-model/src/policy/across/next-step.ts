// Where a packet goes after a firewall has let it out.
import { formatAddress, formatNetworks, PUBLIC } from "../../sets/addresses.ts";
import { has, overlaps, type Point } from "../../sets/ranges.ts";
import { someOf } from "../words.ts";
import type { Departure } from "./departure.ts";
import { compareEnds, type Mismatch } from "./mismatches.ts";
import type { Port, Site } from "./outline.ts";
import { entrancesTo } from "./owners.ts";
import { describeEnd, type End, type Pairing } from "./pairing.ts";

export type Link = "tunnel" | "network" | "internet";

export interface Crossing {
  kind: "crosses";
  link: Link;
  to: Site;
  /** Undefined for the interface that the source is routed to. */
  arrival: string | undefined;
  /** Public addresses show it, so no other firewall could be meant. */
  isCertain: boolean;
  /** What was taken for granted. */
  notes: string[];
  mismatches: Mismatch[];
}

export interface Stop {
  /** `arrives` at its destination, `leaves` the firewalls that we know, or its next step is `ambiguous` or `unknown`. */
  kind: "arrives" | "leaves" | "ambiguous" | "unknown";
  clause: string;
  candidates?: string[];
}

export function ambiguous(what: string, candidates: string[], fix = "Narrow the search with --tag"): Stop {
  return { kind: "ambiguous", clause: `${what}: ${someOf(candidates, 10)}. ${fix}`, candidates };
}

function throughTunnel(end: End, { source, destination }: Departure, pairing: Pairing): Crossing | Stop {
  const all = pairing.otherEnds(end);
  const carrying = all.filter(
    ({ end: other }) => has(other.local, destination) && (source === undefined || has(other.remote, source)),
  );
  const fits = carrying.length > 0 || end.isRoaming ? carrying : all;
  const [fit, rival] = fits;
  const tunnel = describeEnd(end);
  if (!fit) {
    const called = pairing.calledBy(end);
    if (called)
      return { kind: "unknown", clause: `${tunnel} calls ${called.name}, which has no tunnel that leads back` };
    const peer = end.hasOpenPeer ? "" : ` to ${formatNetworks(end.peers).join()}`;
    return { kind: "leaves", clause: `It leaves what we know by the tunnel ${tunnel}${peer}` };
  }
  const { end: other, by } = fit;
  const names = fits.map((each) => describeEnd(each.end));
  if (rival) {
    const isOneFirewall = fits.every((each) => each.end.site === other.site);
    const fix = isOneFirewall ? "Trace it there, with --firewall and --in" : undefined;
    return ambiguous(`The other end of ${tunnel} may be any of these`, names, fix);
  }
  if (by === "guess")
    return ambiguous(
      `No address or mirrored network shows the other end of ${tunnel}. It may be`,
      names,
      "Trace it there, with --firewall and --in",
    );
  const both = `${tunnel} and ${describeEnd(other)}`;
  const isCertain = pairing.calledBy(end) === other.site;
  const isKeyHidden = [end, other].some(({ key, terms }) => !key && terms.authentication.includes("psk"));
  return {
    kind: "crosses",
    link: "tunnel",
    to: other.site,
    arrival: other.entry.name,
    isCertain,
    notes: [
      ...(by === "networks" ? [`${both} are paired by their networks, since an address is dynamic or a name`] : []),
      ...(isKeyHidden ? [`The keys of ${both} cannot be compared`] : []),
    ],
    mismatches: compareEnds(end, other).map(({ isFatal, clause }) => ({
      // Ends that only their networks pair may disagree because they are not a pair.
      isFatal: isFatal && (isCertain || by === "addresses"),
      clause: `${both} have ${clause}`,
    })),
  };
}

function routesThrough({ ways }: Site, own: Port, other: Port): boolean {
  return ways.some(({ exit, gateway }) => exit === own.name && gateway !== undefined && has(other.addresses, gateway));
}

/** Undefined if no firewall has that address on the network that the packet leaves by. */
function overNetwork(from: Site, exit: string, next: Point, sites: Site[]): Crossing | Stop | undefined {
  const near = from.ports.find(({ name }) => name === exit);
  if (!near) return undefined;
  const isPublic = has(PUBLIC, next);
  // Two ports on one network cannot have the same address.
  const isBeside = ({ addresses, network }: Port): boolean =>
    has(addresses, next) && !overlaps(addresses, near.addresses) && (isPublic || overlaps(network, near.addresses));
  const all = sites.flatMap((site) => site.ports.filter(isBeside).map((port) => ({ site, port })));
  const mutual = all.filter(({ site, port }) => routesThrough(site, port, near));
  const found = mutual.length > 0 ? mutual : all;
  const [first, rival] = found;
  if (!first) return undefined;
  const address = formatAddress(next);
  const names = found.map(({ site }) => site.name);
  if (rival) return ambiguous(`After ${from.name} it goes to ${address}, which each of these has`, names);
  const { site, port } = first;
  const isShown = isPublic || mutual.length > 0;
  if (!isShown && !routesThrough(from, near, port))
    return ambiguous(`It goes to ${address}, and no route shows whether ${from.name} shares that network with`, names);
  const assumed = `${site.name} is taken to be the gateway ${address} of ${from.name}. If it is at another site, use --tag`;
  const notes = isShown ? [] : [assumed];
  return { kind: "crosses", link: "network", to: site, arrival: port.name, isCertain: isPublic, notes, mismatches: [] };
}

function overInternet(from: Site, { source, destination }: Departure, sites: Site[]): Crossing | Stop | undefined {
  const [to, ...rivals] = entrancesTo(destination, sites);
  if (!to) return undefined;
  const names = [to, ...rivals].map(({ name }) => name);
  if (rivals.length > 0) return ambiguous(`Each of these has ${formatAddress(destination)}`, names);
  if (source !== undefined && !has(PUBLIC, source)) {
    const clause = `It leaves ${from.name} for ${to.name} with a private source, which the internet drops unless another router translates it`;
    return { kind: "unknown", clause };
  }
  const line = to.ports.find(({ name, addresses }) => to.lines.includes(name) && has(addresses, destination));
  const arrival = line?.name ?? (to.lines.length === 1 ? to.lines[0] : undefined);
  return { kind: "crosses", link: "internet", to, arrival, isCertain: true, notes: [], mismatches: [] };
}

export function nextStep(from: Site, departure: Departure, sites: Site[], pairing: Pairing): Crossing | Stop {
  const { exit, destination, gateway, isRoutedOn } = departure;
  const tunnel = pairing.ends.find(({ site, entry }) => site === from && entry.name === exit);
  if (tunnel) return throughTunnel(tunnel, departure, pairing);
  const others = sites.filter((site) => site !== from);
  const next = isRoutedOn ? gateway : destination;
  const neighbour = next === undefined ? undefined : overNetwork(from, exit, next, others);
  if (neighbour) return neighbour;
  const place = `${exit} of ${from.name}`;
  if (!isRoutedOn) return { kind: "arrives", clause: `It arrives at ${formatAddress(destination)}, on ${place}` };
  const via = gateway === undefined ? "" : `, through the gateway ${formatAddress(gateway)}`;
  const beyond = from.lines.includes(exit) ? overInternet(from, departure, others) : undefined;
  return beyond ?? { kind: "leaves", clause: `It leaves what we know by ${place}${via}` };
}
