import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { startPair, startSimulator } from "@pi-clavister/cos-simulator";
import { execute, Fleet } from "@pi-clavister/subcommands";
import { lacks, startSshd } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { MAIN, startRig } from "./rig.ts";

const BLOCK = `add IP4Address scanner Address=198.51.100.66
add IPPolicy Index=1 Name=block_scanner Action=Deny SourceInterface=any SourceNetwork=scanner DestinationInterface=any DestinationNetwork=all-nets Service=all_services`;
const DEPLOY = ["deploy", "--file", "block.sgs", "--yes"];
// The wait before a commit follows the firewall's own deadline, and imported settings cannot shorten it.
const QUICK = { reconfigureMs: 20, validationTimeoutMs: 5000 };
const blocks = ({ committedXml }) => committedXml.includes("block_scanner");
const objectsOf = ({ committedXml }) => committedXml.slice(committedXml.indexOf("\n"));
const statuses = ({ stdout }) =>
  Object.fromEntries(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map(({ firewall, status, error }) => [firewall, status ?? error.code]),
  );

/** Runs a subcommand as a person does, who answers each question with `answer`. */
async function asPerson(rig, name, options, answer) {
  const { env } = rig.processOptions;
  const stateDirectory = join(env.HOME, ".pi/clavister-state");
  const fleet = new Fleet(join(rig.agent, "clavister.json"), { env: { ...env, CLAVISTER_STATE_DIR: stateDirectory } });
  const sink = { write() {}, notice() {}, progress() {}, end() {} };
  const host = {
    actor: "cli",
    signal: new AbortController().signal,
    nextSteps: {},
    fleet: async () => fleet,
    open: () => sink,
    confirm: answer,
  };
  return execute({ name, operands: [], options: { file: join(env.HOME, "block.sgs"), ...options } }, host).finally(() =>
    fleet.close(),
  );
}

test.skipIf(lacks("sshd", "ssh-keygen"))(
  "ten imported firewalls get a block, after a failing canary, and lose it again",
  { timeout: 240_000 },
  async () => {
    await using rig = await startRig();
    await using sshd = await startSshd();
    await using pair = await startPair(QUICK);
    const lone = await Promise.all(Array.from({ length: 8 }, (_, at) => startSimulator({ ...QUICK, name: `fw${at}` })));
    await using _ = { [Symbol.asyncDispose]: () => Promise.all(lone.map((simulator) => simulator.close())) };
    const all = [...lone, pair.master, pair.slave];
    const auth = { type: "privateKey", privateKeyPath: sshd.clientKeyPath };
    const gate = {
      host: "127.0.0.1",
      port: sshd.port,
      username: sshd.username,
      hostKeySha256: sshd.fingerprints,
      auth,
    };
    const rows = all.map(({ port, fingerprints }, at) =>
      [
        `fw${at}`,
        "127.0.0.1",
        port,
        "admin",
        fingerprints[0],
        "FIREWALL_PASSWORD",
        "site",
        { 8: "fw9", 9: "fw8" }[at],
        at % 3 ? "" : "gate.json",
      ].join(),
    );
    rig.write("gate.json", JSON.stringify(gate));
    rig.write("fleet.csv", ["name,host,port,username,fingerprint,passwordEnv,tags,haPeer,jump", ...rows].join("\r\n"));
    rig.write("block.sgs", BLOCK);
    rig.write("flows.txt", "deny 198.51.100.66 192.0.2.10 tcp/443\nallow 198.51.100.67 192.0.2.10 tcp/443");
    expect((await rig.cli("import", "fleet.csv")).code).toBe(0);
    const before = all.map(objectsOf);

    lone[0].lockOut("while-activated");
    const stopped = await rig.cli(...DEPLOY, "--tag", "site", "--expect", "flows.txt");
    expect(stopped.stdout + stopped.stderr).toMatch(
      /\[9 firewalls: fw0, fw1.*closes wan 198\.51\.100\.66 → 192\.0\.2\.10 tcp\/443/s,
    );
    expect(stopped.stderr).toMatch(/ {2}fw0: not sent \(not-committed\).*\n {2}fw1: Skipped: fw0 failed/);
    expect([stopped.code, all.some(blocks)]).toEqual([6, false]);
    expect(all.slice(1).flatMap(({ commands }) => commands.filter(({ line }) => line.startsWith("add")))).toEqual([]);

    lone[0].lockOut("never");
    const second = await rig.cli(...DEPLOY, "--tag", "site");
    expect([second.code, all.every(blocks), blocks(rig.simulator)]).toEqual([0, true, false]);
    expect(second.stderr).toContain("10 firewalls: 9 committed, 1 with-peer");
    expect(new Set(Object.values(statuses(await rig.cli(...DEPLOY, "--tag", "site", "--json"))))).toEqual(
      new Set(["unchanged", "with-peer"]),
    );
    expect(await rig.cli("rollback", "--tag", "site", "--yes")).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^\[9 firewalls: /),
    });
    expect(all.map(objectsOf)).toEqual(before);
    expect(sshd.log()).toContain("Accepted publickey");
  },
);

test("a fleet is asked once, and a firewall whose plan changes meanwhile is skipped", async () => {
  await using rig = await startRig();
  await using other = await startSimulator({ reconfigureMs: 20 });
  rig.addFirewall("other", other, { reconfigureWaitMs: 100 });
  rig.write("block.sgs", BLOCK);
  const questions = [];
  const endings = await asPerson(rig, "deploy", { all: "" }, async (details) => {
    other.commitAlone(["set IP4Address web_server Address=192.0.2.11"]);
    return questions.push(details) > 0;
  });
  expect(questions).toEqual([expect.stringMatching(/^\[2 firewalls: default, other\]/)]);
  expect(endings.map(({ status }) => status)).toEqual(["committed", "skipped"]);
  expect([rig.simulator, other].map(blocks)).toEqual([true, false]);
});

test("the rollback of a rollout that stopped leaves an older change on the firewalls that it never reached", async () => {
  await using rig = await startRig();
  await using other = await startSimulator({ reconfigureMs: 20 });
  rig.addFirewall("other", other, { reconfigureWaitMs: 100 });
  const deploy = (options) => asPerson(rig, "deploy", options, async () => true);
  rig.write("block.sgs", BLOCK);
  await deploy({ all: "" });
  rig.write("block.sgs", "add IP4Address newer Address=192.0.2.77");
  await deploy({});
  const rollBack = async () =>
    (await asPerson(rig, "rollback", { all: "", file: undefined }, async () => true))
      .map(({ firewall, status, failure }) => `${firewall} ${status ?? failure.code}`)
      .sort();
  rig.simulator.console(["add IP4Address theirs Address=192.0.2.78"]);
  expect(await rollBack()).toEqual(["default already-pending", "other unchanged"]);
  rig.simulator.console(["reject -all"]);
  expect(await rollBack()).toEqual(["default committed", "other unchanged"]);
  expect([rig.simulator, other].map(blocks)).toEqual([true, true]);
  expect(rig.simulator.committedXml).not.toContain("newer");
});

test("after a kill, the next run names the leftovers, and only a person can have them removed", async () => {
  let killed;
  const intercept = (line) => line.startsWith("add IPPolicy") && !killed.killed && killed.kill("SIGKILL");
  await using rig = await startRig({ intercept });
  rig.write("block.sgs", BLOCK);
  killed = spawn(process.execPath, [MAIN, ...DEPLOY], rig.processOptions);
  await once(killed, "exit");

  const refused = await rig.cli(...DEPLOY);
  expect([refused.code, refused.stderr]).toEqual([3, expect.stringMatching(/killed left.*IP4Address +scanner/s)]);
  expect(rig.simulator.console(["show -changes"])).toContain("scanner");
  const questions = [];
  const [{ status }] = await asPerson(rig, "deploy", { yes: "" }, async (details) => questions.push(details) > 0);
  expect([status, questions]).toEqual(["committed", [expect.stringMatching(/killed left.*scanner/s)]]);
});

test("plan works on a file with no settings, and says in JSON what opens and closes", async () => {
  await using rig = await startRig();
  rig.write("saved.xml", rig.simulator.committedXml);
  rig.write("block.sgs", BLOCK);
  rmSync(join(rig.agent, "clavister.json"));
  const { code, stdout } = await rig.cli("plan", "--file", "block.sgs", "--from", "saved.xml", "--json");
  expect([code, rig.simulator.loginAttempts]).toEqual([0, 0]);
  expect(JSON.parse(stdout)).toMatchObject({
    changes: [
      { kind: "added", name: "scanner" },
      { kind: "added", name: "block_scanner" },
    ],
    opens: [],
    closes: expect.arrayContaining([expect.objectContaining({ source: "198.51.100.66", rule: "block_scanner" })]),
  });
});
