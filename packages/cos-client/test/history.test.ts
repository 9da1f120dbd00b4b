import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  backUp,
  diffConfiguration,
  exportConfiguration,
  findFlips,
  makeChange,
  parseTraffic,
  readHistory,
  readVersion,
  traceFlows,
} from "../src/index.ts";
import { edits, startDeployRig, yes } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const rule = (name, to, more = "") =>
  `add IPPolicy Name=${name} SourceInterface=lan SourceNetwork=lan_net DestinationInterface=dmz DestinationNetwork=${to} Service=http ${more}`;
const PRINTERS = `add IP4Address printer1 Address=192.0.2.31
add IP4Address printer2 Address=192.0.2.32
add IP4Address printer3 Address=192.0.2.33
add IP4Group printers Members=printer1,printer2
${rule("printing", "printers")}`;

async function start(options) {
  const rig = await startDeployRig(options);
  const folder = join(rig.directory, "clavister-backups/default");
  return Object.assign(rig, {
    folder,
    backups: () =>
      readdirSync(folder)
        .sort()
        .map((name) => join(folder, name)),
    elsewhere: (...lines) => rig.simulator.console([...lines, "cc", "activate", "commit"]),
    backUp: () => backUp(rig.firewall),
    revert: (version, more) => makeChange(rig.firewall, { kind: "revert", version }, { confirm: yes, ...more }),
    versions: async (more) => (await readHistory(rig.firewall, more)).versions,
    exported: async () => (await exportConfiguration(rig.firewall)).script.replace(/^#.*\n?/gm, ""),
  });
}

test("commits, and changes that a backup or the next change finds, are numbered in their order", async () => {
  await using rig = await start();
  await rig.backUp();
  await rig.deploy(PRINTERS, { message: "CHG-12" });
  rig.elsewhere("set IP4Group printers Members=printer2");
  await rig.backUp();
  await rig.backUp();
  rig.elsewhere();
  await rig.backUp();
  rig.elsewhere("set IP4Address printer3 Comments=spare");
  await rig.deploy("set IP4Group printers Members=printer1");
  const sent = rig.lines().length;
  expect(await rig.versions()).toMatchObject([
    { number: 4, how: "deploy", changes: [{ name: "printers" }] },
    { number: 3, how: "elsewhere", by: "colleague (Local)", changes: [{ name: "printer3" }] },
    { number: 2, traffic: { first: expect.stringMatching(/^closes lan_net → printer1/) } },
    { number: 1, message: "CHG-12", counts: { added: 5 } },
  ]);
  expect((await rig.versions({ name: "PRINTER1" })).map(({ number }) => number)).toEqual([4, 2, 1]);
  expect((await readVersion(rig.firewall, 4)).effects).toMatchObject({ opens: [{}], closes: [{}] });
  const { flips, verdict } = await findFlips(rig.firewall, parseTraffic("192.168.1.5 printer1 tcp/80"));
  expect(flips.map(({ number, from, to }) => `${number} ${from} ${to}`)).toEqual([
    "4 deny allow",
    "2 allow deny",
    "1 deny allow",
  ]);
  expect([verdict, flips[1].causes]).toMatchObject(["allow", [{ name: "printers" }]]);
  expect(rig.lines()).toHaveLength(sent);
});

test("a flow is followed through a name that is gone", async () => {
  await using rig = await start();
  await rig.deploy(PRINTERS);
  await rig.deploy("set IP4Group printers Members=printer2\ndelete IP4Address printer1");
  await rig.deploy(rule("wide", "dmz_net"));
  const { flips } = await findFlips(rig.firewall, parseTraffic("192.168.1.5 printer1 http"));
  expect(flips.map(({ number, to }) => `${number} ${to}`)).toEqual(["3 allow", "2 deny", "1 allow"]);
  expect((await failureOf(findFlips(rig.firewall, parseTraffic("lan printer9 http")))).reason).toContain("printer9");
});

test("a version or a day stands for a backup", async () => {
  await using rig = await start();
  await rig.deploy(PRINTERS);
  await rig.deploy("set IP4Group printers Members=printer2");
  const verdictAt = async (from) =>
    (await traceFlows(rig.firewall, [parseTraffic("192.168.1.5 192.0.2.31 tcp/80")], { from })).traces[0].verdict;
  expect([await verdictAt("@0"), await verdictAt("@1"), await verdictAt("@2"), await verdictAt("@2999-01-01")]).toEqual(
    ["deny", "allow", "deny", "deny"],
  );
  for (const name of ["@3", "@2020-01-01", "@2027-02-31"])
    expect((await failureOf(verdictAt(name))).code).toBe("no-backup");
  await rig.rollBack({ to: "@1" });
  expect((await diffConfiguration(rig.firewall, { from: "@1" })).changes).toEqual([]);
});

test("diff --outside shows only other people's changes, also to an object that we edited", async () => {
  await using rig = await start();
  await rig.backUp();
  await rig.deploy(PRINTERS);
  const outside = async () => (await diffConfiguration(rig.firewall, { outside: true })).diff;
  expect(await outside()).toBe("");
  rig.elsewhere("set IP4Address printer1 Comments=moved");
  await rig.deploy(`set IP4Address printer1 Address=192.0.2.41\n${rule("first", "printer1", "Index=1")}`);
  expect(await outside()).toBe("* IP4Address printer1\n    Comments: <empty> → moved");
});

test("and their new rule that we edited, their change that we undid, and their edit that our commit took along", async () => {
  await using rig = await start({ settings: { reconfigureWaitMs: 0 } });
  await rig.backUp();
  rig.elsewhere("cc IPRuleSet main", rule("theirs", "dmz_net"), "set IPPolicy block_ssh Action=Allow");
  await rig.deploy("set IPPolicy theirs Comments=x\nset IPPolicy block_ssh Action=Deny");
  rig.simulator.console(["set IP4Address web_server Address=192.0.2.66"]);
  for (const command of ["add IP4Address ours Address=192.0.2.5", "set IPPolicy lan_ping Name=pings", "activate"])
    await rig.run(command);
  expect((await rig.run("commit")).notes).toEqual([expect.stringMatching(/not ours .*: IP4Address web_server/)]);
  const { changes } = await diffConfiguration(rig.firewall, { outside: true });
  expect(changes.map(({ name }) => name)).toEqual(["block_ssh", "theirs", "web_server"]);
});

test("a rule that was renamed and edited since is not called undone", async () => {
  await using rig = await start();
  await rig.deploy(rule("web", "dmz_net"));
  rig.elsewhere("cc IPRuleSet main", "set IPPolicy web Name=web9 Comments=hi");
  await rig.backUp();
  expect((await failureOf(rig.revert(1))).message).toMatch(/later-work.*version 2.*web9/s);
});

test("a killed deploy is not credited for certain to whoever saved next, and a key in a comment is not copied", async () => {
  await using rig = await start();
  await rig.deploy(PRINTERS);
  const [folder] = rig.backups();
  renameSync(join(folder, "committed.json"), join(folder, "started.json"));
  for (const file of ["versions.json", "made.changes.json", "after.bak"]) rmSync(join(folder, file));
  rig.elsewhere('add IP4Address theirs Address=192.0.2.8 Comments="password: hunter2hunter2"');
  await rig.backUp();
  expect(await rig.versions()).toMatchObject([{ uncertain: expect.stringContaining("from this computer") }]);
  expect(readFileSync(join(rig.backups()[1], "found.changes.json"), "utf8")).not.toContain("hunter2");
});

test("a revert keeps later members and rules, and a second one changes nothing", async () => {
  await using rig = await start();
  await rig.deploy(PRINTERS);
  await rig.deploy("set IP4Group printers Members=printer2\ndelete IPPolicy lan_https");
  await rig.deploy(
    `set IP4Group printers Members=printer2,printer3\n${rule("block", "printer3", "Action=Deny Index=1")}`,
  );
  expect((await rig.revert(2)).status).toBe("committed");
  expect(await rig.exported()).toMatch(/Members=printer2,printer3,printer1.*Name=block.*Name=lan_https/s);
  expect((await rig.versions())[0]).toMatchObject({ number: 4, how: "revert", reverts: 2 });
  expect((await rig.revert(2)).status).toBe("unchanged");
});

test.each([
  ["the same property", ["set IP4Address a Address=192.0.2.8", "set IP4Address a Address=192.0.2.9"], "version 2"],
  [
    "the same property, back to the same value",
    ["set IP4Address a Address=192.0.2.8", "set IP4Address a Address=192.0.2.9", "set IP4Address a Address=192.0.2.8"],
    "version 3",
  ],
  [
    "what it would remove",
    ["add IP4Address b Address=192.0.2.8", "set IP4Address a Comments=x", rule("uses_b", "b")],
    "version 3",
  ],
  ["what it would bring back", ["delete IPPolicy uses_a", "delete IP4Address a"], "version 2"],
])("later work on %s is named, and nothing is sent", async (_, scripts, named) => {
  await using rig = await start({
    configuration: ["add IP4Address a Address=192.0.2.7", "cc IPRuleSet main", rule("uses_a", "a"), "cc"],
  });
  for (const script of scripts) await rig.deploy(script);
  const sent = edits(rig).length;
  expect(await failureOf(rig.revert(1))).toMatchObject({
    outcome: "not sent",
    code: "later-work",
    reason: expect.stringContaining(`Revert ${named} first`),
  });
  expect(edits(rig)).toHaveLength(sent);
  // What stood in the way is gone once the later ones are reverted.
  for (let number = scripts.length; number > 0; number--) await rig.revert(number);
  expect((await diffConfiguration(rig.firewall, { from: "@0" })).changes).toEqual([]);
});

const NAMES = ["a", "b", "c"];
const name = fc.constantFrom(...NAMES);
const START = [
  ...NAMES.map((each, at) => `add IP4Address ${each} Address=192.0.2.${at + 20}`),
  "add IP4Group g Members=web_server,a",
  "cc IPRuleSet main",
  ...NAMES.map((each) => rule(`to_${each}`, each)),
  "cc",
];
/** Each makes its lines from the export that it meets, as an administrator would. */
const membersIn = (text) => /IP4Group g Members=(\S+)/.exec(text)[1].split(",");
const changes = fc.oneof(
  fc.tuple(name, fc.nat(2)).map(
    ([each, host]) =>
      () =>
        `set IP4Address ${each} Address=192.0.2.${host + 50}`,
  ),
  name.map((each) => (_, at) => `set IPPolicy to_${each} Comments=note${at}`),
  name.map((each) => () => `delete IPPolicy to_${each}`),
  name.map((each) => () => `set IPPolicy to_${each} -disable`),
  name.map((each) => (text) => `set IP4Group g Members=${[...new Set([...membersIn(text), each])]}`),
  name.map((each) => (text) => `set IP4Group g Members=${membersIn(text).filter((member) => member !== each)}`),
  fc
    .constantFrom("", "Index=1")
    .map((place) => (_, at) => `add IP4Address n${at} Address=192.0.2.${at + 90}\n${rule(`r${at}`, `n${at}`, place)}`),
  fc.nat(2).map((earlier) => (_, at) => rule(`s${at}`, `n${earlier}`, "Action=Deny Index=1")),
);

test("reverting one of several changes gives what the others alone would have made, or a refusal", async () => {
  const seen = new Set();
  const sorted = (text) => text.replace(/(?<=Members=)\S+/g, (list) => list.split(",").sort());
  await fc.assert(
    fc.asyncProperty(fc.array(changes, { minLength: 3, maxLength: 5 }), fc.nat(), async (asked, pick) => {
      await using rig = await start({ configuration: START });
      await using twin = await start({ configuration: START });
      const made = [];
      for (const [at, change] of asked.entries()) {
        const result = await rig.deploy(change(await rig.exported(), at), { attended: true }).catch(() => undefined);
        if (result?.status === "committed") made.push((text) => change(text, at));
      }
      fc.pre(made.length > 1);
      const left = pick % made.length;
      const result = await rig.revert(left + 1).catch((error) => error);
      seen.add(result.code ?? result.status);
      if (result.code) return expect(result.code).toBe("later-work");
      for (const change of made.toSpliced(left, 1))
        await twin.deploy(change(await twin.exported()), { attended: true });
      expect(sorted(await rig.exported())).toBe(sorted(await twin.exported()));
    }),
    propertyOptions(4, 16),
  );
  expect(seen).toContain("committed");
}, 120_000);

test("backups of both released formats are history, and deleting one renumbers nothing", async () => {
  await using rig = await start();
  for (const line of ["add IP4Address one Address=192.0.2.1", "add IP4Address two Address=192.0.2.2", ""]) {
    await rig.backUp();
    if (line) rig.elsewhere(line);
  }
  for (const [at, folder] of rig.backups().entries()) {
    for (const file of readdirSync(folder).filter(
      (each) => !each.startsWith("config.") && (each !== "backup.json" || at < 2),
    ))
      rmSync(join(folder, file));
  }
  expect(await rig.versions()).toMatchObject([
    { number: 2, changes: [{ name: "two" }] },
    { number: 1, changes: [{ name: "one" }] },
  ]);
  for (const folder of rig.backups().slice(0, 2)) rmSync(folder, { recursive: true });
  expect(await rig.versions()).toMatchObject([{ number: 2 }]);
  await rig.revert(2);
  expect(await rig.exported()).toMatch(/^(?!.* two ).* one /s);
});

test.each([
  ["before its notes", ["versions.json"], "committed"],
  ["before its result", ["versions.json", "made.changes.json", "after.bak"], "committed"],
  ["before its end was recorded", ["versions.json", "made.changes.json", "after.bak"], "started"],
])("a deploy that was killed %s is whole after the next backup", async (_, lost, state) => {
  await using rig = await start();
  await rig.deploy(PRINTERS);
  const [folder] = rig.backups();
  if (state === "started") cpSync(join(folder, "committed.json"), join(folder, "started.json"));
  for (const file of [...lost, ...(state === "started" ? ["committed.json"] : [])]) rmSync(join(folder, file));
  if (lost.length > 1 && state === "committed") expect((await failureOf(rig.revert(1))).reason).toContain("uncertain");
  await rig.backUp();
  expect(await rig.versions()).toEqual([expect.objectContaining({ number: 1, how: "deploy", counts: { added: 5 } })]);
  expect((await rig.revert(1)).status).toBe("committed");
});

test("a damaged backup is passed over", async () => {
  await using rig = await start();
  await rig.backUp();
  rig.elsewhere("add IP4Address one Address=192.0.2.1");
  await rig.backUp();
  const folder = rig.backups()[1];
  for (const file of readdirSync(folder).filter((each) => each !== "backup.json")) rmSync(join(folder, file));
  writeFileSync(join(folder, "config.bak"), '<SecurityGateway><IP4Address Name="x"</SecurityGateway>');
  await rig.backUp();
  expect(await rig.versions()).toMatchObject([{ number: 1, changes: [{ name: "one" }] }]);
});

test("a backup that runs during a commit's hold makes no version of its own", async () => {
  await using rig = await start();
  let during;
  const onProgress = (stage) => {
    if (/^Staging/.test(stage)) during ??= backUp(rig.newClient());
  };
  await rig.deploy(PRINTERS, { onProgress });
  await during;
  await rig.backUp();
  expect(await rig.versions()).toMatchObject([{ number: 1, how: "deploy" }]);
});
