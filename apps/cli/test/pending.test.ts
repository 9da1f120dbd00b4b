import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const RULE =
  "add IPPolicy SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz DestinationNetwork=dmz_net";
const FLOW = ["198.51.100.9", "192.0.2.10", "tcp/22"];
const verdict = async (rig, ...more) =>
  JSON.parse((await rig.cli("trace", ...FLOW, "--json", ...more)).stdout).flows[0].verdict;

test("--pending answers with the pending edits, if there are any, and not for a file", async () => {
  await using rig = await startRig();
  const committed = await verdict(rig, "--pending");
  expect(committed).not.toBe("allow");
  rig.simulator.console([`${RULE} Name=ssh_in Service=ssh`]);
  expect([await verdict(rig), await verdict(rig, "--pending")]).toEqual([committed, "allow"]);
  expect((await rig.cli("reach", ...FLOW, "--pending")).stdout).toContain("ssh_in");
  rig.write("saved.xml", rig.simulator.committedXml);
  expect((await rig.cli("trace", ...FLOW, "--pending", "--from", "saved.xml")).stderr).toMatch(
    /bad-command.*--pending or --from/s,
  );
});

test("where config.bak holds the edits, --pending needs a backup from before them", async () => {
  await using rig = await startRig({ quirks: { backupHolds: "pending" } });
  const edit = `${RULE} Name=ssh_in Service=ssh`;
  rig.simulator.console([edit]);
  expect((await rig.cli("trace", ...FLOW, "--pending")).stderr).toContain("could not be read");
  rig.simulator.console(["reject -all"]);
  await rig.cli("backup");
  rig.simulator.console([edit]);
  expect(await verdict(rig, "--pending")).toBe("allow");
});
