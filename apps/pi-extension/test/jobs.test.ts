import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DEMO_CONFIGURATION, largeConfiguration } from "@pi-clavister/cos-simulator";
import { expect, test } from "vitest";
import { call, startRig } from "./rig.ts";

test("a web server is published in two turns of calls, with the traffic shown before the commit", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION, settings: { reconfigureWaitMs: 100 } });
  const { toolResults } = await rig.agent([
    [
      call("add IP4Address shop Address=192.0.2.20"),
      call("add ServiceTCPUDP shop_ports DestinationPorts=443"),
      call(
        "add IPPolicy Name=shop_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz DestinationNetwork=shop Service=shop_ports Index=1",
      ),
      call("set IPPolicy lan_https SourceAddressTranslation=None"),
      call("/changes"),
    ],
    [call("activate"), call("commit"), call("/trace 198.51.100.9 192.0.2.20 tcp/443")],
  ]);
  expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(toolResults[4].text).toContain("opens internet → shop 192.0.2.20 tcp/443 (shop_in)");
  expect(toolResults[4].text).toMatch(/redirects lan_net → internet tcp\/443.*\nRisk: .* untranslated/);
  expect(toolResults.slice(6).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Committed/),
    expect.stringMatching(/allow.*shop_in/is),
  ]);
  expect(rig.home.model.requests).toHaveLength(3);
  expect(rig.simulator.committedXml).toContain('Name="shop_in"');
});

test("one call and under 4,000 characters tell what is wrong with 400 rules", async () => {
  await using rig = await startRig({
    configuration: [...largeConfiguration({ rules: 400, addresses: 600 }), ...DEMO_CONFIGURATION],
  });
  const [{ text, isError }] = (await rig.agent([call("/audit")])).toolResults;
  expect([isError, text.length < 4000]).toEqual([false, true]);
  for (const name of ["vendor_test", "no_plain_http", "low_to_dmz", "legacy_ike"]) expect(text).toContain(name);
});

test("the model can name a backup, and no other file", async () => {
  await using rig = await startRig();
  const [name] = /\d{4}-\d\d-\d\dT[\d.-]+Z/.exec(Object.values(await rig.slash("backup")).join());
  const { toolResults } = await rig.agent([
    call(`/uses web_server --from ${name}`),
    call(`/export --from ${rig.settingsPath}`),
    call(`/diff ${rig.settingsPath}`),
    call(`/trace --file ${rig.settingsPath}`),
  ]);
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, true, true, true]);
  expect(toolResults[0].text).toContain("web_in");
  for (const { text } of toolResults.slice(1)) expect(text).toMatch(/^not sent \(bad-command\)/);
});

test("an allow and a deny are staged in a row, and committed in the second turn", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION, settings: { reconfigureWaitMs: 100 } });
  const { toolResults } = await rig.agent([
    [call("/allow web_server nas tcp/445"), call("/deny office_low dmz_net https"), call("/help allow")],
    [call("activate"), call("commit")],
  ]);
  expect(toolResults.filter(({ isError, text }) => isError || text.length >= 1500)).toEqual([]);
  expect(toolResults.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Staged.*opens web_server .*nas .*tcp\/445/s),
    expect.stringMatching(/^Staged.*closes office_low .*It overrides low_to_dmz/s),
    expect.stringContaining("--until"),
    expect.any(String),
    expect.stringMatching(/^Committed/),
  ]);
  expect(rig.simulator.committedXml).toMatch(/Name="no_office_low_to_dmz_net".*Name="low_to_dmz"/s);
  expect(rig.simulator.committedXml).toContain('Name="web_server_to_nas"');
});

test("a job is not staged for a model that may only read, or on someone else's edits", async () => {
  const job = call("/allow lan_net web_server tcp/1433");
  await using reader = await startRig({ settings: { modelAccess: "read" } });
  const [planned] = (await reader.agent([job])).toolResults;
  expect(planned.text).toMatch(/^Nothing was sent, since you may only read.*opens lan_net/s);
  await using shared = await startRig();
  shared.simulator.console(["add IP4Address theirs Address=192.0.2.8"]);
  const [refused] = (await shared.agent([job])).toolResults;
  expect(refused.text).toMatch(/already-pending.*theirs/s);
  for (const { simulator } of [reader, shared]) expect(simulator.console(["show -changes"])).not.toContain("tcp_1433");
});

test("the model reads the configured log, and no other", async () => {
  await using rig = await startRig({ settings: { trafficLog: "firewall.log" } });
  const packet = {
    sourceInterface: "lan",
    sourceIp: "192.168.1.20",
    destinationIp: "198.51.100.9",
    destinationPort: 443,
  };
  const log = join(dirname(rig.settingsPath), "firewall.log");
  writeFileSync(log, rig.simulator.send(packet).join("\n"));
  const { toolResults } = await rig.agent([
    call("/usage"),
    call(`/usage --log ${log}`),
    call(`/usage ${log}`),
    call("/usage --host b01"),
  ]);
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, true, true, true]);
  expect(toolResults[0].text).toMatch(/lan_https +1 +last.*Unused: .*web_in.*1 agreed/s);
});
