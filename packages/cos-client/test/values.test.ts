import { basename } from "node:path";
import { expect, test } from "vitest";
import { applyChanges, formatChanges, formatPlan, parseScript, planChanges, readChanges } from "../src/index.ts";
import { parseRow, requestFor } from "../src/reading/pending/rows.ts";
import { edits, NOTHING, startDeployRig, yes } from "./deploy-rig.ts";

const TUNE = "set IPsecTunnel branch_vpn Metric=50 IKELifeTimeSeconds=600";
const BACK = /^set IPsecTunnel branch_vpn(?=.* Metric=90)(?=.* IKELifeTimeSeconds=28800)/;
const lastSet = (rig) => edits(rig).findLast((line) => line.startsWith("set"));

test.each(["undo", "backup"])("going back by %s writes the defaults that the object had", async (way) => {
  await using rig = await startDeployRig({ quirks: { scriptHolds: "committed" } });
  const before = rig.committed();
  const { backup } = await rig.deploy(TUNE);
  await rig.rollBack(way === "backup" ? { to: basename(backup) } : {});
  expect(lastSet(rig)).toMatch(BACK);
  expect(rig.committed()).toBe(before);
  expect(rig.pending()).toContain(NOTHING);
});

test("the undo of a singleton that the file left out unsets its values", async () => {
  await using rig = await startDeployRig();
  const before = rig.committed();
  await rig.deploy("set DNS DNSServer1=192.0.2.53");
  await rig.rollBack({});
  expect(rig.committed()).toBe(before);
});

test("without a record, another object of the type shows the default", async () => {
  const other = "add IPsecTunnel other LocalNetwork=lan_net RemoteNetwork=dmz_net";
  await using rig = await startDeployRig({ quirks: { scriptHolds: "committed" }, configuration: [other, TUNE] });
  await rig.deploy('set IPsecTunnel branch_vpn Metric="" IKELifeTimeSeconds=""');
  expect(lastSet(rig)).toMatch(BACK);
});

test("a plan warns of names and possible uses, and a value that is ruled out is never sent", async () => {
  await using rig = await startDeployRig();
  const script = "set IPPolicy web_in Action=Drop Acton=Deny Peer=spare\ndelete IP4Address spare";
  rig.simulator.console(["add IP4Address spare Address=192.0.2.9", "activate", "commit"]);
  const text = formatPlan((await planChanges(rig.firewall, parseScript(script))).plan);
  expect(text).toMatch(/^Warning: .*web_in.*Acton is not a property that we know.* Did you mean Action\?$/m);
  expect(text).toMatch(/^Possibly broken: .*web_in.* Its Peer may name spare/m);
  expect(text).toMatch(/^Blocked: .*\n.*Action cannot be "Drop". It takes one of Allow, Deny.$/m);
  await expect(rig.deploy(script)).rejects.toMatchObject({ outcome: "not sent", code: "plan-refused" });
  expect(edits(rig)).toEqual([]);
});

test("changes passes over another spelling, and a value that is ruled out stops apply", async () => {
  await using rig = await startDeployRig();
  rig.simulator.console(["set IP4Address web_server Address=192.0.2.10/32"]);
  rig.simulator.console(["set ServiceTCPUDP ssh DestinationPorts=70000"]);
  const changes = await readChanges(rig.firewall);
  expect(changes.effects.changes).toMatchObject([{ name: "ssh" }]);
  expect(formatChanges(changes)).toMatch(/^Blocked: .*\n.*DestinationPorts cannot be "70000"/m);
  await expect(applyChanges(rig.firewall, { confirm: yes })).rejects.toMatchObject({ code: "plan-refused" });
});

test.each([
  ["+ Route6 main/2", "reject Route6 2", "RoutingTable main"],
  ["+ SwitchRoute main/2", "reject SwitchRoute 2", "RoutingTable main"],
  ["+ MonitoredHost main/2/1", "reject MonitoredHost 1", "RoutingTable main > Route 2"],
  ["+ OSPFInterface p/a/lan", "reject OSPFInterface lan", "OSPFProcess p > OSPFArea a"],
  ["+ NovelPolicy guests/2(f)/1", "reject NovelPolicy 1", "IPRuleSet guests > IPRuleFolder 2"],
])("%s is rejected in its parent", (row, command, context) => {
  expect(requestFor("reject", parseRow(row), "number")).toEqual({ command, context });
});
