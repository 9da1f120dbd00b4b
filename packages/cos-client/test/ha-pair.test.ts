import { readdirSync } from "node:fs";
import { join } from "node:path";
import { startPair } from "@pi-clavister/cos-simulator";
import { TestClock, temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { applyChanges, deployScript, Fleet, parseScript, rollBack } from "../src/index.ts";
import { PUBLISH, THEIRS, yes } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

async function startPairRig() {
  const clock = new TestClock();
  const pair = await startPair({ reconfigureMs: 0, clock });
  const directory = temporaryDirectory();
  const path = join(directory.path, "clavister.json");
  const env = {
    ...writeSettings(path, pair.master, { haPeer: "second", reconfigureWaitMs: 10 }),
    CLAVISTER_STATE_DIR: directory.path,
  };
  writeSettings(join(directory.path, "clavister.d/second.json"), pair.slave, {
    haPeer: "default",
    reconfigureWaitMs: 10,
  });
  const fleet = new Fleet(path, { env, clock });
  return {
    pair,
    directory: directory.path,
    fleet,
    deploy: async (more) => deployScript((await fleet.get()).firewall, parseScript(PUBLISH), { confirm: yes, ...more }),
    async [Symbol.asyncDispose]() {
      await fleet.close();
      await pair[Symbol.asyncDispose]();
      directory[Symbol.dispose]();
    },
  };
}

test("gets a change once, and an activation is known on both nodes", async () => {
  await using rig = await startPairRig();
  const { master, slave } = rig.pair;
  await rig.deploy();
  expect([master, slave].map(({ committedXml }) => committedXml.includes("mail_in"))).toEqual([true, true]);
  expect(slave.commands.filter(({ line }) => /^(add|activate|commit)/.test(line))).toEqual([]);
  await (await rig.fleet.get()).firewall.run({ command: "activate" });
  expect((await (await rig.fleet.get("second")).firewall.run({ command: "ha" })).notes).toEqual([
    expect.stringMatching(/commit is owed/),
  ]);
});

test.each([
  ["does not answer", (pair) => pair.slave.close(), "refused", 0],
  ["has edits pending", (pair) => pair.slave.console([THEIRS]), "already-pending", 0],
  ["has another configuration", (pair) => pair.slave.commitAlone([THEIRS]), "plan-refused", 0],
  ["does not get the change", (pair) => Object.assign(pair, { synchronised: false }), "not-committed", 1],
  ["locks us out", (pair) => pair.slave.lockOut("while-activated"), "not-committed", 1],
])("commits nothing if the peer %s", async (_, trouble, code, activations) => {
  await using rig = await startPairRig();
  await trouble(rig.pair);
  expect(await failureOf(rig.deploy())).toMatchObject({ code, message: expect.stringContaining("HA peer") });
  expect(rig.pair.master.commands.filter(({ line }) => /^(activate|commit)/.test(line))).toHaveLength(activations);
});

test("the other node can undo a deploy", async () => {
  await using rig = await startPairRig();
  await rig.deploy();
  await rollBack((await rig.fleet.get("second")).firewall, { confirm: yes });
  expect([rig.pair.master, rig.pair.slave].some(({ committedXml }) => committedXml.includes("mail_in"))).toBe(false);
});

test("apply activates nothing if the nodes disagree", async () => {
  await using rig = await startPairRig();
  rig.pair.slave.commitAlone([THEIRS]);
  rig.pair.master.console(PUBLISH.split("\n"));
  const { firewall } = await rig.fleet.get();
  expect((await failureOf(applyChanges(firewall, { confirm: yes }))).message).toContain("HA peer");
  expect(rig.pair.master.commands.filter(({ line }) => line === "activate")).toEqual([]);
});

test("with one node down, the error names the way to go on, for a deploy, an apply and an undo", async () => {
  await using rig = await startPairRig();
  const { master, slave } = rig.pair;
  await slave.close();
  const { firewall } = await rig.fleet.get();
  expect((await failureOf(rig.deploy())).reason).toContain("--without-peer");
  expect(await rig.deploy({ withoutPeer: true })).toMatchObject({
    status: "committed",
    warnings: [expect.stringContaining("left out")],
  });
  await rollBack(firewall, { confirm: yes, withoutPeer: true });
  expect(master.committedXml).not.toContain("mail_in");
  master.console([THEIRS]);
  expect((await failureOf(firewall.run({ command: "activate" }))).reason).toContain("apply --without-peer");
  expect((await applyChanges(firewall, { confirm: yes, withoutPeer: true })).status).toBe("committed");
});

test("a peer that answers is never left out", async () => {
  await using rig = await startPairRig();
  rig.pair.slave.commitAlone([THEIRS]);
  expect((await failureOf(rig.deploy({ withoutPeer: true }))).reason).toContain("nodes differ");
});

test("an haPeer that the peer does not return is a settings error", async () => {
  await using rig = await startPairRig();
  writeSettings(join(rig.directory, "clavister.d/second.json"), rig.pair.slave);
  expect(await failureOf(rig.deploy())).toMatchObject({
    code: "bad-config",
    reason: expect.stringContaining('haPeer to "default"'),
  });
});

test("a typed commit is recorded on both nodes, whichever one commits", async () => {
  await using rig = await startPairRig();
  const nodes = [(await rig.fleet.get()).firewall, (await rig.fleet.get("second")).firewall];
  for (const command of [THEIRS, "activate"]) await nodes[0].run({ command });
  await nodes[1].run({ command: "commit" });
  for (const node of nodes) {
    const { backupDirectory } = await node.settings();
    const files = readdirSync(backupDirectory).map((name) => readdirSync(join(backupDirectory, name)));
    expect(files).toEqual([expect.arrayContaining(["after.bak", "committed.json", "config.bak", "versions.json"])]);
  }
});
