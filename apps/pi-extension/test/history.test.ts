import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

const COMMIT = [call("activate"), call("commit")];
const settings = { reconfigureWaitMs: 100 };

test("the model finds a commit of its own, and reverts it in two turns", async () => {
  await using rig = await startRig({ settings });
  const { toolResults } = await rig.agent([
    [call("delete IPPolicy lan_https"), ...COMMIT],
    [call("add IP4Address later Address=192.0.2.77"), ...COMMIT],
    call("/history"),
    call("/revert 1"),
    [...COMMIT, call("/history")],
  ]);
  expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(toolResults[6].text).toMatch(/^2 .* model .*\n1 .* model +1 removed: closes lan_net → internet tcp\/443/);
  expect(toolResults[7].text).toMatch(/^Staged\..*opens lan_net → internet tcp\/443/s);
  expect(toolResults[10].text).toMatch(/^3 .* model .*Revert version 1/);
  expect(rig.simulator.committedXml).toMatch(/Name="lan_https".*Name="later"/s);
});

test("it stages nothing on top of someone else's edits, and the activate in that batch is not sent", async () => {
  await using rig = await startRig({ settings });
  await rig.agent([[call("delete IPPolicy lan_https"), ...COMMIT]]);
  rig.simulator.console(["add IP4Address theirs Address=192.0.2.8"]);
  const { toolResults } = await rig.agent([[call("/revert 1"), call("activate")], call("/revert 1 --yes")]);
  expect(toolResults.slice(-3).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^not sent \(already-pending\).*theirs/s),
    expect.stringMatching(/not sent \(earlier-failure\)/),
    expect.stringMatching(/has no option --yes/),
  ]);
  expect(rig.simulator.console(["show -changes"])).not.toContain("lan_https");
});
