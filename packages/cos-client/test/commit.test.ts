import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { sampled, TestClock, waitUntil, writeSettings } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { scheduleCommit } from "../src/commit/schedule.ts";
import { applyChanges, backUp, examine, formatReport } from "../src/index.ts";
import { ACTIVATION_DEVICES, ADD, LOCK, SENDERS, THEIRS, WINDOW_MS } from "./commit-rig.ts";
import { failureOf, hangUpAfter, startRig } from "./rig.ts";

const start = (options) => startRig({ clock: new TestClock(), ...options });
const scaled = (quirks, share) => start({ quirks, reconfigureMs: WINDOW_MS * share });
const commits = (rig) => rig.lines().filter((line) => line === "commit").length;
const passDeadline = async (rig) => {
  await rig.clock.advance(WINDOW_MS);
  expect(rig.simulator.awaitsCommit).toBe(false);
};
const runAll = async (rig, ...commands) => {
  for (const command of commands) await rig.run(command);
};

describe.each(sampled(ACTIVATION_DEVICES))("on a device with $quirks, sent by $sender", ({ quirks, sender }) => {
  const send = SENDERS[sender];

  test("a lock-out that takes effect late is withheld and rolled back", async () => {
    await using rig = await scaled(quirks, 0.4);
    const error = await failureOf(send(rig, LOCK));
    expect(error.message).toMatch(/^not sent \(not-committed\): Commit withheld\..*roll(ed)? back/s);
    await passDeadline(rig);
    expect(formatReport(await rig.run("ha"))).toMatch(/^rolled back/);
    expect(formatReport(await rig.run("ha"))).toMatch(/^This device/);
    expect(commits(rig)).toBe(0);
  });

  test("a colleague's activation in place of ours is withheld, with the reason", async () => {
    await using rig = await scaled(quirks, 0.1);
    const error = await failureOf(send(rig, ADD, () => rig.simulator.console(["cancel", THEIRS, "activate"])));
    expect(error.reason).toMatch(/^Commit withheld\. .*(did not activate|no longer holds|activated again)/);
    expect(commits(rig)).toBe(0);
  });

  test("a new login that drops once is tried again", async () => {
    await using rig = await scaled(quirks, 0.1);
    const dropOnce = () => {
      rig.answers["cc /"] = () => {
        delete rig.answers["cc /"];
        rig.relay.drop();
      };
    };
    expect(await send(rig, ADD, dropOnce)).toMatch(/^Committed from a new login/);
    expect([commits(rig), rig.answers["cc /"]]).toEqual([1, undefined]);
    expect(rig.simulator.committedXml).toContain('"new"');
  });
});

test.each([
  ["at the defaults", 30_000, 200, undefined, 25_000],
  ["in a long window", 120_000, 200, undefined, 25_000],
  ["with a slow login", 30_000, 4000, undefined, 22_000],
  ["with a login so slow that safety must win", 30_000, 12_000, undefined, 21_000],
  ["with reconfigureWaitMs", 30_000, 200, 8000, 8000],
  ["with no record", undefined, 0, undefined, 12_000],
])("the hold %s", (_, rollbackAt, loginMs, reconfigureWaitMs, holdMs) => {
  const activation = rollbackAt && { activatedAt: 0, rollbackAt, loginMs, baseline: { listMs: 0, checkMs: 0 } };
  expect(scheduleCommit(activation, { reconfigureWaitMs, validationTimeoutMs: 30_000 }, 0).logInAt).toBe(holdMs);
});

test.each([
  ["shown", 90],
  ["hidden", 50],
])("where the timeout is %s, the deadline is %i s", async (timeoutSetting, seconds) => {
  const settings = { validationTimeoutMs: 50_000 };
  await using rig = await start({ quirks: { timeoutSetting }, validationTimeoutMs: 90_000, settings });
  const before = Date.now();
  await rig.run("activate");
  expect(rig.firewall.commitDueAt - seconds * 1000).toSatisfy((at) => at >= before && at <= Date.now());
});

test.each([
  [10, "shown", 45],
  [600, "shown", 45],
  [10, "hidden", 30],
])(
  "a pending timeout of %i s, on a device where it is %s, leaves a deadline of %i s",
  async (value, timeoutSetting, seconds) => {
    await using rig = await start({ validationTimeoutMs: 45_000, quirks: { timeoutSetting } });
    const before = Date.now();
    await runAll(rig, `set Settings RemoteMgmtSettings NetconBiDirTimeout=${value}`, "activate");
    expect(rig.firewall.commitDueAt - seconds * 1000).toSatisfy((at) => at >= before && at <= Date.now());
  },
);

test("a colleague whose name holds ours is not taken for us", async () => {
  await using rig = await start({
    admin: { username: "league", password: "Tundra-Heron-4821" },
    quirks: { editsAtRollback: "kept" },
  });
  await runAll(rig, ADD, "activate");
  rig.simulator.console(["cancel", "activate"]);
  expect((await failureOf(rig.run("commit"))).reason).toContain("activated again");
});

test("with no record, an activation during the hold withholds the commit", async () => {
  await using rig = await start({ quirks: { pendingList: "until-activate" } });
  rig.simulator.console([ADD, "activate"]);
  rig.clock.after(10_000, () => rig.simulator.console([THEIRS, "activate"]));
  expect((await failureOf(rig.run("commit"))).reason).toContain("activated again");
});

test("backup and doctor say that a commit is owed", async () => {
  await using rig = await start();
  await runAll(rig, ADD, "activate");
  expect((await backUp(rig.firewall)).warnings).toContainEqual(expect.stringMatching(/^A commit is owed/));
  expect((await examine(rig.firewall))[0]).toMatchObject({ name: "Commit", status: "warning" });
});

test.each([
  ["a rule", ["cc IPRuleSet main", "set IPPolicy lan_ping Action=Deny"]],
  ["a disabled rule", ["cc IPRuleSet main", "set IPPolicy lan_ping -disable"]],
  ["a deleted rule", ["cc IPRuleSet main", "delete IPPolicy lan_ping"]],
  ["a key", ["set PSK branch_psk PSKAscii=Another-Key-2"]],
  ["a route", ["cc RoutingTable main", "set Route 1 Metric=7"]],
  ["a setting", ["set DateTime Timezone=CET"]],
  ["a nested object", ["cc OSPFProcess p1", "cc OSPFArea a1", "set OSPFInterface lan HelloInterval=3"]],
])("with an empty list, the loss of %s is seen in the object", async (_, change) => {
  await using rig = await start({ quirks: { pendingList: "until-activate" } });
  rig.simulator.console(change);
  await rig.run("activate");
  rig.simulator.console(["cancel"]);
  expect((await failureOf(rig.run("commit"))).reason).toMatch(/^Commit withheld\. .* no longer holds/);
  rig.simulator.console(change);
  await runAll(rig, "activate", "commit");
  expect(commits(rig)).toBe(1);
});

test("a list that holds only part of ours withholds the commit", async () => {
  await using rig = await start();
  await runAll(rig, ADD, THEIRS, "activate");
  rig.simulator.console(["delete IP4Address theirs"]);
  expect((await failureOf(rig.run("commit"))).reason).toMatch(/lost some .*: \+ IP4Address theirs\.$/);
});

describe("after the deadline", () => {
  test("a commit of a change that is gone says rolled back first", async () => {
    await using rig = await start();
    await runAll(rig, ADD, "activate");
    await passDeadline(rig);
    const error = await failureOf(rig.run("commit"));
    expect(error).toMatchObject({ code: "not-committed", message: expect.stringMatching(/^rolled back: /) });
  });

  test("a commit is still sent, and succeeds if the setting was too short", async () => {
    await using rig = await start({ quirks: { timeoutSetting: "hidden" }, settings: { validationTimeoutMs: 10_000 } });
    await runAll(rig, ADD, "activate");
    await rig.clock.advance(10_000);
    expect(formatReport(await rig.run("commit"))).toMatch(/^Committed/);
  });

  test("a change that someone else committed is not called rolled back", async () => {
    await using rig = await start();
    await runAll(rig, ADD, "activate");
    rig.simulator.console(["commit"]);
    await passDeadline(rig);
    expect((await rig.run("ha")).alert).toMatch(/^unconfirmed: .*still there/);
  });

  test("a masked key is never said to be still there", async () => {
    await using rig = await start({ quirks: { secrets: "masked" } });
    await runAll(rig, "set PSK branch_psk PSKAscii=Another-Key-2", "activate");
    await passDeadline(rig);
    expect((await rig.run("ha")).alert).toMatch(/^rolled back/);
  });

  test("a password that the activation had changed works again at once", async () => {
    await using rig = await start();
    rig.simulator.console(["cc LocalUserDatabase AdminUsers", "set User admin Password=Other-Pass-1"]);
    await rig.run("activate");
    await failureOf(rig.run("commit"));
    await passDeadline(rig);
    expect((await rig.run("ha")).alert).toMatch(/^rolled back/);
  });

  test("a commit is held afresh, since the same change may just have been activated again", () => {
    const activation = { activatedAt: 0, rollbackAt: 30_000, loginMs: 200, baseline: { listMs: 0, checkMs: 0 } };
    expect(scheduleCommit(activation, { validationTimeoutMs: 30_000 }, 100_000).logInAt).toBe(112_000);
  });

  test("a person's command does not use up the model's notice", async () => {
    await using rig = await start();
    await runAll(rig, ADD, "activate");
    await passDeadline(rig);
    for (const actor of ["person", "model"]) {
      expect((await rig.firewall.run({ command: "ha" }, { actor })).alert).toMatch(/^rolled back/);
    }
  });
});

test("a failed connection inside the window names the activation, and when access returns", async () => {
  await using rig = await start();
  await runAll(rig, LOCK, "activate");
  await waitUntil(() => rig.firewall.device === undefined);
  expect((await failureOf(rig.run("ha"))).message).toMatch(/activation is the likely cause.* in \d+ s, at \d\d:\d\d/);
});

test("a refused password is not tried again, although time remains", async () => {
  await using rig = await start({ settings: { reconfigureWaitMs: 5000 } });
  rig.simulator.console(["cc LocalUserDatabase AdminUsers", "set User admin Password=Other-Pass-1"]);
  await rig.run("activate");
  expect((await failureOf(rig.run("commit"))).code).toBe("not-committed");
  expect(rig.simulator.loginAttempts).toBe(2);
});

test("a commit whose answer is lost is sent once, and confirmed by reading back", async () => {
  await using rig = await start();
  await runAll(rig, ADD, "activate");
  rig.answers.commit = (session) => {
    rig.simulator.console(["commit"]);
    hangUpAfter("")(session);
  };
  expect([formatReport(await rig.run("commit")), commits(rig)]).toEqual(["Committed from a new login.", 1]);
});

test("with no record, a commit is held and sent from a new login too", async () => {
  await using rig = await start({ reconfigureMs: 0 });
  await rig.run("ha");
  rig.simulator.console([ADD, "activate"]);
  await rig.run("commit");
  expect(rig.simulator.commands.find(({ line }) => line === "commit").connection).toBe(2);
  expect((await failureOf(rig.run("commit"))).code).toBe("device-error");
  rig.simulator.console([LOCK, "activate"]);
  expect((await failureOf(rig.run("COMM"))).code).toBe("not-committed");
});

test("a cancel ends the record, and a refused activate leaves the earlier one", async () => {
  await using rig = await start();
  await runAll(rig, ADD, "activate");
  const dueAt = rig.firewall.commitDueAt;
  await rig.run("add IP4Address bad Address=nope -force");
  await failureOf(rig.run("activate"));
  expect(rig.firewall.commitDueAt).toBe(dueAt);
  await rig.newClient().run({ command: "cancel" });
  expect(rig.firewall.commitDueAt).toBeUndefined();
});

test("a record that cannot be written still guards this process, and says so", async () => {
  await using rig = await start();
  writeFileSync(rig.env.CLAVISTER_STATE_DIR, "a file in the way");
  await rig.run(ADD);
  expect(formatReport(await rig.run("activate"))).toMatch(/could not be recorded.*A commit is owed/s);
  rig.simulator.console([THEIRS]);
  expect((await failureOf(rig.run("commit"))).reason).toContain("theirs");
});

test("a script goes on in its own context after a commit", async () => {
  await using rig = await start();
  await SENDERS.script(rig, "cc OSPFProcess p1\ncc OSPFArea a1\nset OSPFInterface lan Comments=x", undefined, "show");
  expect(rig.simulator.commands.at(-1)).toMatchObject({ line: "show", context: "OSPFProcess p1 > OSPFArea a1" });
});

test("new settings that may name another firewall are refused before anything is activated", async () => {
  await using rig = await start();
  await using other = await startSimulator();
  const newSettings = join(rig.directory, "other.json");
  writeSettings(newSettings, other);
  await rig.run(ADD);
  const error = await failureOf(applyChanges(rig.firewall, { confirm: async () => true, newSettings }));
  expect([error.code, rig.lines().includes("activate")]).toEqual(["bad-config", false]);
});
