// The slow and exact way to follow one logged packet through two configurations.

import type { LoggedFlow } from "@pi-clavister/cos-log";
import { basisOf } from "../model/inspection.ts";
import type { Model } from "../model/model.ts";
import { type Rule, type RuleSet, rulesAt } from "../model/rule.ts";
import { boxOf, onAnyExit, SOURCE_PORT } from "../space/boxes.ts";
import { type Journey, judge, type Question } from "../trace/judge.ts";
import { type Both, both } from "../traffic/both.ts";
import { admit } from "../traffic/differences.ts";
import { routeKey } from "../traffic/suspects.ts";
import { type Outcome, type Transition, transitionsOf } from "../traffic/transitions.ts";
import type { Fate } from "./types.ts";

function transitionsFor(models: Both<Model>, question: Question): Transition[] {
  const journeys = both(models, (model) => judge(model, question));
  // A line may leave out the interface or the source port. Each that either side tells apart is tried.
  const starts = new Map(
    journeys.flat().map(({ arrival, scan: { packet } }) => [`${arrival} ${packet[SOURCE_PORT]}`, { arrival, packet }]),
  );
  return [...starts.values()].flatMap(({ arrival, packet }) => {
    const isWhole = question.arrival !== undefined && question.sourcePort !== undefined;
    const settled = { ...question, arrival, sourcePort: Number(packet[SOURCE_PORT]) };
    const ways = both(models, (model, side) => (isWhole ? journeys[side] : judge(model, settled))[0] as Journey);
    const anywhere = onAnyExit(boxOf(packet));
    const passages = both(models, (model, side) => ({
      model,
      lookup: ways[side].lookup,
      rulesOf: (set: RuleSet): readonly Rule[] => rulesAt(set.near(anywhere), question.moment),
    }));
    const [old, current] = both(passages, ({ lookup, model }) => routeKey(lookup, model));
    const transitions = [...transitionsOf(passages, boxOf(packet), old === current).values()].flat();
    return admit(
      transitions,
      both(ways, ({ admission }) => admission),
    );
  });
}

function blockingOf({ treatments }: Outcome): string {
  return basisOf(treatments.filter(({ canBlock }) => canBlock));
}

/** Only the cases count that fit the log: those with its verdict, and by the rule that it names if there are any. */
export function fateOf(models: Both<Model>, question: Question, { verdict, rule }: LoggedFlow): Fate | undefined {
  const possible = transitionsFor(models, question)
    .map(({ outcomes }) => outcomes)
    .filter(([old]) => (old.delivery !== undefined) === (verdict === "allow"));
  const named = possible.filter(([old]) => old.rule?.entry.name === rule);
  const cases = named.length > 0 ? named : possible;
  const flipped = cases.filter(([old, current]) => !old.delivery !== !current.delivery).length;
  if (flipped > 0 && verdict === "deny") return flipped === cases.length ? "opens" : "mayOpen";
  if (flipped > 0) return flipped === cases.length ? "closes" : "mayClose";
  if (verdict === "deny") return undefined;
  if (cases.some(([old, current]) => old.place !== current.place)) return "redirects";
  const isNewlyInspected = ([old, current]: Both<Outcome>): boolean =>
    blockingOf(current) !== "" && blockingOf(current) !== blockingOf(old);
  return cases.some(isNewlyInspected) ? "mayClose" : undefined;
}
