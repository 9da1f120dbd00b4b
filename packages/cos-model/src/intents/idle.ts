// Disables the allowing rules that a log shows to be idle. No logged packet matches one, so no logged flow closes.

import { pathOf } from "../policy/mention.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import type { Policy } from "../policy/policy.ts";
import { EVERYTHING } from "../policy/space/boxes.ts";
import { findShifts } from "../policy/traffic/compare.ts";
import { comparisonOf } from "../policy/traffic/comparison.ts";
import type { Shift } from "../policy/traffic/shifts.ts";
import { formatPath, type ObjectPath } from "../tree/path.ts";
import type { Configuration } from "../tree/tree.ts";
import { Draft } from "./draft.ts";
import { holdsOnIdleRules } from "./idle-holds.ts";
import type { IntentContext, Proposal } from "./intent.ts";
import { prove } from "./proof.ts";
import { keptLists, listNotes } from "./tidy-notes.ts";
import type { Kept, Reason } from "./tidy-verdicts.ts";

export interface IdleIntent {
  kind: "idle";
  /** The rules that no logged packet has hit, or would match today. */
  rules: ObjectPath[];
  /** The notes give every name, however many there are. */
  listsAll?: boolean | undefined;
}

function withDisabled(policy: Policy, entries: Iterable<Entry>): Configuration {
  const draft = new Draft(policy);
  for (const entry of entries) draft.copyOf(entry).disabled = true;
  return draft.configuration;
}

/** Why the rule that decided these packets must stay. All that may happen to them is that they close. */
function objectionTo({ kind, outcomes: [old, current] }: Shift): Reason | undefined {
  if (current.delivery || (kind !== "closes" && kind !== "may-close")) return "falls-through";
  const { source, destination } = old.delivery ?? {};
  return [source, destination].some((side) => side?.rule.action === "translate") ? "sat-partner" : undefined;
}

export function planIdle(policy: Policy, { rules, listsAll = false }: IdleIntent, context: IntentContext): Proposal {
  const paths = new Set(rules.map(formatPath));
  const idle = policy.model.sets
    .flatMap((set) => set.rules)
    .filter(({ builtIn, action, entry }) => !builtIn && action === "allow" && paths.has(formatPath(pathOf(entry))));
  const reasonFor = idle.length > 0 ? holdsOnIdleRules(policy, context) : undefined;
  const kept: Kept[] = [];
  const going = new Set<Entry>();
  for (const rule of idle) {
    const reason = reasonFor?.(rule);
    if (reason) kept.push({ reason, entry: rule.entry });
    else going.add(rule.entry);
  }
  // A rule that stays may be the one to which another's packets now fall.
  for (let count = 0; going.size > 0 && going.size !== count; ) {
    count = going.size;
    const { shifts, byRule } = findShifts(
      comparisonOf([policy.model, policy.successor(withDisabled(policy, going)).model]),
    );
    for (const shift of [...shifts, ...byRule]) {
      const [reason, entry] = [objectionTo(shift), shift.outcomes[0].rule?.entry];
      if (reason && entry && going.delete(entry)) kept.push({ reason, entry });
    }
  }
  const notes = listNotes([["Disabled", [...going].map(({ name }) => name)], ...keptLists(kept)], listsAll);
  if (going.size === 0) return { configuration: policy.configuration, notes };
  const claim = { holds: [], mayChange: [EVERYTHING], only: ["closes", "may-close"] as const };
  return { configuration: prove(policy, withDisabled(policy, going), claim).configuration, notes };
}
