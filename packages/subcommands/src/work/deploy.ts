import { keyRunFor } from "@pi-clavister/cos-client";
import { isForFleet } from "../definition.ts";
import type { Job, Work } from "../host.ts";
import { changeOne, changerFor } from "./change.ts";
import { keyRunOf } from "./key-run.ts";
import { carryOutInWaves, prepareAll } from "./waves.ts";
import { readWishes } from "./wishes.ts";

export const deploy: Work = async (invocation, host): Promise<Job> => {
  const wishes = await readWishes(invocation, host);
  // The firewalls of a rollout share one run even without keys, since that is what a rollback undoes.
  const run = (await keyRunOf(wishes.lines, invocation, host)) ?? (await keyRunFor([]));
  const changer = await changerFor(invocation, host, run);
  if (!isForFleet(invocation))
    return async (target, output) => changeOne(changer, await wishes.of(target.name))(target, output);
  return {
    together: async (targets, tools) =>
      carryOutInWaves(
        await prepareAll(targets, ({ name }) => wishes.of(name), changer, tools, {
          hasFileForEach: "desired" in invocation.options,
        }),
        changer,
        tools,
      ),
  };
};
