import { expect, test } from "vitest";
import { examine, isKnownRead } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

test.each([
  "show IPPolicy",
  "connections -show -srcip=192.0.2.1 -num=50",
  "ping 192.0.2.10 -tcp -port=443 -verbose",
  "blacklist -show",
  "blacklist -show -black -dynamic -listtime -all",
  "neighborcache",
  "hwm",
  "hwm -all",
  "ipsecstats",
  "ipsecstats -u -num 5",
  "ipsectunnels",
  "traceroute 192.0.2.10",
  "routes -lookup=192.0.2.10",
  "ifstat wan",
  "arp -show",
  "ike -show",
  "ipsec -show",
  "userauth -list",
  "dns -query=example.com",
])("%s is a read", (command) => expect(isKnownRead(command)).toBe(true));

test.each([
  "connections -close -all",
  "connections -c",
  "conn -close",
  "sh IPPolicy",
  "s IP4Address x Address=1.1.1.1",
  "ha -act",
  "arp -flush",
  "arp -f",
  "ifstat wan -restart",
  'ifstat wan "-restart"',
  'routes "-flushl3cache"',
  "time -sync",
  "script -execute -name=a.sgs",
  "script -create -name=a.sgs",
  "script -s -name=a.sgs",
  "ike -delete",
  "userauth -remove",
  "dconsole -clean",
  "traceroute -stop",
  "pcapdump -start",
  "license -remove",
  "ping 192.0.2.10 -srcif=lan",
  "PING 192.0.2.10 -SrcIP=192.168.1.5",
  "ping 192.0.2.10 -srci=lan",
  "ping 192.0.2.10 -srcip 192.168.1.5",
  'ping 192.0.2.10 "-srcif=lan"',
  "traceroute 192.0.2.10 -srcip=192.168.1.5",
  "blacklist -show -block 192.0.2.10",
  "blacklist -unblock -all",
  "blacklist -bl 192.0.2.10",
  "neighborcache -flush",
  "ipsecstats -kill",
])("%s is not", (command) => expect(isKnownRead(command)).toBe(false));

test.each([
  ["the settings", { modelAccess: "read" }, {}],
  ["the environment", {}, { CLAVISTER_READ_ONLY: "1" }],
])("read-only by %s limits the model, and not a person", async (_, settings, env) => {
  await using rig = await startRig({ settings });
  Object.assign(rig.env, env);
  const run = (command, actor) => rig.firewall.run({ command, context: "IPRuleSet main" }, { actor });
  for (const command of ["delete IPPolicy 1", "activate", "commit"]) {
    expect(await failureOf(run(command, "model"))).toMatchObject({ outcome: "not sent", code: "read-only" });
  }
  expect(await failureOf(run("ping 192.0.2.10 -srcif=lan -srcip=192.168.1.5", "model"))).toMatchObject({
    code: "read-only",
    reason: expect.stringContaining("a real packet with a forged source"),
  });
  expect(rig.relay.accepted).toBe(0);
  expect((await run("show IPPolicy", "model")).output).toContain("web_in");
  expect((await run("delete IPPolicy 1", "person")).output).toMatch(/^Removed/);
});

test("doctor warns of allowChanges, and names what does protect", async () => {
  await using rig = await startRig({ settings: { allowChanges: false } });
  expect((await examine(rig.firewall)).at(-1)).toMatchObject({
    status: "warning",
    detail: expect.stringContaining("modelAccess"),
  });
});
