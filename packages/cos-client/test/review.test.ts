import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backUp, reviewFirewall } from "../src/index.ts";
import { startDeployRig } from "./deploy-rig.ts";

/** Three versions, each found by a backup of its own after the first backup. Each changes traffic in several ways. */
async function start() {
  const rig = await startDeployRig();
  await backUp(rig.firewall);
  for (const host of [11, 12, 13]) {
    rig.simulator.console([`set IP4Address web_server Address=192.0.2.${host}`, "activate", "commit"]);
    await backUp(rig.firewall);
  }
  const folder = join(rig.directory, "clavister-backups/default");
  const names = readdirSync(folder).sort();
  return Object.assign(rig, { names, pathOf: (at, file = "") => join(folder, names[at], file) });
}

const numbersOf = ({ changes }) => changes.versions.map(({ number }) => number);

test("the review of an earlier configuration has only the changes that led to it", async () => {
  await using rig = await start();
  for (const from of ["@2", rig.names[2]]) {
    const review = await reviewFirewall(rig.firewall, { from });
    expect(numbersOf(review)).toEqual([2, 1]);
    expect(review.notJudged).toContain(`This review leaves out the 1 change on record after ${from}.`);
  }
});

test("a review says which versions have been deleted", async () => {
  await using rig = await start();
  rmSync(rig.pathOf(2), { recursive: true });
  const review = await reviewFirewall(rig.firewall);
  expect(numbersOf(review)).toEqual([3, 1]);
  expect(review.notJudged).toContain("These versions are left out, since their backups are gone: 2.");
});

test("a damaged backup costs a review only what that backup would tell", async () => {
  await using rig = await start();
  const path = rig.pathOf(3, "config.bak");
  writeFileSync(path, readFileSync(path, "latin1").replace("<IP4Address ", "<IP4Address <"), "latin1");
  const review = await reviewFirewall(rig.firewall);
  expect(review.changes.versions.map(({ traffic }) => traffic !== null)).toEqual([false, true, true]);
  expect(review.notJudged).toContain(
    "The last backup cannot be compared with the firewall, so changes after it are left out.",
  );
});
