import { SITES } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { parseFlowSet } from "../src/index.ts";
import { startIntentRig } from "./intent-rig.ts";

test("a deny holds, a second one changes nothing, and a revert restores the export", async () => {
  await using rig = await startIntentRig({ configuration: SITES.static.configuration });
  const before = await rig.exported();
  const intent = { kind: "deny", flow: parseFlowSet("192.168.1.70-192.168.1.72 8.8.8.8,9.9.9.9 tcp/443,udp/53") };
  const packet = { source: "192.168.1.71", destination: "8.8.8.8", inInterface: "lan", protocol: "tcp", port: 443 };
  expect(rig.ping(packet).verdict).toBe("allow");
  expect((await rig.intend(intent)).status).toBe("committed");
  expect(rig.ping(packet).verdict).toBe("deny");
  expect((await rig.intend(intent)).status).toBe("unchanged");
  await rig.revert(1);
  expect(await rig.exported()).toBe(before);
});
