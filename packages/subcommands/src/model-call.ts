import {
  type CommandRequest,
  describeOwedCommit,
  FirewallError,
  type Fleet,
  isKnownRead,
  labelled,
  lifecycleStep,
  type NamedFirewall,
  type Report,
} from "@pi-clavister/cos-client";
import { isSubcommand, runSubcommand } from "./model-subcommand.ts";
import type { NextSteps } from "./next-step.ts";
import { describeProgress, type Presented, present } from "./present.ts";
import { toFailure } from "./result.ts";

/** The parameters of `clavister_command`. */
export interface ModelCall extends CommandRequest {
  firewall?: string;
}

export interface ModelHost {
  fleet: Fleet;
  actor: "model" | "mcp";
  nextSteps: NextSteps;
  /** The calls that have failed earlier in the same batch, as the model wrote them. */
  failedBefore: { command?: unknown; firewall?: unknown }[];
  signal?: AbortSignal;
  onProgress(text: string): void;
}

export interface CallResult extends Presented {
  firewall: string;
  device?: string;
  failed: boolean;
  /** The failure is no reason to stop a `commit` in the same batch. */
  excused?: boolean;
}

const NO_LABEL = { name: "", oneOfSeveral: false };

/** A call that names no known firewall may have been meant for this one. */
async function followsFailedChange({ failedBefore, fleet }: ModelHost, target: NamedFirewall): Promise<boolean> {
  const changes = failedBefore.filter(
    ({ command }) => typeof command !== "string" || !(isKnownRead(command) || isSubcommand(command)),
  );
  if (changes.length === 0) return false;
  const others = (await fleet.all()).filter(({ name }) => name !== target.name);
  return changes.some(({ firewall }) => !others.some(({ name }) => name === (firewall || "default")));
}

function withCommitsOwedElsewhere(report: Report, fleet: Fleet, except?: string): Report {
  const owed = [...fleet.used].flatMap(([name, firewall]) => {
    const dueAt = name === except ? 0 : (firewall.commitDueAt ?? 0);
    return dueAt > Date.now() ? `On firewall ${name}: ${describeOwedCommit(dueAt)}` : [];
  });
  return { ...report, notes: [...report.notes, ...owed] };
}

/** One call of the model's tool, with its result capped for the model. */
export async function runModelCall({ firewall: name, ...request }: ModelCall, host: ModelHost): Promise<CallResult> {
  const { fleet, signal } = host;
  if (isSubcommand(request.command)) {
    const parts = await runSubcommand({ ...request, firewall: name }, host);
    const owed = withCommitsOwedElsewhere({ output: "", lateOutput: "", notes: [] }, fleet, name || "default").notes;
    const failed = parts.some((part) => part.failed);
    const text = [...parts.map((part) => part.text), ...owed].join("\n\n");
    const whole =
      parts.length > 1 ? await present(NO_LABEL, { output: text, lateOutput: "", notes: [] }) : { ...parts[0], text };
    return { text: whole.text, fullOutputPath: whole.fullOutputPath, firewall: name || "default", failed };
  }
  let target: NamedFirewall | undefined;
  const shown = (report: Report): Promise<Presented> =>
    present(target ?? NO_LABEL, withCommitsOwedElsewhere(report, fleet, target?.name));
  try {
    const found = await fleet.get(name || undefined);
    target = found;
    const result = await found.firewall.run(request, {
      signal,
      actor: host.actor,
      afterFailedChange: await followsFailedChange(host, found),
      onProgress: (progress) => host.onProgress(labelled(found, describeProgress(progress))),
    });
    return { ...(await shown(result)), firewall: found.name, device: result.device, failed: false };
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    // A firewall may hang up as it reconfigures. The commit finds out whether the activation happened.
    const excused = lifecycleStep(request.command) === "activate" && error.outcome === "outcome unknown";
    const { report } = toFailure(error, host.nextSteps, target);
    return { ...(await shown(report)), firewall: target?.name ?? "", failed: true, excused };
  }
}
