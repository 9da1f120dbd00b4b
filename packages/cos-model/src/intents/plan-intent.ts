import { Policy } from "../policy/policy.ts";
import type { Configuration } from "../tree/tree.ts";
import { type AccessIntent, planAccess } from "./access/plan.ts";
import { type BlockIntent, planBlock } from "./block.ts";
import { type IdleIntent, planIdle } from "./idle.ts";
import type { IntentContext, Proposal } from "./intent.ts";
import { type PublishIntent, planPublish } from "./publish.ts";
import { planRetire, type RetireIntent } from "./retire.ts";
import { planTidy, type TidyIntent } from "./tidy.ts";

export type Intent = AccessIntent | BlockIntent | IdleIntent | PublishIntent | RetireIntent | TidyIntent;

/** Works out the edits from this configuration, and proves them. Throws `Refusal`, or `ModelError` for bad input. */
export function planIntent(configuration: Configuration, intent: Intent, context: IntentContext): Proposal {
  const policy = new Policy(configuration, { now: context.now });
  switch (intent.kind) {
    case "allow":
    case "deny":
      return planAccess(policy, intent, context);
    case "block":
      return planBlock(policy, intent, context);
    case "idle":
      return planIdle(policy, intent, context);
    case "publish":
      return planPublish(policy, intent, context);
    case "retire":
      return planRetire(policy, intent, context);
    case "tidy":
      return planTidy(configuration, intent, context);
  }
}
