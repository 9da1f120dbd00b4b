import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeSettings } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { backUp, diffConfiguration, Firewall, formatBackup } from "../src/index.ts";
import { failureOf, hangUpAfter, startRig } from "./rig.ts";

const formatDiff = ({ diff, warnings }) => [diff, ...warnings].join("\n");
const mode = (path) => statSync(path).mode & 0o777;
const contents = (path) =>
  readdirSync(path, { recursive: true, withFileTypes: true }).map((entry) => [
    entry.name,
    entry.isFile() && readFileSync(join(entry.parentPath, entry.name)),
  ]);

const sendFile = (session, content) => hangUpAfter(`C0600 ${content.length} config.bak\n${content}\0`)(session);

function commitAsColleague(rig, ...commands) {
  rig.simulator.console([...commands, "activate", "commit"]);
}

test("a backup is whole, private and dated, and leaves no script behind", async () => {
  await using rig = await startRig();
  await rig.run("script -create -name=mine.sgs");
  const scriptsBefore = (await rig.run("script")).output;
  const backup = await backUp(rig.firewall);
  const [restorable, script] = ["config.bak", "config.sgs"].map((name) => join(backup.path, name));
  expect(basename(backup.path)).toMatch(/^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z$/);
  expect([dirname(backup.path), backup.path, restorable, script].map(mode)).toEqual([0o700, 0o700, 0o600, 0o600]);
  expect(readFileSync(restorable, "latin1")).toMatch(/^FPKG.*Glacier-Lynx-9035.*<\/SecurityGateway>/s);
  expect(readFileSync(script, "utf8")).toMatch(/Malmö.*Glacier-Lynx-9035/s);
  expect(formatBackup(backup)).toMatch(/^Saved config.bak \(\d+ bytes\) and config.sgs \(\d+ bytes\) in \S+$/);
  expect((await rig.run("script")).output).toBe(scriptsBefore);
  expect(
    rig.simulator.commands.filter(({ line }) => line.startsWith("scp")).map(({ connection }) => connection),
  ).toEqual([1, 1]);
});

test.each([
  [
    "the channel ends in the middle of config.bak",
    /^scp.*config.bak/,
    ({ session }) => hangUpAfter("C0600 9999 config.bak\nFPKG")(session),
  ],
  [
    "config.bak is cut inside its XML",
    /^scp.*config.bak/,
    ({ session }) => sendFile(session, 'FPKG\0<SecurityGateway>\n<PSK Name="a'),
  ],
  ["config.bak is cut as its XML begins", /^scp.*config.bak/, ({ session }) => sendFile(session, "FPKG\0<Securi")],
  [
    "config.bak is an error message",
    /^scp.*config.bak/,
    ({ session }) => sendFile(session, "Backup is not available\r\n"),
  ],
  ["the user cancels while the script is fetched", /^scp.*script/, ({ controller }) => controller.abort()],
])("the last backup stays whole when %s", async (_, pattern, fault) => {
  const controller = new AbortController();
  let armed = false;
  const intercept = (line, session) => {
    if (!armed || !pattern.test(line)) return false;
    fault({ rig, session, line, controller });
    return true;
  };
  await using rig = await startRig({ intercept });
  const directory = dirname((await backUp(rig.firewall)).path);
  const before = contents(directory);
  armed = true;
  await failureOf(backUp(rig.firewall, { signal: controller.signal }));
  expect(contents(directory)).toEqual(before);
  expect((await rig.run("script")).output).not.toContain(".sgs");
});

test.each([/^scp.*script/, /^script -create/])("a link that ends at %s costs only the script", async (pattern) => {
  const intercept = (line, session) => {
    if (!pattern.test(line)) return false;
    session.execute(line);
    rig.relay.drop();
    return true;
  };
  await using rig = await startRig({ intercept });
  const { files, warnings } = await backUp(rig.firewall);
  expect([files.map(({ name }) => name), warnings]).toEqual([
    ["config.bak"],
    [expect.stringContaining("script was not saved")],
  ]);
  expect((await rig.run("script")).output).not.toContain(".sgs");
});

test("a binary package without XML is kept, with a warning, and so is a backup with changes pending", async () => {
  const intercept = (line, session) => /^scp.*config.bak/.test(line) && !sendFile(session, "\x01\x02 compressed");
  await using rig = await startRig({ intercept });
  rig.simulator.console(["add IP4Address new Address=192.0.2.7"]);
  expect((await backUp(rig.firewall)).warnings).toEqual([
    expect.stringMatching(/^With 1 change.*different/),
    expect.stringMatching(/^No XML/),
  ]);
});

describe("the last backup", () => {
  const FUTURE = "2099-01-01T00-00-00.000Z";
  const lastOf = async (firewall) => (await diffConfiguration(firewall)).from;

  test("is the one taken last, although an earlier one had the clock ahead", async () => {
    await using rig = await startRig();
    const { path } = await backUp(rig.firewall);
    renameSync(path, join(dirname(path), FUTURE));
    expect(await lastOf(rig.firewall)).toBe(FUTURE);
    const next = await backUp(rig.firewall);
    expect(await lastOf(rig.firewall)).toBe(basename(next.path));
  });

  test("among folders of the first format is whole, and not from the future", async () => {
    await using rig = await startRig();
    const { path } = await backUp(rig.firewall);
    rmSync(join(path, "backup.json"));
    const [old, cut] = ["2020-01-01T00-00-00.000Z", "2021-01-01T00-00-00.000Z"];
    for (const name of [old, cut]) cpSync(path, join(dirname(path), name), { recursive: true });
    renameSync(path, join(dirname(path), FUTURE));
    writeFileSync(join(dirname(path), cut, "config.bak"), "FPKG<SecurityGateway><PSK ");
    expect(await lastOf(rig.firewall)).toBe(old);
    expect((await failureOf(diffConfiguration(rig.firewall, { from: cut }))).message).toContain("cut off");
  });

  test("is never another site's, although both use one directory", async () => {
    await using siteA = await startRig();
    await using siteB = await startRig({ name: "fw2" });
    const settingsPath = join(siteB.directory, "clavister.json");
    writeSettings(settingsPath, siteB.simulator, { backupDirectory: join(siteA.directory, "clavister-backups") });
    const b = new Firewall(settingsPath, siteB);
    const { path } = await backUp(siteA.firewall);
    expect((await failureOf(diffConfiguration(b))).code).toBe("no-backup");
    expect(dirname((await backUp(b)).path)).toBe(dirname(path));
    expect(await diffConfiguration(siteA.firewall)).toMatchObject({ from: basename(path), diff: "" });
    await b.close();
  });
});

test("firmware that allows one channel on a connection gives each file its own", async () => {
  await using rig = await startRig({ quirks: { channels: "one" } });
  expect(await backUp(rig.firewall)).toMatchObject({
    files: [{ name: "config.bak" }, { name: "config.sgs" }],
    warnings: [],
  });
});

test("a read-only account gets config.bak, and is told about the script", async () => {
  await using rig = await startRig({ account: "auditor" });
  const { path, warnings } = await backUp(rig.firewall);
  expect(readdirSync(path)).toEqual(["backup.json", "config.bak"]);
  expect(warnings).toEqual([expect.stringMatching(/^The readable script was not saved: Error/)]);
});

test("a script that could not be removed is named", async () => {
  const intercept = (line, session) => line.startsWith("script -remove") && !session.print(["Busy."]);
  await using rig = await startRig({ intercept });
  expect((await backUp(rig.firewall)).warnings).toEqual([
    expect.stringMatching(/Run: script -remove -name=\w{12}\.sgs$/),
  ]);
});

test("a folder that cannot be written is a clear error", async () => {
  await using rig = await startRig({ settings: { backupDirectory: "clavister.json/backups" } });
  expect(await failureOf(backUp(rig.firewall))).toMatchObject({
    code: "save-failed",
    message: expect.stringContaining("backupDirectory"),
  });
});

describe("diff", () => {
  test("finds another administrator's change, and a changed secret without its value", async () => {
    await using rig = await startRig();
    const first = await backUp(rig.firewall);
    expect(await diffConfiguration(rig.firewall)).toMatchObject({
      changes: [],
      from: basename(first.path),
      to: "the firewall",
    });
    commitAsColleague(
      rig,
      "set IP4Address web_server Address=192.0.2.99",
      "set PSK branch_psk PSKAscii=Brand-New-Key-1",
    );
    const { diff, source } = await diffConfiguration(rig.firewall);
    expect(source).toBe("xml");
    expect(diff).toBe(
      "* IP4Address web_server\n    Address: 192.0.2.10 → 192.0.2.99\n* PSK branch_psk\n    PSKAscii: [REDACTED, changed]",
    );
    expect(diff).not.toMatch(/Glacier|Brand-New/);

    const second = await backUp(rig.firewall);
    const logins = rig.simulator.loginAttempts;
    const between = await diffConfiguration(rig.firewall, {
      from: basename(first.path),
      to: join(second.path, "config.bak"),
    });
    expect(between.diff).toBe(diff);
    expect(rig.simulator.loginAttempts).toBe(logins);
    expect((await diffConfiguration(rig.firewall)).diff).toBe("");
  });

  test("falls back to the script where config.bak holds no XML", async () => {
    await using rig = await startRig();
    writeFileSync(join((await backUp(rig.firewall)).path, "config.bak"), "FPKG compressed");
    commitAsColleague(rig, "add IP4Address new Address=192.0.2.7");
    expect(formatDiff(await diffConfiguration(rig.firewall))).toMatch(/^\+ IP4Address new .*Scripts were compared/s);
  });

  test("never takes two Latin-1 scripts for equal", async () => {
    for (const encoding of ["utf-8", "latin1"]) {
      await using rig = await startRig({ settings: { encoding } });
      const [from, to] = ["å", "ö"].map((letter, index) => {
        const path = join(rig.directory, `${index}.sgs`);
        writeFileSync(path, `set X y Comments=${letter}`, "latin1");
        return path;
      });
      const outcome = await diffConfiguration(rig.firewall, { from, to }).then(formatDiff, ({ message }) => message);
      expect(outcome).toContain(encoding === "latin1" ? "Comments: å → ö" : 'set "encoding": "latin1"');
    }
  });

  test("points to the scripts when the XML is not UTF-8, which no setting cures", async () => {
    await using rig = await startRig({ settings: { encoding: "latin1" } });
    const path = join(rig.directory, "old.bak");
    writeFileSync(path, '<SecurityGateway Name="ö"></SecurityGateway>', "latin1");
    const error = await failureOf(diffConfiguration(rig.firewall, { from: path, to: path }));
    expect(error.message).toMatch(/bad-backup.*Compare the config\.sgs files/);
  });

  test("says what to do when there is nothing to compare", async () => {
    await using rig = await startRig();
    expect((await failureOf(diffConfiguration(rig.firewall))).message).toMatch(/no-backup.*A person can make one/);
    const { path } = await backUp(rig.firewall);
    expect((await failureOf(diffConfiguration(rig.firewall, { from: "yesterday" }))).message).toContain(basename(path));
    expect((await failureOf(diffConfiguration(rig.firewall, { to: rig.firewall.settingsPath }))).code).toBe(
      "bad-backup",
    );
  });
});
