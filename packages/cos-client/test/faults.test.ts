import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test, vi } from "vitest";
import { formatReport } from "../src/index.ts";
import { diagnosticsPath, failureOf, hangUpAfter, startRig } from "./rig.ts";

const UNKNOWN = { outcome: "outcome unknown" };
const numbered = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}\r\n`).join("");

async function broadcast(rig, text) {
  const before = rig.relay.bytesFromServer;
  rig.simulator.broadcast(text);
  await waitUntil(() => rig.relay.bytesFromServer > before);
  // One more turn of the event loop carries it from the relay to the client.
  await sleep(20);
}

test("a timeout returns the tail and a private capture, and its late output goes nowhere", async () => {
  let stalled;
  await using rig = await startRig({
    answers: {
      stats: (session) => {
        stalled = session;
        session.write(numbered(200));
      },
    },
  });
  const error = await failureOf(rig.run("stats", { timeoutMs: 1000 }));
  expect(error).toMatchObject({ ...UNKNOWN, code: "timeout" });
  expect(error.report.output.split("\n").slice(1)).toEqual(numbered(200).trim().split("\r\n").slice(120));
  expect(error.message).toMatch(
    /bytes: \d+, elapsedMs: \d+, idleMs: \d+, pagesAdvanced: 0, lastPrompt: fw1:\/>, csi: 0/,
  );
  const path = diagnosticsPath(error);
  expect(readFileSync(path, "utf8")).toContain(numbered(200).replaceAll("\r", ""));
  expect([statSync(dirname(path)).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);

  stalled.write("Uptime 3d\r\nfw1:/> ");
  expect(formatReport(await rig.run("about"))).not.toContain("Uptime");
  expect(rig.simulator.commands.filter(({ line }) => line !== "cc /")).toMatchObject([
    { line: "stats", connection: 1 },
    { line: "about", connection: 2 },
  ]);
});

test("the tail is at most 8 KB of whole characters, and survives a disk that cannot be written", async () => {
  await using rig = await startRig({
    answers: { stats: hangUpAfter("€".repeat(9000)) },
  });
  const scratch = process.env.TMPDIR;
  vi.stubEnv("TMPDIR", `${scratch}/missing`);
  const error = await failureOf(rig.run("stats")).finally(() => vi.stubEnv("TMPDIR", scratch));
  expect(error.report.output).toBe(`Incomplete response tail:\n${"€".repeat(2666)}`);
  expect(error.message).toContain("could not be saved (ENOENT)");
});

test.each([
  ["output", "", "row\r\n", "too-many-bytes"],
  ["line", "", "x", "too-many-bytes"],
  ["escape sequence", "\x1b]0;", "x", "too-many-bytes"],
])("an endless %s ends at its limit", async (_, start, unit, code) => {
  const flood = async (session) => {
    session.write(start);
    for (let round = 0; round < 2000 && !session.closed; round++) {
      session.write(unit.repeat(4000));
      await sleep(1);
    }
  };
  await using rig = await startRig({ answers: { stats: flood }, settings: { maxResponseBytes: 262_144 } });
  expect(await failureOf(rig.run("stats"))).toMatchObject({ ...UNKNOWN, code });
  await waitUntil(() => rig.relay.open === 0);
});

test("a read that hits a limit fails, with all that arrived marked as incomplete", async () => {
  await using rig = await startRig({
    settings: { maxResponseBytes: 5000 },
    answers: { stats: `Password=hush\r\n${numbered(2000)}` },
  });
  const error = await failureOf(rig.run("stats"));
  expect(error).toMatchObject({ ...UNKNOWN, code: "too-many-bytes", details: { incomplete: true } });
  expect(error.message).toMatch(
    /changed nothing\.\n\[Incomplete output.*\nPassword=\[REDACTED\]\nrow 1\n(?:.*\n){400}/,
  );
  expect(readFileSync(diagnosticsPath(error), "utf8")).toContain(error.report.incompleteOutput);
});

describe("a question is never answered", () => {
  test("when a command asks it and another call waits", async () => {
    await using rig = await startRig({ answers: { reconf: "Continue? [y/N] " } });
    const [error] = await Promise.all([failureOf(rig.run("reconf")), rig.run("stats")]);
    expect(error).toMatchObject({ ...UNKNOWN, code: "question", message: expect.stringContaining("Continue? [y/N]") });
    expect(rig.simulator.commands.filter(({ connection }) => connection === 1).map(({ line }) => line)).toEqual([
      "cc /",
      "reconf",
    ]);
  });

  test.each(["Reboot now? [y/N]", "--- More (1/2) ---"])("when %j appears between two calls", async (question) => {
    await using rig = await startRig();
    await rig.run("stats");
    await broadcast(rig, `\r\n${question} `);
    expect((await rig.run("ha")).lateOutput).toBe(question);
    expect(rig.simulator.commands.slice(2)).toMatchObject([
      { line: "cc /", connection: 2 },
      { line: "ha", connection: 2 },
    ]);
  });
});

describe("late output comes with the next result, labelled", () => {
  test("once", async () => {
    await using rig = await startRig();
    const { output } = await rig.run("ha");
    await broadcast(rig, "\r\nFan 2 stopped\r\n");
    expect(formatReport(await rig.run("ha"))).toBe(
      `${output}\n\n[Other output from the firewall, not part of this reply]\nFan 2 stopped`,
    );
    expect((await rig.run("ha")).lateOutput).toBe("");
    expect(rig.relay.accepted).toBe(1);
  });

  test("even if that is a failure, or comes on a new connection", async () => {
    await using rig = await startRig();
    await rig.run("ha");
    await broadcast(rig, "\r\nFan 2 stopped");
    await rig.firewall.disconnect();
    expect((await failureOf(rig.run("nonsense"))).report.lateOutput).toBe("Fan 2 stopped");
  });
});

describe("a connection that has died is replaced before the command is written", () => {
  test("after an idle logout", async () => {
    await using rig = await startRig({ idleTimeoutMs: 700 });
    await rig.run("stats");
    await waitUntil(() => rig.firewall.device === undefined);
    expect(await rig.run("ha")).toMatchObject({
      output: expect.stringContaining("HA"),
      lateOutput: "Session timed out",
    });
  });

  test("after a silent loss of the link, found by the reset", async () => {
    await using rig = await startRig({ settings: { commandTimeoutMs: 1500 } });
    await rig.run("stats");
    rig.relay.freeze();
    await rig.run("add IP4Address a Address=192.0.2.7");
    expect(rig.simulator.commands.filter(({ line }) => line.startsWith("add "))).toMatchObject([{ connection: 2 }]);
  });
});

test.each([
  ["freezes", (rig) => rig.relay.freeze(), "timeout"],
  ["drops", (rig) => rig.relay.drop(), "link-lost"],
])("a link that %s after the write leaves the outcome unknown, and nothing is replayed", async (_, cut, code) => {
  await using rig = await startRig();
  await rig.run("stats");
  rig.answers.activate = () => cut(rig);
  expect(await failureOf(rig.run("activate", { timeoutMs: 1000 }))).toMatchObject({ ...UNKNOWN, code });
  expect(rig.firewall.commitDueAt).toBeDefined();
  await rig.run("stats");
  expect(rig.lines().filter((line) => line === "activate")).toHaveLength(1);
});

test("logout is sent when asked for, and the next call logs in again", async () => {
  await using rig = await startRig();
  expect(await failureOf(rig.run("logout"))).toMatchObject({ ...UNKNOWN, code: "link-lost" });
  expect((await rig.run("stats")).device).toBe("fw1");
});

test("a disconnect settles the running call and those that wait, and reconnects for none", async () => {
  await using rig = await startRig({ answers: { hang: "" } });
  const calls = ["hang", "stats", "ha"].map((command) => failureOf(rig.run(command)));
  await waitUntil(() => rig.lines().includes("hang"));
  await rig.firewall.disconnect();
  expect((await Promise.all(calls)).map(({ outcome, code }) => `${outcome} ${code}`)).toEqual([
    "outcome unknown cancelled",
    "not sent cancelled",
    "not sent cancelled",
  ]);
  await waitUntil(() => rig.simulator.openConnections === 0);
  expect([rig.relay.accepted, rig.lines()]).toEqual([1, ["cc /", "hang"]]);
});

test("a call cancelled in the queue settles at once and disturbs no other", async () => {
  let waiting;
  await using rig = await startRig({ answers: { slow: (session) => (waiting = session) } });
  const controller = new AbortController();
  const first = rig.run("slow");
  const second = failureOf(rig.firewall.run({ command: "ha" }, { signal: controller.signal }));
  await waitUntil(() => waiting);
  controller.abort();
  expect(await second).toMatchObject({ outcome: "not sent", code: "cancelled" });
  waiting.print(["done"]);
  expect((await first).output).toBe("done");
  expect(rig.lines()).toEqual(["cc /", "slow"]);
});

describe("a failed login is told apart", () => {
  test("a wrong host key, with no login attempt", async () => {
    await using rig = await startRig({ settings: { hostKeySha256: [`SHA256:${"A".repeat(43)}`] } });
    const error = await failureOf(rig.run("stats"));
    expect(error).toMatchObject({
      outcome: "not sent",
      code: "host-key-mismatch",
      message: expect.stringContaining(rig.simulator.fingerprints[0]),
    });
    expect(rig.simulator.loginAttempts).toBe(0);
  });

  test("a wrong password, tried once until a person asks or it is corrected", async () => {
    await using rig = await startRig({ authMethods: ["password", "keyboard-interactive"] });
    rig.env.FIREWALL_PASSWORD = "not-the-password";
    expect(await failureOf(rig.run("stats"))).toMatchObject({ outcome: "not sent", code: "login-refused" });
    expect((await failureOf(rig.run("ha"))).message).toMatch(/^not sent \(login-refused\).*not tried again/);
    expect(rig.simulator.loginAttempts).toBe(1);
    await failureOf(rig.firewall.connect());
    expect(rig.simulator.loginAttempts).toBe(2);
    rig.env.FIREWALL_PASSWORD = rig.simulator.admin.password;
    expect((await rig.run("ha")).device).toBe("fw1");
  });

  test("no free slot, in the device's words", async () => {
    await using rig = await startRig({ maxSessions: 0 });
    expect(await failureOf(rig.run("stats"))).toMatchObject({
      outcome: "not sent",
      code: "session-refused",
      message: expect.stringContaining("Too many sessions"),
    });
    await waitUntil(() => rig.simulator.openConnections === 0);
  });
});
