import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyChanges, backUp, Firewall, parseScript, readChanges, runScript } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

const QUICK = { settings: { reconfigureWaitMs: 50 } };

test("a firewall takes its settings as a value", async () => {
  await using rig = await startRig();
  const firewall = new Firewall({ ...(await rig.firewall.settings()), path: join(rig.directory, "no-file.json") }, rig);
  expect((await firewall.run({ command: "ha" })).device).toBe("fw1");
  await firewall.close();
});

test("a backup can be taken while apply asks", async () => {
  await using rig = await startRig(QUICK);
  await rig.run("add IP4Address new Address=192.0.2.7");
  let backup;
  const confirm = async () => {
    backup = await backUp(rig.firewall);
    return true;
  };
  expect((await applyChanges(rig.firewall, { confirm })).status).toBe("committed");
  expect(readFileSync(join(backup.path, "config.bak"), "latin1")).not.toContain('"new"');
});

test("exclusively keeps other callers out, and passes on what its work throws", async () => {
  await using rig = await startRig();
  const work = rig.firewall.exclusively(async () => {
    await rig.run("about");
    await readChanges(rig.firewall);
    throw new RangeError("mine");
  });
  await Promise.all([expect(work).rejects.toThrow(RangeError), rig.run("ha")]);
  expect(rig.lines().slice(-2)).toEqual(["show -errors", "ha"]);
});

test("code decides on the firewall's text, not on the masked one", async () => {
  // Masked, the list would show a name that no command can find, and the loss of the change would go unseen.
  const admin = { username: "ops", password: "admin" };
  await using rig = await startRig({ ...QUICK, admin, quirks: { pendingList: "until-activate" } });
  await rig.run("add IP4Address admin Address=192.0.2.7");
  await rig.run("activate");
  rig.simulator.console(["cancel"]);
  expect((await failureOf(rig.run("commit"))).reason).toMatch(/IP4Address \[REDACTED\] no longer holds/);
});

test("a failure's facts are data", async () => {
  await using rig = await startRig({ ...QUICK, answers: { hang: "x" } });
  const script = runScript(rig.firewall, parseScript("# first\nstats\nnonsense"), { onResult() {} });
  expect((await failureOf(script)).details).toMatchObject({ line: 3, commandsRun: 1 });
  expect((await failureOf(rig.run("hang", { timeoutMs: 300 }))).details.diagnostics.pagesAdvanced).toBe(0);
  await rig.run("activate");
  rig.simulator.console(["add IP4Address theirs Address=192.0.2.8", "activate"]);
  const { details } = await failureOf(rig.run("commit"));
  expect(details).toMatchObject({ commit: "withheld", rollbackAt: rig.firewall.commitDueAt });
});

test("a disconnect stops lent work, from outside or inside", async () => {
  await using rig = await startRig(QUICK);
  const [started, resume, late] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
  const work = failureOf(
    rig.firewall.exclusively(async () => {
      started.resolve();
      await resume.promise;
      late.resolve(failureOf(rig.run("ha")));
    }),
  );
  await started.promise;
  await rig.firewall.disconnect();
  resume.resolve();
  expect([(await work).code, (await late.promise).code]).toEqual(["cancelled", "cancelled"]);

  await rig.run("add IP4Address new Address=192.0.2.7");
  const confirm = () => rig.firewall.disconnect().then(() => true);
  expect((await failureOf(applyChanges(rig.firewall, { confirm }))).code).toBe("cancelled");
  expect(rig.lines().filter((line) => /^(ha|activate)$/.test(line))).toEqual([]);
});
