import { expect, test } from "vitest";
import { edits, INBOUND, PUBLISH, startDeployRig, THEIRS } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

test("a script that deletes by number is not carried out twice", async () => {
  await using rig = await startDeployRig();
  expect([(await rig.deploy("delete IPPolicy 2")).status, (await rig.deploy("delete IPPolicy 2")).status]).toEqual([
    "committed",
    "unchanged",
  ]);
  rig.simulator.console([THEIRS, "activate", "commit"]);
  expect((await failureOf(rig.deploy("delete IPPolicy 2"))).code).toBe("plan-refused");
});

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
  `delete IPPolicy web_in\nadd IPPolicy Name=web_in ${INBOUND} DestinationNetwork=web_server Service=http`,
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

test("a masked key is set again if someone has saved since", async () => {
  await using rig = await startDeployRig({ quirks: { backupSecrets: "masked" } });
  const deploy = async () => (await rig.deploy("set PSK branch_psk PSKAscii=Rotated-Key-1")).status;
  expect([await deploy(), await deploy()]).toEqual(["committed", "unchanged"]);
  rig.simulator.console(["set PSK branch_psk PSKAscii=Other-Key-2", "activate", "commit"]);
  expect([await deploy(), rig.committed().includes("Rotated-Key-1")]).toEqual(["committed", true]);
});
