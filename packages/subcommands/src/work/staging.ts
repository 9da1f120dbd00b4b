import type { ChangeSource, Staging } from "@pi-clavister/cos-client";
import { formatPlan, stageChange } from "@pi-clavister/cos-client";
import type { Invocation } from "../definition.ts";
import type { Host, Job, Output, Verdict, Visit } from "../host.ts";
import { changeOne, changerFor } from "./change.ts";
import { planFields } from "./plan.ts";

const NEXT = "Nothing is in force yet. If this is what you want, send activate and commit.";
/** The notes and effects of an intent tell what it does, so a model gets only its first edits. */
export const ROOM_FOR_EDITS = 400;

export function writeStaging(
  { status, plan, warnings, alert }: Staging,
  { options }: Invocation,
  output: Output,
  room: number | undefined,
): Verdict {
  output.setStatus(status);
  Object.assign(output.json, planFields(plan), { warnings });
  const headline = {
    staged: `Staged. ${NEXT}`,
    unchanged: undefined,
    planned:
      "dry-run" in options
        ? "Nothing was sent."
        : "Nothing was sent, since you may only read. Give the user this plan.",
  }[status];
  output.write({ alert, headline, output: formatPlan(plan, "full" in options, room), notes: warnings });
  return plan.shortfalls.length > 0 ? "found" : undefined;
}

/** For a model: the edits become pending, and it sends `activate` and `commit` itself. */
export function stageFor(source: ChangeSource, invocation: Invocation, { signal, actor }: Host): Visit {
  const { options } = invocation;
  return async ({ firewall }, output) => {
    const staging = await stageChange(firewall, source, {
      signal,
      actor,
      isDryRun: "dry-run" in options,
      message: options.message,
      onProgress: output.progress,
    });
    return writeStaging(staging, invocation, output, source.kind === "intent" ? ROOM_FOR_EDITS : undefined);
  };
}

/** A person's change is confirmed and committed. A model's is only staged. */
export function isStaged({ actor }: Host): boolean {
  return actor === "model" || actor === "mcp";
}

export async function changeOrStage(invocation: Invocation, host: Host, source: ChangeSource): Promise<Job> {
  if (isStaged(host)) return stageFor(source, invocation, host);
  return changeOne(await changerFor(invocation, host), source);
}
