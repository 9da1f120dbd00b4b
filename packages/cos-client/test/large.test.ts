import { largeConfiguration, QUIRKS } from "@pi-clavister/cos-simulator";
import { expect, test, vi } from "vitest";
import { applyChanges, parseScript, runScript } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

const paged = (pagerMarker = "numbered") => ({ pager: "everywhere", pagerMarker });
const play = (rig, lines) => runScript(rig.firewall, parseScript(lines.join("\n")), { onResult() {} });

test("a paged list of 20,000 rules arrives whole", async () => {
  const configuration = largeConfiguration({ rules: 20_000, addresses: 100 });
  await using rig = await startRig({ configuration, quirks: paged() });
  const { output } = await rig.run("show IPPolicy", { context: "IPRuleSet main" });
  expect(output.length).toBeGreaterThan(1_000_000);
  expect(output === rig.simulator.console(["cc IPRuleSet main", "show IPPolicy"])).toBe(true);
});

test("2,100 added addresses are applied", async () => {
  await using rig = await startRig({ quirks: paged(), settings: { reconfigureWaitMs: 0 } });
  await play(rig, largeConfiguration({ rules: 0, addresses: 2100 }));
  expect((await applyChanges(rig.firewall, { confirm: async () => true })).status).toBe("committed");
  expect(rig.simulator.committedXml.match(/ Name="host\d+"/g)).toHaveLength(2100);
});

test.each(QUIRKS.echo)("a script adds a group of 10,000 members when the echo is %s", async (echo) => {
  await using rig = await startRig({
    configuration: largeConfiguration({ rules: 0, addresses: 10_000 }),
    quirks: { echo },
  });
  const members = Array.from({ length: 10_000 }, (_, number) => `host${number}`).join(",");
  await play(rig, [`add IP4Group all Members="${members}"`]);
  expect((await rig.run("show IP4Group all")).output.includes(`${members}\n`)).toBe(true);
});

test.each(QUIRKS.pagerMarker)("a page with the marker %s costs one round trip and no wait", async (marker) => {
  const rows = Array.from({ length: 2000 }, (_, row) => `row ${row}`);
  await using rig = await startRig({ quirks: paged(marker), answers: { "show X": (session) => session.print(rows) } });
  await rig.run("stats");
  const before = rig.relay.roundTrips;
  using timers = vi.spyOn(globalThis, "setTimeout");
  expect((await rig.run("show X")).output).toBe(rows.join("\n"));
  expect(rig.relay.roundTrips - before).toBe(100);
  // The deadline's timer is far longer than any wait for silence.
  const waits = timers.mock.calls.filter(([, delayMs]) => delayMs <= 2500);
  // A page that arrives in two pieces starts a timer, which its rest cancels.
  expect(waits.length).toBeLessThan(5);
});

/** Its lines are made as they are asked for, and never run out. */
const endlessly = (line) => (session) =>
  session.print({ length: Number.MAX_SAFE_INTEGER, slice: (start, end) => Array(end - start).fill(line) });

test("an endless pager ends at 16 MiB", async () => {
  await using rig = await startRig({ quirks: paged("dashes"), answers: { "show X": endlessly("row ".repeat(500)) } });
  const { code, details } = await failureOf(rig.run("show X"));
  expect([code, Math.floor(details.diagnostics.bytes / 2 ** 20)]).toEqual(["too-many-bytes", 16]);
});

test("an endless pager ends at an explicit timeout", async () => {
  await using rig = await startRig({ quirks: paged(), roundTripMs: 10, answers: { "show X": endlessly("row") } });
  expect((await failureOf(rig.run("show X", { timeoutMs: 500 }))).code).toBe("timeout");
});

test("pages renew the default timeout, so a read may take longer than it", async () => {
  const answers = { "show X": (session) => session.print(Array(20 * 30).fill("row")) };
  await using rig = await startRig({
    quirks: paged(),
    roundTripMs: 100,
    settings: { commandTimeoutMs: 2000 },
    answers,
  });
  expect((await rig.run("show X")).output.split("\n")).toHaveLength(600);
});
