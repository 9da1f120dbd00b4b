// Everyday changes that leave every verdict as it was, or hide behind one that changes.
import { expect, test } from "vitest";
import { findMiss, Policy, parseFlow } from "../../src/index.ts";
import { TOLD } from "./everyday-lines.ts";
import { effects, filter, forward, inMain, ipRule, NAT, office, policy, told } from "./office.ts";

const times = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1));
const first = (name, from, to, service, more) => policy(name, from, to, service, `Index=1 ${more}`);
const TO_FILES = "set IPPolicy shop_in DestNewIP=files DestPortAction=SinglePort DestNewSinglePort=3389";
const COUNTRIES = [
  "add GeolocationFilter unwanted Countries=AQ",
  first("by_country", "wan all-nets", "any all-nets", "all_services", "Action=Deny SourceGeoFilter=unwanted"),
];
const BLOCKLIST = [
  ...times(499, (n) => `add IP4Address bad${n} Address=198.${20 + (n >> 7)}.${(n % 128) * 2}.9`),
  `add IP4Group blocked Members=${times(499, (n) => `bad${n}`)}`,
];
const BLOCK = first("block", "wan blocked", "any all-nets", "all_services", "Action=Deny");
const TUNNELS = times(28, (n) => [
  `add IP4Address shop${n}_net Address=10.100.${2 * n}.0/24`,
  `add IPsecTunnel vpn${n} LocalNetwork=lan_net RemoteNetwork=shop${n}_net RemoteEndpoint=198.51.100.${100 + n}`,
]);
const VLANS = times(20, (n) => [
  `add IP4Address floor${n}_net Address=10.70.${2 * n}.0/24`,
  `add VLAN floor${n} BaseInterface=lan VLANID=${n} IP=10.70.${2 * n}.1 Network=floor${n}_net`,
  policy(`out${n}`, `floor${n} floor${n}_net`, "wan all-nets", "https", NAT),
]);
const BACKUP_LINE = [
  "add Ethernet lte IP=203.0.113.2 Network=203.0.113.0/30",
  "set Ethernet wan DefaultGateway=<empty>",
  inMain(
    "add Route Interface=wan Network=all-nets Gateway=wan_gw Metric=10 RouteMonitor=Yes",
    "add Route Interface=lte Network=all-nets Gateway=203.0.113.1 Metric=20",
  ),
];

// Each has a script, and the lines that have run before it.
const CHANGES = {
  "a forward gets another server and port": [TO_FILES],
  "a forward's address object is edited": ["set IP4Address shop Address=10.1.0.5"],
  "a new forward": [forward("rdp_in", "http", "files", "DestPortAction=SinglePort DestNewSinglePort=3389")],
  "the outbound NAT is turned off": ["set IPPolicy surf SourceAddressTranslation=None"],
  "a SAT rule is deleted": ["delete IPRule relay_sat"],
  "a route takes a tunnel's traffic": [inMain("add Route Interface=wan Network=depot_net Gateway=wan_gw Metric=1")],
  "a tunnel is disabled": ["set IPsecTunnel depot -disable"],
  "a tunnel gets narrower": ["set IPsecTunnel depot RemoteNetwork=10.8.0.0/24"],
  "the DMZ port is disabled": ["set Ethernet dmz -disable"],
  "the default gateway leaves its network": ["set IP4Address wan_gw Address=203.0.113.1"],
  "HTTPS management opens on wan": ["add RemoteMgmtHTTP web_admin Interface=wan Network=all-nets HTTPS=Yes"],
  "a country filter is edited": ["set GeolocationFilter unwanted Countries=AQ,BV", COUNTRIES],
  "an application rule set is edited": [
    "set ApplicationRuleSet apps DefaultAction=Deny",
    ["add ApplicationRuleSet apps DefaultAction=Allow", "set IPPolicy surf AppControl=Yes AC_RuleSet=apps"],
  ],
  "a group's exclusions are edited": [
    "set IP4Group staff Exclude=relay",
    ["add IP4Group staff Members=lan_net Exclude=files", "set IPPolicy surf SourceNetwork=staff"],
  ],
  "an anti-virus rule above a plain one is deleted": [
    "delete IPPolicy scanned",
    [
      "add AntiVirusPolicy av",
      first("scanned", "lan lan_net", "wan all-nets", "http", `${NAT} AntiVirus=Yes AV_Policy=av`),
    ],
  ],
  "a service gets an ALG": ["set ServiceTCPUDP https ALG=proxy", ["add ALG_HTTP proxy"]],
  "logging is turned off": ["set IPPolicy surf LogEnabled=No"],
  "a drop becomes a reject": [
    "set IPPolicy no_mail Reject=Yes",
    [first("no_mail", "lan lan_net", "wan all-nets", "smtp", "Action=Deny")],
  ],
  "a rule becomes FwdFast": ["set IPRule relay_in Action=FwdFast"],
  "a stateless rule has none for its replies": [
    `add StatelessPolicy Name=fast ${filter("lan lan_net", "dmz shop", "http")}`,
  ],
  "stateless rules go both ways": [
    [
      `add StatelessPolicy Name=there ${filter("lan lan_net", "dmz shop", "all_services")}`,
      `add StatelessPolicy Name=back ${filter("dmz shop", "lan lan_net", "all_services")}`,
    ],
  ],
  "499 hosts are blocked": [[BLOCKLIST, BLOCK]],
  "499 hosts are blocked by an Access rule": ["add Access Action=Drop Interface=wan Network=blocked", BLOCKLIST],
  "a forward opens behind 499 blocked hosts": [forward("rdp_in", "rdp", "files"), [BLOCKLIST, BLOCK]],
  "28 tunnels get a rule each": [
    times(28, (n) => policy(`in${n}`, `vpn${n} shop${n}_net`, "lan files", "rdp")),
    TUNNELS,
  ],
  "20 VLANs are added": [VLANS],
  "one forward opens and one closes behind a country filter": [
    [forward("rdp_in", "rdp", "files"), "delete IPPolicy shop_in"],
    COUNTRIES,
  ],
  "a forward opens on a backup line": [
    policy("rdp_in", "lte all-nets", "core 203.0.113.2", "rdp", "DestAddressTranslation=SAT DestNewIP=files"),
    BACKUP_LINE,
  ],
  "a forward opens on a leased line": [
    forward("rdp_in", "rdp", "files"),
    ["set IP4Address wan_ip Address=0.0.0.0", "set Ethernet wan DHCPEnabled=Yes"],
  ],
  "IKE is left to rules that drop it": ["set IPsecTunnelSettings IPsecBeforeRules=No"],
  "a trusted network loses its route, and can be forged": [
    inMain("delete Route 1"),
    [
      inMain("add Route Interface=lan Network=10.6.0.0/24 Gateway=10.1.0.2"),
      policy("admins", "any 10.6.0.0/24", "dmz shop", "rdp"),
    ],
  ],
  "a new tunnel has no rule yet": [TUNNELS[0]],
  "our own network is blocked": ["add Access Name=stop Action=Drop Interface=lan Network=lan_net"],
};

test.each(Object.entries(CHANGES))("%s", (name, [script, existing]) => {
  expect(told(script, existing)).toEqual(TOLD[name]);
});

test("what opens from the internet comes first", () => {
  const inner = times(20, (n) => policy(`inner${n}`, `dmz 10.2.0.${100 + n}`, `lan 10.1.0.${100 + n}`, "rdp"));
  const [line] = effects([inner, forward("rdp_in", "rdp", "files")]).lines;
  expect(line).toMatchObject({ isExposed: true, text: expect.stringContaining("(rdp_in)") });
});

test.each([
  ["a forward to another port", [TO_FILES]],
  ["a forward of every port", [forward("all_in", "all_services", "files")]],
  ["a forward behind a country filter", [COUNTRIES, forward("rdp_in", "rdp", "files")]],
  ["a forward on a leased line", ["set Ethernet wan DHCPEnabled=Yes", forward("rdp_in", "rdp", "files")]],
  ["a balancer", [`add SLBPolicy Name=farm ${filter("wan all-nets", "core wan_ip", "rdp")} SLBAddresses=shop,files`]],
  [
    "a transposed network",
    [
      policy(
        "map",
        "wan all-nets",
        "any 192.0.2.0/29",
        "rdp",
        "DestAddressTranslation=SAT DestAddressAction=Transposed DestBaseIP=10.1.0.0",
      ),
    ],
  ],
  [
    "a SAT rule that a NAT rule completes",
    [
      ipRule("sat", "wan all-nets", "core wan_ip", "http", "SAT SATTranslateToIP=files SATTranslateToPort=3389"),
      ipRule("nat", "wan all-nets", "core wan_ip", "http", "NAT"),
    ],
  ],
])("`deny` to a private address fails with %s", (_, lines) => {
  const flow = parseFlow("198.51.100.9 10.1.0.5 tcp/3389");
  const missIn = (configuration) => findMiss(new Policy(configuration).trace(flow), { flow, expected: "deny" });
  expect(missIn(office())).toBeUndefined();
  expect(missIn(office(lines))).toMatch(/ends? up there/);
});

test("a network that grows takes nothing from a leased line", () => {
  const lines = told("set IP4Address lan_net Address=10.1.0.0/23", ["set Ethernet wan DHCPEnabled=Yes"]);
  expect(lines).toContain("opens 10.1.1.0/24 → internet any (surf)");
  expect(lines.filter((line) => line.startsWith("closes"))).toEqual([]);
});

test("NAT does nothing to what stays in the firewall", () => {
  expect(told(`set IPPolicy own ${NAT}`, [policy("own", "lan lan_net", "core 10.1.0.1", "http")])).toEqual([]);
});
