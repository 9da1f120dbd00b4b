import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADD, MAIN, startRig } from "./rig.ts";

const entriesOf = async (rig, ...args) => JSON.parse((await rig.cli("log", "--json", ...args)).stdout).entries;
const logFile = (rig) => join(rig.agent, "clavister-log", readdirSync(join(rig.agent, "clavister-log")).at(-1));

test("commands and transfers are on record, privately, redacted and without output", async () => {
  await using rig = await startRig();
  rig.addFirewall("hq", rig.simulator);
  await rig.cli("run", "--context", "IPRuleSet main", "show IPPolicy");
  await rig.cli("run", "--firewall", "hq", "set PSK branch_psk PSKAscii=typed-key-77", "delete PSK nope");
  await rig.cli("run", "set PSK branch_psk PSKAscii=$KEY");
  await rig.cli("backup");
  expect(await entriesOf(rig)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        firewall: "default",
        actor: "cli",
        context: "IPRuleSet main",
        command: "show IPPolicy",
        outcome: "ok",
      }),
      expect.objectContaining({ outcome: "not sent", code: "placeholder" }),
      expect.objectContaining({ command: "(download) config.bak", outcome: "ok" }),
    ]),
  );
  expect((await rig.cli("log", "--firewall", "hq", "--changes", "--since", "1h")).stdout).toMatch(
    /^\S+Z hq cli ok: set PSK branch_psk PSKAscii=\[REDACTED\]\n\S+Z hq cli rejected \(device-error\): delete PSK nope\n$/,
  );
  expect((await entriesOf(rig, "--firewall", "default", "--changes")).map(({ code }) => code)).toEqual(["placeholder"]);
  expect(readFileSync(logFile(rig), "utf8")).not.toMatch(/typed-key|web_in|Modified/);
  expect([logFile(rig), join(rig.agent, "clavister-log")].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o600, 0o700,
  ]);
  expect((await rig.cli("log", "--firewall", "hg")).code).toBe(3);
});

test("a change is on record although the process dies as it is written", async () => {
  let victim;
  await using rig = await startRig({ intercept: (line) => line === ADD && victim.kill("SIGKILL") });
  victim = spawn(process.execPath, [MAIN, "run", ADD], rig.processOptions);
  await once(victim, "exit");
  expect(await entriesOf(rig, "--changes")).toMatchObject([{ command: ADD, outcome: "outcome unknown" }]);
});

test("processes share the file, a torn line costs only itself, and earlier months are read by date", async () => {
  await using rig = await startRig();
  await rig.cli("run", "ha");
  const [old] = await entriesOf(rig);
  writeFileSync(
    join(rig.agent, "clavister-log/2020-03.jsonl"),
    `${JSON.stringify({ version: 1, ...old, time: "2020-03-01T10:00:00.000Z" })}\n`,
  );
  appendFileSync(logFile(rig), '{"version":1,"time":"20');
  rig.write("reads.sgs", "stats\n".repeat(200));
  await Promise.all([1, 2, 3].map(() => rig.cli("run", "--file", "reads.sgs")));
  expect([(await entriesOf(rig)).length, (await entriesOf(rig, "--since", "7d")).length]).toEqual([602, 601]);
  expect((await rig.cli("log")).stdout).toMatch(/^562 earlier ones are left out/);
});

test("a log that cannot be written gives one warning, and stops nothing", async () => {
  await using rig = await startRig();
  writeFileSync(join(rig.agent, "clavister-log"), "in the way");
  const { code, stderr } = await rig.cli("run", ADD, "ha");
  expect([code, stderr.match(/not being logged/g).length]).toEqual([0, 1]);
});
