import { startSimulator } from "@pi-clavister/cos-simulator";
import { branchOffice, headOffice } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

test("the model and a person follow a path in one call, and the model cannot name a baseline", async () => {
  await using rig = await startRig({ configuration: headOffice([5]) });
  await using branch = await startSimulator({ configuration: branchOffice(5) });
  rig.addFirewall("b05", branch);
  const line = "trace --path 10.20.5.9 192.168.1.20 tcp/22";
  const path = "b05 allows (to_hq) → tunnel → default denies (drop_all)";
  const { toolResults } = await rig.agent([
    call(`/${line}`),
    call(`/${line}`, { firewall: "default" }),
    call("/audit --baseline clavister.json"),
  ]);
  expect(toolResults.map(({ text }) => text.split("\n").slice(0, 2))).toEqual([
    ["10.20.5.9 192.168.1.20 tcp/22: deny", path],
    ["10.20.5.9 192.168.1.20 tcp/22: deny", "default denies (drop_all)"],
    [expect.stringContaining("has no option --baseline"), expect.anything()],
  ]);
  const { stdout, stderr } = await rig.slash(line);
  expect(stdout + stderr).toContain(path);
});
