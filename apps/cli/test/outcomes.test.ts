import { DEMO_CONFIGURATION } from "@pi-clavister/cos-simulator";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const NO_NAT = "set IPPolicy lan_https SourceAddressTranslation=None";
const INBOUND = "SourceInterface=wan SourceNetwork=all-nets";

test("a redirect and its risk show in plan, changes and deploy, in text and JSON", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION, settings: { reconfigureWaitMs: 0 } });
  const text = /redirects lan_net → internet tcp\/443: now with its own address.*\nRisk: .* untranslated/;
  const json = {
    opens: [],
    closes: [],
    redirects: expect.arrayContaining([
      expect.objectContaining({ was: { leavesBy: "wan", source: "203.0.113.2" }, now: { leavesBy: "wan" } }),
    ]),
    risks: [expect.stringContaining("untranslated")],
    loginRisks: [],
  };
  rig.write("nat.sgs", NO_NAT);
  expect((await rig.cli("plan", "--file", "nat.sgs")).stdout).toMatch(text);
  expect(JSON.parse((await rig.cli("plan", "--file", "nat.sgs", "--json")).stdout)).toMatchObject(json);

  rig.simulator.console([NO_NAT]);
  expect((await rig.cli("changes")).stdout).toMatch(text);
  expect(JSON.parse((await rig.cli("changes", "--json")).stdout)).toMatchObject(json);
  rig.simulator.console(["reject -all"]);

  const { stdout } = await rig.cli("deploy", "--file", "nat.sgs", "--yes", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ ...json, status: "committed" });
  rig.simulator.console(["set IPPolicy lan_https SourceAddressTranslation=NAT", "activate", "commit"]);
  expect(Object.values(await rig.cli("deploy", "--file", "nat.sgs", "--yes")).join("\n")).toMatch(text);
});

test("trace tells where a packet ends up, and a flows file can assert it", async () => {
  const configuration = [
    ...DEMO_CONFIGURATION,
    "add ScheduleProfile office Mon=8-17",
    `add IPPolicy Name=timed ${INBOUND} DestinationInterface=dmz DestinationNetwork=www Service=ssh Schedule=office`,
    `add IPPolicy Index=1 Name=timed_block Action=Deny ${INBOUND} DestinationInterface=dmz DestinationNetwork=www Service=https Schedule=office`,
    `add IPRule Name=lonely Action=SAT ${INBOUND} DestinationInterface=core DestinationNetwork=wan_ip Service=http SATTranslateToIP=www`,
  ];
  await using rig = await startRig({ configuration });
  rig.write("fw.xml", rig.simulator.committedXml);
  const trace = (...args) => rig.cli("trace", "--from", "fw.xml", ...args);
  const traceAll = async (lines, ...args) => {
    rig.write("flows", lines.join("\n"));
    const { code, stdout } = await trace("--file", "flows", "--json", ...args);
    return { code, flows: JSON.parse(stdout).flows };
  };

  const holding = [
    "allow 198.51.100.9 203.0.113.2 tcp/8443 => 192.168.1.30:443",
    "deny? 198.51.100.9 192.0.2.10 tcp/22",
    "allow? 198.51.100.9 192.0.2.10 tcp/443",
  ];
  expect(await traceAll(holding)).toMatchObject({
    code: 0,
    flows: [{ outInterface: "core", leavesBy: "lan" }, { verdict: "unknown" }, { verdict: "unknown" }],
  });
  const failing = [
    "allow 198.51.100.9 203.0.113.2 tcp/8443 => 192.168.1.30:8443",
    "deny 198.51.100.9 192.168.1.30 tcp/443",
    ...holding.slice(1),
  ];
  expect(await traceAll(failing, "--at", "2027-02-01T09:30")).toMatchObject({
    code: 1,
    flows: [
      { miss: "It ends up at 192.168.1.30 port 443." },
      { verdict: "deny", miss: expect.stringContaining("203.0.113.2 tcp/8443 ends up there") },
      { verdict: "allow", miss: expect.stringContaining("timed") },
      { verdict: "deny", miss: expect.stringContaining("timed_block") },
    ],
  });
  expect((await trace("198.51.100.9", "192.168.1.30", "tcp/443")).stdout).toContain(
    "Published: 198.51.100.9 203.0.113.2 tcp/8443 ends up there (nas_in).",
  );
  expect((await trace("198.51.100.9", "203.0.113.2", "tcp/80")).stdout).toMatch(/SAT rule lonely .* no later rule/);
});
