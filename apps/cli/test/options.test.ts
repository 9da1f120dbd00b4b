import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { SITES, unlinkedBranch } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { ADD, startRig } from "./rig.ts";

test("deploy takes --dry-run, export --out and log --tag, as their siblings do", async () => {
  await using rig = await startRig();
  rig.addFirewall("west", rig.simulator, { tags: ["west"] });
  rig.write("new.sgs", ADD);
  const before = rig.simulator.committedXml;
  expect(await rig.cli("deploy", "--file", "new.sgs", "--dry-run")).toMatchObject({
    code: 0,
    stdout: `[firewall: default]\n${ADD} -force\n`,
  });
  expect([rig.lines().includes(ADD), rig.simulator.committedXml]).toEqual([false, before]);

  rig.write("fw.xml", before);
  const printed = await rig.cli("export", "--from", "fw.xml");
  expect((await rig.cli("export", "--from", "fw.xml", "--out", "fw.sgs")).stdout).toMatch(/^Saved .*fw\.sgs/);
  expect(readFileSync(join(rig.processOptions.cwd, "fw.sgs"), "utf8")).toBe(printed.stdout);
  expect((await rig.cli("export", "--from", "fw.xml", "--out", "fw.xml")).stderr).toContain("Give another name");

  await rig.cli("run", "--firewall", "west", "stats");
  const { entries } = JSON.parse((await rig.cli("log", "--tag", "west", "--format", "json")).stdout);
  expect(new Set(entries.map(({ firewall }) => firewall))).toEqual(new Set(["west"]));
});

test("a tunnel takes --host for each end, and --expect for both", async () => {
  await using rig = await startRig({ configuration: SITES.static.configuration });
  await using branch = await startSimulator({ configuration: unlinkedBranch(29), maxSessions: 20 });
  rig.addFirewall("b29", branch);
  rig.write("hq.xml", rig.simulator.committedXml);
  rig.write("b29.xml", branch.committedXml);
  const web = { sourceInterface: "lan", destinationIp: "198.51.100.9", destinationPort: 443 };
  const logged = (host, simulator, sourceIp) =>
    simulator.send({ ...web, sourceIp }).map((line) => `Dec  1 10:00:00 ${host} ${line.replace(/^<\d+>/, "")}\n`);
  rig.write(
    "both.log",
    [...logged("one", rig.simulator, "192.168.1.20"), ...logged("two", branch, "10.20.29.5")].join(""),
  );
  rig.write("flows", "deny 192.168.1.20 10.20.29.5 tcp/443");

  for (const from of [[], ["--from", "hq.xml", "--from", "b29.xml"]]) {
    const tunnel = (...more) => rig.cli("tunnel", "default", "b29", "--dry-run", ...from, ...more);
    const [right, wrong, single, unexpected] = await Promise.all([
      tunnel("--log", "both.log", "--host", "one", "--host", "two"),
      tunnel("--log", "both.log", "--host", "one", "--host", "three"),
      tunnel("--log", "both.log", "--host", "one"),
      tunnel("--expect", "flows"),
    ]);
    expect(right.code, right.stderr).toBe(0);
    expect(right.stderr).not.toContain('"two"');
    expect(wrong.stderr).toMatch(/\[firewall: b29\]\n.*"one", "two"/);
    expect(single).toMatchObject({ code: 2, stderr: expect.stringContaining("Give --host twice") });
    expect(unexpected).toMatchObject({ code: 3, stderr: expect.stringContaining("10.20.29.5") });
  }
});
