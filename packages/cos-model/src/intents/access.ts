import type { Policy } from "../policy/policy.ts";
import { allowedIn, deniedIn } from "../policy/reach/goals.ts";
import { resolveSet } from "../policy/reach/packet-set.ts";
import type { FlowSet } from "../policy/types.ts";
import { unite } from "../sets/ranges.ts";
import { Draft } from "./draft.ts";
import type { IntentContext, Proposal } from "./intent.ts";
import { addressFor } from "./objects.ts";
import { breachesOf, prove, type Requirement } from "./proof.ts";
import { addRule, commentFor } from "./rules.ts";
import { serviceFor } from "./services.ts";

export interface AccessIntent {
  kind: "allow" | "deny";
  flow: FlowSet;
}

export function planAccess(policy: Policy, { kind, flow }: AccessIntent, { message }: IntentContext): Proposal {
  const set = resolveSet(policy.model, flow);
  const goal = kind === "allow" ? deniedIn(policy.model, set) : allowedIn(policy.model, set, "anywhere");
  const requirement: Requirement = { goalIn: () => goal };
  const [breach] = breachesOf(policy.model, requirement);
  if (!breach) return { configuration: policy.configuration, notes: ["It holds already."] };
  const draft = new Draft(policy);
  const [source, destination] = [set.sources, set.destinations].map((places) =>
    addressFor(draft, unite(places.map(({ addresses }) => addresses)), places),
  ) as [string, string];
  const service = serviceFor(draft, flow.services);
  const filter = { inInterface: "any", source, outInterface: "any", destination, service };
  addRule(draft, { name: `${source}_to_${destination}`, action: kind, filter, more: commentFor(message) }, "top");
  prove(policy, draft.configuration, { holds: [requirement], mayChange: goal.direct.map(({ box }) => box) });
  return { configuration: draft.configuration, notes: [] };
}
