import { TIDY_KINDS } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Work } from "../host.ts";
import { runIntent, runJob } from "./intent.ts";
import { logSourceOf } from "./log-source.ts";

export const tidy: Work = async (invocation, host) => {
  const listsAll = "full" in invocation.options;
  if ("log" in invocation.options) {
    if ("kind" in invocation.options)
      throw new UsageError("--log disables unused rules as a change of its own. Run tidy with --kind separately.");
    const { files = [], ...log } = await logSourceOf(invocation, host);
    // The plan brings its own replay.
    const { log: _, host: __, ...options } = invocation.options;
    return runJob({ ...invocation, options }, host, { kind: "idle", log: { ...log, files }, listsAll });
  }
  const kinds = invocation.options.kind?.split(",").map((typed) => {
    const kind = TIDY_KINDS.find((known) => known === typed.trim().toLowerCase());
    if (!kind) throw new UsageError(`--kind takes one or more of: ${TIDY_KINDS.join(", ")}.`);
    return kind;
  });
  return runIntent(invocation, host, { kind: "tidy", kinds, listsAll });
};
