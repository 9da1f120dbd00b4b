import { formatAddress } from "../../sets/addresses.ts";
import { has } from "../../sets/ranges.ts";
import { formatPath } from "../../tree/path.ts";
import { textOf } from "../../tree/properties.ts";
import { mentionRule, pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { conditionOf } from "../model/conditions.ts";
import { type Doubt, doubt } from "../model/doubts.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY, EITHER, type Outcomes } from "../model/outcomes.ts";
import { type BuiltIn, doubtsOfRule, type Rule } from "../model/rule.ts";
import type { Hit } from "../model/scan.ts";
import { IN, NO_ROUTE, OUT, type Packet, SOME_INTERFACE, SOURCE_PORT } from "../space/boxes.ts";
import type { Cause, DoubtKind } from "../types.ts";
import { type Journey, type Question, usualJourney } from "./judge.ts";

export interface Explanation {
  cause: Cause;
  clause: string;
  /** The object that decides. */
  entry?: Entry | undefined;
  otherwise?: "allow" | "deny";
}

/** Why all the journeys end alike. */
export function explainVerdict(model: Model, question: Question, journeys: Journey[], outcomes: Outcomes): Explanation {
  const { admission, access, arrival, reversePath, scan } = journeys[0] as Journey;
  const verb = outcomes === ALLOW ? "Allowed" : "Denied";
  if (admission === DENY) {
    const entry = access.at(-1)?.entry;
    if (!reversePath && entry)
      return { cause: "access-rule", clause: `Dropped by the Access rule ${mentionRule(entry)}`, entry };
    const through = arrival < 0 ? "" : ` through ${model.numbers.names[arrival]}`;
    return {
      cause: "reverse-path",
      clause: `Dropped, since no route leads back to ${formatAddress(question.source)}${through}`,
    };
  }
  if (journeys.every((journey) => journey.scan.packet[OUT] === NO_ROUTE)) {
    const gateway = (journeys[0] as Journey).lookup.table.lookUp(question.destination).route?.gateway;
    const why = gateway ? `: the gateway ${gateway} lies outside the networks of its interface` : "";
    return {
      cause: "no-route",
      clause: `Dropped, since no route leads to ${formatAddress(question.destination)}${why}`,
    };
  }
  const { decider, lastSet } = scan;
  const aside = describeRival(journeys, decider);
  if (!decider) return { cause: "no-rule", clause: `Denied, since no rule in ${lastSet.name} matches${aside}` };
  const { entry, builtIn } = decider;
  if (!builtIn) return { cause: "rule", clause: `${verb} by ${mentionRule(entry)}${aside}`, entry };
  return explainBuiltIn(builtIn, entry, scan.packet[IN] === model.numbers.find(entry.name));
}

function explainBuiltIn(cause: BuiltIn, entry: Entry, arrivesOnIt: boolean): Explanation {
  const name = formatPath(pathOf(entry));
  if (cause === "own-traffic") return { cause, clause: "Allowed, since the firewall's own ping needs no rule" };
  if (cause === "no-route")
    return { cause, clause: `Dropped, since no route leads to where ${mentionRule(entry)} sends it` };
  if (cause === "ipv6-off") return { cause, clause: `Dropped, since IPv6 is switched off in ${name}`, entry };
  if (cause !== "tunnel") return { cause, clause: `Allowed by ${name}, ahead of the rules`, entry };
  const [local, remote] = ["LocalNetwork", "RemoteNetwork"].map((property) => textOf(entry.object, property) ?? "any");
  const way = arrivesOnIt ? `${remote} to ${local}` : `${local} to ${remote}, after translation`;
  return { cause, clause: `Dropped, since ${name} carries only ${way}`, entry };
}

/** What keeps the journeys from ending alike, and the rule in which it lies. */
function findDoubt({ routing }: Model, question: Question, journeys: Journey[]): { why: Doubt; rule?: Rule } {
  const routeDoubt = (axis: typeof IN | typeof OUT, { lookup }: Journey): Doubt => {
    const [table = routing.main, other] = lookup.returnTables;
    const ofSource = table.lookUp(question.source).doubt ?? routing.main.lookUp(question.source).doubt;
    return (axis === OUT || other ? lookup.doubt : ofSource) ?? doubt("interface", "the interface that it arrives on");
  };

  const open = journeys.find(({ outcomes }) => outcomes === EITHER);
  if (open?.scan.outcomes === EITHER) {
    const { rule } = decisiveHit(open);
    return { why: doubtAt(rule, open.scan.packet, (axis) => routeDoubt(axis, open)), rule };
  }
  if (open) return { why: open.access.find((step) => step.doubt)?.doubt ?? routeDoubt(IN, open) };
  const differing = (isAlike: (a: Packet, b: Packet) => boolean): Journey | undefined =>
    journeys.find((a) => journeys.some((b) => a.outcomes !== b.outcomes && isAlike(a.scan.packet, b.scan.packet)));
  const byExit = differing((a, b) => a[IN] === b[IN] && a[SOURCE_PORT] === b[SOURCE_PORT]);
  if (byExit) return { why: routeDoubt(OUT, byExit) };
  if (differing((a, b) => a[IN] === b[IN]))
    return { why: doubt("source-port", "the source port: give one, as in 192.0.2.7:50000") };
  return { why: routeDoubt(IN, journeys[0] as Journey) };
}

/** These are gaps in what we understand, not conditions that usually fail. So nothing can be said of "otherwise". */
export const NOT_UNDERSTOOD: ReadonlySet<DoubtKind> = new Set<DoubtKind>([
  "exclusion",
  "routing-rule",
  "interface",
  "own-traffic",
  "translation",
  "undefined-name",
  "disabled-object",
  "unknown-type",
  "unknown-property",
]);

export function explainDoubt(model: Model, question: Question, journeys: Journey[]): Explanation {
  const { why, rule } = findDoubt(model, question, journeys);
  const { kind: cause, subject, unless } = why;
  const name = rule && !rule.builtIn ? mentionRule(rule.entry) : undefined;
  const usual = usualJourney(model, question, journeys[0] as Journey);
  const { packet, hits } = (journeys[0] as Journey).scan;
  const skipped = hits.flatMap((hit) =>
    hit.isSure || !(hit.outcomes & ~usual.outcomes) ? [] : doubtsOfRule(hit.rule),
  );
  const isPlaced = packet[IN] !== SOME_INTERFACE && packet[OUT] !== SOME_INTERFACE && usual.outcomes !== EITHER;
  if (!isPlaced || [why, ...skipped].some(({ kind }) => NOT_UNDERSTOOD.has(kind)))
    return { cause, clause: name ? `Whether ${name} decides depends on ${subject}` : `It depends on ${subject}` };

  const { clause } = explainVerdict(model, question, [usual], usual.outcomes);
  const taker = name ?? (rule && formatPath(pathOf(rule.entry)));
  const then = taker ? `: then ${taker} decides` : "";
  const generic = name ? `unless ${name} applies, which depends on ${subject}` : `but it depends on ${subject}`;
  return {
    cause,
    clause: `${clause}, ${unless ? `unless ${unless}${then}` : generic}`,
    otherwise: usual.outcomes === ALLOW ? "allow" : "deny",
  };
}

/** The first doubtful rule that would end otherwise than the scan does without it. */
function decisiveHit({ scan: { hits, decider } }: Journey): Hit {
  const otherwise = decider?.action === "allow" ? ALLOW : DENY;
  const doubtful = hits.filter(({ isSure, rule }) => !isSure && rule.action !== "translate");
  return doubtful.find(({ outcomes }) => outcomes & ~otherwise) ?? (doubtful[0] as Hit);
}

function doubtAt(rule: Rule, packet: Packet, routeDoubt: (axis: typeof IN | typeof OUT) => Doubt): Doubt {
  const isArrivalOpen = packet[IN] === SOME_INTERFACE && !has(rule.filter.inInterface.sure, SOME_INTERFACE);
  return conditionOf(rule, packet).doubts[0] ?? routeDoubt(isArrivalOpen ? IN : OUT);
}

/** Another rule that may decide, to the same end. */
function describeRival(journeys: Journey[], decider: Rule | undefined): string {
  for (const { scan } of journeys) {
    const doubtful = scan.hits.find(({ outcomes, isSure, rule }) => outcomes && !isSure && !rule.builtIn)?.rule;
    const rival = scan.decider && scan.decider !== decider && !scan.decider.builtIn ? scan.decider : doubtful;
    if (!rival) continue;
    const unless = rival === doubtful && conditionOf(rival, scan.packet).doubts[0]?.unless;
    return unless
      ? `. If ${unless}, ${mentionRule(rival.entry)} does the same`
      : `, or else by ${mentionRule(rival.entry)}`;
  }
  return "";
}
