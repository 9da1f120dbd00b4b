import { startSimulator } from "@pi-clavister/cos-simulator";
import { branchOffice, headOffice } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { findTunnelMismatches, outlineOf, Policy, parseFlow, readConfiguration, tracePath } from "../src/index.ts";
import { ping } from "./ping.ts";

const hq = (...more) => [...headOffice([5, 6]), ...more];
const b5 = (...more) => [...branchOffice(5), ...more];
const addresses = (values) => Object.entries(values).map(([name, value]) => `set IP4Address ${name} Address=${value}`);
const rules = (...lines) => ["cc IPRuleSet main", ...lines, "cc"];
const route = (properties) => ["cc RoutingTable main", `add Route ${properties}`, "cc"];
const rule = (name, from, to, network, more = "") =>
  `add IPPolicy Name=${name} Index=1 SourceInterface=${from} SourceNetwork=all-nets DestinationInterface=${to} DestinationNetwork=${network} Service=https ${more}`;
const forward = (host) =>
  rules(
    rule("fwd", "wan", "core", "wan_ip", `DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=${host}`),
  );
const TO_HQ = "10.20.5.9 192.168.1.20 tcp/443";
const LEASED = "set Ethernet wan DHCPEnabled=Yes";
const byName = (tunnel) => [
  "add FQDNAddress peer Address=peer.example.com",
  `set IPsecTunnel ${tunnel} RemoteEndpoint=peer`,
];
/** A firewall in the head office's LAN. */
const inner = (...more) =>
  b5(
    ...addresses({ wan_ip: "192.168.1.2", wan_net: "192.168.1.0/24", wan_gw: "192.168.1.1" }),
    "set IPsecTunnel hq_vpn -disable",
    ...more,
  );

async function start(configurations, saved = (xml) => xml) {
  const simulators = new Map();
  for (const [name, configuration] of Object.entries(configurations))
    simulators.set(name, await startSimulator({ configuration }));
  const each = (make) =>
    new Map(
      [...simulators].map(([name, { committedXml }]) => [
        name,
        make(new Policy(readConfiguration(saved(committedXml)))),
      ]),
    );
  const policies = each((policy) => policy);
  return {
    /** Each hop must do what its simulator does with that packet, and pass on what the simulator passes on. */
    trace(flow, options) {
      const path = tracePath(policies, parseFlow(flow), options);
      let sent;
      for (const hop of path.hops.filter(({ verdict }) => verdict !== "unknown")) {
        const packet = { ...parseFlow(hop.flow), inInterface: hop.inInterface };
        if (sent) expect([packet.source, packet.destination]).toEqual(sent);
        const { line, verdict, rule, from, to } = ping(simulators.get(hop.firewall), packet);
        expect(hop.verdict, line).toBe(verdict);
        if (hop.cause === "rule") expect(hop.rule, line).toBe(rule);
        sent = [from ?? packet.source, to ?? packet.destination].map((end) => end.split(":")[0]);
      }
      const told = path.hops.map(({ link, firewall, inInterface }) => `${link ?? "start"} ${firewall}/${inInterface}`);
      return { ...path, told: told.join(", ") };
    },
    mismatches: (haPeers) =>
      [...findTunnelMismatches(each(outlineOf), haPeers)].flatMap(([firewall, findings]) =>
        findings.map(({ name, detail }) => `${firewall} ${name}: ${detail}`),
      ),
    [Symbol.asyncDispose]: () => Promise.all([...simulators.values()].map((simulator) => simulator.close())),
  };
}

test("a packet is followed through a tunnel both ways, and out of what we know", async () => {
  await using fleet = await start({ hq: hq(), b5: b5() });
  const told = "start b5/lan, tunnel hq/b5_vpn";
  expect(fleet.trace(TO_HQ)).toMatchObject({ verdict: "allow", end: "arrives", told, notes: [] });
  expect(fleet.trace("10.20.5.9 192.168.1.20 tcp/22")).toMatchObject({
    verdict: "deny",
    hops: [{ rule: "to_hq" }, { rule: "drop_all" }],
  });
  expect(fleet.trace("192.168.1.20 10.20.5.9 icmp").told).toBe("start hq/lan, tunnel b5/hq_vpn");
  expect(fleet.trace("192.168.1.20 10.20.6.9 icmp")).toMatchObject({
    verdict: "allow",
    reason: "It leaves what we know by the tunnel b6_vpn on hq to 198.51.100.6.",
  });
  expect(fleet.trace("10.20.6.9 192.168.1.20 tcp/443").told).toBe("start hq/b6_vpn");
  expect(fleet.trace("10.20.5.9 192.0.2.80 tcp/443")).toMatchObject({ verdict: "allow", end: "leaves" });
  expect(fleet.trace("10.99.0.1 192.168.1.20 icmp")).toMatchObject({ verdict: "unknown", hops: [] });
  expect(fleet.mismatches()).toEqual([]);
});

test("it is translated as it goes, over the internet and a shared network", async () => {
  await using fleet = await start({
    inner: inner("add IP4Address app Address=10.20.5.80", ...forward("app")),
    hq: hq("add IP4Address inner Address=192.168.1.2", ...forward("inner")),
    b6: branchOffice(6),
  });
  expect(fleet.trace("10.20.6.9 203.0.113.2 tcp/443")).toMatchObject({
    verdict: "allow",
    told: "start b6/lan, internet hq/wan, network inner/wan",
    reason: "It arrives at 10.20.5.80, on lan of inner.",
  });
  // The source lies in the network of b6's line, and is still the internet's.
  expect(fleet.trace("198.51.100.77 203.0.113.2 tcp/443").told).toBe("start hq/wan, network inner/wan");
  expect(fleet.trace("10.20.5.9 192.0.2.80 tcp/443")).toMatchObject({
    told: "start inner/lan, network hq/lan",
    notes: [expect.stringContaining("hq is taken to be the gateway 192.168.1.1")],
  });
});

test("a source that no file tells is not passed on as if it had stayed", async () => {
  await using fleet = await start({ hq: hq(...forward("web_server")), b5: b5(LEASED) });
  expect(fleet.trace("10.20.5.9 203.0.113.2 tcp/443")).toMatchObject({ verdict: "unknown", told: "start b5/lan" });
});

test("customers with the same networks are not neighbours, and no start is guessed", async () => {
  await using fleet = await start({
    hq: hq(...rules(rule("in", "dmz", "lan", "lan_net"))),
    other: b5(...addresses({ lan_ip: "192.168.1.254", lan_net: "192.168.1.0/24" }), "set IPsecTunnel hq_vpn -disable"),
  });
  expect(fleet.trace("192.168.1.20 192.0.2.80 icmp")).toMatchObject({
    verdict: "unknown",
    hops: [],
    candidates: ["hq", "other"],
    reason: expect.stringMatching(/--firewall.*--tag/),
  });
  const to = (host) => fleet.trace(`172.16.0.10 ${host} tcp/443`, { start: "hq" });
  expect(to("192.168.1.20")).toMatchObject({ verdict: "allow", told: "start hq/dmz" });
  expect(to("192.168.1.254")).toMatchObject({ verdict: "unknown", told: "start hq/dmz", candidates: ["other"] });
});

test("a loop ends", async () => {
  const bounce = (port) => [
    `add Access Action=Accept Interface=${port} Network=all-nets`,
    ...rules(rule("on", "any", "any", "all-nets")),
  ];
  await using fleet = await start({
    hq: hq(...route("Interface=lan Network=10.77.0.0/24 Gateway=192.168.1.2"), ...bounce("lan")),
    inner: inner(...bounce("wan")),
  });
  expect(fleet.trace("10.20.5.9 10.77.0.1 tcp/443")).toMatchObject({ verdict: "deny", end: "loops" });
});

test("ends without fixed addresses are paired by their networks, unless two fit", async () => {
  const branch = b5(LEASED, ...byName("hq_vpn"));
  await using one = await start({ hq: hq(...byName("b5_vpn")), b5: branch });
  expect(one.trace(TO_HQ)).toMatchObject({ verdict: "allow", notes: [expect.stringContaining("by their networks")] });
  const rival = hq(
    ...byName("b5_vpn"),
    ...addresses({ wan_ip: "203.0.113.3" }),
    "set PSK b5_psk PSKAscii=Another-Key-1",
  );
  await using two = await start({ hq: hq(...byName("b5_vpn")), rival, b5: branch });
  expect(two.trace(TO_HQ)).toMatchObject({ verdict: "unknown", candidates: ["b5_vpn on hq", "b5_vpn on rival"] });
  expect(two.mismatches()).toEqual([]);
});

test("a roaming end takes a branch with narrower networks", async () => {
  const roaming = "RemoteEndpoint=all-nets RemoteNetwork=all-nets AddRouteToRemoteNet=Yes AutoInterfaceNetworkRoute=No";
  await using fleet = await start({ hq: hq(`set IPsecTunnel b5_vpn ${roaming}`), b5: b5(LEASED) });
  expect(fleet.trace(TO_HQ).told).toBe("start b5/lan, tunnel hq/b5_vpn");
  expect(fleet.mismatches()).toEqual([]);
});

test("the nodes of a pair are one hop, and each has the findings once", async () => {
  const wrong = b5("set PSK hq_psk PSKAscii=Another-Key-1");
  await using named = await start({ a: hq(), b: hq(), b5: wrong });
  const haPeers = new Map(Object.entries({ a: "b", b: "a" }));
  expect(named.trace(TO_HQ).end).toBe("ambiguous");
  expect(named.trace(TO_HQ, { haPeers }).told).toBe("start b5/lan, tunnel a/b5_vpn");
  expect(named.mismatches(haPeers).map((line) => line.split(" ")[0])).toEqual(["a", "b", "b5"]);
  const node = hq("set HighAvailability Enabled=Yes ClusterID=1");
  await using told = await start({ a: node, b: node, b5: b5() });
  expect(told.trace("192.168.1.20 10.20.5.9 icmp", { start: "b" }).told).toBe("start b/lan, tunnel b5/hq_vpn");
  expect(told.trace(TO_HQ).verdict).toBe("allow");
});

test("a firewall that was not read leaves only the verdicts that it cannot change", async () => {
  await using fleet = await start({ hq: hq(), b5: b5() });
  const denied = "10.20.5.9 192.168.1.20 tcp/22";
  const unread = ["lost"];
  expect(fleet.trace(denied, { unread })).toMatchObject({ verdict: "unknown", otherwise: "deny" });
  expect(fleet.trace(denied, { unread, start: "b5" }).verdict).toBe("deny");
  expect(fleet.trace("192.168.1.20 10.20.6.9 icmp", { unread, start: "hq" })).toMatchObject({
    verdict: "unknown",
    reason: expect.stringContaining("lost could not be read"),
  });
  expect(fleet.trace(TO_HQ, { unread, haPeers: new Map([["lost", "hq"]]) }).verdict).toBe("allow");
});

test.each([
  ["set PSK hq_psk PSKAscii=Another-Key-1", "different keys", "deny"],
  ["set IKEAlgorithms ike AESEnabled=No DES3Enabled=Yes", "no common IKE proposal", "deny"],
  ["set IPsecAlgorithms esp SHA256Enabled=No SHA512Enabled=Yes", "no common IPsec proposal", "deny"],
  ["set IPsecTunnel hq_vpn IKEVersion=1", "no common IKE version", "deny"],
  ["set IPsecTunnel hq_vpn DHGroup=15,16", "no common DH group (", "deny"],
  ["set IPsecTunnel hq_vpn PFSDHGroup=None", "no common DH group for PFS", "deny"],
  ["set IP4Address hq_net Address=192.168.0.0/16", "networks that do not mirror", "unknown"],
])("after %s, both ends have %s", async (edit, words, verdict) => {
  await using fleet = await start({ hq: hq(), b5: b5(edit) });
  expect(fleet.mismatches()).toEqual([
    expect.stringContaining(`hq b5_vpn: It and hq_vpn on b5 have ${words}`),
    expect.stringContaining(`b5 hq_vpn: It and b5_vpn on hq have ${words}`),
  ]);
  expect(fleet.trace(TO_HQ)).toMatchObject({ verdict, reason: expect.stringContaining(words) });
});

test.each([
  ["set IPsecTunnel b5_vpn AutoInterfaceNetworkRoute=No", /^hq b5_vpn: It has no route back to 10.20.5.0\/24/, "deny"],
  ["set IPsecTunnel b5_vpn RemoteEndpoint=198.51.100.55", /^b5 hq_vpn: It calls 203.0.113.2, but hq has no/, "unknown"],
])("after %s, one end has a finding", async (edit, pattern, verdict) => {
  await using fleet = await start({ hq: hq(edit), b5: b5() });
  expect(fleet.mismatches()).toEqual([expect.stringMatching(pattern)]);
  expect(fleet.trace(TO_HQ).verdict).toBe(verdict);
});

test("what only looks different is no finding: a masked key, a key in hexadecimal, a longer list", async () => {
  const hex = Buffer.from("Larch-Osprey-7005").toString("hex").toUpperCase();
  const branch = b5(`set PSK hq_psk Type=HEX PSKHex=${hex}`, "set IPsecTunnel hq_vpn DHGroup=14-16");
  await using alike = await start({ hq: hq("set IPsecTunnel b5_vpn DHGroup=15"), b5: branch });
  expect(alike.mismatches()).toEqual([]);
  const wrong = b5("set PSK hq_psk PSKAscii=Another-Key-1");
  await using masked = await start({ hq: hq(), b5: wrong }, (xml) => xml.replace("Another-Key-1", "********"));
  expect(masked.mismatches()).toEqual([]);
  expect(masked.trace(TO_HQ).notes).toEqual([expect.stringContaining("cannot be compared")]);
});
