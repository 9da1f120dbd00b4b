import { Budget } from "../../policy/budget.ts";
import type { Model } from "../../policy/model/model.ts";
import type { Rule } from "../../policy/model/rule.ts";
import { decidesIt, Explorer, type Found, SET_BUDGET } from "../../policy/reach/explorer.ts";
import { Refusal } from "../intent.ts";
import { type Requirement, UNPROVED } from "../proof.ts";

/** A rule, and some packets that it decides. */
export interface Decider {
  rule: Rule;
  found: Found;
}

/** The rules that decide a packet which breaks the requirement, in their order. Each is searched for when it is asked for. */
export function* decidersOf(
  model: Model,
  { goalIn, excuses, moment }: Requirement,
  among: (rule: Rule) => boolean = (): boolean => true,
): Generator<Decider> {
  const [goal, explorer, budget] = [goalIn(model), Explorer.of(model), new Budget(SET_BUDGET)];
  const near = goal.areas.map((area) => ({ area, rules: new Set(explorer.rulesFor(goal, area.box)) }));
  for (const rule of model.sets.flatMap(({ rules }) => rules)) {
    for (const { area, rules } of near) {
      if (!rules.has(rule) || !among(rule)) continue;
      const found = explorer
        .matches(goal, explorer.partsFor(rule, area, budget), budget, { byRule: true, moment })
        .find((each) => decidesIt(each, rule) && !excuses?.(each));
      if (!found) continue;
      yield { rule, found };
      break;
    }
    if (budget.left < 0) throw new Refusal(UNPROVED);
  }
}

/** It stands in a rule set, where another can be put before it. */
export function isWritten({ builtIn, overrules }: Rule): boolean {
  return !builtIn && !overrules;
}
