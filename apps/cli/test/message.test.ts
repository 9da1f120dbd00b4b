import { globSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

test("each way to commit records its message and its user", async () => {
  await using rig = await startRig({ settings: { reconfigureWaitMs: 0 } });
  const add = (name) => `add IP4Address ${name} Address=192.0.2.7`;
  await rig.cli("run", add("a"), "--message", "typed");
  await rig.cli("run", "activate");
  await rig.cli("run", "commit");
  await rig.cli("run", add("b"));
  await rig.cli("apply", "--yes", "--message", "applied");
  rig.write("c.sgs", add("c"));
  const { stdout } = await rig.cli("deploy", "--file", "c.sgs", "--yes", "--json", "--message", "deployed");
  await rig.cli("rollback", "--yes", "--message", "undone");
  const paths = globSync(join(dirname(JSON.parse(stdout).backup), "*/committed.json")).sort();
  expect(paths.map((path) => JSON.parse(readFileSync(path, "utf8")))).toMatchObject(
    ["typed", "applied", "deployed", "undone"].map((message) => ({ message, by: userInfo().username })),
  );
}, 60_000);
