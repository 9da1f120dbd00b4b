import { startSimulator } from "@pi-clavister/cos-simulator";
import { SITES, unlinkedBranch } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

test("the scripts that two files give can be deployed, and are then the tunnel", async () => {
  await using rig = await startRig({ configuration: SITES.static.configuration });
  await using branch = await startSimulator({ reconfigureMs: 20, configuration: unlinkedBranch(29) });
  rig.write("hq.xml", rig.simulator.committedXml);
  rig.write("b29.xml", branch.committedXml);
  const offline = ["tunnel", "default", "b29", "--dry-run", "--from", "hq.xml"];
  expect((await rig.cli(...offline)).code).toBe(2);
  const { code, stdout } = await rig.cli(...offline, "--from", "b29.xml");
  expect([code, rig.lines()]).toEqual([0, []]);

  rig.addFirewall("b29", branch, { reconfigureWaitMs: 200 });
  const [, first, second] = stdout.split(/^\[firewall: .*\n/m);
  for (const [firewall, script] of Object.entries({ default: first, b29: second })) {
    rig.write("end.sgs", script);
    const deployed = await rig.cli("deploy", "--firewall", firewall, "--file", "end.sgs", "--yes");
    expect(deployed.code, deployed.stderr).toBe(0);
  }
  expect(await rig.cli("tunnel", "b29", "default", "--yes")).toMatchObject({
    code: 0,
    stdout: `[firewall: b29]
Nothing to change.
default_vpn carries it, by to_default and from_default.
[firewall: default]
Nothing to change.
b29_vpn carries it, by to_b29 and from_b29.
`,
  });
});
