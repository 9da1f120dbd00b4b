import { type ChangeSource, keyRunFor } from "@pi-clavister/cos-client";
import { isForFleet, UsageError } from "../definition.ts";
import type { Job, Work } from "../host.ts";
import { readScript } from "../read-input.ts";
import { changeOne, changerFor } from "./change.ts";
import { keyRunOf } from "./key-run.ts";
import { carryOutInWaves, prepareAll } from "./waves.ts";

export const deploy: Work = async (invocation, host): Promise<Job> => {
  const { file } = invocation.options;
  if (!file) throw new UsageError("give the script with --file.");
  const lines = await readScript(file, host);
  const source: ChangeSource = { kind: "script", lines };
  // The firewalls of a rollout share one run even without keys, since that is what a rollback undoes.
  const run = (await keyRunOf(lines, invocation, host)) ?? (await keyRunFor([]));
  const changer = await changerFor(invocation, host, run);
  if (!isForFleet(invocation)) return changeOne(changer, source);
  return {
    together: async (targets, tools) =>
      carryOutInWaves(await prepareAll(targets, () => source, changer, tools), changer, tools),
  };
};
