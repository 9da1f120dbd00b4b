import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

const COMMIT = [call("activate"), call("commit")];

test("the model publishes a host in two turns, and retires it in two more", async () => {
  await using rig = await startRig({ settings: { reconfigureWaitMs: 100 } });
  const published = await rig.agent([call("/publish 192.0.2.30 tcp/8443 --as tcp/443"), COMMIT]);
  expect(rig.simulator.committedXml).toMatch(/DestNewIP="host_192_0_2_30".*DestNewSinglePort="8443"/);
  const retired = await rig.agent([call("/retire 192.0.2.30"), COMMIT]);
  expect(rig.simulator.committedXml).not.toContain("192.0.2.30");
  for (const { toolResults } of [published, retired]) {
    const job = toolResults.slice(-3);
    expect(job.filter(({ isError }) => isError)).toEqual([]);
    expect(job.map(({ text }) => text).join("").length).toBeLessThan(1500);
  }
});
