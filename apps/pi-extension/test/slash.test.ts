import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { parseLine } from "@pi-clavister/subcommands/front";
import { preparePi, runPi, waitUntil, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { MENU } from "../src/slash/menu.ts";
import { call, EXTENSION, startRig } from "./rig.ts";

function parseInvocation(line, names) {
  const { name, options, operands } = parseLine(MENU, line, names);
  return {
    subcommand: name,
    ...options,
    command: name === "run" ? operands[0] : "",
    backups: name === "diff" ? operands : [],
  };
}

test("status uses no network, and connect, disconnect and reload do what they say", async () => {
  await using rig = await startRig({ settings: { allowChanges: false } });
  expect((await rig.slash("status")).stdout).toMatch(
    /Target: +admin@127\.0\.0\.1:\d+\nState: +not connected\n.*FIREWALL_PASSWORD.*protects nothing/s,
  );
  expect(rig.simulator.loginAttempts).toBe(0);
  const { stdout } = await rig.slash("connect", "status", "disconnect", "status", "run ha", "reload", "status");
  expect(stdout.match(/^(Connected.*|State:.*|Disconnected\.|This device.*)/gm)).toEqual([
    "Connected to fw1.",
    "State:    connected to fw1",
    "Disconnected.",
    "State:    not connected",
    "This device is a standalone system (HA not configured)",
    "Disconnected.",
    "State:    not connected",
  ]);
  expect([rig.lines(), rig.home.model.requests]).toEqual([["ha"], []]);
});

test("status is a table for several firewalls, which still explains unusable settings", async () => {
  await using rig = await startRig();
  const folder = join(rig.home.agentDirectory, "clavister.d");
  for (let at = 1; at < 30; at++)
    writeSettings(join(folder, `b${at}.json`), rig.simulator, at <= 2 ? { modelAccess: "read", tags: ["west"] } : {});
  writeFileSync(join(folder, "broken.json"), "{");
  const { stdout } = await rig.slash("connect b1", "status", "disconnect --tag west", "status --tag west", "status b1");
  const [, all, tagged] = stdout.split(/^Firewall +Target +State\n/m);
  const [table, remarks] = all.split("\n\n");
  expect(table.split("\n")).toHaveLength(31);
  expect(table).toMatch(/^b1 {8}admin@127\.0\.0\.1:\d+ {2}connected to fw1$.*^broken +- +unusable$/ms);
  expect(remarks).toMatch(
    /^b1, b2: The model may only read\.\nbroken: .*broken\.json.*\/clavister reload broken\.\n31 firewalls\./s,
  );
  expect(tagged).toMatch(/^b1 .*not connected\nb2 .*\nbroken .*\n\n.*\n3 firewalls\..*\nHost key: /s);
});

test("the flag wins over the variable, which wins over the agent directory, and JSON mode prints too", async () => {
  await using rig = await startRig();
  renameSync(rig.settingsPath, join(rig.home.path, "moved.json"));
  rig.home.env.CLAVISTER_CONFIG = "elsewhere.json";
  expect((await rig.slash("status")).stdout).toContain(`no settings at ${join(rig.home.path, "elsewhere.json")}`);
  const args = [...EXTENSION, "--clavister-config", "moved.json", "--mode", "json", "/clavister run stats"];
  expect((await runPi(rig.home, { args, version: "oldest" })).stderr).toMatch(/^Uptime/);
});

test("a program that Pi starts inherits the settings that the flag named", async () => {
  await using rig = await startRig();
  const turns = [{ tool: "bash", args: { command: "cd /; echo $CLAVISTER_CONFIG" } }];
  const args = [...EXTENSION, "--clavister-config", "site-b.json", "--mode", "json", "go"];
  expect((await runPi(rig.home, { args, turns })).toolResults[0].text.trim()).toBe(join(rig.home.path, "site-b.json"));
});

test("a misspelt name does not send the command to the default firewall", async () => {
  await using rig = await startRig();
  const { stderr } = await rig.slash("run brunch set PSK branch_psk PSKAscii=typed-key-77");
  expect([stderr, rig.simulator.loginAttempts]).toEqual([expect.stringContaining("neither a firewall's name"), 0]);
});

test("the workflows take a firewall's name, and failures go to stderr", async () => {
  await using rig = await startRig();
  await using branch = await startSimulator({ name: "fw2" });
  rig.addFirewall("branch", branch);
  rmSync(rig.settingsPath);
  const change = 'run branch --context "IPRuleSet main" set IPPolicy lan_ping Comments="two  spaces"';
  const { stdout, stderr } = await rig.slash(
    change,
    "changes branch",
    "backup branch",
    "diff branch",
    "doctor branch",
    "apply branch",
    "changes brunch",
    "logins branch hunter2",
  );
  expect(stdout).toMatch(/Modified.*Pending changes.*lan_ping.*Saved config\.bak.*No difference.*\[ ok \] Round trip/s);
  expect(stdout).not.toContain("Glacier");
  expect(stderr).toMatch(/apply --yes.*unknown-firewall.*Known firewalls: branch.*Never type a password/s);
  expect(stderr).not.toContain("hunter2");
  expect(branch.commands).toContainEqual(
    expect.objectContaining({ line: 'set IPPolicy lan_ping Comments="two  spaces"', context: "IPRuleSet main" }),
  );
});

test.each([
  ["run ha", { command: "ha" }],
  [`run --context 'A a' set X y Comments="a --b"`, { context: "A a", command: 'set X y Comments="a --b"' }],
  ["run ha stats", { firewall: "ha", command: "stats" }],
  ["run --firewall=nope ha -activate", { firewall: "nope", command: "ha -activate" }],
  ['  STATUS  "head office" ', { subcommand: "status", firewall: "head office" }],
  ["diff ./a.bak 2027-01-02T10-00-00.000Z", { backups: ["./a.bak", "2027-01-02T10-00-00.000Z"] }],
  ["diff ./a.bak ha", { firewall: "ha", backups: ["./a.bak"] }],
  ['run ha echo "a --all"', { firewall: "ha", command: 'echo "a --all"' }],
  ["diff ha ./a.bak", { firewall: "ha", backups: ["./a.bak"] }],
])("/clavister %s is understood", (line, expected) => {
  expect(parseInvocation(line, ["ha"])).toEqual({
    subcommand: line.split(" ")[0],
    command: "",
    backups: [],
    ...expected,
  });
});

test.each([
  "run",
  "run --firwall ha stats",
  "run activate --firewall hq",
  "run --firewall a --firewall b ha",
  "apply a --firewall b",
  "run --context A --context B show",
  "acknowledge",
  "run -- ha stats",
  "help nope",
  "status a b",
  "changes --context x",
  'run --context "" show',
])("/clavister %s is refused", (line) => {
  expect(() => parseInvocation(line, [])).toThrow("Usage:");
});

test("RPC mode runs the tool with no dialog, aborts it, and shows slash commands", async () => {
  await using rig = await startRig({ answers: { hang() {} } });
  const args = preparePi(rig.home, {
    args: [...EXTENSION, "--mode", "rpc"],
    turns: [call("add IP4Address new Address=192.0.2.7"), call("hang")],
  });
  const pi = spawn(process.execPath, args, { cwd: rig.home.path, env: rig.home.env });
  const events = [];
  createInterface({ input: pi.stdout }).on("line", (line) => events.push(JSON.parse(line)));
  const send = (message) => pi.stdin.write(`${JSON.stringify(message)}\n`);
  const ofType = (type) => events.filter((event) => event.type === type);
  try {
    send({ type: "prompt", message: "go" });
    await waitUntil(() => rig.lines().includes("hang"));
    send({ type: "abort" });
    await waitUntil(() => ofType("agent_settled").length > 0);
    expect(ofType("tool_execution_end").map(({ result }) => result.content[0].text)).toEqual([
      "Added IP4Address new.",
      expect.stringMatching(/^outcome unknown \(cancelled\)/),
    ]);
    expect(ofType("extension_ui_request")).toEqual([]);
    send({ type: "prompt", message: "/clavister run ha" });
    await waitUntil(() => ofType("extension_ui_request").some(({ message }) => message?.includes("standalone system")));
  } finally {
    pi.stdin.end();
  }
  expect(await once(pi, "exit")).toEqual([0, null]);
});
