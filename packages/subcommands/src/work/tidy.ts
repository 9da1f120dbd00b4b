import { TIDY_KINDS } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Work } from "../host.ts";
import { runIntent } from "./intent.ts";

export const tidy: Work = (invocation, host) => {
  const kinds = invocation.options.kind?.split(",").map((typed) => {
    const kind = TIDY_KINDS.find((known) => known === typed.trim().toLowerCase());
    if (!kind) throw new UsageError(`--kind takes one or more of: ${TIDY_KINDS.join(", ")}.`);
    return kind;
  });
  return runIntent(invocation, host, { kind: "tidy", kinds, listsAll: "full" in invocation.options });
};
