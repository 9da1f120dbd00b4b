// What the subcommands that work out their own edits share.

import { type ChangeSource, type Firewall, type Intent, keyRunFor, planChanges } from "@pi-clavister/cos-client";
import { type Invocation, isForFleet, UsageError } from "../definition.ts";
import type { Host, Job, Output, Verdict } from "../host.ts";
import { changeOne, changerFor, writeResult } from "./change.ts";
import { conditionsOf } from "./conditions.ts";
import { onConfiguration } from "./source.ts";
import { isStaged, stageFor } from "./staging.ts";
import { carryOutInWaves, prepareAll } from "./waves.ts";

export function runIntent(invocation: Invocation, host: Host, intent: Intent): Promise<Job> {
  return runJob(invocation, host, { kind: "intent", intent, message: invocation.options.message });
}

export async function runJob(
  invocation: Invocation,
  host: Host,
  source: Extract<ChangeSource, { kind: "intent" | "idle" }>,
): Promise<Job> {
  const { from } = invocation.options;
  if (from !== undefined) {
    if (!("dry-run" in invocation.options)) throw new UsageError("--from changes no firewall. Add --dry-run.");
    const options = { ...(await conditionsOf(invocation, host)), from, signal: host.signal, actor: host.actor };
    const planOffline = async (firewall: Firewall | undefined, output: Output): Promise<Verdict> =>
      writeResult({ ...(await planChanges(firewall, source, options)), status: "planned" }, output);
    return onConfiguration(invocation, host, [from], planOffline);
  }
  if (isStaged(host)) return stageFor(source, invocation, host);
  // The firewalls share one run, since that is what a rollback undoes.
  const changer = await changerFor(invocation, host, await keyRunFor([]));
  if (!isForFleet(invocation)) return changeOne(changer, source);
  return {
    together: async (targets, tools) =>
      carryOutInWaves(await prepareAll(targets, () => source, changer, tools), changer, tools),
  };
}
