import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import { branchOffice, headOffice } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const PATH = ["trace", "--path", "10.20.5.9", "192.168.1.20", "tcp/22"];
const resultsOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const commit = (simulator, ...lines) => simulator.console([...lines, "activate", "commit"]);

test("a flow from a branch to the head office is explained in one call", async () => {
  await using rig = await startRig({ configuration: headOffice([5]), settings: { tags: ["acme"] } });
  await using branch = await startSimulator({ configuration: branchOffice(5) });
  rig.addFirewall("b05", branch, { tags: ["acme"] });
  expect(await rig.cli(...PATH)).toMatchObject({
    code: 0,
    stdout: `10.20.5.9 192.168.1.20 tcp/22: deny
b05 allows (to_hq) → tunnel → default denies (drop_all)
On default: Denied by drop_all (3).
`,
  });

  const lost = await startSimulator();
  rig.addFirewall("lost", lost);
  await lost.close();
  expect(await rig.cli(...PATH)).toMatchObject({
    stdout: expect.stringMatching(/: unknown\n.*lost could not be read/s),
    stderr: expect.stringContaining("lost could not be read ("),
  });
  expect(JSON.parse((await rig.cli(...PATH, "--json", "--tag", "acme", "--firewall", "b05")).stdout)).toMatchObject({
    verdict: "deny",
    unread: [],
    hops: [
      { firewall: "b05", verdict: "allow", rule: "to_hq" },
      { firewall: "default", verdict: "deny", rule: "drop_all" },
    ],
  });
  expect((await rig.cli(...PATH, "--firewall", "lost")).code).toBe(3);
  expect((await rig.cli(...PATH, "--from", "file")).code).toBe(2);
});

test("a fleet's audit compares keys without showing them, and its output is a baseline", async () => {
  await using rig = await startRig({ configuration: headOffice([5, 6]) });
  await using branch = await startSimulator({
    configuration: [...branchOffice(5), "set PSK hq_psk PSKAscii=Other-Key-1"],
  });
  rig.addFirewall("b05", branch);
  const text = await rig.cli("audit", "--all");
  expect([text.code, text.stdout]).toEqual([
    1,
    expect.stringContaining(`tunnel-mismatch (1): high. Fix: Make the two ends agree.
  IPsecTunnel hq_vpn: It and b5_vpn on default have different keys.`),
  ]);
  const json = await rig.cli("audit", "--all", "--json");
  expect(resultsOf(json).map(({ findings }) => findings.map(({ name }) => name))).toEqual([["b5_vpn"], ["hq_vpn"]]);
  expect(JSON.stringify([text, json])).not.toMatch(/Osprey|Other-Key|4f73707265|4f74686572/i);

  rig.write("fleet", Buffer.from(`\ufeff${json.stdout.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect((await rig.cli("audit", "--all", "--baseline", "fleet")).code).toBe(0);
  rig.write("one", JSON.stringify(resultsOf(json)[1], null, 2));
  expect(await rig.cli("audit", "--baseline", "one")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("an audit of b05, not of default"),
  });
  expect(await rig.cli("audit", "--all", "--baseline", "one")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no audit of this firewall"),
  });
});

test("a baseline survives shifted rules, and shows what got worse", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION });
  const [result] = resultsOf(await rig.cli("audit", "--json"));
  const older = result.findings.map(({ severity, fix, path, ...finding }) => finding);
  rig.write("baseline", JSON.stringify({ ...result, findings: older }));
  commit(
    rig.simulator,
    "set IKEAlgorithms legacy_ike DES3Enabled=No",
    "cc IPRuleSet main",
    "add IPPolicy Name=first Index=1 Action=Deny SourceInterface=dmz SourceNetwork=dmz_net DestinationInterface=lan DestinationNetwork=lan_net Service=ssh",
    "cc",
  );
  expect(await rig.cli("audit", "--baseline", "baseline")).toMatchObject({
    code: 0,
    stdout: `Nothing new was found in the firewall. The baseline has ${older.length} more.\n`,
  });
  commit(rig.simulator, "set IKEAlgorithms legacy_ike DESEnabled=Yes");
  const worse = await rig.cli("audit", "--baseline", "baseline", "--json");
  expect([worse.code, resultsOf(worse)[0].findings]).toMatchObject([1, [{ kind: "weak-ipsec", name: "legacy_ike" }]]);

  for (const content of ["", "Hunter-2-secret", '{"firewall":"default","ok":true,"changes":[],"findings":[]}']) {
    rig.write("baseline", content);
    expect(await rig.cli("audit", "--baseline", "baseline")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error: the baseline baseline is not the output of an audit/),
    });
  }
});
