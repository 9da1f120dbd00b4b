import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { lacks, preparePi, repositoryRoot, runPi, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { call, EXTENSION, startRig } from "./rig.ts";

const QUICK = { reconfigureWaitMs: 50 };
const keyIn = (simulator, name) =>
  new RegExp(`<PSK Name="${name}".* PSKAscii="([^"]+)"`).exec(simulator.committedXml)?.[1];
const filesUnder = (rig, pattern) =>
  globSync(join(rig.home.agentDirectory, pattern)).map((path) => readFileSync(path, "utf8"));

test("the model sets one random key on two firewalls, and cannot read it back", async () => {
  await using rig = await startRig({ settings: QUICK });
  await using branch = await startSimulator({ reconfigureMs: 10 });
  writeSettings(join(rig.home.agentDirectory, "clavister.d/branch.json"), branch, QUICK);
  const onBoth = (...commands) =>
    ["default", "branch"].flatMap((firewall) => commands.map((command) => call(command, { firewall })));
  const backup = () => globSync(join(rig.home.agentDirectory, "clavister-backups/default/*")).sort().at(-1);
  const turns = [
    onBoth("add PSK tunnel Type=ASCII PSKAscii={{random:tunnel}}"),
    onBoth("activate", "commit"),
    "The key is set.",
    () => [
      ...onBoth("show PSK tunnel", "show PSK", "script -create -show"),
      { tool: "read", args: { path: join(backup(), "config.sgs") } },
      { tool: "bash", args: { command: `cat ${backup()}/*` } },
      call("/log --full"),
      { tool: "bash", args: { command: `cat ${rig.home.agentDirectory}/clavister-log/*` } },
    ],
  ];
  const run = await runPi(rig.home, {
    args: [...EXTENSION, "--mode", "json", "go", "/clavister backup", "read it"],
    turns,
  });

  const key = keyIn(rig.simulator, "tunnel");
  expect([key, keyIn(branch, "tunnel")]).toEqual([expect.stringMatching(/^\w{32}$/), key]);
  expect(readFileSync(join(backup(), "config.sgs"), "utf8")).toContain(key);
  expect(run.toolResults.at(-2).text).toMatch(
    /branch model ok: add PSK tunnel Type=ASCII PSKAscii=\{\{random:tunnel\}\}/,
  );
  const stored = [...filesUnder(rig, "sessions/**/*.jsonl"), ...filesUnder(rig, "clavister-log/*")];
  expect([run.toolResults.length, stored.length]).toEqual([16, 2]);
  expect(JSON.stringify([rig.home.model.requests, run.stdout, run.stderr, stored])).not.toContain(key);
});

test("a key outlasts Pi, goes to no third firewall, and stays from the model's other tools", async () => {
  await using rig = await startRig();
  await using branch = await startSimulator();
  await using third = await startSimulator();
  rig.addFirewall("branch", branch);
  rig.addFirewall("third", third);
  const set = "set PSK branch_psk PSKAscii={{random:site}}";
  const pendingKey = (simulator) => /PSKAscii: +(.*)/.exec(simulator.console(["show PSK branch_psk"]))[1];
  const folder = join(rig.home.agentDirectory, "clavister-keys");
  const cli = `clavister() { "${process.execPath}" "${repositoryRoot}/apps/cli/src/main.ts" "$@"; };`;
  const bash = (command) => ({ tool: "bash", args: { command: `${cli} ${command}` } });
  await rig.slash(`run ${set}`);
  const { toolResults, stdout } = await rig.agent([
    bash("clavister secret site --show"),
    bash(`clavister run "add PSK b Type=ASCII PSKAscii={{random:fresh}}" 2>&-; clavister secret fresh --show`),
    bash("clavister secret site --forget"),
    { tool: "read", args: { path: join(folder, "key-site.json") } },
    bash(`cat ${folder}/*`),
    call("/secret site --show"),
    call(set, { firewall: "branch" }),
    call(set, { firewall: "third" }),
    call(set),
  ]);
  expect(toolResults.map(({ text }) => text)).toEqual(
    [
      /^\[REDACTED\]\s*$/,
      /\[REDACTED\]\s*$/,
      /^Blocked: only the user/,
      /^Blocked.*only the user may see/,
      /^Blocked.*only the user may see/,
      /no such subcommand/,
      /same key as on default/,
      /not sent \(key-in-use\).*Use another name\.$/,
      /not rotated.*use another name/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect([pendingKey(branch), third.commands]).toEqual([pendingKey(rig.simulator), []]);
  expect(JSON.stringify([rig.home.model.requests, stdout])).not.toContain(pendingKey(branch));

  const record = join(folder, "key-site.json");
  writeFileSync(record, readFileSync(record, "utf8").replace(/"key":"\w+"/, '"account":"in the keychain"'));
  const later = await runPi(rig.home, {
    args: [...EXTENSION, "--mode", "json", "go"],
    turns: [bash("clavister secret site --show")],
  });
  expect(later.toolResults[0].text).toMatch(/^Blocked: only the user/);
});

test.skipIf(lacks("tmux"))("a person enters a secret unseen, and can be shown it alone", async () => {
  await using rig = await startRig();
  const use = call("set PSK branch_psk PSKAscii={{secret:far}}");
  await using pi = await rig.terminal({ turns: [use, "Enter it.", use] });
  pi.submit("go");
  await pi.waitFor(/The user enters it with\s+\/clavister\s+secret\s+far.*Enter it\./s);
  pi.submit("/clavister secret far");
  await pi.waitFor("Secret for {{secret:far}}");
  pi.submit("Far End Key 42");
  expect(await pi.waitFor("is ready")).not.toContain("End Key");
  pi.submit("again");
  await pi.waitFor("All done.");
  expect(rig.simulator.console(["show PSK branch_psk"])).toContain("Far End Key 42");
  pi.submit("/clavister secret far --show");
  await pi.waitFor("Far End Key 42");
  pi.press("Enter");
  expect(await pi.waitFor("was shown to you")).not.toContain("End Key");
  expect(JSON.stringify([rig.home.model.requests, filesUnder(rig, "sessions/**/*.jsonl")])).not.toContain("End Key");
});

test("--clavister-read-only holds for the model and for a child Pi, and not for a person", async () => {
  await using rig = await startRig();
  const add = "add IP4Address new Address=192.0.2.7";
  const child = [process.execPath, ...preparePi(rig.home, { args: [...EXTENSION, "-p", "go"] })].join(" ");
  const turns = [call(add), { tool: "bash", args: { command: `${child} </dev/null` } }, call(add), "Child done."];
  const args = [...EXTENSION, "--clavister-read-only", "--mode", "json", "go", `/clavister run ${add}`];
  await runPi(rig.home, { args, turns });
  const results = rig.home.model.requests.map(({ messages }) => JSON.stringify(messages.at(-1)));
  expect(results.filter((text) => text.includes("not sent (read-only)"))).toHaveLength(2);
  expect(rig.lines().filter((line) => line === add)).toHaveLength(1);
});

test("the model can start only the subcommands that read, and can name no file", async () => {
  await using rig = await startRig();
  const { toolResults } = await rig.agent([
    call("/changes"),
    call("/apply --yes"),
    call("/backup"),
    call("/diff /etc/hosts"),
  ]);
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, true, true, true]);
  expect(toolResults[3].text).toContain("Other files are for the user");
});
