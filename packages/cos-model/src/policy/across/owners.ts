// Which firewall an address belongs to. More than one answer is an ambiguity.
import { PUBLIC } from "../../sets/addresses.ts";
import { has, type Point } from "../../sets/ranges.ts";
import type { Site, Way } from "./outline.ts";
import type { Pairing } from "./pairing.ts";

/** Strongest first. `line` is the network between a firewall and its provider. */
const CLAIMS = ["own", "connected", "routed", "line", "tunnelled"] as const;

interface Claim {
  site: Site;
  kind: (typeof CLAIMS)[number];
  way?: Way;
}

function claimsOn(address: Point, sites: Site[]): Claim[] {
  return sites.flatMap((site): Claim[] => {
    if (has(site.own, address)) return [{ site, kind: "own" }];
    const way = site.ways.find(({ addresses, isDefault }) => !isDefault && has(addresses, address));
    if (!way) return [];
    if (site.tunnels.some(({ entry, isRoaming }) => entry.name === way.exit && !isRoaming))
      return [{ site, kind: "tunnelled", way }];
    if (site.lines.includes(way.exit) && (way.gateway === undefined || has(PUBLIC, address)))
      return way.gateway === undefined ? [{ site, kind: "line", way }] : [];
    const isConnected = way.gateway === undefined && site.ports.some(({ name }) => name === way.exit);
    return [{ site, kind: isConnected ? "connected" : "routed", way }];
  });
}

function strongest(claims: Claim[]): Claim[] {
  const kind = CLAIMS.find((each) => claims.some((claim) => claim.kind === each));
  return claims.filter((claim) => claim.kind === kind);
}

/** Those that do not lead to another, unless all do. */
function withoutFollowers(claims: Claim[], leadsTo: (claim: Claim, other: Site) => boolean): Claim[] {
  const left = claims.filter((claim) => !claims.some(({ site }) => site !== claim.site && leadsTo(claim, site)));
  return left.length > 0 ? left : claims;
}

const isGateway = ({ gateway }: Way, { own }: Site): boolean => gateway !== undefined && has(own, gateway);

function outermost(claims: Claim[]): Site[] {
  const isBehind = ({ site }: Claim, other: Site): boolean =>
    site.ways.some((way) => way.isDefault && isGateway(way, other));
  return strongest(withoutFollowers(claims, isBehind)).map(({ site }) => site);
}

/** The firewalls to which the internet brings a packet for this address. */
export function entrancesTo(destination: Point, sites: Site[]): Site[] {
  if (!has(PUBLIC, destination)) return [];
  return outermost(claimsOn(destination, sites).filter(({ kind }) => kind !== "line" && kind !== "tunnelled"));
}

/** The first firewall that a packet meets. */
export function startsOf(source: Point, destination: Point, sites: Site[], pairing: Pairing): Site[] {
  const claims = claimsOn(source, sites);
  if (has(PUBLIC, source) && claims.every(({ kind }) => kind === "own" || kind === "line")) {
    const owners = outermost(claimsOn(destination, sites));
    if (owners.length > 0) return owners;
  }
  const leadsTo = ({ site, way }: Claim, other: Site): boolean => {
    const tunnel = pairing.ends.find((end) => end.site === site && end.entry.name === way?.exit);
    if (tunnel) return pairing.otherEnds(tunnel).some(({ end }) => end.site === other);
    return way !== undefined && isGateway(way, other);
  };
  return withoutFollowers(strongest(claims), leadsTo).map(({ site }) => site);
}
