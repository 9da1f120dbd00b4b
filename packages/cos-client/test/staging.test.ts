import { expect, test } from "vitest";
import { parseScript, readChanges, stageChange } from "../src/index.ts";
import { edits, NOTHING, startDeployRig } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const stage = (rig, text) =>
  stageChange(rig.firewall, { kind: "script", lines: parseScript(text) }, { actor: "model" });
const pending = async (rig) =>
  (await readChanges(rig.firewall)).effects.changes
    .map(({ name, properties }) => `${name} ${properties.map(({ to }) => to)}`)
    .sort();
const REFUSED = "add IP4Address last Address=192.0.2.99 -force";

test("changes are staged one on another, and nothing is activated", async () => {
  await using rig = await startDeployRig();
  expect((await stage(rig, "add IP4Address a Address=192.0.2.1")).status).toBe("staged");
  const { status, plan } = await stage(rig, "add IP4Group g Members=a\nset IP4Address a Comments=x");
  expect([status, plan.changes.length]).toEqual(["staged", 2]);
  expect((await stage(rig, "add IP4Group g Members=a")).status).toBe("unchanged");
  expect(await pending(rig)).toEqual(["a 192.0.2.1,x", "g a"]);
  expect(edits(rig)).not.toContain("activate");
});

test("a change that the firewall refuses in part leaves nothing", async () => {
  await using rig = await startDeployRig({
    answers: { [REFUSED]: (session) => session.write("Error: No.\r\nfw1:/> ") },
  });
  const failure = await failureOf(
    stage(rig, "set IP4Address web_server Comments=x\nadd IP4Address last Address=192.0.2.99"),
  );
  expect([failure.outcome, rig.pending()]).toEqual(["rejected", NOTHING]);
});

test("and on top of our own edits, it leaves just those", async () => {
  await using rig = await startDeployRig({
    answers: { [REFUSED]: (session) => session.write("Error: No.\r\nfw1:/> ") },
  });
  await stage(rig, "set IP4Address web_server Address=192.0.2.11");
  const failure = await failureOf(
    stage(
      rig,
      "set IP4Address web_server Comments=x\nadd IP4Address first Address=192.0.2.98\nadd IP4Address last Address=192.0.2.99",
    ),
  );
  expect([failure.outcome, await pending(rig)]).toEqual(["rejected", ["web_server 192.0.2.11"]]);
});

test("a model that may only read gets the plan", async () => {
  await using rig = await startDeployRig({ settings: { modelAccess: "read" } });
  expect(await stage(rig, "add IP4Address a Address=192.0.2.1")).toMatchObject({
    status: "planned",
    plan: { changes: [{ name: "a" }] },
  });
  expect(edits(rig)).toEqual([]);
});
