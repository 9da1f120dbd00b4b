// A rule is redundant if each packet that reaches it would go on to a later rule that does the same, and would meet no
// other kind of rule on the way. That later rule is one that stays: it is neither shadowed nor redundant itself. So any
// of the findings can be deleted, alone or together, and with the shadowed rules or without them.
import { textOf } from "../../tree/properties.ts";
import type { Budget } from "../budget.ts";
import { mentionRule } from "../mention.ts";
import type { Model } from "../model/model.ts";
import type { Rule, RuleSet } from "../model/rule.ts";
import { samplesOf } from "../search/samples.ts";
import { type Box, boxesOverlap, intersectBoxes } from "../space/boxes.ts";
import { sentence, someOf } from "../words.ts";
import { type Arrivals, SharedBudget } from "./arrivals.ts";
import { openFamilies } from "./exposure.ts";
import { finding } from "./finding.ts";
import type { Finding } from "./kinds.ts";
import { meetingsOf, Neighbours } from "./meetings.ts";
import { Passages } from "./passage.ts";

export interface Redundancy {
  rule: Rule;
  /** The rules that would take its packets. */
  heirs: Rule[];
}

interface RedundancyOptions {
  steps?: number | undefined;
  /** Says which rules do the same. Those for which it has no key are not looked at. */
  passages?: Pick<Passages, "of">;
  /** One that fails this test is still told, but it stays, so it may be the heir of another. */
  willGo?: (redundancy: Redundancy) => boolean;
}

export function findRedundant(model: Model, arrivals: Arrivals, steps: number | undefined): Finding[] {
  return redundantRules(model, arrivals, { steps }).map(({ rule: { entry }, heirs }) => {
    const by = heirs.map((heir) => heir.entry);
    const clause = `Without it, ${someOf(by.map(mentionRule), 4)} would let the same packets through in the same way`;
    const found = finding("redundant", entry, clause, by);
    // The audit also asks for that rule to be narrowed, and then this one may be needed.
    const wide = heirs.find((heir) => openFamilies(heir).length > 0);
    return wide
      ? { ...found, fix: sentence(`Narrow ${mentionRule(wide.entry)} first, and then see if it is needed`) }
      : found;
  });
}

export function redundantRules(
  model: Model,
  arrivals: Arrivals,
  { steps, passages = new Passages(model), willGo = (): boolean => true }: RedundancyOptions,
): Redundancy[] {
  const work = new SharedBudget(steps);
  return model.sets.flatMap((set) => redundantIn(set, arrivals, work, { passages, willGo }));
}

function redundantIn(
  set: RuleSet,
  arrivals: Arrivals,
  work: SharedBudget,
  { passages, willGo }: Required<Omit<RedundancyOptions, "steps">>,
): Redundancy[] {
  const neighbours = new Neighbours(set);
  const denials = Map.groupBy(
    set.rules.filter(({ overrules }) => overrules),
    ({ overrules }) => overrules,
  );
  const found: Redundancy[] = [];
  const going = new Set<Rule>();

  /** The rules that would take its packets. None if one of them might fare otherwise. */
  const heirsOf = (rule: Rule, budget: Budget): Rule[] => {
    // What it allows and a tunnel does not carry is its own too: without it, a later rule might get that through.
    const own = [rule, ...(denials.get(rule.entry) ?? [])];
    const mayArrive = (box: Box): boolean => own.some((each) => arrivals.mayReach(each, box, budget));
    const isAlike = (other: Rule): boolean => passages.of(other) === passages.of(rule);
    const takenBy = (other: Rule): readonly Box[] => {
      // None of these packets arrives, or the search would have ended.
      if (!isAlike(other)) return other.maybe;
      if (going.has(other) || !arrivals.isReached(other)) return [];
      const isOnTogether = textOf(other.entry.object, "Schedule") === textOf(rule.entry.object, "Schedule");
      return isOnTogether && other.timed ? other.timed.whenOn.sure : other.sure;
    };
    const taken: { heir: Rule; box: Box }[] = [];
    // A sample is enough to show that most rules are needed.
    for (const start of [...samplesOf(rule), ...rule.maybe]) {
      for (const { box, rule: other } of meetingsOf(start, neighbours.after(rule, start), takenBy, budget)) {
        if (other && isAlike(other)) taken.push({ heir: other, box });
        else if (budget.left < 0 || mayArrive(box)) return [];
      }
    }
    const heirs = new Set<Rule>();
    for (const { heir, box } of taken) {
      const isTaken = (sure: Box): boolean => boxesOverlap(box, sure) && mayArrive(intersectBoxes(box, sure));
      if (!heirs.has(heir) && takenBy(heir).some(isTaken)) heirs.add(heir);
    }
    return neighbours.inOrder(heirs);
  };

  // From the end, so that it is known which of the later rules stay.
  const staying = new Set<string>();
  for (const rule of set.rules.toReversed()) {
    const passage = passages.of(rule);
    if (passage === undefined) continue;
    const isCandidate = staying.has(passage) && arrivals.isReached(rule);
    const heirs = isCandidate ? work.forOneRule((budget) => heirsOf(rule, budget)) : [];
    if (heirs.length > 0) found.push({ rule, heirs });
    if (heirs.length > 0 && willGo({ rule, heirs })) going.add(rule);
    else staying.add(passage);
  }
  return found.reverse();
}
