import { parseFlowSet } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { parsed } from "./flows.ts";
import { runIntent } from "./intent.ts";

function access(kind: "allow" | "deny"): Work {
  return (invocation, host) =>
    runIntent(invocation, host, {
      kind,
      until: invocation.options.until,
      flow: parsed(() => parseFlowSet(invocation.operands.join(" "))),
    });
}

export const allow: Work = access("allow");
export const deny: Work = access("deny");
