import { formatPath } from "../../path.ts";
import { mentionRule, pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { type Doubt, doubt } from "../model/doubts.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY, EITHER, type Outcomes } from "../model/outcomes.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import type { Hit } from "../model/scan.ts";
import { formatAddress } from "../space/addresses.ts";
import { DESTINATION, IN, NO_ROUTE, OUT, type Packet, SOME_INTERFACE, SOURCE, SOURCE_PORT } from "../space/boxes.ts";
import { has } from "../space/ranges.ts";
import type { Cause } from "../types.ts";
import type { Journey, Question } from "./judge.ts";

export interface Explanation {
  cause: Cause;
  clause: string;
  /** The object that decides. */
  entry?: Entry | undefined;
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
    return { cause: "no-route", clause: `Dropped, since no route leads to ${formatAddress(question.destination)}` };
  }
  const { decider, lastSet } = scan;
  const rivals = journeys.flatMap(({ scan: other }) => [
    other.decider,
    ...other.hits.flatMap((hit) => (hit.outcomes && !hit.isSure && !hit.rule.builtIn ? hit.rule : [])),
  ]);
  const rival = rivals.find((rule) => rule && rule !== decider);
  const aside = rival ? `, or else by ${mentionRule(rival.entry)}` : "";
  if (!decider) return { cause: "no-rule", clause: `Denied, since no rule in ${lastSet.name} matches${aside}` };
  const { entry, builtIn } = decider;
  if (!builtIn) return { cause: "rule", clause: `${verb} by ${mentionRule(entry)}${aside}`, entry };
  if (entry.object.type === "Device")
    return { cause: "own-traffic", clause: "Allowed, since the firewall's own ping needs no rule" };
  return { cause: "management", clause: `Allowed by ${formatPath(pathOf(entry))}, ahead of the rules`, entry };
}

/** What keeps the journeys from ending alike. */
export function explainDoubt(model: Model, question: Question, journeys: Journey[]): Explanation {
  const routeDoubt = (axis: typeof IN | typeof OUT, journey: Journey): Doubt =>
    (axis === OUT ? journey.detours.find(({ exits }) => exits.length > 0)?.doubt : undefined) ??
    model.routing.lookUp(axis === IN ? question.source : question.destination).doubt ??
    doubt("interface", "the interface that it arrives on");
  const because = ({ kind, subject }: Doubt, rule?: Rule): Explanation => ({
    cause: kind,
    clause:
      rule && !rule.builtIn
        ? `Whether ${mentionRule(rule.entry)} decides depends on ${subject}`
        : `It depends on ${subject}`,
  });

  const open = journeys.find(({ outcomes }) => outcomes === EITHER);
  if (open?.scan.outcomes === EITHER) {
    const { rule } = decisiveHit(open);
    return because(
      doubtAt(rule, open.scan.packet, (axis) => routeDoubt(axis, open)),
      rule,
    );
  }
  if (open) {
    const rerouted = open.detours.find(({ reroutesReplies }) => reroutesReplies);
    return because(open.access.find((step) => step.doubt)?.doubt ?? rerouted?.doubt ?? routeDoubt(IN, open));
  }
  const differing = (isAlike: (a: Packet, b: Packet) => boolean): Journey | undefined =>
    journeys.find((a) => journeys.some((b) => a.outcomes !== b.outcomes && isAlike(a.scan.packet, b.scan.packet)));
  const byExit = differing((a, b) => a[IN] === b[IN] && a[SOURCE_PORT] === b[SOURCE_PORT]);
  if (byExit) return because(routeDoubt(OUT, byExit));
  if (differing((a, b) => a[IN] === b[IN]))
    return because(doubt("source-port", "the source port: give one, as in 192.0.2.7:50000"));
  return because(routeDoubt(IN, journeys[0] as Journey));
}

/** The first doubtful rule that would end otherwise than the scan does without it. */
function decisiveHit({ scan: { hits, decider } }: Journey): Hit {
  const otherwise = decider?.action === "allow" ? ALLOW : DENY;
  const doubtful = hits.filter(({ isSure, rule }) => !isSure && rule.action !== "translate");
  return doubtful.find(({ outcomes }) => outcomes & ~otherwise) ?? (doubtful[0] as Hit);
}

function doubtAt(rule: Rule, packet: Packet, routeDoubt: (axis: typeof IN | typeof OUT) => Doubt): Doubt {
  const { inInterface, outInterface, source, destination, service } = rule.filter;
  const unsure = (axis: typeof IN | typeof OUT, { sure }: typeof inInterface): Doubt | undefined =>
    packet[axis] === SOME_INTERFACE && !has(sure, SOME_INTERFACE) ? routeDoubt(axis) : undefined;
  return (
    rule.conditions[0] ??
    (has(source.sure, packet[SOURCE]) ? undefined : source.doubts[0]) ??
    (has(destination.sure, packet[DESTINATION]) ? undefined : destination.doubts[0]) ??
    service.doubts[0] ??
    unsure(IN, inInterface) ??
    unsure(OUT, outInterface) ??
    doubtsOfRule(rule)[0] ??
    routeDoubt(OUT)
  );
}
