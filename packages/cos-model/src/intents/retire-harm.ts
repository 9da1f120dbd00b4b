// The changes to traffic that retiring a host may not bring: all but closing what comes from it or gets to it.

import { Budget } from "../policy/budget.ts";
import { basisOf } from "../policy/model/inspection.ts";
import type { Model } from "../policy/model/model.ts";
import { type Found, SET_BUDGET, slicesOf } from "../policy/reach/explorer.ts";
import { DESTINATION, SERVICE, SOURCE } from "../policy/space/boxes.ts";
import { comparisonOf } from "../policy/traffic/comparison.ts";
import { covers } from "../sets/ranges.ts";
import { Refusal } from "./intent.ts";
import type { HostUses } from "./retire-uses.ts";

/** `after` shares its interface numbers with the model of `uses`. */
export function findHarm(uses: HostUses, after: Model): Found[] {
  const comparison = comparisonOf([uses.model, after]);
  const budget = new Budget(SET_BUDGET);
  const harm: Found[] = [];
  for (const { box } of comparison.suspects)
    for (const slice of slicesOf(comparison, { box }, false, budget, { mayBeDown: true }))
      for (const way of slice.transitions) {
        const found = { ...slice, way, portsFrom: slice.box[SERVICE][0] ?? 0 };
        if (isHarm(uses, found)) harm.push(found);
      }
  if (budget.left < 0)
    throw new Refusal("The work budget ran out before every packet was judged. Make the edits with a script.");
  return harm;
}

function isHarm(uses: HostUses, { box, lease, way }: Found): boolean {
  const [old, current] = way.outcomes;
  if (!old.delivery) return current.delivery !== undefined;
  if (current.delivery) return old.place !== current.place || basisOf(old.treatments) !== basisOf(current.treatments);
  const { destination } = old.delivery;
  const getsThere = destination
    ? uses.leadsToHost(destination.to)
    : lease === undefined && covers(uses.host, box[DESTINATION]);
  return !getsThere && !covers(uses.host, box[SOURCE]);
}
