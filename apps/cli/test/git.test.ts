import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startPair, startSimulator } from "@pi-clavister/cos-simulator";
import { parseArguments } from "@pi-clavister/subcommands/front";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const RULE =
  "add IPPolicy Name=ssh_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz DestinationNetwork=web_server Service=ssh";

test("a fleet is exported, edited, reviewed and deployed", { timeout: 120_000 }, async () => {
  await using rig = await startRig();
  await using lab = await startSimulator({ reconfigureMs: 20 });
  rig.addFirewall("lab", lab, { reconfigureWaitMs: 200 });
  const read = (name) => readFileSync(join(rig.processOptions.cwd, name), "utf8");
  expect((await rig.cli("export", "--dir", "git")).code).toBe(0);
  const old = read("git/lab.sgs");
  expect((await rig.cli("export", "--firewall", "lab")).stdout).toBe(old);
  rig.write("old.sgs", old);
  rig.write("git/lab.sgs", old.replace("# End", `${RULE}\n# End`));

  const offline = await rig.cli("plan", "--desired", "git/lab.sgs", "--from", "old.sgs", "--format", "markdown");
  expect(offline).toMatchObject({ code: 0, stdout: expect.stringMatching(/^## .*### Traffic.*tcp\/22.*### Changes/s) });
  const fleet = await rig.cli("plan", "--all", "--desired", "git", "--format", "markdown");
  expect(fleet.stdout).toMatch(/^## Plan for ` lab `.*ssh_in.*## Plan for ` default `\n\nNothing would change.\n$/s);
  const wrong = await rig.cli("deploy", "--desired", "git/lab.sgs", "--yes");
  expect(wrong).toMatchObject({ code: 3, stderr: expect.stringContaining("an export of lab, not of default") });

  expect((await rig.cli("deploy", "--all", "--desired", "git", "--yes")).code).toBe(0);
  expect([lab, rig.simulator].map(({ committedXml }) => committedXml.includes("ssh_in"))).toEqual([true, false]);
  lab.commitAlone(["set IPPolicy ssh_in -disable"]);
  const blocked = await rig.cli("plan", "--firewall", "lab", "--desired", "git", "--format", "markdown");
  expect(blocked).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/\*\*Blocked.*ssh_in\) was changed: Disabled/s),
  });

  const edited = read("git/lab.sgs");
  await lab.close();
  expect((await rig.cli("export", "--dir", "git")).code).toBe(3);
  expect([read("git/lab.sgs"), readdirSync(join(rig.processOptions.cwd, "git"))]).toEqual([
    edited,
    ["default.sgs", "lab.sgs"],
  ]);
});

test("an edit of either node's file reaches a pair, and two different ones are refused", {
  timeout: 120_000,
}, async () => {
  await using rig = await startRig();
  await using pair = await startPair({ reconfigureMs: 20 });
  rig.addFirewall("a", pair.master, { reconfigureWaitMs: 200, haPeer: "b" });
  rig.addFirewall("b", pair.slave, { reconfigureWaitMs: 200, haPeer: "a" });
  await rig.cli("export", "--dir", "git");
  const [a, b] = ["a", "b"].map((name) => readFileSync(join(rig.processOptions.cwd, `git/${name}.sgs`), "utf8"));
  const deploy = () => rig.cli("deploy", "--all", "--desired", "git", "--yes");
  rig.write("git/a.sgs", a.replace("# End", "add IP4Address other Address=10.0.0.1\n# End"));
  rig.write("git/b.sgs", b.replace("# End", `${RULE}\n# End`));
  expect(await deploy()).toMatchObject({ code: 3, stderr: expect.stringContaining("ask for different changes") });
  rig.write("git/a.sgs", a);
  expect((await deploy()).code).toBe(0);
  expect([pair.master, pair.slave].map(({ committedXml }) => committedXml.includes("ssh_in"))).toEqual([true, true]);
});

test("a model cannot write a folder of exports", () => {
  expect(() => parseArguments({ starter: "model", prefix: "/" }, ["export", "--dir", "git"])).toThrow(
    "no option --dir",
  );
});

test("an export that nobody edited is no drift, and a version can be its base", async () => {
  await using rig = await startRig({ configuration: ['set IP4Address web_server Comments="VPN key: ask Anna"'] });
  const exported = (await rig.cli("export")).stdout;
  rig.write("hq.sgs", exported);
  expect(await rig.cli("diff", "hq.sgs")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No difference/) });
  await rig.cli("run", "add IP4Address later Address=192.0.2.77", "activate", "commit");
  expect(await rig.cli("diff", "hq.sgs")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^1 change.*later/s),
  });
  expect((await rig.cli("plan", "--desired", "hq.sgs", "--base", "@0")).code).toBe(3);
  expect(await rig.cli("plan", "--desired", "hq.sgs", "--base", "@1")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("- IP4Address later"),
  });
});

test("a desired file undoes no rotation, takes no newer export for its base, and removes no setting", async () => {
  await using rig = await startRig();
  const plan = (text, ...more) => {
    rig.write("hq.sgs", text);
    return rig.cli("plan", "--desired", "hq.sgs", ...more);
  };
  await rig.cli("backup");
  const exported = (await rig.cli("export")).stdout;
  expect(await plan(exported.replace(/^set DateTime.*\n/m, ""))).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("cannot be removed"),
  });
  const rotated = exported.replace(/PSKAscii=\S+/, "PSKAscii={{random:B}}");
  expect((await plan(rotated)).code).toBe(0);
  rig.simulator.console(["set PSK branch_psk PSKAscii=Their-Newer-Key-77", "activate", "commit"]);
  await rig.cli("backup");
  expect(await plan(rotated)).toMatchObject({ code: 3, stderr: expect.stringContaining("branch_psk") });
  rig.simulator.console(["add IP4Address emergency Address=192.0.2.9", "activate", "commit"]);
  rig.write("old.sgs", (await rig.cli("export")).stdout);
  expect(await plan(exported, "--base", "old.sgs")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("emergency"),
  });
});
