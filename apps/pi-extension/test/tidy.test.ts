import { DEMO_CONFIGURATION, largeConfiguration } from "@pi-clavister/cos-simulator";
import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

test("a model tidies 400 rules in two turns, and reads under 1,500 characters", async () => {
  const forgotten = Array.from({ length: 200 }, (_, at) => `add IP4Address forgotten_${at} Address=10.99.0.${at}`);
  await using rig = await startRig({
    configuration: [...largeConfiguration({ rules: 400, addresses: 600 }), ...DEMO_CONFIGURATION, ...forgotten],
    settings: { reconfigureWaitMs: 100 },
  });
  const { toolResults } = await rig.agent([[call("/tidy")], [call("activate"), call("commit")]]);
  expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(toolResults[0].text).toMatch(/^Staged.*Unused: .*Kept, /s);
  expect(toolResults[0].text.length).toBeLessThan(1500);
  expect(toolResults[2].text).toMatch(/^Committed/);
});
