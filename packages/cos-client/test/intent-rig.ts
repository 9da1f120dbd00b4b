import { SITES_TIME } from "@pi-clavister/test-kit";
import { ping } from "../../cos-model/test/ping.ts";
import { exportConfiguration, makeChange } from "../src/index.ts";
import { startDeployRig, yes } from "./deploy-rig.ts";

/** A firewall that takes intents. `options.configuration` may be that of a site. */
export async function startIntentRig(options = {}) {
  const rig = await startDeployRig({ condition: SITES_TIME, ...options });
  return Object.assign(rig, {
    intend: (intent, more = {}) =>
      makeChange(rig.firewall, { kind: "intent", intent, message: more.message }, { confirm: yes, ...more }),
    revert: (version) => makeChange(rig.firewall, { kind: "revert", version }, { confirm: yes }),
    ping: (packet) => ping(rig.simulator, packet),
    exported: async () => (await exportConfiguration(rig.firewall)).script.replace(/^#.*\n/gm, ""),
  });
}
