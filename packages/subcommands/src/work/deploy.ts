import { basename } from "node:path";
import {
  type DeployOptions,
  type DeployResult,
  deployScript,
  type Firewall,
  findUnreached,
  formatPlan,
  labelled,
  type NamedFirewall,
  rollBack,
  summariseChanges,
} from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import {
  type Host,
  type Job,
  type Output,
  runOnFleet,
  type Together,
  type Verdict,
  type Visit,
  type Work,
} from "../host.ts";
import { readScript } from "../read-input.ts";
import { askerFor } from "./ask.ts";
import { conditionsOf } from "./conditions.ts";
import { planFields } from "./plan.ts";
import { inWaves } from "./waves.ts";

type Change = (firewall: Firewall, options: DeployOptions) => Promise<DeployResult>;

function headlineOf({ status, plan }: DeployResult): string {
  if (status === "committed")
    return `Committed from a new login: ${summariseChanges(plan.changes)}, read back as planned.`;
  return { unchanged: "Nothing to change.", declined: "Nothing was sent.", planned: "Nothing was sent." }[status];
}

async function changeJob(invocation: Invocation, host: Host, change: Change): Promise<Visit | Together> {
  const { options } = invocation;
  const isDryRun = "dry-run" in options;
  const ask = isDryRun ? undefined : askerFor(invocation, host);
  const conditions = await conditionsOf(invocation, host);
  const full = "full" in options;

  const run = (
    target: NamedFirewall,
    confirm: DeployOptions["confirm"],
    onProgress?: Output["progress"],
  ): Promise<DeployResult> =>
    change(target.firewall, {
      ...conditions,
      signal: host.signal,
      actor: host.actor,
      onProgress,
      confirm,
      // These may be work that someone still wants, so --yes does not answer for them.
      confirmLeftovers: async (rows, signal) => {
        const details = labelled(target, ["A run that was killed left these changes pending:", ...rows].join("\n"));
        return (await host.confirm?.(details, "Should they be removed?", "Reject them, then deploy", signal)) ?? false;
      },
    });
  const write = (result: DeployResult, output: Output): Verdict => {
    const { status, plan, backup, warnings, alert } = result;
    Object.assign(output.json, { status, ...planFields(plan), backup, warnings });
    const commands = [...plan.cannotRebuild.map((text) => `# Cannot be rebuilt: ${text}`), ...plan.commands];
    if (isDryRun)
      output.write({
        alert,
        output: commands.join("\n") || "# Nothing to change.",
        notes: [...plan.notes, ...warnings],
      });
    else {
      const undo = backup ? [`The configuration from before is the backup ${basename(backup)}.`] : plan.notes;
      output.write({ alert, headline: headlineOf(result), output: undo.join("\n"), notes: warnings });
    }
    return status === "declined" ? "declined" : undefined;
  };

  if (!isDryRun && ("all" in options || "tag" in options)) return inWaves({ run, write, ask, full, host });
  return async (target, output) => {
    const confirm: DeployOptions["confirm"] = async (plan, signal) => {
      if (ask)
        return ask(
          labelled({ ...target, oneOfSeveral: true }, formatPlan(plan, full)),
          `${target.name}: Make these changes?`,
          "Deploy, then commit",
          signal,
        );
      output.notice(formatPlan(plan, full));
      if (plan.cannotRebuild.length > 0)
        output.notice("It would be only a part of the way back. To accept that, run it without --yes.");
      return plan.cannotRebuild.length === 0;
    };
    return write(await run(target, isDryRun ? undefined : confirm, output.progress), output);
  };
}

export const deploy: Work = async (invocation, host): Promise<Job> => {
  const { file } = invocation.options;
  if (!file) throw new UsageError("give the script with --file.");
  const lines = await readScript(file, host);
  return changeJob(invocation, host, (firewall, options) => deployScript(firewall, lines, options));
};

/** Limits a fleet's rollback to the firewalls that got the newest change. */
function whereLastChanged(job: Visit | Together): Together {
  return {
    async together(targets, tools): Promise<void> {
      const unreached = await findUnreached(targets.map(({ firewall }) => firewall));
      for (const target of targets.filter(({ firewall }) => unreached.has(firewall))) {
        await tools.report(target, async (output) => {
          output.json.status = "unchanged";
          return void output.write({ headline: "Left alone: the change that is being undone never reached it." });
        });
      }
      await runOnFleet(
        job,
        targets.filter(({ firewall }) => !unreached.has(firewall)),
        tools,
      );
    },
  };
}

export const rollback: Work = async (invocation, host): Promise<Job> => {
  const [to] = invocation.operands;
  const isFleet = "all" in invocation.options || "tag" in invocation.options;
  if (to && isFleet) {
    throw new UsageError("a backup belongs to one firewall. Use --firewall, or name no backup.");
  }
  const job = await changeJob(invocation, host, (firewall, options) => rollBack(firewall, { ...options, to }));
  return isFleet ? whereLastChanged(job) : job;
};
