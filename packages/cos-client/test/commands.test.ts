import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatReport } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

test("it connects on first use, once, even for simultaneous first calls", async () => {
  await using rig = await startRig();
  await rig.firewall.settings();
  expect(rig.relay.accepted).toBe(0);
  const [stats, ha] = await Promise.all([rig.run("stats"), rig.run("ha")]);
  expect(stats.output).toMatch(/^Uptime +: .*Fragbufs allocated : 32$/s);
  expect(formatReport(ha)).toBe(ha.output);
  expect(rig.lines()).toEqual(["cc /", "stats", "ha"]);
  expect(rig.simulator.loginAttempts).toBe(1);
  expect(rig.firewall.device).toBe("fw1");
});

test("connect sends no command", async () => {
  await using rig = await startRig();
  await rig.firewall.connect();
  await rig.firewall.connect();
  expect([rig.firewall.device, rig.lines(), rig.relay.accepted]).toEqual(["fw1", [], 1]);
});

test("round trips on a warm connection", async () => {
  await using rig = await startRig();
  await rig.run("about");
  const cost = async (command, context) => {
    rig.relay.roundTrips = 0;
    const { pagesAdvanced } = await rig.run(command, { context });
    return rig.relay.roundTrips - pagesAdvanced;
  };
  expect(await cost("stats")).toBe(1);
  expect(await cost("connections -show -num=2500")).toBe(1);
  expect(await cost("help userauth")).toBe(1);
  // The first edit saves the configuration.
  expect(await cost("add IP4Address first Address=192.0.2.6")).toBe(10);
  expect(await cost("add IP4Address a Address=192.0.2.7")).toBe(2);
  expect(await cost("show IPPolicy", "IPRuleSet main")).toBe(2);
  expect(await cost("show IPPolicy", "IPRuleSet main")).toBe(3);
  expect(await cost("stats")).toBe(2);
  expect(await cost("set IPPolicy lan_ping Comments=x", "IPRuleSet main")).toBe(3);
});

describe("contexts", () => {
  test("concurrent calls each run in their own", async () => {
    await using rig = await startRig();
    const contexts = ["IPRuleSet main", "OSPFProcess p1 > OSPFArea a1", "", "RoutingTable main"];
    await Promise.all(contexts.map((context) => rig.run("show", { context })));
    expect(rig.simulator.commands.filter(({ line }) => line === "show").map(({ context }) => context)).toEqual(
      contexts,
    );
  });

  test("a cc does not carry over to the next call", async () => {
    await using rig = await startRig();
    expect((await rig.run("cc IPRuleSet main")).context).toBe("/main");
    await rig.run("show");
    expect(rig.simulator.commands.at(-1)).toMatchObject({ line: "show", context: "" });
  });

  test.each([
    ["IPRuleSet nope", {}],
    ["OSPFProcess p1 > OSPFArea nope", {}],
    ["IPRuleSet nope", { quirks: { errors: "unknown-wording" } }],
    ["IPRuleSet nope", { quirks: { packets: "byte" } }],
    ["OSPFProcess p1 > OSPFArea out", { answers: { "cc OSPFArea out": (session) => session.execute("cc") } }],
    ["IPRuleSet mute", { answers: { "cc IPRuleSet mute": (session) => session.prompt() } }],
  ])("the command is not sent if %s is not entered (%j)", async (context, options) => {
    await using rig = await startRig(options);
    const error = await failureOf(rig.run("delete IP4Address web_server", { context }));
    expect(error.message).toMatch(/^not sent \(context-failed\)/);
    expect(rig.lines().filter((line) => !/^(?:cc|show|scp -f) /.test(line))).toEqual([]);
  });

  test("a reset that does not reach the root leads to a new login", async () => {
    await using rig = await startRig({ answers: { "cc /": (session) => session.prompt() } });
    await rig.run("cc IPRuleSet main");
    await rig.run("show");
    expect(rig.simulator.commands.at(-1)).toMatchObject({ line: "show", context: "", connection: 2 });
  });
});

test.each([
  [{ command: "" }, "bad-command"],
  [{ command: "stats\nactivate" }, "bad-command"],
  [{ command: "x".repeat(2049) }, "bad-command"],
  [{ command: "show", context: "IPRuleSet\tmain" }, "bad-command"],
  [{ command: "stats", timeoutMs: Number.NaN }, "bad-command"],
  [{ command: 'set PSK branch_psk PSKAscii="[REDACTED]"' }, "placeholder"],
  [{ command: "set PSK branch_psk PSKAscii=“Winter-Key-991”" }, "bad-command"],
  ...["$PSK", `$\{PSK}`, "$env:PSK", "%PSK%", "$1", "'$PSK'"].map((value) => [
    { command: `set PSK p PSKAscii=${value}` },
    "placeholder",
  ]),
])("bad input is refused before any connection: %j", async (request, code) => {
  await using rig = await startRig();
  expect(await failureOf(rig.firewall.run(request))).toMatchObject({ outcome: "not sent", code });
  expect(rig.relay.accepted).toBe(0);
});

test.each(['PSKAscii="$PSK"', "PSKAscii=pa$$w0rd", "Comments=$HOME"])("%s is sent as typed", async (property) => {
  await using rig = await startRig();
  expect((await rig.run(`set PSK branch_psk ${property}`)).output).toMatch(/^Modified/);
});

test("a character that Latin-1 would turn into Enter is refused", async () => {
  await using rig = await startRig({ settings: { encoding: "latin1" } });
  expect((await failureOf(rig.run("stats\u010dactivate"))).message).toContain("Latin-1");
});

test("bytes in another encoding are flagged", async () => {
  await using rig = await startRig({ quirks: { encoding: "latin1" } });
  const { output, notes } = await rig.run("show IP4Address branch_net");
  expect(output).toContain("Malm\ufffd");
  expect(notes).toEqual([expect.stringContaining('"encoding": "latin1"')]);
});

test("a device error is quoted, and the connection is kept", async () => {
  await using rig = await startRig({ account: "auditor" });
  const error = await failureOf(rig.run("delete IP4Address web_server"));
  expect(error.message).toMatch(/^rejected \(device-error\): .*\nError: /);
  await rig.run("stats");
  expect(rig.relay.accepted).toBe(1);
});

test("activate reminds of the commit, which is owed until it is sent", async () => {
  await using rig = await startRig({ settings: { reconfigureWaitMs: 50 } });
  await rig.run("add IP4Address a Address=192.0.2.7");
  expect(rig.firewall.commitDueAt).toBeUndefined();
  expect((await rig.run("activate")).notes).toEqual([expect.stringMatching(/^A commit is owed: (30|2\d) s left/)]);
  expect(rig.firewall.commitDueAt).toBeGreaterThan(Date.now());
  await rig.run("commit");
  expect(rig.firewall.commitDueAt).toBeUndefined();
});

test("a question mark is sent where it is inert, and stopped where it is a key", async () => {
  await using inert = await startRig();
  await inert.run("show ?").catch(() => {});
  expect(inert.lines()).toContain("show ?");
  await using key = await startRig({ quirks: { questionMark: "key" } });
  expect(await failureOf(key.run("activate ?"))).toMatchObject({ outcome: "not sent", code: "line-rewritten" });
  await key.run("stats");
  expect(key.lines()).toEqual(["cc /", "cc /", "stats"]);
});

test("settings are kept until a reload, and a broken file does not lock later calls", async () => {
  await using rig = await startRig();
  const { path, port, hostKeySha256, auth } = await rig.firewall.settings();
  writeFileSync(path, "{");
  await rig.run("stats");
  await rig.firewall.reload();
  expect(await failureOf(rig.run("stats"))).toMatchObject({ outcome: "not sent", code: "bad-config" });
  writeFileSync(path, JSON.stringify({ host: "127.0.0.1", port, username: "admin", hostKeySha256, auth }));
  expect((await rig.run("stats")).device).toBe("fw1");
});
