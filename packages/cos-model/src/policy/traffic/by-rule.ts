// A change such as a deny-all first touches too many packets to list. It is told by its rules instead: for each
// changed rule, the rules of the other side that decide some of its packets, with one such packet for each.

import { intersect, single } from "../../sets/ranges.ts";
import { ReachSearch } from "../audit/reach.ts";
import type { Budget } from "../budget.ts";
import type { Rule } from "../model/rule.ts";
import {
  ANY_INTERFACE,
  type Box,
  cornerOf,
  intersectBoxes,
  OUT,
  type Packet,
  SOURCE,
  withAxis,
} from "../space/boxes.ts";
import type { Comparison } from "./comparison.ts";
import { Partition } from "./partition.ts";
import { numbering, type Shift, shiftsOf } from "./shifts.ts";
import type { Suspect } from "./suspects.ts";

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

  /** The first shifts in the boxes in which `other` decides on its side. */
  const shiftsIn = (boxes: readonly Box[], other: Rule | undefined, side: number): Shift[] => {
    for (const box of boxes) {
      for (const cell of partition.cellsOf(withAxis(box, OUT, ANY_INTERFACE), false)) {
        const shifts = shiftsOf([cell], models, changed, budget).filter(({ outcomes }) => {
          const decider = outcomes[side]?.rule;
          return decider ? decider.entry === other?.entry : !other || keys.isPlainDrop(other);
        });
        if (shifts.length > 0) return shifts.map((shift) => ({ ...shift, box: boxOf(cornerOf(shift.box)) }));
      }
    }
    return [];
  };

  for (const { box, cause } of suspects) {
    if (!cause) continue;
    const { rule: changedRule, side } = cause;
    const fromInternet = withAxis(box, SOURCE, intersect(box[SOURCE], internet));
    for (const set of models[1 - side]?.sets ?? []) {
      for (const other of [...set.near(box), search.endOf(set)]) {
        if (other.target || other.action === "translate" || other.action === "return") continue;
        const isEnd = other === search.endOf(set);
        if (keys.isPlainDrop(changedRule) && (isEnd || keys.isPlainDrop(other))) continue;
        if (search.comesBefore(partners.get(other), changedRule)) continue;
        const mayOpen = (side === 1 ? changedRule : other).action !== "deny";
        const packet =
          (mayOpen ? search.packetFor([changedRule, other], fromInternet, budget) : undefined) ??
          search.packetFor([changedRule, other], box, budget);
        if (budget.left < 0) return [...found.values()];
        if (!packet) continue;
        // The search is generous about routing tables and conditions, so its packet may not be one that changes.
        const mayDiffer = isEnd || keys.effectOf(other) !== keys.effectOf(changedRule);
        const shared = mayDiffer
          ? other.maybe.map((each) => intersectBoxes(box, withAxis(each, OUT, ANY_INTERFACE)))
          : [];
        for (const shift of shiftsIn([boxOf(packet), ...shared], isEnd ? undefined : other, 1 - side)) {
          const key = `${shift.kind} ${shift.outcomes.map(({ rule }) => numberOf(rule?.entry))}`;
          if (!found.has(key)) found.set(key, { ...shift, changedRule, otherRule: isEnd ? undefined : other });
        }
      }
    }
  }
  return [...found.values()];
}

function boxOf(packet: Packet): Box {
  return packet.map(single) as unknown as Box;
}
