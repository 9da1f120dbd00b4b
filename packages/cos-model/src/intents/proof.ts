// That a change does all that was asked, and nothing else.

import { Budget } from "../policy/budget.ts";
import type { Model } from "../policy/model/model.ts";
import type { Moment } from "../policy/model/schedules.ts";
import type { Policy } from "../policy/policy.ts";
import { Explorer, type Found, SET_BUDGET } from "../policy/reach/explorer.ts";
import type { Area, Goal } from "../policy/reach/goals.ts";
import { counterexampleOf } from "../policy/reach/lines.ts";
import { type Box, onAnyExit, SOURCE_PORT, withAxis, within, without } from "../policy/space/boxes.ts";
import { findShifts } from "../policy/traffic/compare.ts";
import { type Comparison, comparisonOf } from "../policy/traffic/comparison.ts";
import type { DifferenceKind } from "../policy/traffic/differences.ts";
import { exampleOf, nameOfRule } from "../policy/traffic/lines.ts";
import type { Shift } from "../policy/traffic/shifts.ts";
import { describeCondition } from "../policy/traffic/wording.ts";
import { single, unite } from "../sets/ranges.ts";
import type { Configuration } from "../tree/tree.ts";
import { Refusal } from "./intent.ts";

/** It holds if the goal finds no packet, apart from those that are excused. */
export interface Requirement {
  goalIn(model: Model): Goal;
  excuses?(found: Found): boolean;
  /** The one time at which it must hold. All from now on by default. */
  moment?: Moment;
}

/** Its boxes have the interface numbers of the policy before the change. */
export interface Claim {
  holds: Requirement[];
  mayChange: readonly Box[];
  /** What may change only if the destination is a line's leased address. */
  mayChangeLeased?: readonly Area[];
  /** The ways in which those packets may change. All by default. */
  only?: readonly DifferenceKind[];
}

const EFFECTS: Record<DifferenceKind, string> = {
  opens: "would be allowed",
  closes: "would be denied",
  redirects: "would be translated or routed otherwise",
  treats: "would be logged or inspected otherwise",
  "may-open": "might be allowed, or pass without its inspection",
  "may-close": "might be denied",
};

export const UNPROVED = "The work budget ran out before the change was proved. Ask for less at a time.";

/** The packets that break a requirement, in runs: one for each rule that decides some. */
export function* breachesOf(model: Model, { goalIn, excuses, moment }: Requirement): Generator<Found> {
  const [goal, explorer, budget] = [goalIn(model), Explorer.of(model), new Budget(SET_BUDGET)];
  for (const area of goal.areas)
    for (const parts of explorer.candidates(goal, area, budget))
      for (const found of explorer.matches(goal, parts, budget, { moment })) if (!excuses?.(found)) yield found;
  if (budget.left < 0) throw new Refusal(UNPROVED);
}

/** No connection comes from port 0, so a rule need not leave that out. */
function widened(box: Box): Box {
  return onAnyExit(withAxis(box, SOURCE_PORT, unite([box[SOURCE_PORT], single(0)])));
}

function shiftsWithin(comparison: Comparison, cut: (box: Box) => readonly Box[]): Shift[] {
  const suspects = comparison.suspects.flatMap((suspect) => cut(suspect.box).map((box) => ({ ...suspect, box })));
  if (suspects.length === 0) return [];
  const { shifts, byRule, complete } = findShifts({ ...comparison, suspects });
  if (!complete) throw new Refusal(UNPROVED);
  return [...shifts, ...byRule];
}

function describeShift({ box, kind, lease, condition, outcomes: [old] }: Shift): string {
  const packet = exampleOf(box) + (lease ? ` (to the leased address of ${lease})` : "");
  const today = old.rule ? ` Today it is ${old.delivery ? "allowed" : "denied"} by ${nameOfRule(old.rule)}.` : "";
  return `${packet} ${EFFECTS[kind]}${condition ? `, ${describeCondition(condition)}` : ""}.${today}`;
}

/** Gives the new policy, or throws a `Refusal` with a packet. */
export function prove(before: Policy, after: Configuration, claim: Claim): Policy {
  const { holds, mayChangeLeased = [], only } = claim;
  const policy = before.successor(after);
  for (const requirement of holds) {
    const [found] = breachesOf(policy.model, requirement);
    if (!found) continue;
    const { packet, reason } = counterexampleOf(policy.model, found);
    throw new Refusal(`It would not hold for ${packet}. ${reason}`);
  }

  const comparison = comparisonOf([before.model, policy.model]);
  const mayChange = claim.mayChange.map(widened);
  // How a denial is logged is no outcome. Traffic that loses an inspection may read as `may-open`, and is one.
  const isOfKind = ({ kind, outcomes: [old, current] }: Shift): boolean =>
    !only || !(old.delivery ?? current.delivery) || (only.includes(kind) && !(kind === "may-open" && old.delivery));
  const strayPart = (shift: Shift): Shift[] => {
    const leased = mayChangeLeased.flatMap(({ box, lease }) =>
      lease === shift.lease && isOfKind(shift) ? [widened(box)] : [],
    );
    return without([shift.box], leased).map((box) => ({ ...shift, box }));
  };
  const [stray] = shiftsWithin(comparison, (box) => without([box], mayChange)).flatMap(strayPart);
  if (stray) throw new Refusal(`It would change other traffic too: ${describeShift(stray)}`);

  const unwanted = only && shiftsWithin(comparison, (box) => within(box, mayChange)).find((shift) => !isOfKind(shift));
  if (unwanted) throw new Refusal(`It would do more than was asked: ${describeShift(unwanted)}`);
  return policy;
}
