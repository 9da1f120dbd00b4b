import { expect, test } from "vitest";
import { logIn } from "./terminal.ts";

test.each([
  ["about", /^Clavister cOS Core .*simulated/],
  ["ha", /standalone/],
  ["license", /Status +: Running normally$/],
  ["ipsecstats", /\nbranch_vpn +192\.168\.1\.0\/24 +10\.20\.0\.0\/16 +198\.51\.100\.7$/],
  ["ls", /^config\.bak\nscript\/$/],
  ["ifstat lan", /^Iface lan\n/],
  ["routes -all", /192\.168\.1\.1 +core .*0\.0\.0\.0\/0 +wan +203\.0\.113\.1/s],
  ["ping 10.20.1.1 -verbose", /via branch_vpn, no gw.*Ping Results: Sent: 1, Received:1, Avg RTT: 10\.0 ms$/s],
  ["ping 192.0.2.99 -count=2", /Ping Results: Sent: 2, Received:0, Loss: 100%$/],
  ["ping 192.0.2.10 -tcp -port=443", /\nTCP Ping Results: [^\n]+$/],
  ["traceroute example.com", /Request timed out\n3 .*198\.51\.100\.80$/],
  ["traceroute example.com -maxhops=2", /Request timed out\nMaximum hops reached\.$/],
  ["time -sync", /Local time successfully changed to server time\.$/],
  ["dns -query=example.com", /example\.com has address/],
  ["help RemoteMgmtSSH", /^LocalUserDatabase +No +AdminUsers +LocalUserDatabase$/m],
  ["help -category=TYPES Route", /^Properties of Route/],
  ["connections -show -srcip=192.168.1.103 -num=50", /-\nTCP_OPEN +TCP +lan:192\.168\.1\.103:[^\n]+$/],
  ["connections -show -protocol=udp", /-$/],
  ["connections -show -srcip=nope", /^Error: Invalid -srcip/],
  ["show HighAvailability", /Sync: +Yes/],
  ["help ikesnoop", /^Usage: ikesnoop/m],
  ["cfglog", /^Configuration done/],
  ["dconsole", /System started/],
  ["ping -?", /^Usage: ping <Host>/m],
])("%s", async (line, expected) => {
  await using fw = await logIn();
  expect(await fw.run(line)).toMatch(expected);
});

test.each([
  ["Timezone=GMTminus5", "current", "07:00:00 (UTC-05:00)"],
  ["Location=Asia/Kolkata", "current", "17:30:00 (UTC+05:30)"],
  ["Location=Europe/Stockholm DSTEnabled=Yes", "current", "14:00:00 (UTC+02:00)"],
  ["Location=Europe/Stockholm DSTEnabled=Yes", "standard", "14:00:00 (UTC+01:00)"],
  ["Location=Europe/Stockholm DSTEnabled=No", "hidden", "13:00:00"],
  ["Timezone=GMTplus10 DSTEnabled=Yes DSTStartMonth=October DSTEndMonth=April", "hidden", "22:00:00"],
])("at noon UTC in July, the clock with %s", async (zone, clockZone, expected) => {
  const condition = { clockStandsAt: Date.UTC(2026, 6, 1, 12) };
  await using fw = await logIn({ condition, quirks: { clockZone }, configuration: [`set DateTime ${zone}`] });
  expect(await fw.run("time")).toBe(`System time is 2026-07-01 ${expected}`);
});

test("ikesnoop shows a negotiation only while it is on", async () => {
  await using fw = await logIn();
  await fw.run("ikesnoop -on");
  expect(await fw.run("ping 10.20.1.1")).toMatch(/^IkeSnoop: .*198\.51\.100\.7:500$/m);
  await fw.run("ikesnoop -off");
  expect(await fw.run("ping 10.20.1.1")).not.toContain("IkeSnoop");
});

test("shutdown drops the link and what was not committed", async () => {
  await using fw = await logIn();
  fw.channel.write("add PSK lost\rshutdown\r");
  await fw.closed;
  expect(fw.simulator.console(["show -changes"])).toBe("There are no changes.");
});
