// A change such as a deny-all first touches too many packets to list. It is told by its rules instead: for each
// changed rule, the rules of the other side that decide some of its packets, with one such packet for each.

import { intersect } from "../../sets/ranges.ts";
import type { Budget } from "../budget.ts";
import type { Rule } from "../model/rule.ts";
import { ReachSearch } from "../search/reach-search.ts";
import { type Box, boxOf, cornerOf, intersectBoxes, isEmpty, onAnyExit, SOURCE, withAxis } from "../space/boxes.ts";
import type { Both } from "./both.ts";
import type { Comparison } from "./comparison.ts";
import { Partition } from "./partition.ts";
import { numbering, type Shift, shiftsOf } from "./shifts.ts";
import type { Suspect } from "./suspects.ts";
import type { Outcome } from "./transitions.ts";

/** A shift whose box is one packet. It stands for all that the two rules share. */
export interface RuleShift extends Shift {
  changedRule: Rule;
  /** Undefined for the end of a rule set. */
  otherRule: Rule | undefined;
}

export function shiftsByRule(comparison: Comparison, suspects: readonly Suspect[], budget: Budget): RuleShift[] {
  const { models, keys, changed, partners, internet } = comparison;
  const search = new ReachSearch(models);
  const partition = new Partition(comparison, budget);
  const found = new Map<string, RuleShift>();
  const numberOf = numbering();

  const drops = (rule: Rule): boolean => search.isEnd(rule) || keys.isPlainDrop(rule);
  const isDecidedBy = ({ rule: decider }: Outcome, rule: Rule): boolean =>
    rule.action === "translate" || (decider ? decider.entry === rule.entry : drops(rule));

  /** The first shifts in the boxes that these two rules decide. */
  const shiftsIn = (boxes: readonly Box[], rules: Both<Rule>): Shift[] => {
    for (const box of boxes) {
      for (const cell of partition.cellsOf(onAnyExit(box), false)) {
        const shifts = shiftsOf([cell], models, changed, budget).filter(
          ({ outcomes }) => isDecidedBy(outcomes[0], rules[0]) && isDecidedBy(outcomes[1], rules[1]),
        );
        if (shifts.length > 0) return shifts.map((shift) => ({ ...shift, box: boxOf(cornerOf(shift.box)) }));
      }
    }
    return [];
  };

  /** The rules of one side that may decide packets of the box, and the ends of its sets. */
  const decidersIn = (box: Box, side: number): Rule[] =>
    (models[side]?.sets ?? []).flatMap((set) => [...set.near(box).filter(decides), search.endOf(set)]);

  const compare = (changedRule: Rule, own: Rule, side: number, box: Box): void => {
    const fromInternet = withAxis(box, SOURCE, intersect(box[SOURCE], internet));
    for (const other of decidersIn(box, 1 - side)) {
      if (!budget.spend(1)) return;
      const partner = partners.get(other);
      if (
        (drops(own) && drops(other)) ||
        (partner === own && own !== changedRule) ||
        search.comesBefore(partner, changedRule)
      )
        continue;
      const mayOpen = (side === 1 ? own : other).action !== "deny";
      const packet =
        (mayOpen ? search.packetFor([own, other], fromInternet, budget) : undefined) ??
        search.packetFor([own, other], box, budget);
      if (!packet) continue;
      const otherRule = search.isEnd(other) ? undefined : other;
      // The search is generous about routing tables and conditions, so its packet may not be one that changes.
      const mayDiffer = !otherRule || keys.effectOf(other) !== keys.effectOf(own);
      const shared = mayDiffer ? other.maybe.map((each) => within(box, each)) : [];
      for (const shift of shiftsIn([boxOf(packet), ...shared], side === 0 ? [own, other] : [other, own])) {
        const key = `${shift.kind} ${shift.outcomes.map(({ rule }) => numberOf(rule?.entry))}`;
        if (!found.has(key)) found.set(key, { ...shift, changedRule, otherRule });
      }
    }
  };

  for (const { box, cause } of suspects) {
    if (!cause || budget.left < 0) continue;
    const { rule, side } = cause;
    if (rule.action !== "goto" && rule.action !== "return") {
      compare(rule, rule, side, box);
      continue;
    }
    // A Goto or a Return decides nothing itself. It hands its packets to rules that do.
    for (const own of decidersIn(box, side)) {
      if (search.comesBefore(own, rule) || !search.packetFor([own, own], box, budget)) continue;
      for (const part of own.maybe.map((each) => within(box, each))) if (!isEmpty(part)) compare(rule, own, side, part);
    }
  }
  return [...found.values()];
}

function decides({ action }: Rule): boolean {
  return action === "allow" || action === "deny" || action === "either";
}

function within(box: Box, matched: Box): Box {
  return intersectBoxes(box, onAnyExit(matched));
}
