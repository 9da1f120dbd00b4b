import { SITES_TIME } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { DEMO_CONFIGURATION, startSimulator } from "../src/index.ts";

const filter = ({ from = "all-nets", to = "all-nets", via = "any", out = "any", service = "all_services" } = {}) =>
  `SourceInterface=${via} SourceNetwork=${from} DestinationInterface=${out} DestinationNetwork=${to} Service=${service}`;
const rule = (start, parts = {}) => `add ${start} ${filter(parts)}`;
const FROM_PARTNER = "192.0.2.77 -srcif=partner_vpn -srcip=10.30.0.9 -tcp -port=25";
const OUT = "198.51.100.1 -srcif=lan -srcip=192.168.1.9 -tcp -port=25";
const IN = "203.0.113.2 -srcif=wan -srcip=198.51.100.1 -tcp -port=80";
const SPOOFED = "198.51.100.1 -srcif=dmz -srcip=192.168.1.9";
const ALLOW = rule("IPPolicy Name=r");
const SAT = rule("IPRule Name=s Action=SAT SATTranslateToIP=web_server SATTranslateToPort=8080", { to: "wan_ip" });
const goto = (...lines) => [
  "add IPRuleSet x",
  "cc IPRuleSet x",
  ...lines,
  "cc",
  rule("GotoRule Name=g RuleSet=x"),
  ALLOW,
];
const second = (ordering) => [
  ALLOW,
  `add RoutingTable t Ordering=${ordering}`,
  "set Ethernet lan MemberOfRoutingTable=Specific RoutingTable=t",
  "cc RoutingTable t",
  "add Route Interface=wan Network=all-nets",
];
const TO_DMZ = "192.0.2.10 -srcif=lan -srcip=192.168.1.9";
const allowed = (name = "r") => `... allowed by rule "${name}"`;
const dropped = (name = "Default_Rule") => `... DROPPED by rule "${name}"`;

test.each([
  ["the reverse path", [ALLOW], SPOOFED, dropped("Default_Access_Rule")],
  ["Accept", [ALLOW, "add Access Action=Accept Interface=dmz Network=lan_net"], SPOOFED, allowed()],
  ["Expect", [ALLOW, "add Access Name=a Action=Expect Interface=dmz Network=lan_net"], OUT, dropped("a")],
  ["Drop", [ALLOW, "add Access Name=a Action=Drop Interface=lan Network=lan_net"], OUT, dropped("a")],
  ["Drop elsewhere", [ALLOW, "add Access Action=Drop Interface=dmz Network=lan_net"], OUT, allowed()],
  ["core", [rule("IPPolicy Name=w", { out: "wan" }), rule("IPPolicy Name=r", { out: "core" })], IN, allowed()],
  ["multicast", [], "224.0.0.5", '"224.0.0.0/4 via core, no gw"'],
  ["management", [], "192.168.1.1 -srcif=lan -srcip=192.168.1.9 -tcp -port=22", allowed("ssh_mgmt")],
  ["the metric", ["cc RoutingTable main", "add Route Interface=dmz Network=all-nets Metric=5"], OUT, "0/0 via dmz"],
  ["no route", ["cc RoutingTable main", "delete Route 5"], OUT, "... DROPPED for lack of a route"],
  ["a tunnel's own route", DEMO_CONFIGURATION, "10.30.0.1", "10.30.0.0/24 via partner_vpn"],
  ["a folder", DEMO_CONFIGURATION, FROM_PARTNER, `${allowed("vendor_test")} (IPPolicy at main/9/1)`],
  ["a disabled folder", [...DEMO_CONFIGURATION, "set IPRuleFolder 9 -disable"], FROM_PARTNER, dropped()],
  ["a disabled rule", [`${ALLOW} -disable`], OUT, dropped()],
  ["a service group", DEMO_CONFIGURATION, "192.0.2.10 -srcif=lan -srcip=192.168.1.200 -tcp", allowed("high_to_dmz")],
  [
    "an interface group",
    ["add InterfaceGroup g Members=dmz,lan", rule("IPPolicy Name=r", { via: "g" })],
    OUT,
    allowed(),
  ],
  ["a protocol", ["add ServiceIPProto p IPProto=17,47", rule("IPPolicy", { service: "p" })], OUT, dropped()],
  [
    "source ports",
    ["add ServiceTCPUDP p DestinationPorts=25 SourcePorts=7", rule("IPPolicy Name=r", { service: "p" })],
    `${OUT} -srcport=7`,
    allowed(),
  ],
  [
    "other source ports",
    ["add ServiceTCPUDP p DestinationPorts=25 SourcePorts=7", rule("IPPolicy", { service: "p" })],
    OUT,
    dropped(),
  ],
  ["a schedule", ["add ScheduleProfile t Thu=8-17", `${ALLOW} Schedule=t`], OUT, allowed()],
  ["another schedule", ["add ScheduleProfile t Thu=8-12 Fri=0-24", `${ALLOW} Schedule=t`], OUT, dropped()],
  ["SAT alone", [SAT], IN, `... passed IPRule "s" at main/5\n${dropped()}`],
  [
    "SAT and FwdFast",
    [SAT, SAT.replace("web_server", "dmz_ip"), rule("IPRule Action=FwdFast", { to: "wan_ip" })],
    IN,
    'main/7)\n... destination translated to 192.0.2.10:8080 (IPRule "s")\nTCP',
  ],
  [
    "a transposing SAT",
    [rule("IPRule Action=SAT SATTranslate=SourceIP SATTranslateToIP=10.1.1.0", { from: "lan_net" }), ALLOW],
    OUT,
    "source translated to 10.1.1.9 ",
  ],
  [
    "a policy's SAT",
    [`${ALLOW} DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=web_server`],
    IN,
    "destination translated to 192.0.2.10 ",
  ],
  ["Auto", [`${ALLOW} SourceAddressTranslation=Auto`], OUT, "source translated to 203.0.113.2 "],
  ["the demo's NAT", DEMO_CONFIGURATION, `${OUT} -port=443`, "source translated to 203.0.113.2 "],
  ["the demo's port forward", DEMO_CONFIGURATION, `${IN} -port=8443`, "destination translated to 192.168.1.30:443 "],
  ["a table that comes first", second("First"), TO_DMZ, '0.0.0.0/0 via wan, no gw" in PBR table "t"'],
  ["a table for the default route", second("Default"), TO_DMZ, "192.0.2.0/24 via dmz"],
  [
    "a failed route",
    [
      "cc RoutingTable main",
      "add Route Interface=dmz Network=all-nets Gateway=192.0.2.99 Metric=5 RouteMonitor=Yes MonitorGateway=Yes",
    ],
    OUT,
    "0/0 via wan",
  ],
  [
    "a roaming client without a pool",
    [ALLOW, "add IPsecTunnel t RemoteNetwork=all-nets AddRouteToRemoteNet=Yes AutoInterfaceNetworkRoute=No"],
    "192.0.2.10 -srcif=t -srcip=10.7.7.7",
    allowed(),
  ],
  ["Goto", goto(rule("IPRule Name=in Action=Reject")), OUT, `${dropped("in")} (IPRule at x/1)`],
  ["the end of a set", goto(), OUT, dropped()],
  ["Return", goto(rule("ReturnRule"), rule("IPRule Action=Drop")), OUT, allowed()],
  ["a Goto loop", goto(rule("GotoRule RuleSet=x")), OUT, dropped()],
  [
    "IPv6",
    [
      "add IP6Address n Address=2001:db8::/32",
      "add IP6Group g Members=n",
      ALLOW,
      rule("IPPolicy Name=six DestAddressTranslation=SAT DestNewIP=2001:db8:0::9", { from: "g", to: "::/0" }),
      "set Ethernet lan EnableIPv6=Yes",
      "cc RoutingTable main",
      "add Route6 Interface=lan Network=n",
    ],
    "2001:db8::1 -srcif=lan -srcip=2001:db8:1::2",
    `${allowed("six")} (IPPolicy at main/6)\n... destination translated to 2001:db8::9 `,
  ],
])("a simulated packet and %s", async (_name, configuration, packet, expected) => {
  await using fw = await startSimulator({ configuration, condition: SITES_TIME });
  expect(fw.console([`ping ${packet} -verbose`])).toContain(expected);
});
