import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import {
  type Answered,
  type Firewall,
  FirewallError,
  formatMarkdown,
  formatPlan,
  type Plan,
  type PlanOutcome,
  planChanges,
  refusalOf,
} from "@pi-clavister/cos-client";
import { type Invocation, isForFleet } from "../definition.ts";
import type { Host, Job, Output, Work } from "../host.ts";
import { conditionsOf } from "./conditions.ts";
import { keyRunOf } from "./key-run.ts";
import { onConfiguration, writeAnswer } from "./source.ts";
import { trafficFields } from "./traffic-fields.ts";
import { readWishes } from "./wishes.ts";

type Planner = (name: string, firewall?: Firewall) => Promise<Answered & { plan: Plan }>;

export function planFields({ complete, unknown, lines, ...plan }: Plan): Record<string, unknown> {
  return { ...plan, replay: plan.replay ?? null, ...trafficFields({ ...plan, complete, unknown, lines }) };
}

/** A plan fails as a deploy from here would. Without a terminal, that has only --yes. */
function refusalFrom(host: Host, plan: Plan): FirewallError | undefined {
  return refusalOf(plan, { attended: host.confirm !== undefined });
}

/** One comment for all the firewalls, with nothing around it. Without `usesSettings`, only files are read. */
async function writeMarkdown(
  planFor: Planner,
  { invocation, host, usesSettings }: { invocation: Invocation; host: Host; usesSettings: boolean },
  output: Output,
): Promise<undefined> {
  const { firewall, tag, desired, file } = invocation.options;
  const outcomes: (PlanOutcome & { error?: FirewallError })[] = [];
  const add = async (name: string, planning: ReturnType<Planner>): Promise<void> => {
    try {
      const { plan, warnings, alert } = await planning;
      outcomes.push({ name, plan, warnings: alert ? [alert, ...warnings] : warnings, error: refusalFrom(host, plan) });
    } catch (error) {
      if (!(error instanceof FirewallError)) throw error;
      outcomes.push({ name, failure: error.message, error });
    }
  };
  if (usesSettings) {
    const fleet = await host.fleet();
    const targets = isForFleet(invocation) ? await fleet.all(tag) : [await fleet.get(firewall)];
    await fleet.forEach(async (target) => {
      await add(target.name, planFor(target.name, target.firewall));
    }, targets);
  } else await add(desired ?? file ?? "", planFor(DEFAULT_FIREWALL));
  outcomes.sort((a, b) => a.name.localeCompare(b.name));
  output.write({ output: formatMarkdown(outcomes) });
  const { error } = outcomes.find((each) => each.error) ?? {};
  if (error) throw error;
}

export const plan: Work = async (invocation, host): Promise<Job> => {
  const { from, full, format } = invocation.options;
  const wishes = await readWishes(invocation, host);
  const conditions = await conditionsOf(invocation, host);
  const keyRun = from === undefined ? await keyRunOf(wishes.lines, invocation, host) : undefined;
  const planFor: Planner = async (name, firewall) => {
    const wish = await wishes.of(name);
    const options = { ...conditions, from, keyRun, signal: host.signal, actor: host.actor };
    return planChanges(firewall, wish.kind === "script" ? wish.lines : wish, options);
  };
  const writeText = async (name: string, firewall: Firewall | undefined, output: Output): Promise<undefined> => {
    const answer = await planFor(name, firewall);
    Object.assign(output.json, planFields(answer.plan));
    writeAnswer(output, answer, [formatPlan(answer.plan, full !== undefined)]);
    const refusal = refusalFrom(host, answer.plan);
    if (refusal) throw refusal;
  };
  const { base } = invocation.options;
  const references = from !== undefined && base !== undefined ? [from, base] : [from];
  const onFiles = onConfiguration(invocation, host, references, (_, output) =>
    writeText(DEFAULT_FIREWALL, undefined, output),
  );
  const usesSettings = typeof onFiles === "function";
  if (format === "markdown")
    return { alone: (output) => writeMarkdown(planFor, { invocation, host, usesSettings }, output) };
  return usesSettings ? ({ name, firewall }, output) => writeText(name, firewall, output) : onFiles;
};
