import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatReport } from "../src/index.ts";
import { diagnosticsPath, failureOf, hangUpAfter, startRig } from "./rig.ts";

const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";

test("stored secrets are redacted in every layout that the device has, and their neighbours stay", async () => {
  await using rig = await startRig({ quirks: { packets: "random", colours: true, pager: "everywhere" } });
  const results = await Promise.all([
    rig.run("show PSK"),
    rig.run("show PSK branch_psk"),
    rig.run("script -create -show"),
    rig.run("show User", { context: "LocalUserDatabase AdminUsers" }),
    rig.run("show User auditor", { context: "LocalUserDatabase AdminUsers" }),
  ]);
  expect(JSON.stringify(results)).not.toMatch(/Glacier|Lynx|Tundra|Fjord|Otter/);
  expect(results[2].output).toMatch(/PSKAscii="?\[REDACTED\].*PSK=branch_psk/s);
});

test("a secret split by packets, colours and a page break is redacted", async () => {
  const lines = [
    ...Array(19).fill("filler"),
    " Password: first\x1b[0m-half",
    "           second-half",
    "   Groups: administrators",
  ];
  await using rig = await startRig({
    quirks: { packets: "byte", pager: "everywhere" },
    answers: { stats: (session) => session.print(lines) },
  });
  const { output, pagesAdvanced } = await rig.run("stats");
  expect(pagesAdvanced).toBe(1);
  expect(output).not.toMatch(/first|half/);
  expect(output).toContain("Groups: administrators");
});

test("the login password and a typed secret are masked wherever the device repeats them", async () => {
  const command = 'set PSK branch_psk PSKAscii="typed key 77"';
  await using rig = await startRig({
    answers: { [command]: (session) => session.print(["Error: typed key 77 is too like Tundra-Heron-4821"]) },
  });
  expect((await failureOf(rig.run(command))).report.output).toBe("Error: [REDACTED] is too like [REDACTED]");
});

test("a login password that is also the device's name does not break the framing", async () => {
  await using rig = await startRig({ admin: { username: "ops", password: "fw1" } });
  expect(await rig.run("ha")).toMatchObject({ device: "[REDACTED]", output: expect.stringContaining("HA") });
});

test("an unfinished key block reaches neither the progress, the tail nor the capture", async () => {
  await using rig = await startRig({
    answers: { stats: `before\r\n-----BEGIN PRIVATE KEY-----\r\n${`${KEY_LINE}\r\n`.repeat(100)}MIIEvQ` },
  });
  await rig.run("ha");
  const progress = [];
  const error = await failureOf(
    rig.firewall.run({ command: "stats", timeoutMs: 1800 }, { onProgress: ({ output }) => progress.push(output) }),
  );
  const capture = readFileSync(diagnosticsPath(error), "utf8");
  expect([progress[0], capture]).toEqual([expect.stringContaining("before"), expect.stringContaining("before")]);
  expect(JSON.stringify([progress, error, error.message, capture])).not.toContain("MIIEvQ");
});

test("a known secret that the link cuts in half is masked", async () => {
  await using rig = await startRig({
    answers: { stats: hangUpAfter("last login used Tundra-Her") },
  });
  expect((await failureOf(rig.run("stats"))).report.output).toMatch(/used \[REDACTED\]$/);
});

test("late output is redacted, also by what the command before had typed", async () => {
  await using rig = await startRig();
  await rig.run("set PSK branch_psk PSKAscii=typed-key-77");
  rig.answers["cc /"] = (session) => session.print(["audit: key is now typed-key-77, Community=hush"]);
  const text = formatReport(await rig.run("reject -all"));
  expect(text).toContain("audit: key is now [REDACTED], Community=[REDACTED]");
});
