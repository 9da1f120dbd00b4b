// The rules that may give a goal what it wants.

import type { Budget } from "../budget.ts";
import { type Delivery, mappingKey } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import type { Rule, RuleSet } from "../model/rule.ts";
import { type Box, boxesOverlap, intersectBoxes } from "../space/boxes.ts";
import { SetNumbers } from "../space/set-numbers.ts";
import { decidesIt, Explorer, type Found } from "./explorer.ts";
import type { Area, Goal } from "./goals.ts";

export interface Candidate {
  rule: Rule;
  /** The goal's packets that it may match. */
  areas: Area[];
  /** The rules that may decide some of those first. */
  ahead: Rule[];
  /** What it allows of some areas, if no earlier rule but `others` decides. */
  matchesIn(areas: Area[], others?: readonly Rule[]): Found[];
}

/** The rules that may decide a packet of the box before this one does. */
function rulesAhead({ sets }: Model, own: RuleSet, position: number, boxes: readonly Box[]): Rule[] {
  const ahead = sets.flatMap((set) => {
    const count = set === own ? position : own.entry ? set.rules.findLastIndex(({ target }) => target) + 1 : 0;
    return boxes.flatMap((box) =>
      set.near(box, count).filter(({ maybe }) => maybe.some((each) => boxesOverlap(each, box))),
    );
  });
  return [...new Set(ahead)].filter(({ action, target }) => action !== "translate" && target !== own);
}

/** A way that needs more conditions than another with the same end adds nothing, and nor does a later period. */
function fewestWays(matches: Found[]): Found[] {
  const seen = new Set<string>();
  const numbers = new SetNumbers();
  return matches.filter(({ box, way, lease }) => {
    const { destination, port } = way.outcomes[1].delivery as Delivery;
    const key = `${box.map((ranges) => numbers.of(ranges))} ${mappingKey(destination?.to)} ${port?.number} ${lease}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** In the order of the rules. */
export function* candidatesOf(
  model: Model,
  goal: Goal,
  budget: Budget,
  among?: (rule: Rule) => boolean,
): Generator<Candidate> {
  const explorer = Explorer.of(model);
  const areasOf = new Map<Rule, Area[]>();
  for (const area of goal.areas)
    for (const rule of explorer.rulesFor(goal, area.box)) areasOf.set(rule, [...(areasOf.get(rule) ?? []), area]);
  for (const set of model.sets)
    for (const [position, rule] of set.rules.entries()) {
      if (!areasOf.has(rule) || among?.(rule) === false) continue;
      const areas = (areasOf.get(rule) ?? []).flatMap(({ box, lease }) =>
        rule.maybe.flatMap((each) => (boxesOverlap(each, box) ? { box: intersectBoxes(each, box), lease } : [])),
      );
      const steers = (other: Rule): boolean =>
        other === rule || other.overrules === rule.entry || ["translate", "goto", "return"].includes(other.action);
      const matchesIn: Candidate["matchesIn"] = (parts, others = []) => {
        const kept = new Set(others);
        const focus = { keeps: (other: Rule): boolean => steers(other) || kept.has(other), byRule: true };
        return fewestWays([...explorer.matches(goal, parts, budget, focus)].filter((found) => decidesIt(found, rule)));
      };
      yield {
        rule,
        areas,
        ahead: rulesAhead(
          model,
          set,
          position,
          areas.map(({ box }) => box),
        ),
        matchesIn,
      };
    }
}
