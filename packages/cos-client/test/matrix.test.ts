import { QUIRKS } from "@pi-clavister/cos-simulator";
import { SITES_TIME, sampled } from "@pi-clavister/test-kit";
import { beforeAll, expect, test, vi } from "vitest";
import { FirewallError } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

vi.setConfig({ maxConcurrency: 12, testTimeout: 180_000 });

// A device with legacy algorithms runs no scenario, so it would waste every pair in its row. The other two change
// what a command says, and not how it arrives.
const { algorithms: _, clockZone: _zone, statusLayouts: _layouts, ...SWITCHES } = QUIRKS;
const NAMES = Object.keys(SWITCHES);
const pairsOf = (row) =>
  Object.entries(row).flatMap((a, index, all) => all.slice(index + 1).map((b) => [a, b].sort().join("|")));

/** Greedy: each row starts from a pair that is still missing and adds the values that cover most. */
function pairwiseCover() {
  const missing = new Map();
  for (const [index, a] of NAMES.entries())
    for (const b of NAMES.slice(index + 1))
      for (const first of SWITCHES[a])
        for (const second of SWITCHES[b])
          missing.set(pairsOf({ [a]: first, [b]: second })[0], { [a]: first, [b]: second });
  const rows = [];
  while (missing.size > 0) {
    const row = { ...missing.values().next().value };
    for (const name of NAMES.filter((each) => !(each in row))) {
      const gain = (value) => pairsOf({ ...row, [name]: value }).filter((pair) => missing.has(pair)).length;
      row[name] = SWITCHES[name].reduce((best, value) => (gain(value) > gain(best) ? value : best));
    }
    for (const pair of pairsOf(row)) missing.delete(pair);
    rows.push(row);
  }
  return rows;
}

const LONG_COMMENT = "Malmö, why? ".repeat(40).trim();
const SCENARIO = [
  ["stats"],
  ["show IP4Address branch_net"],
  ["show IPPolicy", "IPRuleSet main"],
  ["show OSPFInterface", "OSPFProcess p1 > OSPFArea a1"],
  ["delete IP4Address web_server", "IPRuleSet nope"],
  ["help userauth"],
  ["help cc"],
  ["connections -show -num=45"],
  ["ping 192.0.2.10 -verbose"],
  ["time -sync"],
  ["traceroute 198.51.100.7 -maxhops=2"],
  ["show PSK branch_psk"],
  ["show NoSuchType"],
  [`add IP4Address new Address=192.0.2.7 Comments="${LONG_COMMENT}"`],
  ["show IP4Address new"],
  ["set Device Name=renamed"],
  ["show -changes"],
  ["show -errors"],
  ["activate"],
  ["ha"],
  ["commit"],
];

async function runScenario(quirks) {
  const settings = {
    encoding: quirks.encoding === "latin1" ? "latin1" : "utf-8",
    commandTimeoutMs: 60_000,
    connectTimeoutMs: 60_000,
    reconfigureWaitMs: 0,
    validationTimeoutMs: 600_000,
  };
  await using rig = await startRig({
    quirks,
    settings,
    condition: SITES_TIME,
    validationTimeoutMs: 600_000,
    reconfigureMs: 0,
  });
  const results = {};
  const ran = [];
  for (const [command, context] of SCENARIO) {
    rig.simulator.commands = [];
    results[command] = await rig.run(command, { context }).then(
      ({ output, lateOutput }) => ({ output, lateOutput }),
      (error) => (error instanceof FirewallError ? { outcome: error.outcome, code: error.code } : error),
    );
    // What activate and commit read as evidence depends on the device.
    // The first edit and the commit also fetch the configuration, for the history.
    const unasked = /^(activate|commit|delete .*)$/.test(command) ? /^(cc|show|scp -f) / : /^cc /;
    const lines = rig.simulator.commands.filter(({ line }) => line && !unasked.test(line));
    ran.push(...lines.map(({ line, context }) => [line, context]));
  }
  return { results, ran, device: rig.firewall.device, logins: rig.simulator.loginAttempts };
}

let reference;
beforeAll(async () => {
  reference = await runScenario({});
});

test("the reference run is right", () => {
  const { results, ran, device } = reference;
  expect(ran).toEqual(
    SCENARIO.filter(([, context]) => context !== "IPRuleSet nope").map(([line, context = ""]) => [line, context]),
  );
  expect(results["help cc"].output).toMatch(/^Device:\/> cc /m);
  expect(results["ping 192.0.2.10 -verbose"].output).toMatch(/^Sending.*Ping Results.*$/s);
  expect(results["show PSK branch_psk"].output).toContain("PSKAscii:  [REDACTED]");
  expect(results["show NoSuchType"]).toEqual({ outcome: "rejected", code: "device-error" });
  expect(results.commit.output).toBe("Committed changes.");
  expect(device).toBe("renamed");
});

test.concurrent.each(sampled(pairwiseCover().map((quirks, index) => [index + 1, quirks])))(
  "device %i gives the same results",
  async (_index, quirks) => {
    const expected = structuredClone(reference);
    if (quirks.timeoutSetting === "hidden") {
      expected.results.activate.output = expected.results.activate.output.replace("within 600 seconds", "soon");
    }
    if (quirks.activateSession === "dropped") {
      expected.results.activate = { outcome: "outcome unknown", code: "link-lost" };
      expected.logins += 1;
    }
    // Each of the two downloads takes a login of its own, and so does the shell after it.
    if (quirks.channels === "one") expected.logins += 4;
    if (quirks.secrets === "masked") {
      // The device itself draws a shorter rule above a shorter value.
      const psk = expected.results["show PSK branch_psk"];
      psk.output = psk.output.replace("-".repeat(17), "-".repeat(10));
    }
    if (quirks.errors === "unknown-wording") {
      expected.results["show NoSuchType"] = {
        output: expect.stringMatching(/^Nothing came of that \(.*NoSuchType.*\)\.$/),
        lateOutput: "",
      };
    }
    expect(await runScenario(quirks), JSON.stringify(quirks)).toEqual(expected);
  },
);

test("legacy algorithms are refused by name", async () => {
  await using rig = await startRig({ quirks: { algorithms: "legacy" } });
  const error = await failureOf(rig.run("stats"));
  expect(error).toMatchObject({ outcome: "not sent", code: "no-common-algorithm" });
  expect(error.message).toMatch(/diffie-hellman-group14-sha1.*Recommended/s);
});
