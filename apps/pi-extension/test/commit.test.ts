import { startSimulator } from "@pi-clavister/cos-simulator";
import { runPi, sampled, waitUntil } from "@pi-clavister/test-kit";
import { expect, test, vi } from "vitest";
import { call, EXTENSION, startRig } from "./rig.ts";

const WINDOW_MS = Number(process.env.COMMIT_WINDOW_MS ?? 9000);
vi.setConfig({ testTimeout: 60_000 + 3 * WINDOW_MS });

const ADD = call("add IP4Address new Address=192.0.2.7");
const LOCK = call("set RemoteMgmtSSH ssh_mgmt Network=lan_net");
const ACTIVATE_AND_COMMIT = [call("activate"), call("commit")];
const QUICK = { settings: { reconfigureWaitMs: 50 } };
const texts = ({ toolResults }) => toolResults.map(({ text }) => text);
const scaled = (more) => startRig({ validationTimeoutMs: WINDOW_MS, reconfigureMs: WINDOW_MS * 0.4, ...more });
const afterRollback = (rig, turn) => async () => {
  await waitUntil(() => !rig.simulator.awaitsCommit);
  return turn;
};

test.concurrent.each(["kept", "dropped"])(
  "activate and commit take one turn, with progress, where the session is %s",
  async (activateSession) => {
    await using rig = await scaled({ quirks: { activateSession } });
    const run = await rig.agent([ADD, ACTIVATE_AND_COMMIT]);
    expect(texts(run).slice(1)).toEqual([
      expect.not.stringMatching(/A commit is owed|^not sent/),
      "Committed from a new login.\nCommitted changes.",
    ]);
    expect(JSON.stringify(run.events)).toMatch(/Waiting \d+ s for the new rules\. Rollback in \d+ s/);
    expect(rig.simulator.committedXml).toContain('"new"');
  },
);

test.concurrent("a lock-out is withheld although the old session answers, and the rollback is said first", async () => {
  await using rig = await scaled({ quirks: { lockedOutSessions: "kept" } });
  const turns = [LOCK, call("activate"), call("stats"), call("commit"), afterRollback(rig, call("ha"))];
  expect(texts(await rig.agent(turns)).slice(2)).toEqual([
    expect.stringMatching(/^Uptime.*A commit is owed/s),
    expect.stringMatching(/^not sent \(not-committed\): Commit withheld/),
    expect.stringMatching(/^rolled back: /),
  ]);
  expect(rig.lines()).not.toContain("commit");
});

test.concurrent("a model that thinks past the deadline is told first that the change was rolled back", async () => {
  await using rig = await scaled();
  const { toolResults } = await rig.agent([ADD, call("activate"), afterRollback(rig, call("commit"))]);
  expect(toolResults.at(-1)).toMatchObject({ isError: true, text: expect.stringMatching(/^rolled back: /) });
});

test.concurrent("a colleague's activation in place of ours is withheld, and a dropped login is tried again", async () => {
  const answers = {};
  await using rig = await scaled({ answers });
  const replace = () => {
    rig.simulator.console(["cancel", "add IP4Address theirs Address=192.0.2.8", "activate"]);
    return call("commit");
  };
  const dropOnce = () => {
    answers["cc /"] = () => {
      answers["cc /"] = (session) => session.execute("cc /");
      rig.simulator.dropConnections();
    };
    return call("commit");
  };
  const results = texts(
    await rig.agent([ADD, call("activate"), replace, call("cancel"), ADD, call("activate"), dropOnce]),
  );
  expect(results[2]).toMatch(/Commit withheld.*did not activate: \+ IP4Address theirs/);
  expect(results.at(-1)).toMatch(/^Committed/);
});

test.each(sampled(["current", "oldest"]))("on the %s Pi, a batch cannot activate half a change", async (version) => {
  await using rig = await startRig(QUICK);
  await using branch = await startSimulator();
  rig.addFirewall("branch", branch);
  const set = "set IP4Address web_server Comments=x";
  const failures = [
    call("set IP4Address nope Comments=x"),
    call(set, { contxt: "x" }),
    call(set, { firewall: "brunch" }),
  ];
  const unrelated = [call("show NoSuchType"), call("set IP4Address nope Comments=x", { firewall: "branch" })];
  const turns = [ADD, ...failures.map((failure) => [failure, ...ACTIVATE_AND_COMMIT])];
  const onBranch = call("ha", { firewall: "branch", context: null, match: "", timeoutMs: "" });
  const last = [
    [...unrelated, call("activate"), onBranch],
    [onBranch, call("commit")],
  ];
  const results = texts(await rig.agent([...turns, ...last], version));
  expect(results.filter((text) => text.includes("not sent (earlier-failure)"))).toHaveLength(6);
  expect(results.slice(-3)).toEqual([
    expect.stringMatching(/This device.*On firewall default: A commit is owed/s),
    expect.not.stringContaining("owed"),
    expect.stringContaining("Committed"),
  ]);
  expect(rig.lines().filter((line) => /^(activate|commit)$/.test(line))).toEqual(["activate", "commit"]);
});

test("a resumed session remembers a failed change, until an activate has gone through", async () => {
  await using rig = await startRig(QUICK);
  const resume = async (...turns) =>
    texts(await runPi(rig.home, { args: [...EXTENSION, "--continue", "--mode", "json", "go"], turns }));
  await rig.agent([ADD, call("add Nonsense x")]);
  const [refused, , committed] = await resume(call("activate"), ACTIVATE_AND_COMMIT);
  expect(refused).toMatch(/^not sent \(earlier-failure\).*IP4Address new/s);
  expect(committed).toMatch(/^Committed/);
  expect((await resume(call("delete IP4Address new"), ACTIVATE_AND_COMMIT)).at(-1)).toMatch(/^Committed/);
});

test("in later turns, an activate after a failed change waits until the model has had the pending changes", async () => {
  await using rig = await startRig(QUICK);
  const bad = call("add Nonsense x");
  const [activate, commit] = ACTIVATE_AND_COMMIT;
  const results = texts(
    await rig.agent([
      ...[ADD, bad, activate, commit],
      ...[bad, [call("/changes"), activate]],
      ...[[bad, call("/changes")], ACTIVATE_AND_COMMIT],
    ]),
  );
  const refused = expect.stringMatching(/^not sent \(earlier-failure\).*Pending changes.*IP4Address new/s);
  expect([results[2], results[6]]).toEqual([refused, refused]);
  expect(results[3]).toMatch(/^not sent \(earlier-failure\)/);
  expect(results.at(-1)).toMatch(/^Committed/);
  expect(rig.lines().filter((line) => /^(activate|commit)$/.test(line))).toEqual(["activate", "commit"]);
});

test("/clavister run holds a commit in the same way", async () => {
  await using rig = await startRig({ ...QUICK, validationTimeoutMs: 4000 });
  const { stderr } = await rig.slash(`run ${LOCK.args.command}`, "run activate", "run commit");
  expect(stderr).toMatch(/^not sent \(not-committed\): Commit withheld/);
  expect(rig.lines()).not.toContain("commit");
});
