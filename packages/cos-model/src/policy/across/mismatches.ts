import { ALGORITHMS } from "../../schema/types/vpn.ts";
import { formatNetworks } from "../../sets/addresses.ts";
import { intersect, overlaps, pairsOf, type Ranges } from "../../sets/ranges.ts";
import { finding } from "../audit/finding.ts";
import type { Finding } from "../audit/kinds.ts";
import { someOf } from "../words.ts";
import { type HaPeers, type Outline, sitesOf } from "./outline.ts";
import { areMirrored, describeEnd, type End, type Fit, isSameEnd, Pairing } from "./pairing.ts";
import type { Proposal } from "./tunnel-end.ts";

export interface Mismatch {
  /** The tunnel cannot come up. With networks that differ, it may. */
  isFatal: boolean;
  clause: string;
}

export const listed = (ranges: Ranges): string => someOf(formatNetworks(ranges), 4, ",");

function lackOfCommon(what: string, here: string[], there: string[]): string[] {
  if (here.length === 0 || there.length === 0 || here.some((each) => there.includes(each))) return [];
  return [`no common ${what} (${here.join()} here, ${there.join()} there)`];
}

function compareProposals(name: string, here: Proposal | undefined, there: Proposal | undefined): string[] {
  if (!here || !there) return [];
  const what = `${name} proposal`;
  const common = Object.values(ALGORITHMS).filter(
    ({ name }) => here.ciphers.includes(name) && there.ciphers.includes(name),
  );
  const [least, most] = [Math.max(here.aesBits[0], there.aesBits[0]), Math.min(here.aesBits[1], there.aesBits[1])];
  if (common.length > 0 && common.every(({ hasAesKey }) => hasAesKey) && least > most)
    return [`no common ${what} (one needs AES keys of ${least} bits, and the other takes at most ${most})`];
  return [
    ...lackOfCommon(what, here.ciphers, there.ciphers),
    ...(common.some(({ needsNoHash }) => needsNoHash) ? [] : lackOfCommon(what, here.hashes, there.hashes)),
  ];
}

/** What two ends disagree on, as seen from the first. */
export function compareEnds(here: End, there: End): Mismatch[] {
  const [ours, theirs] = [here.terms, there.terms];
  const terms = [
    ...(here.key && there.key && !here.key.equals(there.key) ? ["different keys"] : []),
    ...lackOfCommon("way to authenticate", ours.authentication, theirs.authentication),
    ...lackOfCommon("IKE version", ours.version, theirs.version),
    ...compareProposals("IKE", ours.ike, theirs.ike),
    ...compareProposals("IPsec", ours.ipsec, theirs.ipsec),
    ...lackOfCommon("DH group", ours.groups, theirs.groups),
    ...lackOfCommon("DH group for PFS", ours.pfsGroups, theirs.pfsGroups),
  ].map((clause): Mismatch => ({ isFatal: true, clause }));
  if (!here.areNetworksKnown || !there.areNetworksKnown || areMirrored(here, there)) return terms;
  const [near, far] = [here, there].map(({ local, remote }) => `${listed(local)} to ${listed(remote)}`);
  return [...terms, { isFatal: false, clause: `networks that do not mirror (${near} here, ${far} there)` }];
}

function findingsOn(here: End, { end: there, by }: Fit): Finding[] {
  const other = `${describeEnd(there)}${by === "networks" ? " (paired by their networks)" : ""}`;
  const findings = compareEnds(here, there).map(({ clause }) =>
    finding("tunnel-mismatch", here.entry, `It and ${other} have ${clause}`),
  );
  const unrouted = pairsOf(intersect(here.remote, there.local)).filter((range) => !overlaps(range, here.routed));
  if (unrouted.length === 0 || !there.areNetworksKnown) return findings;
  const clause = `It has no route back to ${listed(unrouted.flat())}, which lies behind ${other}`;
  return [
    ...findings,
    { ...finding("tunnel-mismatch", here.entry, clause), fix: "Route that network into the tunnel." },
  ];
}

/** The findings of each firewall that has any. An end that cannot be paired for sure has none. */
export function findTunnelMismatches(
  outlines: ReadonlyMap<string, Outline>,
  haPeers?: HaPeers,
): Map<string, Finding[]> {
  const pairing = new Pairing(sitesOf(outlines, haPeers));
  const partners = new Map(pairing.ends.map((end): [End, Fit[]] => [end, []]));
  const pair = (end: End, fit: Fit): void => {
    const known = partners.get(end) as Fit[];
    if (!known.some((each) => isSameEnd(each.end, fit.end))) known.push(fit);
  };
  const found = new Map<string, Finding[]>();
  const add = ({ site: { name } }: End, findings: Finding[]): void => {
    if (findings.length > 0) found.set(name, [...(found.get(name) ?? []), ...findings]);
  };
  for (const end of pairing.ends.filter(({ isRoaming }) => !isRoaming)) {
    const [fit, rival] = pairing.otherEnds(end);
    const called = fit ? undefined : pairing.calledBy(end);
    if (called) {
      const clause = `It calls ${listed(end.peers)}, but ${called.name} has no tunnel there that fits it by address or by networks`;
      add(end, [finding("tunnel-mismatch", end.entry, clause)]);
    }
    if (!fit || rival || fit.by === "guess") continue;
    // The other end may be meant for a twin of this one, at another customer.
    if (!fit.end.isRoaming && pairing.otherEnds(fit.end).length > 1) continue;
    pair(end, fit);
    for (const node of pairing.ends.filter((each) => isSameEnd(each, fit.end))) pair(node, { ...fit, end });
  }
  for (const [end, fits] of partners) for (const fit of fits) add(end, findingsOn(end, fit));
  return found;
}
