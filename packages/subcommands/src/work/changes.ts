import { formatChanges, NO_TRAFFIC, readChanges } from "@pi-clavister/cos-client";
import type { Visit, Work } from "../host.ts";
import { reportFields } from "../result.ts";
import { conditionsOf } from "./conditions.ts";
import { trafficFields } from "./traffic-fields.ts";

export const changes: Work = async (invocation, host): Promise<Visit> => {
  const { options } = invocation;
  const { signal, actor } = host;
  const { log } = await conditionsOf(invocation, host);
  return async ({ firewall }, output) => {
    const found = await readChanges(firewall, { signal, actor, log });
    for (const name of ["pending", "errors"] as const) {
      output.json[name] = { holds: found[name].holds, ...reportFields(found[name].result) };
    }
    const effects =
      found.effects ??
      (found.pending.holds === "nothing"
        ? { ...NO_TRAFFIC, changes: [], invalidValues: [], breaches: [], narrowedNames: [] }
        : undefined);
    const { changes = null, invalidValues = null, breaches = null, narrowedNames = null } = effects ?? {};
    Object.assign(output.json, { changes, invalidValues, breaches, narrowedNames, ...trafficFields(effects) });
    output.json.replay = found.effects?.replay ?? null;
    const count = found.effects ? ` (${found.effects.changes.length + found.effects.unexplained.length})` : "";
    if (found.pending.holds === "objects") output.callAttention(`Changes are pending${count}.`);
    else if (found.pending.holds === "unclear") output.callAttention("Its pending list could not be understood.");
    else if (found.errors.holds === "objects") output.callAttention("Its configuration has errors.");
    output.write({ output: formatChanges(found, "full" in options) });
  };
};
