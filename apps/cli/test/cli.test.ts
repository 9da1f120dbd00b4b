import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { lacks, repositoryRoot, runProcess, waitUntil, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { ADD, LOCK, MAIN, startRig } from "./rig.ts";

test("run prints one command's output and nothing else, using Pi's settings", async () => {
  await using rig = await startRig();
  expect(await rig.cli("run", "show IPPolicy", "--context", "IPRuleSet main")).toEqual({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(/^IPPolicy\n.*web_in.*\n$/s),
  });
});

test("each outcome has its exit code", async () => {
  await using rig = await startRig();
  const runs = [
    ["run", "ha", "--context", "IPRuleSet nope"],
    ["run", "nonsense"],
    ["run", "logout"],
    ["run", "ha", "--firewall", "nope"],
  ];
  expect(
    (await Promise.all(runs.map((args) => rig.cli(...args)))).map(({ code, stdout, stderr }) => [
      code,
      stdout,
      stderr.split(":")[0],
    ]),
  ).toEqual([
    [3, "", "not sent (context-failed)"],
    [4, "", "rejected (device-error)"],
    [5, "", "outcome unknown (link-lost)"],
    [3, "", "not sent (unknown-firewall)"],
  ]);
});

test("wrong arguments send nothing and say how to fix them", async () => {
  await using rig = await startRig();
  rig.write("utf16.sgs", Buffer.from("\ufeffstats", "utf16le"));
  const cases = [
    [["run", "show", "-changes"], "in quotes"],
    [["run", "help", "activate"], "in quotes"],
    [["run", "ha", "--config", ""], "It is empty"],
    [["run", "ha", "--firewall", "a", "--firewall", "b"], "once"],
    [["run", "set PSK p PSKAscii=correct", "horse", "battery"], "dropped its quotes"],
    [["run", "set PSK p PSKAscii=correct", "time", "machine Type=ASCII"], "dropped its quotes"],
    [
      ["run", "--file", "set PSK p PSKAscii=Winter-Key-991"],
      "PSKAscii=[REDACTED]: ENOENT: no such file or directory.\n",
    ],
    [["run"], "either commands or --file"],
    [["run", "--file", "missing.sgs"], "cannot read the script missing.sgs"],
    [["run", "--file", "utf16.sgs"], "Save it again as UTF-8"],
    [["run", "ha", "--all", "--firewall", "a"], "cannot be used with"],
    [["apply"], "Add --yes"],
  ];
  for (const [args, message] of cases)
    expect(await rig.cli(...args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(rig.simulator.loginAttempts).toBe(0);
  expect(await rig.cli("--help")).toMatchObject({ code: 0, stdout: expect.stringMatching(/backup.*Exit codes/s) });
});

test("an option that npm has swallowed stops the command", async () => {
  await using rig = await startRig();
  const options = { ...rig.processOptions, cwd: repositoryRoot };
  const { code, stderr } = await runProcess("npm", ["run", "-s", "clavister", "run", "--firewall=hq", "ha"], options);
  expect([code, stderr, rig.simulator.loginAttempts]).toEqual([2, expect.stringContaining("npm took --firewall"), 0]);
});

test("after kill -9, the next backup removes the script and the half-written folder, and nothing else", async () => {
  let victim;
  const intercept = (line) => victim !== undefined && /^scp.*script/.test(line) && victim.kill("SIGKILL");
  await using rig = await startRig({ intercept });
  rig.simulator.console(["script -create -name=pipeline2024.sgs"]);
  victim = spawn(process.execPath, [MAIN, "backup"], rig.processOptions);
  await once(victim, "exit");
  victim = undefined;
  expect(rig.simulator.console(["script"]).match(/\.sgs/g)).toHaveLength(2);

  const dieAtRename = `data:text/javascript,import fs from "node:fs/promises"; import m from "node:module"; const { rename } = fs;
    fs.rename = (from, to) => from.includes(".partial-") ? process.kill(process.pid, "SIGKILL") : rename(from, to); m.syncBuiltinESMExports();`;
  await runProcess(process.execPath, ["--import", dieAtRename, MAIN, "backup"], rig.processOptions);
  const backups = join(rig.processOptions.cwd, ".pi/agent/clavister-backups/default");
  expect(readdirSync(backups)).toEqual([expect.stringMatching(/^\.partial-/)]);
  mkdirSync(join(backups, ".partial-mine"));

  expect(await rig.cli("backup")).toMatchObject({ code: 0, stderr: "" });
  expect(rig.simulator.console(["script"]).match(/\w+\.sgs/g)).toEqual(["pipeline2024.sgs"]);
  expect(readdirSync(backups)).toEqual([".partial-mine", expect.stringMatching(/^\d{4}-/)]);
});

test("a script saved on Windows runs in its own contexts, and a failure names its line", async () => {
  await using rig = await startRig();
  rig.write(
    "a.sgs",
    '\ufeff# rules\r\ncc IPRuleSet main\r\n\r\n  set IPPolicy lan_ping Comments="Malmö"\r\nnonsense\r\nactivate\r\n',
  );
  const { code, stdout, stderr } = await rig.cli("run", "--file", "a.sgs");
  expect([code, stdout]).toEqual([
    4,
    expect.stringMatching(/^> cc IPRuleSet main\n> set IPPolicy lan_ping Comments="Malmö"\nModified .*\n$/),
  ]);
  expect(stderr).toMatch(/^rejected \(device-error\): Line 5: /);
  expect(rig.simulator.commands.at(-1)).toMatchObject({ line: "nonsense", context: "IPRuleSet main" });
});

test("--all reports on every firewall although one is dead, as text or JSON", async () => {
  await using rig = await startRig();
  await using branch = await startSimulator();
  const dead = await startSimulator();
  await dead.close();
  rig.addFirewall("branch", branch);
  rig.addFirewall("dead", dead);
  const plain = await rig.cli("run", "--all", "ha");
  expect(plain.stdout.match(/^\[firewall: \w+\]\nThis device/gm).sort()).toEqual([
    "[firewall: branch]\nThis device",
    "[firewall: default]\nThis device",
  ]);
  expect([plain.code, plain.stderr]).toEqual([3, expect.stringMatching(/^\[firewall: dead\]\nnot sent \(refused\)/)]);

  const json = await rig.cli("run", "--all", "--json", "set PSK branch_psk PSKAscii=typed-key-77");
  const results = json.stdout
    .trim()
    .split("\n")
    .map(JSON.parse)
    .sort((a, b) => a.firewall.localeCompare(b.firewall));
  expect(results).toMatchObject([
    {
      firewall: "branch",
      ok: true,
      results: [{ line: 1, command: "set PSK branch_psk PSKAscii=[REDACTED]", output: "Modified PSK branch_psk." }],
    },
    { firewall: "dead", ok: false, error: { outcome: "not sent", code: "refused" } },
    { firewall: "default", ok: true },
  ]);
});

test("a day's work: doctor, backup, a change, apply, and a diff that reports the drift", async () => {
  await using rig = await startRig();
  expect(await rig.cli("doctor")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/\[ ok \] Pager.*Report.*\nLayout of ha: understood\n {4}\| This device/s),
  });
  expect(await rig.cli("backup")).toEqual({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(/^Saved .*clavister-backups\/default\//),
  });
  expect((await rig.cli("diff")).code).toBe(0);
  await rig.cli("run", ADD);
  expect(JSON.parse((await rig.cli("changes", "--json")).stdout)).toMatchObject({
    pending: { holds: "objects" },
    errors: { holds: "nothing" },
  });
  expect(await rig.cli("apply", "--yes")).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^Committed from a new login/),
    stderr: expect.stringMatching(/IP4Address +new.*Rollback in \d+ s/s),
  });
  expect(await rig.cli("diff")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^1 change .*^Saved by admin .*^\+ IP4Address new /ms),
  });
});

test.concurrent.each([
  [
    "apply",
    [
      ["run", LOCK],
      ["apply", "--yes"],
    ],
  ],
  ["one script", [["run", LOCK, "activate", "commit"]]],
  [
    "two processes",
    [
      ["run", LOCK, "activate"],
      ["run", "commit"],
    ],
  ],
])("a lock-out sent by %s is withheld and rolled back", async (_, calls) => {
  const clock = { validationTimeoutMs: 12_000, reconfigureMs: 8000, settings: { reconfigureWaitMs: undefined } };
  await using rig = await startRig({ ...clock, quirks: { lockedOutSessions: "kept" } });
  const runs = [];
  for (const args of calls) runs.push(await rig.cli(...args));
  expect(runs.map(({ code }) => code)).toEqual([...calls.slice(1).map(() => 0), 6]);
  expect(runs.at(-1).stderr).toMatch(/^not sent \(not-committed\): Commit withheld\. The new login failed/m);
  await waitUntil(() => !rig.simulator.awaitsCommit);
  expect((await rig.cli("run", "ha")).stderr).toMatch(/^rolled back: /);
  expect(await rig.cli("run", "ha")).toMatchObject({ code: 0, stderr: "" });
  expect(rig.lines()).not.toContain("commit");
});

test.concurrent("a second process commits what the first activated, and every result between gives the time left", async () => {
  await using rig = await startRig();
  const owed = { code: 0, stderr: expect.stringMatching(/A commit is owed: \d+ s left/) };
  expect(await rig.cli("run", ADD, "activate")).toMatchObject(owed);
  expect(await rig.cli("run", "ha")).toMatchObject(owed);
  expect(await rig.cli("run", "commit")).toMatchObject({
    code: 0,
    stdout: "Committed from a new login.\nCommitted changes.\n",
  });
  expect(rig.simulator.committedXml).toContain('"new"');
});

test.concurrent("apply --new-settings commits a change of our own password", async () => {
  await using rig = await startRig();
  await rig.cli("run", "--context", "LocalUserDatabase AdminUsers", "set User admin Password=Next-Pass-1");
  const auth = { type: "passwordFile", passwordPath: "password.json" };
  rig.write("password.json", '{ "password": "Next-Pass-1" }');
  writeSettings(join(rig.processOptions.cwd, "next.json"), rig.simulator, { auth });
  expect(await rig.cli("apply", "--yes", "--new-settings", "next.json")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Committed.*Now replace \S+clavister\.json with \S+next\.json/s),
  });
  expect(rig.simulator.committedXml).toContain("Next-Pass-1");
});

test.concurrent("an interrupted apply sends no commit and exits with its own code", async () => {
  await using rig = await startRig({ settings: { reconfigureWaitMs: 20_000 } });
  await rig.cli("run", ADD);
  const child = spawn(process.execPath, [MAIN, "apply", "--yes"], rig.processOptions);
  const ended = Promise.all([text(child.stderr), once(child, "exit")]);
  await waitUntil(() => rig.lines().includes("activate") && rig.simulator.openConnections === 0);
  child.kill("SIGINT");
  expect(await ended).toEqual([expect.stringMatching(/No commit was sent.*will roll back/), [6, null]]);
  expect(rig.lines().at(-1)).toBe("activate");
});

test.skipIf(lacks("script")).concurrent.each([
  ["\r", 3],
  ["\x03", 3],
  ["\x04", 3],
  ["yes\r", 0],
])("on a terminal, apply answered with %j exits with %i", async (keys, code) => {
  await using rig = await startRig();
  await rig.cli("run", ADD);
  const child = spawn(
    "script",
    ["-qec", `exec "${process.execPath}" "${MAIN}" apply`, "/dev/null"],
    rig.processOptions,
  );
  const exited = once(child, "exit");
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  await waitUntil(
    () => screen.includes("[y/N]"),
    () => screen,
  );
  child.stdin.write(keys);
  expect([await exited, rig.lines().includes("commit")]).toEqual([[code, null], code === 0]);
});
