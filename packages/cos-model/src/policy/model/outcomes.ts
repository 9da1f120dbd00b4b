import type { Verdict } from "../types.ts";

/** What may happen to a packet, as bits. With more than one, the configuration does not settle it. */
export type Outcomes = number;

export const ALLOW = 1;
export const DENY = 2;
export const RETURN = 4;
export const EITHER = ALLOW | DENY;

export function verdictOf(outcomes: Outcomes): Verdict {
  return outcomes === ALLOW ? "allow" : outcomes === DENY ? "deny" : "unknown";
}

/** Only a packet that is let in gets to the rules. */
export function afterAdmission(admission: Outcomes, rules: Outcomes): Outcomes {
  return (admission & ALLOW ? rules : 0) | (admission & DENY);
}
