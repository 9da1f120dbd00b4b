import { expect, test } from "vitest";
import { clockIn } from "../src/reading/clock.ts";
import { parseAssociations, parseFirmware, parseHa, parseLicence, parseStats } from "../src/reading/vitals.ts";

test("stats are read by label, and what is worded otherwise is left out", () => {
  expect(parseStats("Uptime   : 1 day, 02:03:04\nCPU Load : 7%, 41%\nConnections : 12 out of 4000")).toEqual({
    uptimeSeconds: 93_784,
    cpuPercent: 41,
    connections: { open: 12, limit: 4000 },
  });
  expect(parseStats("Uptime : 2 years, 3 days, 01:00:00\nCPU Load : high\nConnections : 900 out of 256,000")).toEqual(
    {},
  );
});

test.each([
  ["\nD-Link Firewall 2.40.01.08-17753  \nCopyright 1996-2012", "Firewall 2.40.01.08-17753"],
  ["QuickSec version 2.1", undefined],
])("the firmware in %j", (output, firmware) => expect(parseFirmware(output)).toBe(firmware));

test.each([
  [
    "This device is a HA MASTER\nThis device is currently INACTIVE\nHA cluster peer is DEAD",
    { role: "master", isActive: false, isPeerAlive: false },
  ],
  ["This device is a HA SLAVE\nHA cluster peer is NOT ALIVE", { role: "slave" }],
  ["HA is not enabled", "standalone"],
  ["Cluster: fine", undefined],
  ["Standalone : No", undefined],
  ["HA cluster peer is currently ACTIVE\nThis device is currently INACTIVE", { isActive: false }],
])("the HA state in %j", (output, state) => expect(parseHa(output)).toEqual(state));

test.each([
  ["Issued date: 2020-01-01\nExpires: 2031-02-03 00:00:00\nIDP valid until: 2021-01-01", { ends: "2031-02-03" }],
  ["Demo mode: No\nSeconds until reduced functionality mode: -1\nNot in lockdown mode", {}],
  ["Demo mode : Yes", { restriction: "demo" }],
  ["Running in reduced functionality mode.", { restriction: "reduced functionality" }],
  ["Expiration date: 2031-13-40", { isUnclear: true }],
  ["Status: Running normally\nExpires: 01/02/2020", { runsNormally: true, isUnclear: true }],
  ["Status: Running normally\nExpires: Never", { runsNormally: true }],
  ["Status: Revoked\nExpires: 2031-02-03", { ends: "2031-02-03", isUnclear: true }],
  ["Status: Demo mode (80 minutes left)", { restriction: "demo" }],
  ["Expires: 2020-02-03\nIDP\nExpires: 2031-02-03", { isUnclear: true }],
])("the licence in %j", (output, licence) =>
  expect(parseLicence(output)).toEqual({ runsNormally: false, isUnclear: false, ...licence }),
);

test.each([
  [
    "VPN Tunnel Local net Remote net Remote GW\n---- ---- ---- ----\nto-b1 10.0.0.0/8 10.9.0.1/32 192.0.2.4",
    { names: ["to-b1"], isWhole: true },
  ],
  ["--- IPsec SAs:\nThere are no active IPsec SAs.", { names: [], isWhole: true }],
  ["Tunnel Local Remote State\n---- ---- ---- ----\nto-b1 10.0.0.0/8 10.9.0.1/32 Down", undefined],
  ["No Name Local Net Remote Net\n-- ---- ---- ----\n1 to-b1 10.0.0.0/8 10.9.0.1/32", undefined],
  ["", undefined],
])("the associations in %j", (output, listed) => expect(parseAssociations(output)).toEqual(listed));

test.each([
  ["00:04:05", 245],
  ["0 Days 0:04:05", 245],
  ["2 hours and 5 minutes", 7500],
  ["1w2d 3h4m5s", 788_645],
  ["40 sec", 40],
  ["3 months, 2 hours", undefined],
  ["1.5 days", undefined],
  ["12:30", undefined],
  ["", undefined],
])("an uptime of %j", (span, seconds) => expect(parseStats(`Uptime : ${span}`).uptimeSeconds).toBe(seconds));

test.each([
  ["99,5%", 99.5],
  ["3%,97%", 97],
  ["3% (97% idle)", 3],
])("a load of %j", (load, percent) => expect(parseStats(`CPU Load : ${load}`).cpuPercent).toBe(percent));

test.each([
  [" (UTC+0930)", 570],
  [" GMT-5", -300],
  ["+09:00", 540],
  [".250Z", 0],
  [" UTC", 0],
  [" CET", undefined],
])("the zone in %j", (zone, printedMinutes) =>
  expect(clockIn(`Time: 2030-01-02 03:04:05${zone}`)).toMatchObject({ printedMinutes }),
);

test.each(["Last synchronised: 2030-01-01 01:00:00", "[2030-01-01 01:00:00] link up", "Time: 2030-01-01 01:00:00 PM"])(
  "%j is not taken for the clock",
  (output) => expect(clockIn(output)).toBeUndefined(),
);

test("among several times, only the one that is labelled as the clock's counts", () => {
  const synced = "Last synchronised: 2030-01-01 01:00:00";
  expect(clockIn(`${synced}\nSystem time is 2030-01-02 03:04:05 (UTC-03:30)`, 0)).toMatchObject({
    shownAsUtc: Date.UTC(2030, 0, 2, 3, 4, 5),
    printedMinutes: -210,
  });
  expect(clockIn(`${synced}\nNext: 2030-01-02 01:00:00`, 0)).toBeUndefined();
});
