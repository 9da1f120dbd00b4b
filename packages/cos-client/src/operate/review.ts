import { Policy } from "@pi-clavister/cos-model";
import { review } from "../reading/review/review.ts";
import type { Review, ReviewScope } from "../reading/review/types.ts";
import { type FleetAudit, withPolicy } from "./across.ts";
import type { Firewall } from "./firewall.ts";
import type { NamedFirewall } from "./fleet.ts";
import { type Answered, ask, type QuestionOptions } from "./questions.ts";

export type ReviewOptions = Omit<QuestionOptions, "pending"> & ReviewScope;

/** The findings, the rules, what reaches what, and the changes. */
export function reviewFirewall(
  firewall: Firewall | undefined,
  options: ReviewOptions = {},
): Promise<Answered & Review> {
  return ask(firewall, options, (configuration, reader) =>
    review(reader, new Policy(configuration, { now: new Date() }), options),
  );
}

/** `fleetAudit` can afterwards compare its tunnels with those of the others. */
export function reviewInFleet(
  target: NamedFirewall,
  fleetAudit: FleetAudit,
  options: Omit<ReviewOptions, "from"> = {},
): Promise<Answered & Review> {
  return withPolicy(target, options, (policy, exit, reader) => {
    fleetAudit.note(target.name, policy, exit);
    return review(reader, policy, options);
  });
}
