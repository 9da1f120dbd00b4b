import { formatPlan, type Plan, planChanges, refusalOf } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Job, Work } from "../host.ts";
import { readScript } from "../read-input.ts";
import { conditionsOf } from "./conditions.ts";
import { keyRunOf } from "./key-run.ts";
import { onConfiguration, writeAnswer } from "./source.ts";
import { trafficFields } from "./traffic-fields.ts";

export function planFields({ complete, unknown, lines, ...plan }: Plan): Record<string, unknown> {
  return { ...plan, ...trafficFields({ ...plan, complete, unknown, lines }) };
}

export const plan: Work = async (invocation, host): Promise<Job> => {
  const { from, file, full } = invocation.options;
  if (!file) throw new UsageError("give the script with --file.");
  const lines = await readScript(file, host);
  const conditions = await conditionsOf(invocation, host);
  const keyRun = from === undefined ? await keyRunOf(lines, invocation, host) : undefined;
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const answer = await planChanges(firewall, lines, {
      ...conditions,
      from,
      keyRun,
      signal: host.signal,
      actor: host.actor,
    });
    Object.assign(output.json, planFields(answer.plan));
    writeAnswer(output, answer, [formatPlan(answer.plan, full !== undefined)]);
    // It fails as a deploy from here would. Without a terminal, that has only --yes.
    const refusal = refusalOf(answer.plan, { attended: host.confirm !== undefined });
    if (refusal) throw refusal;
    return undefined;
  });
};
