import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

test("the model blocks addresses in two short turns, and may name no feed", async () => {
  await using rig = await startRig({ settings: { reconfigureWaitMs: 100 } });
  const { toolResults } = await rig.agent([
    call("/block 45.1.2.3 45.9.0.0/16 2a00::66"),
    [call("activate"), call("commit")],
    call("/block --file feed.txt"),
  ]);
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, false, false, true]);
  expect(toolResults[0].text).toMatch(/^Staged\..*\+45\.1\.2\.3 .*closes 45\.1\.2\.3.* tcp\/22 \(RemoteMgmtSSH/s);
  expect(toolResults[0].text.length).toBeLessThan(1500);
  expect(toolResults[3].text).toContain("has no option --file");
  expect(rig.simulator.committedXml).toContain('Address="45.1.2.3');
});
