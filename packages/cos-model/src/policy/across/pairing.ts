// Which tunnel of which firewall is the other end. Addresses say so best. Where a file does not tell an address, the
// networks must, and they are weaker evidence, since customers reuse them.
import { holdsWholeFamily, PUBLIC } from "../../sets/addresses.ts";
import { covers, difference, overlaps, type Ranges, unite } from "../../sets/ranges.ts";
import type { Site } from "./outline.ts";
import type { TunnelEnd } from "./tunnel-end.ts";

export interface End extends TunnelEnd {
  site: Site;
}

export interface Fit {
  end: End;
  /** `addresses`: each names the other's. `networks`: they settle what an address leaves open. `guess`: they only overlap. */
  by: "addresses" | "networks" | "guess";
  score: number;
}

const MIRRORED = 3;
const OVERLAPPING = 2;

export function describeEnd({ site, entry }: End): string {
  return `${entry.name} on ${site.name}`;
}

/** Whether they are one tunnel, on one firewall or on the two nodes of a pair. */
export function isSameEnd(a: End, b: End): boolean {
  return a.site.unit === b.site.unit && a.entry.name === b.entry.name;
}

export function areMirrored(a: End, b: End): boolean {
  if (a.isRoaming !== b.isRoaming) {
    const [server, caller] = a.isRoaming ? [a, b] : [b, a];
    return covers(server.local, caller.remote) && covers(server.remote, caller.local);
  }
  return difference(a.local, b.remote).length === 0 && difference(a.remote, b.local).length === 0;
}

export class Pairing {
  readonly ends: End[];
  readonly #sites: Site[];
  readonly #owned: Ranges;
  readonly #fits = new Map<End, Fit[]>();

  constructor(sites: Site[]) {
    this.#sites = sites;
    this.ends = sites.flatMap((site) => site.tunnels.map((tunnel) => ({ ...tunnel, site })));
    this.#owned = unite(sites.map(({ own }) => own));
  }

  /** The ends that fit best. More than one is an ambiguity. */
  otherEnds(end: End): Fit[] {
    const free = this.#fitsOf(end).filter(
      ({ end: other, score }) => other.isRoaming || score === this.#fitsOf(other)[0]?.score,
    );
    const best = free.filter(({ score }) => end.isRoaming || score === free[0]?.score);
    return best.filter((fit, at) => best.findIndex((each) => isSameEnd(each.end, fit.end)) === at);
  }

  /** The firewall that surely has the address which this end calls. */
  calledBy(end: End): Site | undefined {
    if (end.hasOpenPeer || !covers(PUBLIC, end.peers)) return undefined;
    const owners = this.#sites.filter(({ own, unit }) => unit !== end.site.unit && covers(own, end.peers));
    return owners.every(({ unit }) => unit === owners[0]?.unit) ? owners[0] : undefined;
  }

  /** Best first. */
  #fitsOf(end: End): Fit[] {
    const fits =
      this.#fits.get(end) ??
      this.ends.flatMap((other) => this.#fit(end, other) ?? []).sort((a, b) => b.score - a.score);
    this.#fits.set(end, fits);
    return fits;
  }

  #fit(a: End, b: End): Fit | undefined {
    if (a.site.unit === b.site.unit || a.isIpsec !== b.isIpsec || (a.isRoaming && b.isRoaming)) return undefined;
    const aims = [this.#aim(a, b), this.#aim(b, a)];
    if (aims.includes("elsewhere")) return undefined;
    const named = aims.filter((aim) => aim === "named").length;
    const overlap = Number(overlaps(a.local, b.remote)) + Number(overlaps(a.remote, b.local));
    // A roaming end mirrors many, so a tunnel that is meant for this caller comes first.
    const isRoaming = a.isRoaming || b.isRoaming;
    const isExact = areMirrored(a, b) && !(isRoaming && holdsWholeFamily((a.isRoaming ? a : b).remote));
    const likeness = isExact ? MIRRORED : overlap;
    const score = (named * (MIRRORED + 1) + likeness) * 2 + Number(!isRoaming);
    if (named === 2) return { end: b, by: "addresses", score };
    if (likeness < OVERLAPPING) return undefined;
    const isTelling =
      isExact && a.areNetworksKnown && b.areNetworksKnown && ![a.local, a.remote].every(holdsWholeFamily);
    return { end: b, by: named === 1 || isTelling ? "networks" : "guess", score };
  }

  #aim(from: End, to: End): "named" | "open" | "elsewhere" {
    if (overlaps(from.peers, to.localEndpoint.length > 0 ? to.localEndpoint : to.site.own)) return "named";
    return from.hasOpenPeer || (to.site.isAddressHidden && !covers(this.#owned, from.peers)) ? "open" : "elsewhere";
  }
}
