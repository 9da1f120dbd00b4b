// What deploy and rollback share.
import { basename } from "node:path";
import {
  type ChangeSource,
  type DeployOptions,
  type DeployResult,
  describeNotes,
  describeReplay,
  formatPlan,
  type KeyRun,
  labelled,
  makeChange,
  type NamedFirewall,
  refusalOf,
  summariseChanges,
} from "@pi-clavister/cos-client";
import type { Invocation } from "../definition.ts";
import type { Host, Output, Verdict, Visit } from "../host.ts";
import { askerFor } from "./ask.ts";
import { conditionsOf } from "./conditions.ts";
import { planFields } from "./plan.ts";

/** How one invocation makes its changes. */
export interface Changer {
  host: Host;
  /** Absent under `--yes` and `--dry-run`. */
  ask: Host["confirm"];
  /** A person reads the plan and answers, or would in place of this dry run. */
  attended: boolean;
  isDryRun: boolean;
  full: boolean;
  optionsFor(target: NamedFirewall): DeployOptions;
}

export async function changerFor(invocation: Invocation, host: Host, keyRun?: KeyRun): Promise<Changer> {
  const { options } = invocation;
  const isDryRun = "dry-run" in options;
  const ask = isDryRun ? undefined : askerFor(invocation, host);
  const attended = host.confirm !== undefined && !("yes" in options);
  const common = {
    ...(await conditionsOf(invocation, host)),
    keyRun,
    attended,
    signal: host.signal,
    actor: host.actor,
  };
  const optionsFor = (target: NamedFirewall): DeployOptions => ({
    ...common,
    // These may be work that someone still wants, so --yes does not answer for them.
    async confirmLeftovers(rows, signal): Promise<boolean> {
      const details = labelled(target, ["A run that was killed left these changes pending:", ...rows].join("\n"));
      return (
        !isDryRun &&
        ((await host.confirm?.(details, "Should they be removed?", "Reject them, then deploy", signal)) ?? false)
      );
    },
  });
  return { host, ask, attended, isDryRun, full: "full" in options, optionsFor };
}

export function writeResult({ status, plan, backup, warnings, alert }: DeployResult, output: Output): Verdict {
  output.setStatus(status);
  Object.assign(output.json, { ...planFields(plan), backup, warnings });
  const verdict = plan.shortfalls.length > 0 ? "found" : undefined;
  if (status === "planned") {
    const refusal = refusalOf(plan, { attended: true });
    if (refusal) throw refusal;
    const commands = [...plan.cannotRebuild.map((text) => `# Cannot be rebuilt: ${text}`), ...plan.commands];
    output.write({
      alert,
      output: commands.join("\n") || "# Nothing to change.",
      notes: [...describeReplay(plan.replay, false), ...describeNotes(plan), ...warnings],
    });
    return verdict;
  }
  const headline = {
    committed: `Committed from a new login: ${summariseChanges(plan.changes)}, read back as planned.`,
    unchanged: "Nothing to change.",
    declined: "Nothing was sent.",
  }[status];
  const lines = backup
    ? [`The configuration from before is the backup ${basename(backup)}.`, ...plan.shortfalls]
    : describeNotes(plan);
  output.write({ alert, headline, output: status === "declined" ? "" : lines.join("\n"), notes: warnings });
  return status === "declined" ? "declined" : verdict;
}

/** The change on one firewall. */
export function changeOne({ ask, isDryRun, full, optionsFor }: Changer, source: ChangeSource): Visit {
  return async (target, output) => {
    const confirm: DeployOptions["confirm"] = async (plan, signal) => {
      const text = formatPlan(plan, full);
      if (ask)
        return ask(
          labelled({ ...target, oneOfSeveral: true }, text),
          `${target.name}: Make these changes?`,
          "Deploy, then commit",
          signal,
        );
      output.notice(text);
      return true;
    };
    const options = { ...optionsFor(target), onProgress: output.progress, confirm: isDryRun ? undefined : confirm };
    return writeResult(await makeChange(target.firewall, source, options), output);
  };
}
