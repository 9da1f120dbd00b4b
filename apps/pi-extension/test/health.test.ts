import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

test("the model gets the morning check in one call, also where it may only read", async () => {
  await using rig = await startRig({ settings: { modelAccess: "read" } });
  rig.simulator.condition.cpuPercent = 97;
  const { toolResults } = await rig.agent([call("/health")]);
  expect(toolResults).toMatchObject([
    {
      isError: false,
      text: expect.stringMatching(/^default {2}critical {2}CPU load is 97% \(unknown: backup, drift\)\n/),
    },
  ]);
});
