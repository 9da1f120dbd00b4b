import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DEMO_CONFIGURATION } from "@pi-clavister/cos-simulator";
import { expect, test } from "vitest";
import { ADD, startRig } from "./rig.ts";

const KEY = "Marble-Otter-4471";
const fileOf = (rig, name) => join(rig.processOptions.cwd, name);

test("a report has the changes with who, why and effect, and no secret in any format", async () => {
  const secret = [
    `add PSK spare Type=ASCII PSKAscii=${KEY}`,
    "cc IPRuleSet main",
    `set IPPolicy web_in Comments="same as ${KEY}"`,
  ];
  await using rig = await startRig({
    configuration: [...DEMO_CONFIGURATION, "cc", ...secret],
    settings: { expect: "../../hq.flows" },
  });
  rig.write("hq.flows", "deny internet any tcp/3389\n");
  expect((await rig.cli("allow", "internet", "192.0.2.20", "tcp/443", "--yes", "--message", "Ticket 41")).code).toBe(0);
  rig.simulator.console(["set IP4Address web_server Address=192.0.2.11", "activate", "commit"]);
  const [page, json, csv, later] = await Promise.all([
    rig.cli("report", "--out", "review.html", "--since", "1d"),
    rig.cli("report", "--json"),
    rig.cli("report", "--format", "csv"),
    rig.cli("report", "--json", "--since", "2999-01-01"),
  ]);
  expect(page).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Saved .*review.html: 11 rules and \d+ findings\.\n$/),
  });
  const html = readFileSync(fileOf(rig, "review.html"), "utf8");
  expect(statSync(fileOf(rig, "review.html")).mode & 0o077).toBe(0);
  expect(html).toContain("Ticket 41");
  for (const text of [html, json.stdout, csv.stdout])
    expect([text.includes("same as [REDACTED]"), text.includes(KEY)]).toEqual([true, false]);
  const { changes, standingRules, objects } = JSON.parse(json.stdout);
  expect(changes.versions).toMatchObject([
    {
      number: null,
      how: "elsewhere",
      traffic: expect.arrayContaining([expect.stringMatching(/^closes internet → .*192\.0\.2\.10/)]),
    },
    {
      number: 1,
      message: "Ticket 41",
      by: expect.stringMatching(/\w/),
      traffic: [expect.stringMatching(/^opens internet → .*192\.0\.2\.20/)],
    },
  ]);
  expect(JSON.parse(later.stdout).changes.versions.map(({ number }) => number)).not.toContain(1);
  expect(standingRules).toEqual([{ rule: "deny internet any tcp/3389", status: "holds" }]);
  expect(objects).toContainEqual(
    expect.objectContaining({ name: "web_server", kind: "address", values: "192.0.2.11" }),
  );
});

test("a fleet's report names the firewall that could not be read, and fails", async () => {
  await using rig = await startRig();
  rig.addFirewall("b01", rig.simulator);
  rig.addFirewall("b02", rig.simulator, { hostKeySha256: `SHA256:${"A".repeat(43)}` });
  const { code, stdout, stderr } = await rig.cli("report", "--all", "--out", "fleet.html");
  expect([code, stdout, stderr]).toEqual([
    3,
    expect.stringContaining("of 2 firewalls. 1 could not be read."),
    expect.stringContaining("host-key-mismatch"),
  ]);
  expect(readFileSync(fileOf(rig, "fleet.html"), "utf8")).toMatch(/Overview.*b02.*could not be read.*Summary/s);
});

test("a report from a file needs no firewall, and never replaces that file", async () => {
  await using rig = await startRig();
  rig.write("config.xml", rig.simulator.committedXml);
  const runs = await Promise.all(
    [
      ["--out", "rules.csv"],
      ["--out", "./config.xml"],
      ["--out", "."],
      [],
      ["--out", "x.html", "--log", "none.log"],
      ["--out", "x.json"],
      ["--out", "new/"],
    ].map((args) => rig.cli("report", "--from", "config.xml", ...args)),
  );
  expect(runs.map(({ code }) => code)).toEqual([0, 2, 2, 2, 2, 2, 2]);
  expect(readFileSync(fileOf(rig, "rules.csv"), "utf8")).toMatch(/^\ufefffirewall,index,name.*\nfw1,1,lan_https,/);
  expect([
    readFileSync(fileOf(rig, "config.xml"), "utf8"),
    existsSync(fileOf(rig, "x.html")),
    rig.simulator.loginAttempts,
  ]).toEqual([rig.simulator.committedXml, false, 0]);
});

test.each([
  ["report", "review.html"],
  ["report", "rules.csv"],
  ["export", "fw.sgs"],
])("%s --out %s replaces its own earlier file, and no other", async (subcommand, name) => {
  await using rig = await startRig();
  const save = () => rig.cli(subcommand, "--out", name);
  expect([(await save()).code, (await save()).code]).toEqual([0, 0]);
  const other = "<!doctype html><title>The intranet</title>";
  rig.write(name, other);
  expect(await save()).toMatchObject({ code: 2, stderr: expect.stringContaining(`not an earlier ${subcommand}`) });
  expect(readFileSync(fileOf(rig, name), "utf8")).toBe(other);
});

test("among several firewalls, a printed CSV has no label, and a fleet's report passes on each warning", async () => {
  await using rig = await startRig();
  rig.addFirewall("b01", rig.simulator);
  rig.simulator.console([ADD]);
  expect((await rig.cli("report", "--format", "csv")).stdout).toMatch(/^firewall,index,/);
  const fleet = await rig.cli("report", "--all", "--format", "csv");
  expect(fleet.stdout).toMatch(/^firewall,index,/);
  expect(fleet.stderr).toMatch(/^b01: .*pending/m);
});
