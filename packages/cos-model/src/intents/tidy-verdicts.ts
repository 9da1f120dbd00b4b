import type { Entry } from "../policy/model/catalogue.ts";

export const TIDY_KINDS = ["expired", "shadowed", "redundant", "duplicate", "unused"] as const;
export type TidyKind = (typeof TIDY_KINDS)[number];

/** Why something that looks needless stays. Those that call for a person's look come first. */
export const REASONS = {
  contradicted: "shadowed by the opposite action",
  "treats-otherwise": "shadowed by a rule that does something else",
  unrouted: "unrouted",
  undecided: "undecided",
  "any-any": "needless only beside an any-any rule",
  "no-packets": "given no packets",
  "passing-cover": "covered only for now or on a condition",
  "redundant-deny": "a redundant deny",
  "sat-partner": "a SAT rule's partner",
  "falls-through": "since a later rule would pass its traffic in another way",
  management: "possibly needed for SSH management",
  standby: "for a backup line",
  "needed-by-standing": "needed by a standing rule",
  "not-begun": "not yet begun",
  "just-ended": "ended less than a day ago",
  irreplaceable: "impossible to restore",
  "holds-rules": "a rule set with rules",
  "possibly-used": "possibly used",
  standing: "named by a standing rule",
  block: "part of block",
  "of-interface": "an interface's or a leased address",
  "of-settings": "a duplicate that a route, tunnel or setting names",
  commented: "a duplicate whose comment cannot move",
  disabled: "disabled",
  "named-by-disabled": "named by something disabled",
  "emptied-folder": "a folder that is now empty",
  predefined: "predefined",
} as const;
export type Reason = keyof typeof REASONS;

export interface Removal {
  kind: TidyKind;
  entry: Entry;
}

export interface Kept {
  reason: Reason;
  entry: Entry;
}

/** What one look at a configuration decides. The removals are safe together. */
export interface Verdicts {
  removals: Removal[];
  kept: Kept[];
}

/** Each goes, unless it has a reason to stay. */
export function verdictsOf(judged: readonly (Removal & { reason: Reason | undefined })[]): Verdicts {
  return {
    removals: judged.filter(({ reason }) => !reason),
    kept: judged.flatMap(({ reason, entry }) => (reason ? { reason, entry } : [])),
  };
}
