import { expect, test } from "vitest";
import { logIn } from "./terminal.ts";

test.each([
  ["about", /^Clavister cOS Core .*simulated/],
  ["ha", /peer is ALIVE$/],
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
