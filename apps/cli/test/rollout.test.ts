import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startPair, startSimulator } from "@pi-clavister/cos-simulator";
import { execute, Fleet } from "@pi-clavister/subcommands";
import { lacks, startSshd } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { MAIN, startRig } from "./rig.ts";

const BLOCK = `add IP4Address scanner Address=198.51.100.66
add IPPolicy Index=1 Name=block_scanner Action=Deny SourceInterface=any SourceNetwork=scanner DestinationInterface=any DestinationNetwork=all-nets Service=all_services`;
const DEPLOY = ["deploy", "--file", "block.sgs", "--yes"];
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
    // An import cannot shorten the wait before a commit.
    for (const path of globSync(join(rig.agent, "clavister.d/fw*.json")))
      writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), reconfigureWaitMs: 200 }));
    const before = all.map(objectsOf);

    lone[0].lockOut("while-activated");
    const stopped = await rig.cli(...DEPLOY, "--tag", "site", "--expect", "flows.txt");
    expect(stopped.stdout + stopped.stderr).toMatch(
      /\[9 firewalls: fw0, fw1.*closes 198\.51\.100\.66 → web_server 192\.0\.2\.10 tcp\/443/s,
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

async function startThree() {
  const rig = await startRig();
  const others = await Promise.all([0, 1].map(() => startSimulator({ reconfigureMs: 20 })));
  for (const [at, other] of others.entries()) rig.addFirewall(`fw${at}`, other, { reconfigureWaitMs: 100 });
  const stop = rig[Symbol.asyncDispose];
  const dispose = () => Promise.all([stop(), ...others.map((other) => other.close())]);
  return Object.assign(rig, { all: [rig.simulator, ...others], [Symbol.asyncDispose]: dispose });
}

test.each([
  ["the same script", BLOCK],
  ["an edited script", `# second try\n${BLOCK} -force`],
  ["a script that does more", `${BLOCK}\nadd IP4Address more Address=192.0.2.77`],
])("after a run on one firewall and %s on all, a rollback undoes that run and names the first", async (_, script) => {
  await using rig = await startThree();
  const before = rig.all.map(objectsOf);
  rig.write("block.sgs", BLOCK);
  await asPerson(rig, "deploy", {}, async () => true);
  rig.write("block.sgs", script);
  await asPerson(rig, "deploy", { all: "" }, async () => true);
  let command;
  for (const _ of ["once", "again"]) {
    const { code, stderr } = await rig.cli("rollback", "--all", "--yes");
    [, command] = /\n {2}default: It still holds.*: clavister (.*)/.exec(stderr);
    expect([code, rig.all.map(blocks)]).toEqual([1, [true, false, false]]);
  }
  expect((await rig.cli(...command.split(" "), "--yes")).code).toBe(0);
  expect([(await rig.cli("rollback", "--all", "--yes")).code, rig.all.map(objectsOf)]).toEqual([0, before]);
});

test("a random key is the same on both ends, goes no further unasked, and is rotated on request", async () => {
  await using rig = await startThree();
  const keys = () => rig.all.map(({ committedXml }) => /Name="site".*PSKAscii="(\w+)"/.exec(committedXml)?.[1]);
  const cli = async (...args) => {
    const { code, stdout, stderr } = await rig.cli(...args, "--file", "block.sgs");
    return `${code} ${stdout}${stderr}`;
  };
  rig.write("block.sgs", "add PSK site Type=ASCII PSKAscii={{random:site}}");
  expect(await cli("deploy", "--yes")).toMatch(/^0 .*is a new key/s);
  expect(await cli("deploy", "--yes", "--firewall", "fw0")).toMatch(/^0 .*written to default/s);
  const [key] = keys();
  for (const args of [["plan"], ["deploy", "--yes"]])
    expect(await cli(...args, "--firewall", "fw1")).toMatch(/^3 .*key-in-use.*default, fw0/s);
  expect(keys()).toEqual([expect.stringMatching(/^\w{32}$/), key, undefined]);
  await asPerson(rig, "deploy", { firewall: "fw1" }, async () => true);
  expect(keys()).toEqual([key, key, key]);

  rig.write("block.sgs", "set PSK site PSKAscii={{random:site}}");
  expect(await cli("deploy", "--yes")).toMatch(/^0 .*Nothing to change.*not rotated/s);
  expect(await cli("deploy", "--yes", "--all", "--new-key", "site")).toMatch(/^0 .*is rotated/s);
  expect([new Set(keys()).size, keys().includes(key)]).toEqual([1, false]);
});

test("a rollout does not succeed with two keys under one name, and changes names what is pending", async () => {
  await using rig = await startThree();
  rig.all[1].commitAlone(["add PSK site Type=ASCII PSKAscii=By-Hand-4711"]);
  rig.write("block.sgs", "add PSK site Type=ASCII PSKAscii={{random:site}}");
  expect(await rig.cli(...DEPLOY, "--all")).toMatchObject({ code: 3, stderr: expect.stringContaining("two keys") });
  expect(rig.lines().filter((line) => line.startsWith("add"))).toEqual([]);
  rig.all[2].console(["delete IPPolicy lan_ping"]);
  expect(await rig.cli("changes", "--all")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/2 ok, 1 needs attention:\n {2}fw1: Changes are pending/),
  });
});

test("plan exits as deploy does", async () => {
  await using rig = await startRig();
  for (const script of [
    "delete IP4Address web_server",
    "set PSK branch_psk PSKAscii={{env:UNSET}}",
    "delete IPPolicy 2",
  ]) {
    rig.write("block.sgs", script);
    const results = await Promise.all([rig.cli("plan", "--file", "block.sgs"), rig.cli(...DEPLOY)]);
    expect(results.map(({ code }) => code)).toEqual([3, 3]);
  }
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
