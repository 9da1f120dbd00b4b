import { formatPlan, type Plan, planChanges } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Job, Work } from "../host.ts";
import { readScript } from "../read-input.ts";
import { readFlows } from "./flows.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

export function planFields({ complete, unknown, ...plan }: Plan): Record<string, unknown> {
  return { ...plan, unknownTraffic: unknown, trafficComplete: complete };
}

export const plan: Work = async (invocation, host): Promise<Job> => {
  const { from, file, expect, full } = invocation.options;
  if (!file) throw new UsageError("give the script with --file.");
  const lines = await readScript(file, host);
  const flows = expect ? await readFlows(expect, host) : undefined;
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const answer = await planChanges(firewall, lines, { from, expect: flows, signal: host.signal, actor: host.actor });
    Object.assign(output.json, planFields(answer.plan));
    writeAnswer(output, answer, [formatPlan(answer.plan, full !== undefined)]);
    return answer.plan.misses.length > 0 ? "found" : undefined;
  });
};
