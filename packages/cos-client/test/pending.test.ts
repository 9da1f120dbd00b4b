import { describeChange, formatPath, identityOf } from "@pi-clavister/cos-model";
import { describe, expect, test } from "vitest";
import { applyChanges, backUp, formatChanges, readChanges } from "../src/index.ts";
import { parseRow, requestFor } from "../src/reading/pending/rows.ts";
import { INBOUND, startDeployRig, yes } from "./deploy-rig.ts";

const rule = (name, service) =>
  `add IPPolicy ${name && `Name=${name}`} ${INBOUND} DestinationNetwork=dmz_net Service=${service}`;
const configuration = [
  "add IP4Address one Address=10.0.0.1",
  "add IP4Address twin Address=10.0.0.1",
  "add IP4Address two Address=10.0.0.2",
  ...["Servers", "Printers"].flatMap((name, at) => [
    `add AddressFolder ${name}`,
    `add IP4Address ${name}/first${at} Address=10.1.${at}.1`,
    `add IP4Address ${name}/second${at} Address=10.1.${at}.2`,
  ]),
  "cc LocalUserDatabase AdminUsers",
  "add User guest Password=Larch-Otter-4410",
  "cc",
  "cc IPRuleSet main",
  "add IPRuleFolder Name=Temporary",
  rule("", "http"),
  "cc IPRuleFolder Temporary",
  rule("vendor", "ssh"),
  "cc",
];
const MAIN = "IPRuleSet main";
/** More rows than are read one by one. */
const BULK = Array.from({ length: 26 }, (_, at) => `add IP4Address bulk${at} Address=10.9.0.${at}`);

/** Each edit is a command, or a context and a command. */
async function edit(rig, edits) {
  for (const each of edits)
    await rig.firewall.run(typeof each === "string" ? { command: each } : { context: each[0], command: each[1] });
}
const described = (changes) =>
  changes
    .filter(({ name }) => !name?.startsWith("bulk"))
    .map((change) => describeChange(change).replace(/\n +/g, "; "));

test("a row has the path of a change, and its command still enters main", () => {
  const [plain, inMain] = ["", "main/"].map((set) => parseRow(`* IPPolicy ${set}9(Temporary)/1(vendor)`));
  expect([formatPath(inMain.path), identityOf(inMain.path)]).toEqual([
    "IPPolicy 9(Temporary)/1(vendor)",
    identityOf(plain.path),
  ]);
  expect(requestFor("show", inMain, "number")).toEqual({
    command: "show IPPolicy 1",
    context: "IPRuleSet main > IPRuleFolder 9",
  });
});

const RENAMES = [
  ["an address with a twin", ["set IP4Address twin Name=www"], ["* IP4Address www; Name: twin → www"]],
  ["in case only", ["set IP4Address two Name=Two"], ["* IP4Address Two; Name: two → Two"]],
  [
    "twice, with another value",
    ["set IP4Address two Address=10.0.0.1", "set IP4Address two Name=x", "set IP4Address x Name=y"],
    ["* IP4Address y; Name: two → y; Address: 10.0.0.2 → 10.0.0.1"],
  ],
  ["and disabled", ["set IP4Address two Name=x -disable"], ["* IP4Address x; Name: two → x; Disabled: False → True"]],
  [
    "two at once",
    ["set IP4Address two Name=a", "set IP4Address one Name=b"],
    ["* IP4Address b; Name: one → b", "* IP4Address a; Name: two → a"],
  ],
  [
    "with its old name taken",
    ["set IP4Address two Name=x", "add IP4Address two Address=10.0.0.2"],
    ["* IP4Address x; Name: two → x", "+ IP4Address two Address=10.0.0.2"],
  ],
  [
    "two folders with content",
    ["set AddressFolder Servers Name=A", "set AddressFolder Printers Name=B"],
    ["* AddressFolder A; Name: Servers → A", "* AddressFolder B; Name: Printers → B"],
  ],
  [
    "a folder and what it holds",
    ["set AddressFolder Servers Name=A", "set IP4Address A/first0 Name=x", "delete IP4Address A/second0"],
    [
      "* AddressFolder A; Name: Servers → A",
      "- IP4Address Servers/second0 Address=10.1.0.2",
      "* IP4Address A/x; Name: first0 → x",
    ],
  ],
  [
    "a user",
    [["LocalUserDatabase AdminUsers", "set User guest Name=visitor"]],
    ["* User AdminUsers/visitor; Name: guest → visitor"],
  ],
  [
    "a rule, with another value and place",
    [[MAIN, "set IPPolicy block_ssh Name=no_web Service=http Index=1"]],
    ["> IPPolicy 1(no_web), moved from 3(block_ssh); Name: block_ssh → no_web; Service: ssh → http"],
  ],
  [
    "a rule that is then disabled",
    [[MAIN, "set IPPolicy 3 Name=off -disable"]],
    ["* IPPolicy 3(off); Name: block_ssh → off; Disabled: False → True"],
  ],
  [
    "a rule, after another",
    [[MAIN, "set IPPolicy block_ssh Name=lan_https"]],
    ["* IPPolicy 3(lan_https); Name: block_ssh → lan_https"],
  ],
  ["a rule that had no name", [[MAIN, "set IPPolicy 6 Name=named"]], ["* IPPolicy 6(named); Name: <empty> → named"]],
  [
    "a folder of rules and its rule",
    [
      [MAIN, "set IPRuleFolder Temporary Name=Lasting"],
      [`${MAIN} > IPRuleFolder Lasting`, "set IPPolicy vendor Name=partner"],
    ],
    [
      "* IPRuleFolder 5(Lasting); Name: Temporary → Lasting",
      "* IPPolicy 5(Lasting)/1(partner); Name: vendor → partner",
    ],
  ],
];

describe.each([
  ["show", {}, []],
  ["show, on other firmware", { rules: "rule-set", indexesShift: "at-commit", errors: "unknown-wording" }, []],
  ["a script", {}, BULK],
  ["a file that holds the edits", { backupHolds: "pending" }, []],
])("a pending rename, read from %s, is a rename and ours", (source, quirks, padding) => {
  test.each(RENAMES)("%s", async (_, edits, expected) => {
    await using rig = await startDeployRig({ configuration, quirks });
    if (quirks.backupHolds) await backUp(rig.firewall);
    rig.simulator.console(padding);
    await edit(rig, edits);
    const sent = rig.lines().length;
    const { effects } = await readChanges(rig.firewall);
    expect(described(effects.changes).sort()).toEqual(expected.toSorted());
    expect(described(effects.changes.filter(({ ours }) => !ours))).toEqual([]);
    expect(effects.unexplained).toEqual([]);
    expect(
      rig
        .lines()
        .slice(sent)
        .some((line) => line.startsWith("script -create")),
    ).toBe(source === "a script");
  });
});

test("a colleague's rename is not ours, and breaks what names the object", async () => {
  await using rig = await startDeployRig();
  rig.simulator.console(["set IP4Address web_server Name=www"]);
  const text = formatChanges(await readChanges(rig.firewall));
  expect(text).toContain("* IP4Address www\n    Name: web_server → www\n");
  expect(text).toContain("Broken reference: IPPolicy 4(web_in): Its DestinationNetwork names web_server");
  expect(text).toContain("Not ours, by this computer's log: IP4Address www");
});

test("the device's new name is ours", async () => {
  await using rig = await startDeployRig();
  await edit(rig, ["set Device Name=branch"]);
  expect((await readChanges(rig.firewall)).effects.changes).toMatchObject([{ type: "Device", ours: true }]);
});

test("twins that are both renamed cannot be told apart, so they are not paired", async () => {
  await using rig = await startDeployRig({ configuration });
  await edit(rig, ["set IP4Address one Name=a", "set IP4Address twin Name=b"]);
  const { changes } = (await readChanges(rig.firewall)).effects;
  expect(changes.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "removed one",
    "removed twin",
    "added a",
    "added b",
  ]);
});

test("without a listing, the likeliest old names are tried first", async () => {
  await using rig = await startDeployRig({ configuration: [...BULK, ...configuration] });
  rig.answers["show IP4Address"] = (session) => session.execute("show NoSuchType");
  await edit(rig, ["set IP4Address two Name=x"]);
  expect(described((await readChanges(rig.firewall)).effects.changes)).toEqual(["* IP4Address x; Name: two → x"]);
});

test("a new disabled object is no rename of its twin", async () => {
  await using rig = await startDeployRig({ configuration });
  await edit(rig, ["add IP4Address x Address=10.0.0.2 -disable"]);
  expect((await readChanges(rig.firewall)).effects.changes).toMatchObject([{ kind: "added", name: "x" }]);
});

test("a row without a visible difference is printed like a change", async () => {
  await using rig = await startDeployRig({ configuration, quirks: { rules: "rule-set" } });
  await edit(rig, ["set IP4Address two Name=x", [MAIN, "set IPPolicy 1 Index=2"], [MAIN, "set IPPolicy 2 Index=1"]]);
  expect(formatChanges(await readChanges(rig.firewall))).toContain(
    "* IPPolicy 1(lan_https) (no difference can be seen)",
  );
});

test("pending renames can be applied and rolled back", async () => {
  await using rig = await startDeployRig({ configuration });
  await backUp(rig.firewall);
  await edit(rig, [
    "set IP4Address web_server Name=www",
    [MAIN, "set IPPolicy web_in Name=www_in DestinationNetwork=www"],
    "set AddressFolder Servers Name=Hosts",
    ["LocalUserDatabase AdminUsers", "set User guest Name=visitor"],
  ]);
  const objects = () => rig.committed().split("\n").sort();
  const before = objects();
  expect(await applyChanges(rig.firewall, { confirm: yes })).toMatchObject({ status: "committed" });
  expect(rig.committed()).toContain('Name="www"');
  await rig.rollBack();
  expect(objects()).toEqual(before);
});
