import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { QUIRKS, startPair } from "@pi-clavister/cos-simulator";
import { sampled, TestClock, temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import {
  applyChanges,
  backUp,
  carryOut,
  Fleet,
  formatChanges,
  formatPlan,
  parseScript,
  planChanges,
  prepare,
  readChanges,
  runScript,
} from "../src/index.ts";
import { ADD, SENDERS } from "./commit-rig.ts";
import { edits, INBOUND, NOTHING, startDeployRig, yes } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const RULES = "# Limits\ndeny internet any tcp/22\nallow lan_net internet tcp/443\ndeny internet branch_net any\n";
const BREACH = "set IPPolicy web_in Service=ssh";
const NARROW = "set IP4Address branch_net Address=10.20.0.0/24";
const LINE_AND_PACKET = /Line 2.*deny internet any tcp\/22.*192\.0\.2\.10/is;
const MODEL = { actor: "model" };

async function startRig(options = {}) {
  const rig = await startDeployRig({ ...options, settings: { expect: "rules.flows" } });
  const rulesPath = join(rig.directory, "rules.flows");
  writeFileSync(rulesPath, RULES);
  return Object.assign(rig, {
    rulesPath,
    edit: (...lines) => rig.simulator.console(lines),
    activate: (options) => rig.firewall.run({ command: "activate" }, options),
    activations: () => rig.lines().filter((line) => /^(activate|commit)/.test(line)),
  });
}

describe("a breach", () => {
  test.each(Object.keys(SENDERS))("is not activated by %s, and a change within the rules is", async (sender) => {
    await using rig = await startRig();
    const error = await failureOf(SENDERS[sender](rig, BREACH));
    expect(error).toMatchObject({ outcome: "not sent", code: "standing-rule" });
    expect(error.message).toMatch(LINE_AND_PACKET);
    expect((await failureOf(rig.run("commit"))).details.commit).toBe("withheld");
    expect(rig.activations()).toEqual([]);
    expect(await SENDERS[sender](rig, "set IPPolicy web_in Service=http")).toMatch(/^Committed/);
  });

  test("is stopped in any spelling and context", async () => {
    await using rig = await startRig();
    rig.edit(BREACH);
    const sent = [
      "ACTIVATE",
      '"activate"',
      " act",
      "ac",
      "a",
      "'activate'",
      "activate -h",
      "activate;",
      "co",
      "reconf",
      "shutdown 5",
    ];
    for (const command of sent) {
      const { outcome, code } = await failureOf(rig.run(command, { context: "RoutingTable main" }));
      expect([command, outcome, code]).toEqual([command, "not sent", expect.stringMatching(/rule/)]);
    }
    expect(rig.lines().filter((line) => !/^(cc|show|script|scp)/.test(line))).toEqual([]);
  });

  test("blocks a plan, a deploy and a rollback before anything is staged", async () => {
    await using rig = await startRig({ configuration: [BREACH] });
    await rig.deploy("set IPPolicy web_in Service=https");
    const sent = edits(rig);
    const { path } = await backUp(rig.firewall);
    for (const from of [undefined, path]) {
      const { plan } = await planChanges(rig.firewall, parseScript(BREACH), { from });
      expect(formatPlan(plan)).toMatch(LINE_AND_PACKET);
    }
    for (const change of [() => rig.deploy(BREACH, { attended: true }), () => rig.rollBack({ attended: true })])
      expect((await failureOf(change())).code).toBe("standing-rule");
    expect(edits(rig)).toEqual(sent);
  });

  test("of a line that was added after the plan is found at activate, and taken back", async () => {
    await using rig = await startRig();
    const { plan } = await prepare(rig.firewall, {
      kind: "script",
      lines: parseScript("set IPPolicy web_in Service=http"),
    });
    writeFileSync(rig.rulesPath, "\ufeffdeny internet any tcp/80\r\n");
    expect((await failureOf(carryOut(plan))).code).toBe("standing-rule");
    expect([rig.activations(), rig.pending()]).toEqual([[], NOTHING]);
  });

  test("shows in the pending changes", async () => {
    await using rig = await startRig();
    rig.edit(BREACH);
    expect(formatChanges(await readChanges(rig.firewall, MODEL))).toMatch(/Blocked: .*standing rules.*\n.*Line 2/i);
  });

  test("is stopped by a client that read its settings before they had the setting", async () => {
    await using rig = await startDeployRig();
    await rig.run(BREACH);
    const path = rig.firewall.settingsPath;
    writeFileSync(join(rig.directory, "rules.flows"), RULES);
    writeFileSync(path, readFileSync(path, "utf8").replace("{", '{"expect": "rules.flows",'));
    expect((await failureOf(rig.run("activate"))).code).toBe("standing-rule");
  });

  test("is stopped on the node of a pair whose own settings have no rules, even with its peer down", async () => {
    const clock = new TestClock();
    await using pair = await startPair({ reconfigureMs: 0, clock });
    using directory = temporaryDirectory();
    const path = join(directory.path, "main.json");
    const env = writeSettings(path, pair.master, { haPeer: "second", expect: "rules.flows" });
    writeSettings(join(directory.path, "clavister.d/second.json"), pair.slave, { haPeer: "default" });
    writeFileSync(join(directory.path, "rules.flows"), RULES);
    const fleet = new Fleet(path, { env: { ...env, CLAVISTER_STATE_DIR: directory.path }, clock });
    const { firewall } = await fleet.get("second");
    pair.slave.console([BREACH]);
    const typed = await failureOf(firewall.run({ command: "activate" }));
    await pair.master.close();
    const applied = await failureOf(applyChanges(firewall, { confirm: yes, withoutPeer: true }));
    await fleet.close();
    expect([typed.code, applied.code]).toEqual(["standing-rule", "standing-rule"]);
  });
});

const SWITCHES = [
  "backupHolds",
  "scriptHolds",
  "pendingList",
  "backupSecrets",
  "secrets",
  "indexesShift",
  "rules",
  "errors",
];
const DEVICES = [
  {},
  ...SWITCHES.map((name) => ({ [name]: QUIRKS[name][1] })),
  { backupHolds: "pending", backupSecrets: "masked" },
  { backupHolds: "pending", scriptHolds: "committed", pendingList: "until-activate" },
];
const inMain = (...lines) => ["cc IPRuleSet main", ...lines];
const BREACHES = [
  inMain(BREACH),
  ["set PSK branch_psk PSKAscii=Another-Key-1234", ...inMain(BREACH)],
  inMain(`add IPPolicy ${INBOUND} DestinationNetwork=dmz_net Service=ssh`),
  inMain("set IPPolicy lan_https -disable"),
  ["cc RoutingTable main", "delete Route 5"],
];

test.each(sampled(DEVICES))("with %j, no breach is activated, and a change within the rules is", async (quirks) => {
  await using rig = await startRig({ quirks });
  for (const hasBackup of [false, true]) {
    if (hasBackup) await backUp(rig.firewall);
    for (const lines of BREACHES) {
      // Only a script can tell whether the file still has an object without a name.
      const isUnread = quirks.backupHolds ? !hasBackup : quirks.scriptHolds && lines.includes("delete Route 5");
      const code = isUnread ? "rules-unchecked" : "standing-rule";
      rig.edit(...lines);
      expect([lines, (await failureOf(rig.activate(MODEL))).code]).toEqual([lines, code]);
      rig.edit("reject -all");
    }
  }
  rig.edit(ADD, ...inMain("set IPPolicy web_in Service=http", "delete IPPolicy lan_ping"));
  await rig.activate(MODEL);
  expect((await rig.run("commit")).headline).toMatch(/^Committed/);
});

test("a rule without a name that is moved is not taken for an edit of the rule in its new place", async () => {
  const rule = `add IPPolicy ${INBOUND} DestinationNetwork=dmz_net`;
  const configuration = [`${rule} Service=ssh Action=Deny`, `${rule} Service=all_services`, `${rule} Service=http`];
  await using rig = await startRig({ configuration });
  rig.edit("set IPPolicy 5 Index=7");
  expect((await failureOf(rig.activate(MODEL))).code).toBe("standing-rule");
});

describe("nothing is activated", () => {
  test.each([
    ["is missing", undefined, /ENOENT/],
    ["is empty", "", /rules\.flows/],
    ["has deny?", "\ndeny? internet any any", /Line 2/],
    ["is UTF-16", Buffer.from(`\ufeff${RULES}`, "utf16le"), /UTF-8/],
  ])("if the file %s", async (_, content, reason) => {
    await using rig = await startRig();
    if (content === undefined) rmSync(rig.rulesPath);
    else writeFileSync(rig.rulesPath, content);
    for (const change of [
      () => rig.deploy(ADD),
      () => SENDERS.commands(rig, ADD),
      () => applyChanges(rig.firewall, { confirm: yes }),
    ])
      expect(await failureOf(change())).toMatchObject({
        code: "rules-unchecked",
        reason: expect.stringMatching(reason),
      });
    expect(rig.activations()).toEqual([]);
  });

  test.each(["Three things differ.", "* IPPolicy -odd//", "* FlowSteering f1", "* IPPolicy 1(lan_https)"])(
    "if the list says %j",
    async (list) => {
      await using rig = await startRig({ answers: { "show -changes": (session) => session.print([list]) } });
      expect((await failureOf(rig.activate())).code).toBe("rules-unchecked");
    },
  );

  test("or committed, on top of an activation that the list no longer shows", async () => {
    await using rig = await startRig({ quirks: { pendingList: "until-activate" } });
    rig.edit(BREACH, "activate");
    expect((await failureOf(rig.activate())).code).toBe("rules-unchecked");
    rig.edit(ADD);
    expect((await failureOf(rig.activate())).code).toBe("rules-unchecked");
    expect((await failureOf(rig.run("commit"))).code).toBe("not-committed");
    expect(rig.activations()).toEqual([]);
  });
});

test.each(QUIRKS.pendingList)(
  "an edit just before activate withholds the commit, with a list kept %s",
  async (pendingList) => {
    await using rig = await startRig({ quirks: { pendingList } });
    rig.onceAt("activate", (session) => session.print([rig.edit(BREACH, "activate")]));
    expect((await failureOf(SENDERS.commands(rig, ADD))).details.commit).toBe("withheld");
    expect(rig.lines()).not.toContain("commit");
  },
);

test.each([
  ["another spelling", "set IP4Address web_server Address=192.0.2.10/32", {}],
  ["a masked key", "set PSK branch_psk PSKAscii=Another-Key-1234", { secrets: "masked" }],
  [
    "a key masked everywhere",
    "set PSK branch_psk PSKAscii=Another-Key-1234",
    { secrets: "masked", backupSecrets: "masked" },
  ],
])("%s alone can be read and committed", async (_, line, quirks) => {
  await using rig = await startRig({ quirks });
  await rig.run(line);
  const text = formatChanges(await readChanges(rig.firewall));
  expect(text).toMatch(/no difference can be seen.*No effect on traffic/s);
  expect(text).not.toMatch(/could not be read|not checked/);
  await rig.activate(MODEL);
  expect((await rig.run("commit")).headline).toMatch(/^Committed/);
});

describe("a narrowed name", () => {
  const script = (rig, options) =>
    runScript(rig.firewall, parseScript("activate\ncommit"), { onResult() {}, ...options });
  test.each([
    ["deploy", (rig, attended) => rig.deploy(NARROW, { attended })],
    ["apply", (rig, attended) => rig.run(NARROW).then(() => applyChanges(rig.firewall, { confirm: yes, attended }))],
    ["run", (rig, attended) => rig.run(NARROW).then(() => script(rig, { confirmNames: async () => attended }))],
  ])("needs a person's own yes in %s", async (_, change) => {
    await using rig = await startRig();
    expect(await failureOf(change(rig, false))).toMatchObject({
      code: "standing-rule",
      message: expect.stringMatching(/Line 4.*branch_net/),
    });
    await change(rig, true);
    expect(rig.committed()).toContain("10.20.0.0/24");
  });

  test("is refused to a model, and a yes does not cover an edit made while it was asked", async () => {
    await using rig = await startRig();
    rig.edit(NARROW);
    expect((await failureOf(script(rig, { ...MODEL, confirmNames: yes }))).code).toBe("standing-rule");
    await failureOf(
      script(rig, { confirmNames: async () => !!rig.edit("set IP4Address branch_net Address=10.20.0.1") }),
    );
    expect(rig.activations()).toEqual([]);
  });
});

test("a model cannot run a stored script or reset, while a person and a long deploy can run one", async () => {
  await using rig = await startRig();
  for (const command of ["script -execute -name=a.sgs", 'SCR -name=a.sgs "-E"', "reset -conf", "reset -unit"])
    expect((await failureOf(rig.firewall.run({ command }, MODEL))).code).toBe("rules-unchecked");
  expect(rig.lines()).toEqual([]);
  expect(await failureOf(rig.run("script -execute -name=a.sgs"))).toMatchObject({
    outcome: "rejected",
    message: expect.stringContaining("not checked"),
  });
  const lines = Array.from({ length: 30 }, (_, at) => `add IP4Address h${at} Address=192.0.2.${100 + at}`);
  expect((await rig.deploy(lines.join("\n"))).status).toBe("committed");
  expect(edits(rig).slice(1)).toEqual([expect.stringMatching(/^script -execute/), "activate", "commit"]);
});

test("without the setting, activate and commit read no file, and with it a deploy reads no more", async () => {
  await using plain = await startDeployRig();
  await using ruled = await startRig();
  for (const rig of [plain, ruled]) await rig.deploy(ADD);
  expect(ruled.lines()).toHaveLength(plain.lines().length);

  await plain.run(BREACH);
  const before = plain.lines().length;
  await plain.run("activate");
  expect(
    plain
      .lines()
      .slice(before)
      .filter((line) => !line.startsWith("cc ")),
  ).toEqual(["show -changes", "show IPPolicy 4", "show Device", "show Settings RemoteMgmtSettings", "activate"]);
});

test("the core of the client loads none of the analysis", () => {
  const program = `(await import("node:module")).registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import(${JSON.stringify(new URL("../src/core.ts", import.meta.url))});`;
  const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" });
  expect(loaded).toContain("commit/activate.ts");
  expect(loaded.match(/cos-model.src.(?:policy|plan|read).*/g)).toBeNull();
});
