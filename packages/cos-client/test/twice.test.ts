import { expect, test } from "vitest";
import { edits, INBOUND, PUBLISH, startDeployRig, THEIRS } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

test("a named rule is deleted by a bare number only for a person, and not twice", async () => {
  await using rig = await startDeployRig();
  expect((await failureOf(rig.deploy("delete IPPolicy 2"))).message).toContain("Write 2(lan_ping)");
  expect((await rig.deploy("delete IPPolicy 2", { attended: true })).status).toBe("committed");
  expect((await failureOf(rig.deploy("delete IPPolicy 2", { attended: true }))).code).toBe("plan-refused");
  rig.simulator.console([THEIRS, "activate", "commit"]);
  expect((await failureOf(rig.deploy("delete IPPolicy 2", { attended: true }))).code).toBe("plan-refused");
  expect((await rig.deploy("delete IPPolicy 2(lan_ping)")).status).toBe("unchanged");
});

test("the record that guards a route's number is there before activate", async () => {
  await using rig = await startDeployRig();
  const script = "cc RoutingTable main\ndelete Route 3";
  const stop = new AbortController();
  // As after a kill, this run never learns that its change was committed.
  rig.onceAt("activate", () => {
    rig.simulator.console(["activate", "commit"]);
    stop.abort();
  });
  await failureOf(rig.deploy(script, { signal: stop.signal }));
  await rig.clock.advance(60_000);
  const once = rig.committed();
  expect([(await failureOf(rig.deploy(script))).reason, rig.committed()]).toEqual([
    expect.stringContaining("second run"),
    once,
  ]);
});

test("a route is not deleted by the same number again because the script was edited", async () => {
  await using rig = await startDeployRig();
  await rig.deploy("cc RoutingTable main\ndelete Route 3");
  const edited = `cc RoutingTable main\ndelete Route 3 -force\ncc\n${THEIRS}`;
  expect((await failureOf(rig.deploy(edited))).reason).toContain("deleted by the same number");
  expect((await rig.deploy(edited, { attended: true })).status).toBe("committed");
});

test.each(["", "delete IPPolicy lan_ping\n", "set IPPolicy web_in Index=2\n"])(
  "a Deny at the top does not hold under someone's Allow, with %j before or after it",
  async (other) => {
    const deny = `add IPPolicy Index=1 Name=top Action=Deny ${INBOUND} DestinationNetwork=dmz_net Service=http\n`;
    for (const script of [other + deny, deny + other]) {
      await using rig = await startDeployRig();
      expect([(await rig.deploy(script)).status, (await rig.deploy(script)).status]).toEqual([
        "committed",
        "unchanged",
      ]);
      rig.simulator.commitAlone([`add IPPolicy Index=1 Name=over ${INBOUND} DestinationNetwork=all-nets Service=http`]);
      expect((await failureOf(rig.deploy(script))).message).toContain("at another place: 2");
    }
  },
);

test.each([
  ["an add of a rule that stands elsewhere", `${PUBLISH.replace("Index=1", "Index=3")}`, /Line 3/],
  [
    "an add of a rule that has a further property",
    PUBLISH.replace("Service=smtp", "Service=smtp -disable"),
    /disabled/,
  ],
  ["a delete with the wrong type", "delete IPRule mail_in", /has the type IPPolicy/],
])("%s does not pass as a script that already holds", async (_, script, message) => {
  await using rig = await startDeployRig();
  rig.simulator.commitAlone(PUBLISH.split("\n"));
  expect((await failureOf(rig.deploy(script))).message).toMatch(message);
  expect(edits(rig)).toEqual([]);
});

test("a keyword in another case is the same value", async () => {
  await using rig = await startDeployRig();
  expect((await rig.deploy("set IPPolicy block_ssh Action=deny")).status).toBe("unchanged");
});

test("a script whose secret has another value is deployed again", async () => {
  await using rig = await startDeployRig();
  const script = "set PSK branch_psk PSKAscii={{env:BRANCH_KEY}}";
  for (const key of ["First-Key-1", "Second-Key-2"]) {
    rig.env.BRANCH_KEY = key;
    expect([(await rig.deploy(script)).status, rig.committed().includes(key)]).toEqual(["committed", true]);
  }
});

test.each([
  PUBLISH,
  "set IP4Address web_server Name=www\nset IPPolicy web_in DestinationNetwork=www",
  `delete IPPolicy web_in\nadd IPPolicy Index=4 Name=web_in ${INBOUND} DestinationNetwork=web_server Service=http`,
  "set IPPolicy 4(web_in) Comments=new\nset IPPolicy web_in Name=web Index=1",
  "cc OSPFProcess p1\ndelete OSPFArea a1\ncc ..\ndelete OSPFProcess p1",
])("%j still holds after a colleague's change to other objects", async (script) => {
  await using rig = await startDeployRig();
  await rig.deploy(script);
  rig.simulator.commitAlone([THEIRS, `add IPPolicy Name=last ${INBOUND} DestinationNetwork=theirs Service=http`]);
  expect((await rig.deploy(script)).status).toBe("unchanged");
});

test("a script does not hold once its rule has been moved, and is carried out again once it has been undone", async () => {
  await using rig = await startDeployRig();
  await rig.deploy(PUBLISH);
  rig.simulator.commitAlone(["set IPPolicy mail_in Index=4"]);
  expect((await failureOf(rig.deploy(PUBLISH))).message).toContain("another place: 4");
  rig.simulator.commitAlone(["delete IPPolicy mail_in"]);
  expect((await rig.deploy(PUBLISH)).plan.changes).toMatchObject([{ name: "mail_in", index: 1 }]);
});

test("a masked key is set again, and the firewall says whether that changed it", async () => {
  await using rig = await startDeployRig({ quirks: { backupSecrets: "masked" } });
  const deploy = async () => (await rig.deploy("set PSK branch_psk PSKAscii=Rotated-Key-1")).status;
  expect([await deploy(), await deploy()]).toEqual(["committed", "unchanged"]);
  rig.simulator.console(["set PSK branch_psk PSKAscii=Other-Key-2", "activate", "commit"]);
  expect([await deploy(), rig.committed().includes("Rotated-Key-1")]).toEqual(["committed", true]);
});
