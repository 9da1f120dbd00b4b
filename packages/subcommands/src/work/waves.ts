import {
  counted,
  type DeployOptions,
  type DeployResult,
  FirewallError,
  formatPlan,
  type NamedFirewall,
  type Plan,
  shorten,
} from "@pi-clavister/cos-client";
import type { FleetTools, Host, Output, Together, Verdict } from "../host.ts";

/** One canary, then ever more. The last size repeats. */
const WAVE_SIZES = [1, 4, 16, 32];

interface Rollout {
  run(target: NamedFirewall, confirm: DeployOptions["confirm"], onProgress?: Output["progress"]): Promise<DeployResult>;
  write(result: DeployResult, output: Output): Verdict;
  ask: Host["confirm"];
  full: boolean;
  host: Host;
}

/** A pair gets a change once, through the first of its nodes. Returns the other nodes, each with the one that stands for it. */
async function findSecondNodes(targets: NamedFirewall[]): Promise<Map<string, string>> {
  const second = new Map<string, string>();
  for (const { name, firewall } of targets) {
    const { haPeer } = (await firewall.settings().catch(() => undefined)) ?? {};
    if (haPeer && !second.has(name)) second.set(haPeer, name);
  }
  return second;
}

/** Notes do not make two plans differ, since they name each firewall's own backups. */
function describePlans(plans: Map<NamedFirewall, Plan>, unplanned: string[], full: boolean): string {
  const groups = Map.groupBy(plans, ([, plan]) => formatPlan({ ...plan, notes: [] }, true));
  const sections = [...groups.values()].map((members) => {
    const names = members.map(([{ name }]) => name);
    const [[, plan]] = members as [[NamedFirewall, Plan]];
    const notes = members.flatMap(([{ name }, { notes }]) => notes.map((note) => `${name}: ${note}`));
    const text = formatPlan({ ...plan, notes: shorten(notes, { full, length: 10 }) }, full);
    return `[${counted(names.length, "firewall")}: ${names.join(", ")}]\n${text}`;
  });
  return [
    ...sections,
    ...(unplanned.length > 0 ? [`Left out, as they could not be planned: ${unplanned.join(", ")}`] : []),
  ].join("\n\n");
}

/** Plans on every firewall, asks once, then changes them in growing waves, and starts no wave after a failure. */
export function inWaves({ run, write, ask, full, host }: Rollout): Together {
  return {
    async together(targets, { visitAll, ...tools }): Promise<void> {
      const unsettled = new Set<string | undefined>();
      const report: FleetTools["report"] = async (target, work) => {
        const ending = await tools.report(target, work);
        if (ending.failure || ending.verdict) unsettled.add(target.name);
        return ending;
      };
      const second = await findSecondNodes(targets);
      const results = new Map<NamedFirewall, DeployResult | FirewallError>();
      await visitAll(
        targets.filter(({ name }) => !second.has(name)),
        async (target) => {
          // Declining gives the plan together with every reason that would stop it.
          const result = await run(target, async () => false).catch((error: unknown) =>
            error instanceof FirewallError ? error : Promise.reject(error),
          );
          results.set(target, result);
        },
      );
      const plans = new Map<NamedFirewall, Plan>();
      const unplanned: string[] = [];
      for (const target of targets) {
        const result = results.get(target);
        if (result instanceof FirewallError) {
          unplanned.push(target.name);
          await report(target, () => Promise.reject(result));
        } else if (result?.status === "declined") plans.set(target, result.plan);
        else if (result) await report(target, async (output) => write(result, output));
      }

      const waiting = [...plans.keys()];
      const details = describePlans(plans, unplanned, full);
      const question = `Make these changes on ${counted(waiting.length, "firewall")}?`;
      if (!ask && waiting.length > 0) host.open({ name: "", oneOfSeveral: false }).notice(details);
      const isAgreed = waiting.length === 0 || !ask || (await ask(details, question, "Deploy in waves", host.signal));
      let stoppedBy = isAgreed ? undefined : "you declined";

      const skip = (output: Output, why: string): Verdict => {
        Object.assign(output.json, { status: "skipped", reason: why });
        output.write({ headline: `Skipped: ${why}. Nothing was sent.` });
        return "declined";
      };
      for (let wave = 0; waiting.length > 0 && !stoppedBy; wave++) {
        await visitAll(waiting.splice(0, WAVE_SIZES[wave] ?? WAVE_SIZES.at(-1)), async (target) => {
          const { failure } = await report(target, async (output) => {
            const agreed = plans.get(target) as Plan;
            if (!ask && agreed.cannotRebuild.length > 0)
              return skip(output, "it can go only part of the way, which --yes does not accept");
            const result = await run(target, async (plan) => JSON.stringify(plan) === JSON.stringify(agreed));
            return result.status === "declined"
              ? skip(output, "its plan has changed since the question")
              : write(result, output);
          });
          if (failure) stoppedBy ??= `${target.name} failed`;
        });
        if (host.signal.aborted) stoppedBy ??= "it was cancelled";
      }
      for (const target of waiting) await report(target, async (output) => skip(output, stoppedBy ?? ""));
      for (const target of targets.filter(({ name }) => second.has(name))) {
        await report(target, async (output) => {
          const peer = second.get(target.name);
          Object.assign(output.json, { status: "with-peer", peer });
          const isSettled = !unsettled.has(peer);
          if (!isSettled) output.json.ok = false;
          output.write({ headline: `It follows its peer, ${peer}${isSettled ? "" : ", which needs attention"}.` });
          return isSettled ? undefined : "declined";
        });
      }
    },
  };
}
