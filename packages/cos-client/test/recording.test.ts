import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { THOROUGH } from "@pi-clavister/test-kit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { noteFirstEdit } from "../src/commit/first-edit.ts";
import { listOwnFolders, saveBackup } from "../src/history/backups.ts";
import { readRecord } from "../src/history/change-records.ts";
import { applyChanges, backUp, diffConfiguration, parseScript, readChanges, runScript } from "../src/index.ts";
import { TRANSACT } from "../src/operate/firewall.ts";
import { ADD, THEIRS, WINDOW_MS } from "./commit-rig.ts";
import { startDeployRig, yes } from "./deploy-rig.ts";
import { failureOf, hangUpAfter } from "./rig.ts";

const OTHER = "add IP4Address other Address=192.0.2.9";
const DOWNLOAD = /^scp.*config\.bak/;
const inode = (...path) => statSync(join(...path)).ino;

async function startRecordingRig(options) {
  const rig = await startDeployRig(options);
  const settings = await rig.firewall.settings();
  const namesIn = (path) =>
    existsSync(path)
      ? ["new", "other", "theirs"].filter((name) => readFileSync(path, "latin1").includes(`Name="${name}"`))
      : undefined;
  /** Oldest first, each side as the test's addresses that it holds. */
  const folders = async () =>
    (await listOwnFolders(settings)).toReversed().map(({ name, label }) => {
      const path = join(settings.backupDirectory, name);
      const [before, after] = ["config.bak", "after.bak"].map((file) => namesIn(join(path, file)));
      return { path, label, before, after, ...readRecord(path) };
    });
  return Object.assign(rig, {
    settings,
    folders,
    records: async () => (await folders()).filter(({ state }) => state),
    /** Each command from a client of its own, as another process would be. Resolves with the warnings of recording. */
    async type(commands, options) {
      const notes = [];
      for (const command of commands) {
        const client = rig.newClient();
        notes.push(...(await client.run({ command }, options)).notes);
        await client.disconnect();
      }
      return notes.filter((note) => note.includes("history"));
    },
  });
}

describe.each([
  { backupHolds: "committed", pendingList: "until-commit" },
  { backupHolds: "pending", pendingList: "until-commit", channels: "one" },
  { backupHolds: "committed", pendingList: "until-activate", backupSecrets: "masked", secrets: "masked" },
  { backupHolds: "pending", pendingList: "until-activate", editsAtRollback: "kept" },
])("with %o", (quirks) => {
  const ifCertain = (names) => (quirks.backupHolds === "committed" ? names : undefined);

  test("each typed commit has one folder, and shares a file with the next", async () => {
    await using rig = await startRecordingRig({ quirks });
    expect(await rig.type([ADD, "activate"], { actor: "model" })).toEqual([]);
    expect(await rig.folders()).toMatchObject([{ state: "started", before: [] }]);
    await rig.type(["commit"], { message: "for Anna" });
    await runScript(rig.firewall, parseScript(`${OTHER}\nactivate\ncommit`), { onResult() {} });
    const folders = await rig.folders();
    expect(folders).toMatchObject([
      {
        label: { purpose: "commit" },
        state: "committed",
        by: "model",
        message: "for Anna",
        before: [],
        after: ["new"],
      },
      { state: "committed", by: userInfo().username, before: ["new"], after: ["new", "other"] },
    ]);
    expect(folders[1].message).toBeUndefined();
    expect(inode(folders[1].path, "config.bak")).toBe(inode(folders[0].path, "after.bak"));
    expect((await failureOf(rig.rollBack())).code).toBe("no-backup");
    expect((await failureOf(diffConfiguration(rig.firewall))).code).toBe("no-backup");
  });

  test("a second activate continues the change, and a cancel or a rollback withdraws it", async () => {
    await using rig = await startRecordingRig({ quirks });
    await rig.type([ADD, "activate", OTHER, "activate", "commit"]);
    await rig.type([THEIRS, "activate", "cancel", "reject -all", THEIRS, "activate"]);
    rig.clock.advance(WINDOW_MS + 2000);
    await rig.type(["reject -all", THEIRS, "activate", "commit"]);
    const before = ["new", "other"];
    expect(await rig.records()).toMatchObject([
      { state: "committed", before: [], after: before },
      { state: "withdrawn", before, after: undefined },
      { state: "withdrawn", before, after: undefined },
      { state: "committed", before, after: [...before, "theirs"] },
    ]);
  });

  test("what someone committed after the first edit is never taken for ours", async () => {
    await using rig = await startRecordingRig({ quirks });
    await rig.type([ADD]);
    rig.simulator.console(["reject -all", THEIRS, "activate", "commit"]);
    await rig.type([OTHER, "activate", "commit"]);
    expect(await rig.records()).toMatchObject([{ before: ifCertain(["theirs"]), after: ["other", "theirs"] }]);
  });

  test("edits that were pending first are not saved as the configuration before", async () => {
    await using rig = await startRecordingRig({ quirks });
    rig.simulator.console([THEIRS]);
    await backUp(rig.firewall);
    await rig.type([ADD, "activate", "commit"]);
    const [backup, change] = await rig.folders();
    expect(backup.label.mayHoldPending).toBe(quirks.backupHolds === "pending" || undefined);
    expect(change).toMatchObject({ state: "committed", before: ifCertain([]), after: ["new", "theirs"] });
  });

  test.each(["typed", "deploy"])("an edit that follows a %s commit at once is not in its result", async (how) => {
    let isDue = false;
    const intercept = (line) => {
      if (isDue && DOWNLOAD.test(line)) rig.simulator.console([THEIRS]);
      isDue ||= line === "commit";
      return false;
    };
    await using rig = await startRecordingRig({ quirks, intercept });
    await (how === "typed" ? rig.type([ADD, "activate", "commit"]) : rig.deploy(ADD).catch(() => {}));
    expect(await rig.records()).toMatchObject([{ state: "committed", after: ifCertain(["new"]) }]);
  });

  test("the standing rules judge typed edits without an earlier backup", async () => {
    await using rig = await startRecordingRig({ quirks, settings: { expect: "rules.txt" } });
    writeFileSync(join(rig.directory, "rules.txt"), "deny 198.51.100.7 192.0.2.99 tcp/23\n");
    await rig.type([ADD, "activate", "commit"], { actor: "model" });
    expect(await rig.records()).toMatchObject([{ state: "committed", before: [], after: ["new"] }]);
  });

  test("changes shows the values of typed edits", async () => {
    await using rig = await startRecordingRig({ quirks });
    await rig.type([ADD]);
    expect((await readChanges(rig.firewall, { actor: "model" })).effects.changes).toMatchObject([{ name: "new" }]);
  });
});

test("only the first edit costs round trips, and a read or a runtime command saves nothing", async () => {
  await using rig = await startRecordingRig();
  rig.answers["killsa 192.0.2.1"] = (session) => session.print(["Done."]);
  const sentFor = async (command) => {
    const from = rig.lines().length;
    await rig.run(command);
    return rig
      .lines()
      .slice(from)
      .filter((line) => line !== "cc /")
      .map((line) => (DOWNLOAD.test(line) ? "download" : line));
  };
  for (const command of ["show Address", "killsa 192.0.2.1"]) expect(await sentFor(command)).toEqual([command]);
  expect(existsSync(rig.settings.backupDirectory)).toBe(false);
  expect(await sentFor(ADD)).toEqual(["show -changes", "show Device", "download", "show -changes", ADD]);
  for (const command of [OTHER, "show Address"]) expect(await sentFor(command)).toEqual([command]);
  expect(await sentFor("activate")).not.toContain("download");
  expect((await sentFor("commit")).slice(-2)).toEqual(["download", "show -changes"]);
});

test("a first edit saves nothing that the newest folder holds, and stays in the script's context", async () => {
  await using rig = await startRecordingRig({ quirks: { channels: "one" } });
  await backUp(rig.firewall);
  await runScript(rig.firewall, parseScript(`add AddressFolder lab\nreject -all`), { onResult() {} });
  rig.simulator.console(["add AddressFolder lab", "activate", "commit"]);
  expect(await rig.folders()).toHaveLength(1);
  await runScript(rig.firewall, parseScript(`cc AddressFolder lab\n${ADD}`), { onResult() {} });
  expect((await rig.run("show -changes")).output).toContain("lab/new");
  expect(await rig.folders()).toHaveLength(2);
});

test.each([
  ["the folder cannot be written", (rig) => writeFileSync(dirname(rig.settings.backupDirectory), "")],
  ["SCP is refused", undefined, hangUpAfter("\x01scp: Permission denied\n")],
  ["SCP never answers", undefined, () => {}],
])("it is one warning, and the change is committed, if %s", async (_, spoil, answerScp) => {
  const intercept = (line, session) => {
    if (!answerScp || !DOWNLOAD.test(line)) return false;
    answerScp(session);
    return true;
  };
  await using rig = await startRecordingRig({ intercept, settings: { commandTimeoutMs: 1500 } });
  spoil?.(rig);
  expect(await rig.type([ADD, OTHER, "activate", "commit"])).toHaveLength(1);
  expect(rig.committed()).toMatch(/Name="new".*Name="other"/s);
  if (answerScp) expect(await rig.records()).toMatchObject([{ state: "committed", before: undefined }]);
});

test("a cancel while the result is fetched leaves the commit a success", async () => {
  const controller = new AbortController();
  const intercept = (line) => {
    if (DOWNLOAD.test(line) && rig.lines().includes("commit")) controller.abort();
    return controller.signal.aborted;
  };
  await using rig = await startRecordingRig({ intercept });
  await rig.type([ADD, "activate"]);
  expect((await rig.firewall.run({ command: "commit" }, { signal: controller.signal })).kind).toBe("commit");
  expect(await rig.records()).toMatchObject([{ state: "committed", after: undefined }]);
});

test("an unconfirmed commit stays started, and an apply takes over from a typed activate", async () => {
  await using rig = await startRecordingRig();
  await rig.type([ADD, "activate"]);
  rig.onceAt("commit", (session) => session.print([]));
  expect((await failureOf(rig.run("commit"))).outcome).toBe("outcome unknown");
  expect(await rig.records()).toMatchObject([{ state: "started" }]);
  await applyChanges(rig.firewall, { confirm: yes, message: "again" });
  expect(await rig.records()).toMatchObject([{ state: "withdrawn" }, { purpose: "apply", message: "again" }]);
});

test("a message is one short line, and is stored without secrets", async () => {
  await using rig = await startRecordingRig();
  for (const message of ["a\nb", "a\x1b[2J", "x".repeat(501)])
    expect((await failureOf(rig.deploy(ADD, { message }))).code).toBe("bad-command");
  expect(rig.lines()).toEqual([]);
  await rig.deploy(ADD, { message: "was Glacier-Lynx-9035" });
  expect(await rig.records()).toMatchObject([{ by: userInfo().username, message: "was [REDACTED]" }]);
});

test.each([
  ["nothing else", {}, { message: "undo", reverts: 7 }],
  ["an earlier edit", { earlier: [OTHER] }, { message: "undo" }],
  ["a later edit", { later: [OTHER] }, { message: "undo" }],
  ["a colleague's edit of the same object", { theirs: ["set IP4Address new Comments=x"] }, { message: "undo" }],
  ["other edits in its place", { theirs: ["reject -all", THEIRS] }, {}],
])("a staged revert with %s", async (_, { earlier = [], later = [], theirs = [] }, expected) => {
  await using rig = await startRecordingRig();
  await rig.type(earlier);
  await rig.firewall[TRANSACT]({}, async (transaction) => {
    await noteFirstEdit(transaction);
    await transaction.send({ command: ADD });
    await transaction.describeNextCommit({ message: "undo", reverts: 7 });
  });
  rig.simulator.console(theirs);
  await rig.type([...later, "activate", "commit"]);
  const [{ message, reverts, before }] = await rig.records();
  expect({ message, reverts, before }).toEqual({ ...expected, before: [] });
});

test.runIf(THOROUGH)(
  "a year of equal backups is stored once, and each outlives the others",
  async () => {
    await using rig = await startRecordingRig();
    const { path: first } = await backUp(rig.firewall);
    const [bak, sgs] = ["config.bak", "config.sgs"].map((name) => readFileSync(join(first, name)));
    const save = (snapshot) =>
      rig.firewall[TRANSACT]({}, ({ settings, leftovers }) => saveBackup(settings, leftovers, snapshot));
    for (let night = 1; night < 365; night++) {
      const dated = Buffer.concat([Buffer.from(`# Created 2027-01-01 ${night}`), Buffer.from("\n"), sgs]);
      await save({ package: Buffer.concat([bak, Buffer.from(`${night}`)]), script: dated });
    }
    const folders = await rig.folders();
    const distinct = (file) => new Set(folders.slice(1).map(({ path }) => inode(path, file))).size;
    expect([distinct("config.bak"), distinct("config.sgs"), statSync(join(first, "config.bak")).nlink]).toEqual([
      1, 1, 365,
    ]);
    for (const { path } of folders.slice(0, -1)) rmSync(path, { recursive: true });
    expect(readFileSync(join(folders.at(-1).path, "config.bak"))).toEqual(bak);
  },
  120_000,
);

test("backups of the same millisecond are all kept", async () => {
  await using rig = await startRecordingRig();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const backups = await Promise.all([1, 2, 3].map(() => backUp(rig.newClient())));
  expect(new Set(backups.map(({ path }) => path)).size).toBe(3);
  for (const { path } of backups) expect(readdirSync(path)).toEqual(["backup.json", "config.bak", "config.sgs"]);
});
