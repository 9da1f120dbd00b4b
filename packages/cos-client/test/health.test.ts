import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { startPair } from "@pi-clavister/cos-simulator";
import { TestClock, temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { afterEach, describe, expect, test, vi } from "vitest";
import { backUp, checkHealth, diffConfiguration, Fleet, isKnownRead } from "../src/index.ts";
import { PUBLISH, startDeployRig, THEIRS } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];
const CERTIFICATE =
  "MIIBMDCB46ADAgECAhQ4weEqNuL0sAkYOzabxtvLRG6fXzAFBgMrZXAwDjEMMAoGA1UEAwwDdnBuMB4XDTI3MDEwNDE4NTUxN1oXDTI3MDQxNDE4NTUxN1owDjEMMAoGA1UEAwwDdnBuMCowBQYDK2VwAyEAjNxNRb9kdBP5x9iP+J2aA4jS+sf8QAvE3qaTcaZqiwijUzBRMB0GA1UdDgQWBBSp2pAsqpiP1xONh++Rhj+Icb61FzAfBgNVHSMEGDAWgBSp2pAsqpiP1xONh++Rhj+Icb61FzAPBgNVHRMBAf8EBTADAQH/MAUGAytlcANBACGV2j/7PkMlCOTpiml3SAX5iuYtUvcDjhwthEUjgA1R6hOsHnAj2svau9BmEhEFtPeZYg2mmGezyjMy2TNClAY=";
const ENDS = Date.parse(new X509Certificate(Buffer.from(CERTIFICATE, "base64")).validTo);
const DEAD_PEER = "set IPsecTunnel branch_vpn RemoteEndpoint=198.51.100.99";

const setTime = (now) => vi.useFakeTimers({ toFake: ["Date"], now, shouldAdvanceTime: true });
afterEach(() => vi.useRealTimers());

/** The checks that are not ok, by name. */
async function faultsOf(firewall) {
  const { checks } = await checkHealth(firewall);
  const faults = checks.filter(({ status }) => status !== "ok");
  return Object.fromEntries(faults.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
}

async function startBackedUp(options) {
  const rig = await startDeployRig(options);
  await backUp(rig.firewall);
  return Object.assign(rig, { faults: () => faultsOf(rig.firewall) });
}

test("a sound firewall passes every check, by reads alone and for an auditor too", async () => {
  await using rig = await startBackedUp({ account: "auditor" });
  rig.simulator.commands = [];
  const { status, checks, measures } = await checkHealth(rig.firewall);
  expect([status, checks.length, checks.filter((check) => check.status !== "ok")]).toEqual(["ok", 14, []]);
  expect(measures).toMatchObject({ uptimeSeconds: 274_542, cpuPercent: 2, connections: 8, connectionLimit: 256_000 });
  expect(rig.lines().filter((line) => !isKnownRead(line))).toEqual(["cc /", "scp -f config.bak"]);
  expect(rig.lines()).toHaveLength(10);
});

test("each reading turns its own check, at its threshold", async () => {
  setTime(Date.UTC(2030, 0, 1));
  await using rig = await startBackedUp();
  const sound = { ...rig.simulator.condition };
  for (const [condition, faults] of [
    [{ uptimeSeconds: 86_400, cpuPercent: 79, connections: 204_799, clockOffsetMs: 100_000 }, {}],
    [{ uptimeSeconds: 3 * 3600 }, { restart: "warning: restarted 3 hours ago" }],
    [{ cpuPercent: 80 }, { load: "warning: CPU load is 80%" }],
    [{ cpuPercent: 100 }, { load: "critical: CPU load is 100%" }],
    [{ connections: 204_800 }, { connections: "warning: 204800 of 256000 connections are in use" }],
    [{ connections: 250_000 }, { connections: "critical: 250000 of 256000 connections are in use" }],
    [{ clockOffsetMs: -7 * MINUTE }, { clock: "warning: clock is 7 minutes slow" }],
    [{ clockOffsetMs: 60 * MINUTE }, { clock: "warning: clock is 60 minutes fast" }],
    [{ clockOffsetMs: 3 * DAY }, { clock: "critical: clock is 3 days fast" }],
    [{ licenceEnds: "2030-01-20" }, { licence: "warning: licence expires in 20 days" }],
    [{ licenceEnds: "2029-12-28" }, { licence: "critical: licence expired 3 days ago" }],
    [{ licenceState: "Revoked" }, { licence: "unknown: licence could not be read in full" }],
    [{ licenceState: "Local lockdown mode" }, { licence: "critical: licence is in local lockdown mode" }],
  ]) {
    Object.assign(rig.simulator.condition, sound, condition);
    expect(await rig.faults()).toEqual(faults);
  }
});

test.each([
  [31, {}],
  [20, { certificates: "warning: certificate vpn_gw expires in 20 days" }],
  [6, { certificates: "critical: certificate vpn_gw expires in 6 days" }],
  [-2.1, { certificates: "critical: certificate vpn_gw expired 2 days ago" }],
])("a certificate with %d days left", async (days, faults) => {
  setTime(ENDS - days * DAY);
  await using rig = await startBackedUp({ configuration: [`add Certificate vpn_gw CertificateData=${CERTIFICATE}`] });
  expect(await rig.faults()).toEqual(faults);
});

test.each(["current", "standard", "hidden"])("a clock in another zone, printed as %s", async (clockZone) => {
  await using rig = await startDeployRig({ quirks: { clockZone } });
  const clockOf = async (clockOffsetMs) => {
    Object.assign(rig.simulator.condition, { clockOffsetMs });
    return (await faultsOf(rig.firewall)).clock;
  };
  for (const zone of [
    "Timezone=GMTminus5",
    "Timezone=GMTplus10 DSTEnabled=Yes DSTStartMonth=October DSTStartDay=4 DSTEndMonth=April DSTEndDay=5",
    "Location=Europe/Stockholm",
    "Location=Australia/Adelaide",
  ]) {
    rig.simulator.commitAlone([`set DateTime ${zone}`]);
    for (const month of [0, 6]) {
      setTime(Date.UTC(2030, month, 15));
      expect([zone, month, await clockOf(0), await clockOf(-60 * MINUTE)]).toEqual([
        zone,
        month,
        undefined,
        "warning: clock is 60 minutes slow",
      ]);
    }
  }
});

test("a clock whose zone or summer time is not told is unknown, unless it is wrong either way", async () => {
  setTime(Date.UTC(2030, 6, 15));
  await using rig = await startBackedUp({
    quirks: { clockZone: "hidden" },
    configuration: ["set DateTime Timezone=GMTplus1 DSTEnabled=Yes"],
  });
  expect((await rig.faults()).clock).toMatch(/^unknown: .*right only if it keeps summer time/);
  rig.simulator.condition.clockOffsetMs = 5 * 60 * MINUTE;
  expect((await rig.faults()).clock).toMatch(/^warning: /);
  rig.simulator.commitAlone(["set DateTime Timezone=Elsewhere"]);
  expect((await rig.faults()).clock).toMatch(/^unknown: .*unknown time zone/);
});

test("layouts that are not known, and a refused download, are unknown and raise no alarm", async () => {
  await using rig = await startBackedUp({ quirks: { statusLayouts: "unknown" } });
  const unknownOf = async () => {
    const { status, checks } = await checkHealth(rig.firewall);
    return `${status}: ${checks.flatMap((check) => (check.status === "unknown" ? check.name : [])).join(" ")}`;
  };
  expect(await unknownOf()).toBe("ok: firmware restart load connections clock licence tunnels");
  rig.answers["scp -f config.bak"] = (session) => session.close();
  expect(await unknownOf()).toBe(
    "ok: firmware restart load connections ha clock activation certificates drift licence tunnels",
  );
});

test("a firewall that refuses new logins is critical, although a connection was kept", async () => {
  await using rig = await startBackedUp({ quirks: { lockedOutSessions: "kept" } });
  await rig.run("stats");
  rig.simulator.lockOut("now");
  const { status, checks } = await checkHealth(rig.firewall);
  expect([status, ...new Set(checks.map((check) => check.status))]).toEqual(["critical", "critical", "unknown"]);
});

test("a missing password is no verdict on the firewall", async () => {
  await using rig = await startDeployRig();
  delete rig.env.FIREWALL_PASSWORD;
  expect((await failureOf(checkHealth(rig.firewall))).code).toBe("no-credential");
});

test("one read that is cut off costs its own checks, and a second ends the reading", async () => {
  await using rig = await startBackedUp();
  rig.answers.time = (session) => session.close();
  expect(await rig.faults()).toEqual({ clock: "unknown: clock could not be read" });
  rig.answers.stats = (session) => session.close();
  expect((await rig.faults()).login).toBe("warning: stopped answering after the login (link-lost)");
  expect(rig.lines().at(-1)).toBe("stats");
});

test("a backup that is missing is unknown, and one that is old is a warning", async () => {
  await using rig = await startDeployRig();
  expect(await faultsOf(rig.firewall)).toEqual({
    backup: expect.stringMatching(/^unknown/),
    drift: expect.stringMatching(/^unknown/),
  });
  await backUp(rig.firewall);
  await rig.clock.advance(9 * DAY);
  expect(await faultsOf(rig.firewall)).toEqual({ backup: "warning: last backup is 9 days old" });
});

test("others' changes stay in view until a backup, and ours never count", async () => {
  await using rig = await startBackedUp();
  await rig.deploy(PUBLISH);
  expect(await rig.faults()).toEqual({});
  rig.simulator.console([THEIRS, "activate", "commit"]);
  const drift = { drift: "warning: 1 object changed elsewhere since the last backup (IP4Address theirs)" };
  expect(await rig.faults()).toEqual(drift);
  await rig.deploy("add IP4Address later Address=192.0.2.9");
  expect(await rig.faults()).toEqual(drift);
  expect((await diffConfiguration(rig.firewall, { outside: true })).changes).toHaveLength(1);
  await backUp(rig.firewall);
  expect(await rig.faults()).toEqual({});
});

test.each(["committed", "pending"])(
  "pending edits are no drift, where config.bak holds what is %s",
  async (backupHolds) => {
    await using rig = await startBackedUp({ quirks: { backupHolds } });
    rig.simulator.console([THEIRS, "add PSK other"]);
    const { pending, drift = "" } = await rig.faults();
    expect([pending, drift.split(":")[0]]).toEqual([
      "warning: 2 edits are pending",
      backupHolds === "pending" ? "unknown" : "",
    ]);
  },
);

test("an open activation is seen, whoever made it, and its maker is still told of the rollback", async () => {
  await using rig = await startBackedUp({ quirks: { pendingList: "until-activate" } });
  rig.simulator.console([THEIRS, "activate"]);
  expect(await rig.faults()).toEqual({ activation: "warning: an activation waits for its commit" });
  rig.simulator.console(["cancel"]);
  await rig.run(THEIRS);
  await rig.run("activate");
  expect((await rig.faults()).activation).toMatch(/^warning: .*rolled back in \d+ seconds/);
  await rig.clock.advance(40_000);
  expect((await rig.faults()).activation).toMatch(/^warning: .*ran out/);
  expect((await rig.run("stats")).alert).toMatch(/^rolled back/);
});

describe("a tunnel without an association", () => {
  test.each([
    ["that should always be up", `${DEAD_PEER} AutoEstablish=Yes`, { tunnels: "critical: tunnel branch_vpn is down" }],
    ["that opens on demand", DEAD_PEER, { tunnels: "unknown: tunnel branch_vpn is idle or down" }],
    ["for roaming clients", "set IPsecTunnel branch_vpn RemoteEndpoint=all-nets", {}],
    ["that is disabled", `${DEAD_PEER} AutoEstablish=Yes -disable`, {}],
  ])("%s", async (_name, line, faults) => {
    await using rig = await startBackedUp({ configuration: [line] });
    expect(await rig.faults()).toEqual(faults);
  });

  test("is not called down if the list, or its name, may be cut", async () => {
    const more = Array.from(
      { length: 25 },
      (_, at) =>
        `add IPsecTunnel t${at} RemoteEndpoint=198.51.100.${at + 10} LocalNetwork=lan_net RemoteNetwork=10.${100 + at}.0.0/16 AutoEstablish=Yes`,
    );
    await using rig = await startBackedUp({ configuration: ["set IPsecTunnel branch_vpn AutoEstablish=Yes", ...more] });
    expect(await rig.faults()).toEqual({});
    const whole = rig.simulator.console(["ipsecstats -num=99"]);
    rig.answers["ipsecstats -num=10000"] = (session) =>
      session.print(whole.replace("branch_vpn", "branch_...").split("\n"));
    expect(await rig.faults()).toEqual({ tunnels: "unknown: tunnel branch_vpn is in an unknown state" });
    rig.answers["ipsecstats -num=10000"] = (session) => session.print(["Error: Unknown option."]);
    expect((await rig.faults()).tunnels).toMatch(/^unknown: tunnels t19, /);
  });
});

describe("an HA pair", () => {
  async function startPairRig(options) {
    const pair = await startPair({ reconfigureMs: 0, clock: new TestClock(), ...options });
    const directory = temporaryDirectory();
    const path = join(directory.path, "clavister.json");
    const env = { ...writeSettings(path, pair.master, { haPeer: "second" }), CLAVISTER_STATE_DIR: directory.path };
    writeSettings(join(directory.path, "clavister.d/second.json"), pair.slave, { haPeer: "default" });
    const fleet = new Fleet(path, { env });
    for (const { firewall } of await fleet.all()) await backUp(firewall);
    return {
      ...pair,
      faults: async (name) => faultsOf((await fleet.get(name)).firewall),
      async [Symbol.asyncDispose]() {
        await fleet.close();
        await pair.close();
        directory[Symbol.dispose]();
      },
    };
  }

  test("is well on both nodes, though the inactive one has no tunnel up, until they differ", async () => {
    await using rig = await startPairRig({ configuration: ["set IPsecTunnel branch_vpn AutoEstablish=Yes"] });
    expect([await rig.faults(), await rig.faults("second")]).toEqual([{}, {}]);
    rig.slave.condition.firmware = "14.00.09.01-1";
    rig.slave.commitAlone([THEIRS]);
    expect(await rig.faults()).toEqual({
      firmware: "warning: firmware is cOS Core 15.00.00.00-00000, and the peer's cOS Core 14.00.09.01-1",
      ha: "warning: HA nodes differ in IP4Address theirs",
    });
    rig.master.commitAlone([THEIRS, "set HighAvailability Sync=No"]);
    expect((await rig.faults()).ha).toBe("warning: HA synchronisation is off");
    rig.master.commitAlone(["set HighAvailability Enabled=No"]);
    expect((await rig.faults()).ha).toBe("warning: HA is off, but the settings name an haPeer");
  });

  test("a peer that only we cannot reach is unknown, and a dead one is critical", async () => {
    await using rig = await startPairRig();
    rig.slave.lockOut("now");
    expect((await rig.faults()).ha).toMatch(/^unknown: HA peer could not be read/);
    await rig.slave.close();
    expect(await rig.faults()).toEqual({
      ha: "critical: HA peer is dead",
      firmware: "unknown: peer's firmware could not be read",
    });
  });

  test("two active nodes are critical", async () => {
    const lines = [
      "This device is a HA SLAVE",
      "This device is currently Active (for 2m 3s)",
      "HA cluster peer is ALIVE",
    ];
    await using rig = await startPairRig({
      slave: { intercept: (line, session) => line === "ha" && !session.print(lines) },
    });
    expect(await rig.faults()).toEqual({ ha: "critical: both HA nodes are active" });
  });
});
