import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { applyChanges, backUp, diffConfiguration, Fleet } from "../src/index.ts";
import { edits, INBOUND, startDeployRig, THEIRS, yes } from "./deploy-rig.ts";
import { failureOf, hangUpAfter } from "./rig.ts";

const ROTATE = "set PSK branch_psk PSKAscii={{random:rotated}}";

test("restores a key without showing it, and a second deploy leaves the new one alone", async () => {
  await using rig = await startDeployRig();
  const before = rig.committed();
  expect([(await rig.deploy(ROTATE)).status, (await rig.deploy(ROTATE)).status]).toEqual(["committed", "unchanged"]);
  const dryRun = await rig.rollBack({ confirm: undefined });
  expect(dryRun.plan.commands).toEqual(["set PSK branch_psk PSKAscii=[REDACTED] -force"]);
  expect(JSON.stringify([dryRun, await rig.rollBack()])).not.toContain("Glacier");
  expect(rig.committed()).toBe(before);
});

test("never writes a masked secret, and names it before anything is sent", async () => {
  await using rig = await startDeployRig({ quirks: { backupSecrets: "masked" } });
  await rig.deploy(ROTATE);
  rig.simulator.commands = [];
  expect((await failureOf(rig.rollBack())).message).toMatch(/PSK branch_psk: PSKAscii is masked/);
  expect(edits(rig)).toEqual([]);
});

test("undoes an apply, refuses after later changes, and goes back to a named backup", async () => {
  await using rig = await startDeployRig();
  const before = rig.committed();
  const { path } = await backUp(rig.firewall);
  await rig.run("delete IPPolicy block_ssh");
  await applyChanges(rig.firewall, { confirm: yes });
  expect((await rig.rollBack({ confirm: undefined })).plan.commands).toEqual([
    expect.stringMatching(/^add IPPolicy Name=block_ssh .*Index=3/),
  ]);
  rig.simulator.console([THEIRS, "activate", "commit"]);
  expect((await failureOf(rig.rollBack())).message).toMatch(/changes-moved.*IP4Address theirs/);
  // The workflows' own backups do not hide this drift.
  expect((await diffConfiguration(rig.firewall)).from).toBe(basename(path));
  await rig.rollBack({ to: basename(path) });
  expect(rig.committed()).toBe(before);
});

test("refuses another device's backup, as a folder or as a file", async () => {
  await using rig = await startDeployRig();
  await using other = await startDeployRig({ name: "fw2" });
  const { path } = await backUp(other.firewall);
  for (const to of [path, join(path, "config.bak")])
    expect((await failureOf(rig.rollBack({ to }))).message).toContain("another device");
});

test("refuses a file from a device with the same name and another host key", async () => {
  const withKey = (xml, key) => xml.replace("</SecurityGateway>", `<SSHHostKey Name="k" Key="${key}"/>$&`);
  await using rig = await startDeployRig();
  const [ours, theirs] = ["ours", "theirs"].map((key) => withKey(rig.simulator.committedXml, key));
  rig.answers["scp -f config.bak"] = hangUpAfter(`C0600 ${Buffer.byteLength(ours)} config.bak\n${ours}\0`);
  const to = join(rig.directory, "other.xml");
  writeFileSync(to, theirs);
  expect((await failureOf(rig.rollBack({ to }))).message).toContain("another device");
});

test("restores a key that a comment repeats, without showing or logging it", async () => {
  const configuration = [
    'add PSK k Type=ASCII PSKAscii="Money$Walrus-44"',
    'add IP4Address n Address=10.0.0.1 Comments="key Money$Walrus-44"',
  ];
  await using rig = await startDeployRig({ configuration });
  const before = rig.committed();
  const results = [await rig.deploy("delete IP4Address n"), await rig.rollBack()];
  expect(JSON.stringify([results, await new Fleet(rig.firewall.settingsPath).readLog()])).not.toContain("Walrus");
  expect(rig.committed()).toBe(before);
});

test.each(["at-delete", "at-commit"])(
  "one of two namesakes is deleted and restored, with indexes that shift %s",
  async (indexesShift) => {
    const twin = (service) => `add IPPolicy Name=twin ${INBOUND} DestinationNetwork=dmz_net Service=${service}`;
    await using rig = await startDeployRig({
      quirks: { indexesShift },
      configuration: [twin("http"), twin("ssh")],
    });
    const before = rig.committed();
    expect((await rig.deploy("delete IPPolicy 5(twin)")).status).toBe("committed");
    expect([(await rig.rollBack()).status, rig.committed()]).toEqual(["committed", before]);
  },
);
