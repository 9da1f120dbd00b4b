// What must be true of a tunnel beyond the rules of each end.

import { compareEnds, findTunnelMismatches } from "../policy/across/mismatches.ts";
import { outlineOf, sitesOf } from "../policy/across/outline.ts";
import { describeEnd, type End, Pairing } from "../policy/across/pairing.ts";
import { type Path, tracePath } from "../policy/across/path.ts";
import { Budget } from "../policy/budget.ts";
import { flowOf, formatFlow } from "../policy/flow.ts";
import { leasingInterfaces } from "../policy/model/leases.ts";
import type { Model } from "../policy/model/model.ts";
import type { Policy } from "../policy/policy.ts";
import { Explorer, SET_BUDGET } from "../policy/reach/explorer.ts";
import { type Area, allowedIn } from "../policy/reach/goals.ts";
import { networkPlace, ownAddresses, servicesCalled } from "../policy/reach/names.ts";
import { everydayPart } from "../policy/search/samples.ts";
import {
  type Box,
  cornerOf,
  DESTINATION,
  EVERYTHING,
  IN,
  onAnyExit,
  SERVICE,
  SOURCE,
  SOURCE_PORT,
  withAxis,
  without,
} from "../policy/space/boxes.ts";
import { forwardsOf } from "../policy/trace/published.ts";
import type { Flow } from "../policy/types.ts";
import { formatAddress } from "../sets/addresses.ts";
import { covers, NOTHING, type Point, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { ALL_SERVICES, hasPorts, parseServices } from "../sets/services.ts";
import { lastStep } from "../tree/path.ts";
import { Refusal } from "./intent.ts";
import type { Claim } from "./proof.ts";
import type { TunnelSite } from "./tunnel-site.ts";

/** A site with its planned configuration. */
export interface PlannedSite {
  site: TunnelSite;
  after: Policy;
  tunnel: string;
}

const IKE_PORTS = [500, 4500];
const IKE = unite(
  [...IKE_PORTS.map((port) => `udp/${port}`), "proto/50", "proto/51"].map((item) => parseServices(item) ?? NOTHING),
);

/** Packets to or from the far networks, and the firewall's own IKE. What a forward takes today is not its own. */
export function mayChangeFor(model: Model, remote: Ranges): Omit<Claim, "holds"> {
  const forwarded = forwardsOf(model).flatMap(({ rule }) => rule.maybe.map(onAnyExit));
  const ike = without([withAxis(EVERYTHING, SERVICE, IKE)], forwarded);
  const own = withAxis(withAxis(EVERYTHING, SERVICE, IKE), DESTINATION, ownAddresses(model.routing));
  return {
    mayChange: [
      withAxis(EVERYTHING, SOURCE, remote),
      withAxis(EVERYTHING, DESTINATION, remote),
      ...without([own], forwarded),
    ],
    mayChangeLeased: leasingInterfaces(model.catalogue).flatMap(({ name }) => ike.map((box) => ({ box, lease: name }))),
  };
}

/** Without both addresses there is no packet to try. */
export function proveIke({ site, after }: PlannedSite, there: TunnelSite): void {
  if (site.address.length === 0 || there.address.length === 0) return;
  const [source, destination] = [there, site].map(({ address }) => formatAddress(address[0] as Point)) as [
    string,
    string,
  ];
  for (const port of IKE_PORTS) {
    const flow: Flow = { source, destination, protocol: "udp", port };
    const { verdict, reason } = after.trace(flow);
    if (verdict === "deny")
      throw new Refusal(`The IKE of ${there.name} would not get in: ${formatFlow(flow)}. ${reason} Let that in first.`);
  }
}

/** Other tunnels of the two may have faults of their own. */
export function proveAgreement(planned: readonly PlannedSite[]): void {
  const outlines = new Map(planned.map(({ site, after }) => [site.name, outlineOf(after)]));
  const { ends } = new Pairing(sitesOf(outlines));
  const [here, there] = planned.map(({ site, tunnel }) =>
    ends.find((end) => end.site.name === site.name && end.entry.name === tunnel),
  ) as [End, End];
  const fix = "Make the two ends agree, and run this again.";
  const [mismatch] = compareEnds(here, there);
  if (mismatch) throw new Refusal(`${describeEnd(here)} and ${describeEnd(there)} have ${mismatch.clause}. ${fix}`);
  const findings = findTunnelMismatches(outlines);
  for (const end of [here, there]) {
    const found = findings.get(end.site.name)?.find(({ path }) => lastStep(path).name === end.entry.name);
    if (found) throw new Refusal(`${describeEnd(end)}: ${found.detail} ${fix}`);
  }
}

/** The packets that this end lets through. Those that `block` keeps out are not among them. */
function* allowedBoxes(
  { model }: Policy,
  boxes: Box[] | undefined,
  from: Ranges,
  to: Ranges,
  items: readonly string[],
): Generator<Box> {
  const services = items.flatMap((item) => servicesCalled(model, item));
  const goal = allowedIn(
    model,
    { sources: [networkPlace(from)], destinations: [networkPlace(to)], services },
    "routed",
  );
  const areas =
    boxes?.map((box) => ({ box: withAxis(onAnyExit(box), IN, (goal.direct[0] as Area).box[IN]) })) ?? goal.direct;
  for (const { box } of Explorer.of(model).matches(goal, areas, new Budget(SET_BUDGET))) yield box;
}

function allowedByBoth(from: PlannedSite, to: PlannedSite, services: readonly string[]): Generator<Box> {
  const wish = [from.site.hosts, to.site.hosts, services] as const;
  return allowedBoxes(to.after, [...allowedBoxes(from.after, undefined, ...wish)], ...wish);
}

/** Follows one packet of a box from one end to the other. */
function follow(from: PlannedSite, to: PlannedSite, box: Box): { flow: Flow; path: Path; isCarried: boolean } {
  const packet = cornerOf(everydayPart(box));
  const flow = { ...flowOf(packet), ...(hasPorts(packet[SERVICE]) && { sourcePort: Number(packet[SOURCE_PORT]) }) };
  const policies = new Map([from, to].map(({ site, after }) => [site.name, after]));
  const path = tracePath(policies, flow, { start: from.site.name });
  return { flow, path, isCarried: path.verdict === "allow" && path.hops[1]?.inInterface === to.tunnel };
}

export function provePath(from: PlannedSite, to: PlannedSite, services: readonly string[]): Path {
  const [box] = allowedByBoth(from, to, services);
  if (!box)
    throw new Refusal(`All traffic from ${from.site.name} to ${to.site.name} is blocked. Lift that block first.`);
  const { flow, path, isCarried } = follow(from, to, box);
  if (isCarried) return path;
  throw new Refusal(`It cannot be proved that ${formatFlow(flow)} goes through the tunnel. ${path.reason}`);
}

/** Wide rules that both ends have already can let in more than the services that were asked for. */
export function noteOtherServices(from: PlannedSite, to: PlannedSite, services: readonly string[]): string[] {
  const asked = unite(services.flatMap((item) => servicesCalled(to.after.model, item)).map((each) => each.services));
  if (covers(asked, ALL_SERVICES)) return [];
  for (const box of allowedByBoth(from, to, ["any"])) {
    const others = subtract(box[SERVICE], asked);
    if (others.length === 0) continue;
    const { flow, path, isCarried } = follow(from, to, withAxis(box, SERVICE, others));
    const rule = path.hops[1]?.rule ?? "A rule without a name";
    if (isCarried) return [`${rule} lets in other services from ${from.site.name} too, such as ${formatFlow(flow)}.`];
  }
  return [];
}
