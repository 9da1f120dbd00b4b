import { covers, unite } from "../../sets/ranges.ts";
import { Budget } from "../budget.ts";
import type { ExpectedFlow } from "../expectations.ts";
import type { BoxIndex } from "../space/box-index.ts";
import { boxesOverlap, intersectBoxes, without } from "../space/boxes.ts";
import { type Both, both } from "../traffic/both.ts";
import type { Comparison } from "../traffic/comparison.ts";
import type { Suspect } from "../traffic/suspects.ts";
import type { Outcome } from "../traffic/transitions.ts";
import { Explorer, matchesIn, SET_BUDGET, slicesOf } from "./explorer.ts";
import { type Counterexample, counterexampleOf, goalOf, isExcused, TOO_LARGE } from "./lines.ts";
import { lossOfServices } from "./meanings.ts";
import { toFlowSet } from "./notation.ts";
import type { PacketSet } from "./packet-set.ts";
import { refuseEmpty } from "./trace-set.ts";

const MOST_SUSPECTS_APART = 200;

function haveSameEnds([old, current]: Both<PacketSet>): boolean {
  const [was, is] = both([old, current], ({ destinations }) => unite(destinations.map(({ addresses }) => addresses)));
  return covers(was, is) && lossOfServices([current.services, old.services]).length === 0;
}

/** What got through already does new harm at another host or port, or behind another interface. */
function endAlike(outcomes: Both<Outcome>, { lines }: Comparison): boolean {
  const [old, current] = both(outcomes, ({ delivery, place }) => {
    const [exits, , destination, port] = place.split("|");
    return delivery && [delivery.leavesBy.every((exit) => lines.has(exit)) || exits, destination, port].join();
  });
  return !old || !current || old === current;
}

/** A packet that breaks the line after the change, under conditions or at a time at which it did not before. */
export function findNewBreak(
  comparison: Comparison,
  suspects: BoxIndex<Suspect>,
  line: ExpectedFlow,
  sets: Both<PacketSet>,
): Counterexample | undefined {
  const { models } = comparison;
  const [old, current] = both(models, (model, side) => goalOf(model, line, sets[side]));
  if (old.direct.length === 0) refuseEmpty(current, toFlowSet(line.flow));
  const explorer = Explorer.of(models[1]);
  const budget = new Budget(SET_BUDGET);
  const known = haveSameEnds(sets) ? old.areas : old.direct;
  for (const { box, lease } of current.areas) {
    const added = without(
      [box],
      known.flatMap((area) => (area.lease === lease ? [area.box] : [])),
    );
    const changed = suspects.near(box).filter((suspect) => lease !== undefined || boxesOverlap(suspect.box, box));
    // Many changed rules are searched in one go. So is a leased address, which is not where its routes lead.
    const isWhole = changed.length > MOST_SUSPECTS_APART || lease !== undefined;
    const parts = [
      ...added.map((part) => ({ box: part, wantsAll: true })),
      ...(isWhole
        ? [{ box, wantsAll: lease !== undefined || changed.some(({ isReadmitted }) => isReadmitted) }]
        : changed.map((suspect) => ({ box: intersectBoxes(box, suspect.box), wantsAll: suspect.isReadmitted }))),
    ];
    for (const part of parts) {
      for (const candidates of explorer.candidates(current, { box: part.box, lease }, budget)) {
        for (const candidate of candidates) {
          for (const slice of slicesOf(comparison, candidate, part.wantsAll, budget)) {
            for (const found of matchesIn(slice, current)) {
              const { outcomes } = found.way;
              const broken = endAlike(outcomes, comparison) ? old.partsOf(slice.box, outcomes[0], slice.lease) : [];
              const [rest] = without([found.box], broken);
              if (rest && !isExcused(line, found)) return counterexampleOf(models[1], { ...found, box: rest });
            }
          }
        }
      }
    }
  }
  return budget.left < 0 ? TOO_LARGE : undefined;
}
