import { Policy } from "../policy/policy.ts";
import type { Configuration } from "../tree/tree.ts";
import { type AccessIntent, planAccess } from "./access/plan.ts";
import { type BlockIntent, planBlock } from "./block.ts";
import type { IntentContext, Proposal } from "./intent.ts";

export type Intent = AccessIntent | BlockIntent;

/** Works out the edits from this configuration, and proves them. Throws `Refusal`, or `ModelError` for bad input. */
export function planIntent(configuration: Configuration, intent: Intent, context: IntentContext): Proposal {
  const policy = new Policy(configuration, { now: context.now });
  switch (intent.kind) {
    case "allow":
    case "deny":
      return planAccess(policy, intent, context);
    case "block":
      return planBlock(policy, intent, context);
  }
}
