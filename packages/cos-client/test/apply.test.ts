import { TestClock } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { applyChanges, formatChanges, readChanges } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

const ADD = "add IP4Address new Address=192.0.2.7";
const yes = async () => true;

/** A device with one pending change, made by another administrator. */
async function startPending(change = ADD, options = {}) {
  const rig = await startRig({ clock: new TestClock(), reconfigureMs: 3000, ...options });
  await rig.newClient().run({ command: change });
  return rig;
}

test("changes shows other administrators' edits and the errors", async () => {
  await using rig = await startPending("add IP4Address bad Address=nope -force");
  const changes = await readChanges(rig.firewall);
  expect([changes.pending.holds, changes.errors.holds]).toEqual(["objects", "objects"]);
  expect(formatChanges(changes)).toMatch(/^Pending changes.*IP4Address +bad.*Configuration errors.*unknown object/s);
});

test.each([
  {},
  { activateSession: "dropped" },
  { activatePrompt: "after-reconfiguration" },
  { earlyCommit: "refused" },
])("a harmless change is committed from a new login (%j)", async (quirks) => {
  await using rig = await startPending(ADD, { quirks });
  const progress = [];
  const confirm = async (changes) => changes.pending.result.output.includes("new");
  const result = await applyChanges(rig.firewall, { confirm, onProgress: (text) => progress.push(text) });
  expect(result).toMatchObject({ status: "committed", text: expect.stringContaining("Committed changes.") });
  const [activate, commit, ...more] = rig.simulator.commands.filter(({ line }) => /^(activate|commit)/.test(line));
  expect([activate.line, commit.line, commit.connection - activate.connection, more]).toEqual([
    "activate",
    "commit",
    1,
    [],
  ]);
  expect(progress).toContainEqual(expect.stringMatching(/^Waiting \d+ s for the new rules\. Rollback in \d+ s/));
  expect(rig.firewall.commitDueAt).toBeUndefined();
});

test("a change that locks us out is rolled back, and no commit is sent", async () => {
  await using rig = await startPending("set RemoteMgmtSSH ssh_mgmt Network=lan_net");
  const error = await failureOf(applyChanges(rig.firewall, { confirm: yes }));
  expect(error).toMatchObject({ outcome: "not sent", code: "not-committed" });
  expect(error.message).toMatch(/No commit was sent\..*roll(ed)? back.* at (about )?\d\d:\d\d:\d\d/);
  await rig.clock.advance(30_000);
  expect((await rig.run("show RemoteMgmtSSH ssh_mgmt")).output).toContain("all-nets");
  expect(rig.lines()).not.toContain("commit");
});

test("a login that ends after the deadline sends no commit", async () => {
  await using rig = await startPending(ADD, { validationTimeoutMs: 1500, reconfigureMs: 50 });
  rig.answers.activate = (session) => {
    rig.answers["cc /"] = "";
    session.execute("activate");
  };
  expect((await failureOf(applyChanges(rig.firewall, { confirm: yes }))).message).toContain("before the deadline");
  expect(rig.lines()).not.toContain("commit");
});

test("cancelling during the wait sends no commit, and other calls wait their turn", async () => {
  await using rig = await startPending(ADD, { settings: { reconfigureWaitMs: 20_000 } });
  const controller = new AbortController();
  const onProgress = (text) => text.startsWith("Waiting") && controller.abort();
  const [error] = await Promise.all([
    failureOf(applyChanges(rig.firewall, { confirm: yes, onProgress, signal: controller.signal })),
    rig.run("ha"),
  ]);
  expect(error.message).toMatch(/^not sent \(not-committed\).*will roll back in about \d+ s/s);
  expect(rig.lines().slice(-3)).toEqual(["activate", "cc /", "ha"]);
  expect(rig.firewall.commitDueAt).toBeDefined();
});

test("nothing is activated when the answer is no, or nothing is pending", async () => {
  await using rig = await startPending();
  expect((await applyChanges(rig.firewall, { confirm: async () => false })).status).toBe("declined");
  await rig.run("reject -all");
  expect((await applyChanges(rig.firewall, { confirm: yes })).status).toBe("nothing-pending");
  expect(rig.lines()).not.toContain("activate");
});

test("it stops on error objects", async () => {
  await using rig = await startPending("add IP4Address bad Address=nope -force");
  expect(await failureOf(applyChanges(rig.firewall, { confirm: yes }))).toMatchObject({
    code: "config-errors",
    message: expect.stringContaining("bad"),
  });
  expect(rig.lines()).not.toContain("activate");
});

test("it stops if the pending list changed while it asked", async () => {
  await using rig = await startPending();
  const confirm = () => rig.newClient().run({ command: "add IP4Address sneaky Address=192.0.2.8" }).then(yes);
  expect(await failureOf(applyChanges(rig.firewall, { confirm }))).toMatchObject({
    code: "changes-moved",
    message: expect.stringContaining("sneaky"),
  });
  expect(rig.lines()).not.toContain("activate");
});

test.each([
  ["cancels the activation", "cancel", "accepted", 50],
  ["adds an object while the commit is refused", "add IP4Address other Address=192.0.2.8", "refused", 29_900],
])("it claims no commit when another administrator %s", async (_, command, earlyCommit, reconfigureMs) => {
  await using rig = await startPending(ADD, { reconfigureMs, quirks: { errors: "unknown-wording", earlyCommit } });
  // It happens after the last check, as the commit arrives.
  rig.answers.commit = (session) => {
    rig.simulator.console([command]);
    session.execute("commit");
  };
  expect((await failureOf(applyChanges(rig.firewall, { confirm: yes }))).code).toBe("commit-unconfirmed");
  expect(rig.firewall.commitDueAt).toBeDefined();
});

test("a wait that leaves no time to commit is refused before anything is activated", async () => {
  await using rig = await startPending(ADD, { settings: { reconfigureWaitMs: 28_000 } });
  expect((await failureOf(applyChanges(rig.firewall, { confirm: yes }))).code).toBe("bad-config");
  expect(rig.lines()).not.toContain("activate");
});

test("output that arrives while it asks is in its result", async () => {
  await using rig = await startPending();
  const confirm = async () => {
    rig.simulator.broadcast("\r\nLOG: fan stopped\r\n");
    return true;
  };
  expect((await applyChanges(rig.firewall, { confirm })).text).toContain("not part of this reply]\nLOG: fan stopped");
});

test.each([
  [["! IP4Address bad", "--------"], "objects"],
  [["Type  Object", "----  ------", "PSK   a"], "objects"],
  [["Type  Object", "----  ------"], "nothing"],
  [["Errors", "------", "None"], "nothing"],
  [["Error check complete. No errors found."], "nothing"],
  [["2 objects failed. No other errors."], "unclear"],
])("the listing %j holds %s", async (lines, holds) => {
  await using rig = await startRig({ answers: { "show -errors": (session) => session.print(lines) } });
  expect((await readChanges(rig.firewall)).errors.holds).toBe(holds);
});

test("an error list in unknown wording is shown, not interpreted", async () => {
  await using rig = await startPending(ADD, {
    answers: { "show -errors": (session) => session.print(["Configuration is valid"]) },
  });
  let shown;
  await applyChanges(rig.firewall, {
    confirm: async (changes) => {
      shown = changes;
      return false;
    },
  });
  expect(shown.errors.holds).toBe("unclear");
  expect(formatChanges(shown)).toContain("Configuration is valid");
});

test.each([
  [
    "a refused activate",
    { activate: (session) => session.print(["Error: no licence"]) },
    "rejected",
    "device-error",
    0,
  ],
  ["a question", { activate: "Really? [y/N] " }, "outcome unknown", "question", 0],
  ["a refused commit", { commit: (session) => session.print(["Error: too early"]) }, "rejected", "not-committed", 1],
  [
    "a commit refused in unknown wording",
    { commit: (session) => session.print(["Nope."]) },
    "outcome unknown",
    "commit-unconfirmed",
    1,
  ],
])("%s is never called a success", async (_, answers, outcome, code, commits) => {
  await using rig = await startPending(ADD, { answers });
  expect(await failureOf(applyChanges(rig.firewall, { confirm: yes }))).toMatchObject({ outcome, code });
  expect(rig.lines().filter((line) => line === "commit")).toHaveLength(commits);
});
