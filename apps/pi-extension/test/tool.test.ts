import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { runPi, sampled, startRelay, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { call, EXTENSION, startRig } from "./rig.ts";

const ok = (pattern) => ({ isError: false, text: expect.stringMatching(pattern) });
const failed = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });

test.each(sampled(["current", "oldest"]))("reads, contexts, paging and failures on the %s Pi", async (version) => {
  await using rig = await startRig({ answers: { hang: (session) => session.write("partial\r\n") } });
  const { toolResults, events, code } = await rig.agent(
    [
      call("stats"),
      call("show OSPFInterface", { context: "OSPFProcess p1 > OSPFArea a1" }),
      call("delete IP4Address web_server", { context: "IPRuleSet nope" }),
      call("delete IP4Address web_server", { contxt: "IPRuleSet main" }),
      call("help userauth"),
      call("show NoSuchType"),
      call("hang", { timeoutMs: 1300 }),
      call("show PSK branch_psk"),
    ],
    version,
  );
  expect(toolResults).toMatchObject([
    ok(/^Uptime +: .*Fragbufs allocated : 32$/s),
    ok(/lan +lan_net/),
    failed(/^not sent \(context-failed\)/),
    failed(/contxt/),
    ok(/^(?!.*More \()(.*\n){21}/s),
    failed(/^rejected \(device-error\).*\nError: /),
    failed(/^outcome unknown \(timeout\).*partial.*diagnostics\.txt/s),
    ok(/PSKAscii: +\[REDACTED\]/),
  ]);
  expect(rig.lines().join()).not.toContain("delete");
  expect(JSON.stringify(events.filter(({ type }) => type === "tool_execution_update"))).toContain(
    "Running for 1 s\\npartial",
  );
  expect(JSON.stringify([events, rig.home.model.requests])).not.toMatch(/Glacier|Tundra/);
  expect(code).toBe(0);
});

test("a wrong host key stops the login before any attempt", async () => {
  await using rig = await startRig({ settings: { hostKeySha256: [`SHA256:${"A".repeat(43)}`] } });
  expect((await rig.agent([call("stats")])).toolResults).toMatchObject([failed(/^not sent \(host-key-mismatch\)/)]);
  expect(rig.simulator.loginAttempts).toBe(0);
});

test("a read on a warm connection costs one round trip, and Pi exits although the link then freezes", async () => {
  const seen = [];
  const answer = (session) => {
    seen.push(relay.roundTrips);
    session.print(["ok"]);
  };
  await using rig = await startRig({ answers: { ha: answer } });
  await using relay = await startRelay(rig.simulator.port);
  writeSettings(rig.settingsPath, { ...rig.simulator, port: relay.port });
  rig.home.model.turns.push(call("ha"), call("ha"), call("ha"), () => {
    relay.freeze();
    return "Done.";
  });
  const { code, stdout } = await runPi(rig.home, { args: [...EXTENSION, "-p", "go"] });
  expect([code, stdout.trim()]).toEqual([0, "Done."]);
  expect(seen.map((count) => count - seen[0])).toEqual([0, 1, 2]);
});

test("long output is capped, and saved whole and redacted in a private file", async () => {
  const rows = Array.from({ length: 700 }, (_, row) => `${row} Password=hush${row}`);
  const answers = { stats: (session) => session.print(rows), ha: (session) => session.print(["ö".repeat(20_000)]) };
  await using rig = await startRig({ answers });
  const [manyLines, oneLine] = (await rig.agent([call("stats"), call("ha")])).toolResults;
  expect(manyLines.text.split("\n")).toHaveLength(600);
  expect(Buffer.byteLength(oneLine.text)).toBeLessThanOrEqual(24_000);
  expect(oneLine.text).toMatch(/^ö{11000,}\n\[Output truncated/);
  const path = /\S+\.txt/.exec(manyLines.text)[0];
  expect([isAbsolute(path), statSync(dirname(path)).mode & 0o777, statSync(path).mode & 0o777]).toEqual([
    true,
    0o700,
    0o600,
  ]);
  expect(readFileSync(path, "utf8")).toBe(rows.join("\n").replace(/hush\d+/g, "[REDACTED]"));
});

test("the model gets one small tool and a skill, and loading touches neither settings nor firewall", async () => {
  await using rig = await startRig();
  writeFileSync(rig.settingsPath, "{ broken");
  const { code, stderr } = await rig.agent([]);
  expect([code, stderr, rig.simulator.loginAttempts]).toEqual([0, "", 0]);
  const [{ tools, messages }] = rig.home.model.requests;
  const ours = tools
    .map((tool) => tool.function)
    .filter(({ name }) => !["read", "bash", "edit", "write"].includes(name));
  expect(ours).toMatchObject([{ name: "clavister_command", parameters: { required: ["command"] } }]);
  const system = JSON.stringify(messages[0].content);
  const guidelines = system.split("\\n").filter((line) => line.includes("clavister_command"));
  // Under 750 tokens, at four characters each.
  expect(JSON.stringify(ours).length + guidelines.join().length).toBeLessThan(2700);
  expect(guidelines.join()).toMatch(/activate and commit as two calls of one batch/);
  expect(system).toContain("skills/clavister/SKILL.md");
});

test("with no settings, the error says how to create them", async () => {
  await using rig = await startRig();
  rmSync(rig.settingsPath);
  expect((await rig.agent([call("stats")])).toolResults).toMatchObject([
    failed(/^not sent \(no-config\).*\/clavister logins/),
  ]);
});

test.each(sampled(["current", "oldest"]))(
  "with several firewalls, the %s Pi learns their names and each result has one",
  async (version) => {
    await using rig = await startRig();
    await using branch = await startSimulator();
    rig.addFirewall("branch", branch);
    const turns = [
      call("ha", { firewall: "branch" }),
      call("about"),
      call("nonsense", { firewall: "branch" }),
      call("stats", { firewall: "brunch" }),
    ];
    expect((await rig.agent(turns, version)).toolResults).toMatchObject([
      ok(/^\[firewall: branch\]\nThis device/),
      ok(/^\[firewall: default\]\nClavister/),
      failed(/^\[firewall: branch\]\nrejected/),
      failed(/^not sent \(unknown-firewall\).*default, branch/),
    ]);
    expect(rig.lines()).toEqual(["about"]);
    expect(JSON.stringify(rig.home.model.requests[0].messages)).toContain(
      "parameter of clavister_command: default, branch",
    );
  },
);
