import { expect, test } from "vitest";
import { examine, formatChecks } from "../src/index.ts";
import { startRig } from "./rig.ts";

const statuses = (checks) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));
const reportOf = (checks) => formatChecks(checks, "1.0.0").split("\nReport, safe to paste")[1];

test("a healthy device passes, on read-only commands, and the report identifies nobody", async () => {
  const answers = {
    "show NoSuchType": (session) => session.print(["Error: auditor on acme-hq at 192.0.2.1: no such type"]),
  };
  await using rig = await startRig({ account: "auditor", name: "acme-hq", answers });
  const checks = await examine(rig.firewall);
  expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual(
    [
      "Reachability",
      "Algorithms",
      "Host key",
      "Login",
      "Prompt",
      "Echo",
      "Firmware",
      "Pager",
      "Error wording",
      "Model",
      "Round trip",
    ].map((name) => `${name} ok`),
  );
  expect(rig.lines().filter((line) => !/^(cc \/$|show |help |about$|scp -f )/.test(line))).toEqual([]);
  expect(reportOf(checks)).toMatch(
    /SSH-2\.0-1\n.*cOS Core 15\.00.*--- More \(1\/\d\) ---.*Error: <name> on <name> at <address>/s,
  );
  expect(reportOf(checks)).not.toMatch(/acme|auditor|127\.0|192\.0|SHA256:|Fjord/);
});

test("unusual firmware is described", async () => {
  await using rig = await startRig({ quirks: { errors: "unknown-wording", echo: "clipped" } });
  const checks = await examine(rig.firewall);
  expect(statuses(checks)).toMatchObject({ "Error wording": "warning", Echo: "warning", Pager: "ok" });
  expect(reportOf(checks)).toContain("Nothing came of that");
});

test("what a failed read printed stays out of the report", async () => {
  await using rig = await startRig({ settings: { commandTimeoutMs: 1000 }, answers: { about: "Licensed to Acme" } });
  expect(reportOf(await examine(rig.firewall))).toMatch(/Firmware: failed, timeout(?!.*Acme)/s);
});

test("a pager that it does not know fails one check, and its marker is in the report", async () => {
  await using rig = await startRig({
    settings: { commandTimeoutMs: 1000 },
    answers: { "help userauth": "text\r\n<<< fw1 page 1 >>>" },
  });
  const checks = await examine(rig.firewall);
  expect(statuses(checks)).toMatchObject({ Pager: "failed", "Round trip": "ok" });
  expect(reportOf(checks)).toContain("<<< <name> page <n> >>>");
});

test.each([
  [{ quirks: { algorithms: "legacy" } }, "Algorithms", "diffie-hellman-group14-sha1"],
  [{ settings: { hostKeySha256: [`SHA256:${"A".repeat(43)}`] } }, "Host key", "host-key-mismatch"],
  [{ settings: { username: "nobody" } }, "Login", "login-refused"],
  [{ answers: { "cc /": (session) => session.close() } }, "Prompt", "link-lost"],
  [{ maxSessions: 0 }, "Prompt", "session-refused"],
])("%j fails at its own stage and skips the rest", async (options, stage, reported) => {
  await using rig = await startRig(options);
  const checks = await examine(rig.firewall);
  expect(checks.map(({ status }) => status).join(" ")).toMatch(/^(ok )+failed( skipped)+$/);
  expect(statuses(checks)[stage]).toBe("failed");
  expect(reportOf(checks)).toContain(reported);
  expect(reportOf(checks)).not.toMatch(/127\.0|SHA256:|nobody/);
});

test.each(["admin-Winter-77", 'Tun"dra-Heron'])(
  "the password %s stays out, wherever the wording is cut",
  async (password) => {
    const answers = {
      "show NoSuchType": (session) => session.print([`Error: ${password} ${"x".repeat(170)} ${password}`]),
    };
    await using rig = await startRig({ admin: { username: "admin", password }, answers });
    expect(formatChecks(await examine(rig.firewall), "1.0.0")).not.toMatch(/Wint|dra-/);
  },
);

test("a stray log line stays out of the report", async () => {
  const stray = "login by carol from jump.acme.example";
  const answers = {
    "show NoSuchType": (session) => session.print([stray, "Error: unknown type NoSuchType"]),
    "help userauth": `text\r\n${stray}`,
  };
  await using rig = await startRig({ answers, settings: { commandTimeoutMs: 1000 } });
  expect(reportOf(await examine(rig.firewall))).toMatch(/^(?!.*carol).*unknown type NoSuchType/s);
});
