import { parseAddress } from "../../sets/addresses.ts";
import type { Point } from "../../sets/ranges.ts";
import { ModelError } from "../../tree/tree.ts";
import { formatFlow, parseFlow } from "../flow.ts";
import type { Policy } from "../policy.ts";
import type { Flow, Trace, TraceOptions, Verdict } from "../types.ts";
import { quoted, sentence, someOf } from "../words.ts";
import { departureOf } from "./departure.ts";
import { ambiguous, type Crossing, type Link, nextStep, type Stop } from "./next-step.ts";
import { type HaPeers, outlineOf, type Site, sitesOf } from "./outline.ts";
import { startsOf } from "./owners.ts";
import { Pairing } from "./pairing.ts";

/** A loop that translates never brings the same packet back. */
const MAX_HOPS = 32;

export interface Hop extends Trace {
  firewall: string;
  /** The packet as it arrives here. */
  flow: string;
  /** How it came from the hop before. */
  link?: Link;
  /** The ends of that tunnel disagree, so that it cannot come up. */
  isLinkDown?: true;
}

export interface Path {
  verdict: Verdict;
  /** The verdict if the firewalls that could not be read have no part in it. */
  otherwise?: "allow" | "deny";
  hops: Hop[];
  /** How the path ends. `stopped` is by the last hop's own verdict. */
  end: Stop["kind"] | "stopped" | "loops";
  reason: string;
  /** What an ambiguous start or step could be. */
  candidates?: string[];
  /** What was taken for granted. */
  notes: string[];
}

export interface PathOptions extends Pick<TraceOptions, "at"> {
  /** The first firewall. By default it is the one that owns the source. */
  start?: string | undefined;
  haPeers?: HaPeers;
  /** Firewalls that could not be read, and may lie on the path. */
  unread?: readonly string[];
}

interface Walk {
  hops: Hop[];
  crossings: Crossing[];
  stop: Omit<Stop, "kind"> & { kind: Path["end"] };
}

function walk(policies: ReadonlyMap<string, Policy>, sites: Site[], asked: Flow, { start, at }: PathOptions): Walk {
  const pairing = new Pairing(sites);
  const [hops, crossings]: [Hop[], Crossing[]] = [[], []];
  const stopped = (stop: Walk["stop"]): Walk => ({ hops, crossings, stop });
  const [source, destination] = [asked.source, asked.destination].map(parseAddress) as [Point, Point];
  const starts = start ? sites.filter(({ name }) => name === start) : startsOf(source, destination, sites, pairing);
  const fix = "Name the first with --firewall";
  const names = starts.map(({ name }) => name);
  if (starts.length > 1)
    return stopped(ambiguous("It may start at any of these", names, `${fix}, or narrow the search with --tag`));
  let [site] = starts;
  if (!site) return stopped({ kind: "unknown", clause: `No firewall has ${asked.source} in its networks. ${fix}` });

  for (let flow = asked; ; ) {
    const { name } = site;
    const text = formatFlow(flow);
    if (hops.length === MAX_HOPS || hops.some((hop) => hop.firewall === name && hop.flow === text))
      return stopped({ kind: "loops", clause: `It comes back to ${name}, and loops until it expires` });
    const policy = policies.get(name) as Policy;
    const trace = policy.trace(flow, { at });
    const came = crossings.at(-1);
    const isLinkDown = came?.mismatches.some(({ isFatal }) => isFatal);
    hops.push({
      firewall: name,
      flow: text,
      ...(came && { link: came.link }),
      ...(isLinkDown && { isLinkDown }),
      ...trace,
    });
    if (trace.verdict !== "allow")
      return stopped({ kind: "stopped", clause: `On ${name}: ${trace.reason.slice(0, -1)}` });
    if (trace.leavesBy === "core") return stopped({ kind: "arrives", clause: `It arrives at ${name} itself` });

    const departure = departureOf(policy.model, flow, trace);
    if (!departure)
      return stopped({
        kind: "unknown",
        clause: `The configuration of ${name} does not tell where it goes from there`,
      });
    const step = nextStep(site, departure, sites, pairing);
    if (step.kind !== "crosses") return stopped(step);
    if (departure.source === undefined) {
      const clause = `It goes on to ${step.to.name}, from an address that the configuration of ${name} does not tell`;
      return stopped({ kind: "unknown", clause });
    }
    crossings.push(step);
    site = step.to;
    flow = { ...departure.flow, inInterface: step.arrival };
  }
}

function verdictOf({ hops, crossings, stop }: Walk): Verdict {
  const mismatches = crossings.flatMap((crossing) => crossing.mismatches);
  if (stop.kind === "loops" || hops.some(({ verdict, isLinkDown }) => verdict === "deny" || isLinkDown)) return "deny";
  return (stop.kind === "arrives" || stop.kind === "leaves") && mismatches.length === 0 ? "allow" : "unknown";
}

/** The part that a firewall which was not read could have in a path, if any. */
function partOfUnread({ hops, crossings }: Walk, verdict: Verdict, start: string | undefined): string | undefined {
  if (!start) return "may be where it starts. Name the first with --firewall, or narrow the search with --tag";
  const mayGoOn = verdict !== "deny" && hops.at(-1)?.leavesBy !== "core";
  if (mayGoOn || crossings.some(({ isCertain }) => !isCertain))
    return "may lie on the path. Narrow the search with --tag";
  return undefined;
}

/** Follows one packet from firewall to firewall. The policies may be of any configurations, planned ones too. */
export function tracePath(policies: ReadonlyMap<string, Policy>, given: Flow, options: PathOptions = {}): Path {
  const { start, haPeers } = options;
  if (start && !policies.has(start)) throw new ModelError(`${quoted(start)} is not among the firewalls.`);
  const flow = { ...parseFlow(formatFlow({ ...given, inInterface: undefined })), inInterface: given.inInterface };
  // The first node of a pair stands for both.
  const ordered = [...policies].sort(([a], [b]) => Number(b === start) - Number(a === start));
  const outlines = new Map(ordered.map(([name, policy]) => [name, outlineOf(policy)]));
  const sites = sitesOf(outlines, haPeers).filter(({ name, unit }) => name === unit);

  const walked = walk(policies, sites, flow, options);
  const { hops, crossings, stop } = walked;
  const verdict = verdictOf(walked);
  const unread = (options.unread ?? []).filter((name) => !policies.has(haPeers?.get(name) ?? name));
  const part = unread.length > 0 ? partOfUnread(walked, verdict, start) : undefined;
  const faults = crossings.flatMap(({ mismatches }) => mismatches);
  const clauses = [
    ...faults.map(({ isFatal, clause }) => `${clause}, so the tunnel ${isFatal ? "cannot" : "may not"} come up`),
    faults.length > 0 ? `If it does: ${stop.clause}` : stop.clause,
    ...(part ? [`But ${someOf(unread)} could not be read, and ${part}`] : []),
  ];
  return {
    verdict: part ? "unknown" : verdict,
    ...(part && verdict !== "unknown" && { otherwise: verdict }),
    hops,
    end: stop.kind,
    reason: clauses.map(sentence).join(" "),
    ...(stop.candidates && { candidates: stop.candidates }),
    notes: crossings.flatMap(({ notes }) => notes.map(sentence)),
  };
}
