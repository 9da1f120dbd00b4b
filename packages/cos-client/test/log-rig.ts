import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTrafficSource } from "@pi-clavister/cos-simulator";
import { parseScript, planChanges } from "../src/index.ts";
import { startIntentRig } from "./intent-rig.ts";

export const DAY = 86_400_000;
/** Long after the simulator last saved its configuration. It is a Thursday noon, as in the simulator. */
export const START = Date.UTC(2026, 2, 5, 12, 45);

/** From words such as `lan 192.168.1.20 198.51.100.9 tcp/443`. */
export function packet(words, sourcePort = 41_207) {
  const [sourceInterface, sourceIp, destinationIp, service] = words.split(" ");
  const [protocol, port] = service.toUpperCase().split("/");
  return { sourceInterface, sourceIp, destinationIp, protocol, sourcePort, ...(port && { destinationPort: +port }) };
}

export const inMain = (...lines) => ["cc IPRuleSet main", ...lines, "cc"];

/** Each packet is sent once on each of these days. */
export function logOf(configuration, packets, days = [0], start = START) {
  const { send } = createTrafficSource({ configuration });
  return days.flatMap((day) => packets.flatMap((each) => send(each, { time: start + day * DAY, seconds: 5 })));
}

/** A firewall with a place for its log. */
export async function startLogRig(configuration, options = {}) {
  const rig = await startIntentRig({ configuration, ...options });
  const path = join(rig.directory, "fw.log");
  return Object.assign(rig, {
    log: { files: [path] },
    writeLog: (lines) => writeFileSync(path, `${lines.join("\n")}\n`),
    /** For what the simulator does not have: a plan from its configuration as a file, with one text replaced. */
    planEdited: async (wish, old, current) => {
      const from = join(rig.directory, "edited.xml");
      writeFileSync(from, rig.simulator.committedXml.replace(old, current));
      return (await planChanges(undefined, wish, { from, log: { files: [path] } })).plan;
    },
    plan: async (script, more = { log: rig.log }) =>
      (await planChanges(rig.firewall, parseScript(script.join("\n")), more)).plan,
  });
}
