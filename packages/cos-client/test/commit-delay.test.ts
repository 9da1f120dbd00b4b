import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scheduleCommit } from "../src/commit/schedule.ts";
import { LOCK } from "./commit-rig.ts";
import { failureOf, startRig } from "./rig.ts";

test.each([
  [12_000, 3000, 24_000],
  [12_000, 12_000, 25_000],
  [200, 3000, 25_000],
])("with a login of %i ms, an activate that is %i ms late is held until %i", (loginMs, delayMs, holdMs) => {
  const activation = { activatedAt: 0, delayMs, rollbackAt: 30_000, loginMs, baseline: { listMs: 0, checkMs: 0 } };
  expect(scheduleCommit(activation, { validationTimeoutMs: 30_000 }, 0).logInAt).toBe(holdMs);
});

test("the wait counts from when the firewall gets the activate", async () => {
  await using rig = await startRig({
    roundTripMs: 200,
    reconfigureMs: 950,
    validationTimeoutMs: 4000,
    settings: { reconfigureWaitMs: 1000 },
  });
  await rig.run(LOCK);
  await rig.run("activate");
  const folder = `${rig.env.CLAVISTER_STATE_DIR}/activations`;
  const record = JSON.parse(readFileSync(`${folder}/${readdirSync(folder)[0]}`, "utf8"));
  expect(record).toHaveProperty("delayMs");
  expect((await failureOf(rig.run("commit"))).code).toBe("not-committed");
});
