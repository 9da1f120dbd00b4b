import { describe, expect, test } from "vitest";
import { compareTraffic, effectsOf, Policy, parseFlow } from "../../src/index.ts";
import { rule, site, trace } from "./site.ts";

const OUT = "192.168.1.7 198.51.100.9 tcp/443";
const INSIDE = "192.168.1.7 192.0.2.10 tcp/443";
const ANY = "Service=all_services";
const verdicts = (configuration, ...flows) => flows.map((flow) => trace(configuration, flow).verdict).join(" ");
const findings = (configuration, options) =>
  new Policy(configuration, options)
    .audit({ kinds: ["any-any", "shadowed", "unrouted"] })
    .map(({ kind, name }) => `${kind} ${name}`);
const traffic = (before, after, options) => {
  return compareTraffic(before, after, options).lines.map(({ text }) => text);
};
const inMain = (...routes) => ["cc RoutingTable main", ...routes.map((route) => `add ${route}`), "cc"];

describe.each([
  ["wan", "set Ethernet wan DHCPEnabled=Yes"],
  [
    "ppp",
    "set Ethernet wan IP=127.0.1.1 DefaultGateway=<empty>\nadd PPPoETunnel ppp EthernetInterface=wan IP=wan_ip Network=all-nets",
  ],
])("on the leased line %s", (line, lease) => {
  const leased = (...lines) => site("add IP4Address all-nets Address=0.0.0.0/0", lease, ...lines);
  const forward = rule("in", "DestinationInterface=core DestinationNetwork=wan_ip");
  const TO_US = "198.51.100.9 198.51.100.77";

  test("all-nets still is every address", () => {
    expect(findings(leased(rule("oops", ANY)))).toEqual(["any-any oops"]);
    expect(verdicts(leased(rule("out", `DestinationInterface=${line}`)), OUT, INSIDE)).toBe("allow deny");
  });

  test("the lease is no inside address", () => {
    expect(verdicts(leased(forward), INSIDE, "198.51.100.9 192.168.1.7 tcp/443")).toBe("deny deny");
    expect(trace(leased(forward), `${TO_US} tcp/443`)).toMatchObject({ otherwise: "deny", cause: "dynamic-address" });
    expect(findings(leased(forward))).toEqual([]);
  });

  test("whatever is for the firewall may be for the lease", () => {
    const servers = leased(
      "add IPsecTunnel t LocalNetwork=lan_net RemoteNetwork=10.5.0.0/24",
      `add SSLVPNInterface s OuterInterface=${line} ServerIP=wan_ip ServerPort=4443`,
      rule("shell", "DestinationInterface=core Service=ssh"),
    );
    const flows = ["udp/500", "tcp/4443", "tcp/22", "tcp/23"].map((service) => `${TO_US} ${service}`);
    expect(verdicts(servers, ...flows, "192.168.1.7 198.51.100.9 udp/500")).toBe("unknown unknown unknown deny deny");
  });

  test("a rule for the line does not hide a forward", () => {
    const block = rule("block", `Action=Deny DestinationInterface=${line}`);
    const to = (server) => `${forward} DestAddressTranslation=SAT DestNewIP=${server} SourceAddressTranslation=None`;
    expect(trace(leased(block, to("web")), `${TO_US} tcp/443`)).toMatchObject({
      otherwise: "deny",
      cause: "dynamic-address",
    });
    expect(findings(leased(block, to("web")))).toEqual([]);
    expect(traffic(leased(to("web")), leased(block, to("web")))).toEqual([]);
    expect(traffic(leased(block, to("web")), leased(block, to("192.0.2.11")))).toEqual([
      expect.stringMatching(/^redirects internet.* → the leased address of .*: now 192.0.2.11, was web/),
    ]);
  });

  test("deny? does not pass for a port forward", () => {
    const configuration = leased(forward);
    const asked = ["tcp/443", "tcp/22"].map((service) => ({
      flow: parseFlow(`${TO_US} ${service}`),
      expected: "deny?",
    }));
    expect(effectsOf(configuration, configuration, { expect: asked }).misses).toMatchObject([
      { flow: `${TO_US} tcp/443` },
    ]);
  });

  test("its name servers are leased too", () => {
    const dns = leased(`add IP4Address ${line}_dns1 Address=0.0.0.0`, rule("r", `DestinationNetwork=${line}_dns1`));
    expect(verdicts(dns, OUT, INSIDE)).toBe("unknown deny");
  });
});

describe("remote access", () => {
  test.each([
    "add RoamingVPN vpn IPPoolAddress=10.9.0.10-10.9.0.99",
    "add OneConnectInterface vpn OuterInterface=wan ServerIP=wan_ip ServerPort=4443 IPAddressPool=10.9.0.10-10.9.0.99",
    "add ConfigModePool p IPPoolAddress=10.9.0.10-10.9.0.99\nadd IPsecTunnel vpn LocalNetwork=all-nets RemoteNetwork=all-nets AddRouteToRemoteNet=Yes AutoInterfaceNetworkRoute=No IKEConfigModePool=p",
  ])("clients come from the pool of: %s", (vpn) => {
    const base = [vpn, rule("out", "DestinationInterface=wan")];
    const configuration = site(base, rule("staff", "SourceInterface=vpn DestinationNetwork=web"));
    expect(trace(configuration, "10.9.0.20 192.0.2.10 tcp/443")).toMatchObject({ rule: "staff", inInterface: "vpn" });
    expect(verdicts(configuration, OUT, INSIDE, "198.51.100.9 192.0.2.10 tcp/443")).toBe("allow deny deny");
    expect(findings(configuration)).toEqual([]);
    expect(traffic(configuration, site(base))).toEqual(["closes 10.9.0.10-10.9.0.99 → web 192.0.2.10 tcp/443 (staff)"]);
  });

  test.each([
    "add IPsecTunnel vpn LocalNetwork=all-nets RemoteNetwork=all-nets AddRouteToRemoteNet=Yes AutoInterfaceNetworkRoute=No",
    "add RoamingVPN vpn",
  ])("clients without a pool matter only to the rules that name their tunnel: %s", (vpn) => {
    const base = [
      vpn,
      rule("out", "DestinationInterface=wan"),
      rule("staff", "SourceInterface=vpn DestinationNetwork=web"),
    ];
    const configuration = site(base, rule("help", "SourceInterface=lan DestinationInterface=vpn Service=ssh"));
    const fromClient = "198.51.100.9 192.0.2.10 tcp/443";
    expect(verdicts(configuration, OUT, fromClient, `${fromClient} --in vpn`)).toBe("allow deny allow");
    expect(verdicts(configuration, "192.168.1.7 198.51.100.9 tcp/22", "192.168.1.7 192.0.2.10 tcp/22")).toBe(
      "unknown deny",
    );
    expect(traffic(configuration, site(base))).toEqual([
      expect.stringMatching(/^closes lan_net .*, if the address is that of a client of vpn \(help\)$/),
    ]);
  });

  test("IKE and SSL VPN are taken ahead of the rules, on their own ports", () => {
    const servers = [
      "add IPsecTunnel t LocalNetwork=lan_net RemoteNetwork=10.5.0.0/24",
      "add SSLVPNInterface s OuterInterface=wan ServerIP=wan_ip ServerPort=4443",
    ];
    const flows = ["udp/500", "tcp/4443", "tcp/443"].map((service) => `198.51.100.9 203.0.113.2 ${service}`);
    expect(verdicts(site(servers), ...flows, "192.168.1.7 203.0.113.2 tcp/4443")).toBe("allow allow deny deny");
    const off = "set IPsecTunnelSettings IPsecBeforeRules=No\nset SSLVPNSettings SSLVPNBeforeRules=No";
    expect(verdicts(site(servers, off), ...flows)).toBe("deny deny deny");
  });
});

describe("a tunnel", () => {
  const TUNNEL = "add IPsecTunnel branch LocalNetwork=lan_net RemoteNetwork=10.5.0.0/24";
  const FROM_DMZ = "192.0.2.10 10.5.0.7 tcp/443";

  test("carries only its own networks, and is named", () => {
    const configuration = site(TUNNEL, inMain("Route Interface=branch Network=10.6.0.0/24"), rule("all"));
    expect(trace(configuration, FROM_DMZ)).toMatchObject({
      verdict: "deny",
      rule: "branch",
      reason: "Dropped, since IPsecTunnel branch carries only lan_net to 10.5.0.0/24, after translation.",
    });
    const flows = ["192.168.1.7 10.5.0.7", "192.168.1.7 10.6.0.7", "10.5.0.7 192.168.1.7", "10.5.0.7 192.0.2.10"];
    expect(verdicts(configuration, ...flows.map((flow) => `${flow} tcp/443`))).toBe("allow deny allow deny");
  });

  test.each([
    ["SourceAddressTranslation=NAT", "allow"],
    ["SourceAddressTranslation=NAT NATSourceAddressAction=SingleIP SourceNewIP=203.0.113.9", "deny"],
    [
      "SourceAddressTranslation=SAT SourceNetwork=192.0.2.0/24 SATSourceAddressAction=Transposed SourceBaseIP=192.168.1.0",
      "allow",
    ],
    ["SourceAddressTranslation=NAT NATSourceAddressAction=NATPool SourceNATPool=p", "unknown"],
  ])("judges the source after %s", (translation, verdict) =>
    expect(verdicts(site(TUNNEL, rule("r", translation)), FROM_DMZ)).toBe(verdict),
  );

  test("does not carry a port forward from the internet", () => {
    const forward = rule(
      "in",
      "DestinationNetwork=wan_ip DestAddressTranslation=SAT DestNewIP=10.5.0.7 SourceAddressTranslation=None",
    );
    expect(trace(site(TUNNEL, forward), "198.51.100.9 203.0.113.2 tcp/443").cause).toBe("tunnel");
  });

  test("that narrows closes traffic", () => {
    const base = [TUNNEL, rule("r", "SourceInterface=lan DestinationInterface=branch")];
    expect(traffic(site(base), site(base, "set IPsecTunnel branch LocalNetwork=192.168.1.0/25"))).toEqual([
      "closes 192.168.1.128/25 → 10.5.0.0/24 tcp/443 (IPsecTunnel branch)",
    ]);
  });
});

test("management that switches on HTTPS alone does not take HTTP", () => {
  const configuration = site("add RemoteMgmtHTTP m Interface=lan Network=lan_net HTTPS=Yes");
  expect(verdicts(configuration, ...[443, 80].map((port) => `192.168.1.7 192.168.1.1 tcp/${port}`))).toBe("allow deny");
});

test("a disabled port takes down what runs over it", () => {
  const vlan = [
    "add VLAN guest BaseInterface=dmz VLANID=7 IP=10.7.0.1 Network=10.7.0.0/24",
    rule("r", "SourceInterface=guest"),
  ];
  const flow = "10.7.0.5 198.51.100.9 tcp/443";
  expect([site(vlan), site(vlan, "set Ethernet dmz -disable")].map((each) => verdicts(each, flow))).toEqual([
    "allow",
    "deny",
  ]);
});

test("two rules with one condition match together", () => {
  const after = (schedule) => site(rule("no", "Action=Deny Schedule=office"), rule("yes", `Schedule=${schedule}`));
  expect(["office", "nights"].map((schedule) => verdicts(after(schedule), OUT))).toEqual(["deny", "unknown"]);
});

test.each([
  ["set IPsecTunnel t RemoteEndpoint=198.51.100.8", "t: another RemoteEndpoint"],
  ["set Ethernet wan DefaultGateway=203.0.113.9", "wan: another gateway"],
  ["set VLAN v VLANID=8", "v: another VLANID"],
])("%s is not without effect", (edit, words) => {
  const base = "add IPsecTunnel t RemoteEndpoint=198.51.100.7\nadd VLAN v BaseInterface=lan VLANID=7";
  expect(traffic(site(base), site(base, edit))).toEqual([`treats differently all that passes ${words}`]);
});

test("SAT of all-nets maps all to one", () => {
  const configuration = site(
    rule("sat", "Action=SAT SATTranslateToIP=10.0.0.53", "IPRule"),
    rule("r", "Action=Allow", "IPRule"),
  );
  expect(trace(configuration, OUT).translation.destination).toBe("10.0.0.53");
});

test("NAT after SAT takes the address of the interface towards the server", () => {
  const hairpin = rule(
    "r",
    "DestinationNetwork=wan_ip DestAddressTranslation=SAT DestNewIP=web SourceAddressTranslation=NAT",
  );
  expect(trace(site(hairpin), "192.168.1.7 203.0.113.2 tcp/443").translation.source).toBe("192.0.2.1");
});

test.each([
  ["", "allow"],
  ["set Ethernet lan EnableIPv6=No", "deny"],
  ["set Ethernet dmz EnableIPv6=<empty>", "deny"],
  ["set IPSettings EnableIPv6=No", "deny"],
])("IPv6 after %j: %s", (edit, verdict) => {
  const ports = ["lan", "dmz"].map((name, at) => `set Ethernet ${name} EnableIPv6=Yes IPv6Network=2001:db8:${at}::/64`);
  const configuration = site(ports, rule("r", "SourceNetwork=all-nets6 DestinationNetwork=all-nets6"), edit);
  expect(verdicts(configuration, "2001:db8:0::5 2001:db8:1::5 tcp/443")).toBe(verdict);
});

test("a catch-all is any-any only if a Goto as wide leads to it", () => {
  const behind = (goto) =>
    site("add IPRuleSet s\ncc IPRuleSet s", rule("all", ANY), "cc", rule("go", `RuleSet=s ${goto}`, "GotoRule"));
  expect([findings(behind("")), findings(behind(ANY))]).toEqual([[], ["any-any all"]]);
});

describe("a doubt reaches only what it can affect", () => {
  const RULES = [rule("out", "DestinationInterface=wan"), rule("in", "DestinationInterface=dmz")];

  test("an interface in another routing table", () => {
    const guests =
      "add RoutingTable g\nadd VLAN guest IP=10.7.0.1 Network=10.7.0.0/24 MemberOfRoutingTable=Specific RoutingTable=g";
    expect(verdicts(site(RULES, guests), OUT, INSIDE)).toBe("allow allow");
    expect(trace(site(RULES, guests), "10.7.0.5 192.0.2.10 tcp/443")).toMatchObject({
      inInterface: "guest",
      cause: "no-route",
    });
  });

  test.each([
    ["a", "b"].map((name) => `add Ethernet ${name} IP=10.7.0.1 Network=10.7.0.0/24 AutoSwitchRoute=Yes`).join("\n"),
    "add Ethernet a IP=10.7.0.1\nadd Ethernet b IP=10.7.0.1\ncc RoutingTable main\nadd SwitchRoute Interface=pair Network=10.7.0.0/24\ncc",
  ])("a transparent pair: %s", (pair) => {
    const to = (name) =>
      site(RULES, "add InterfaceGroup pair Members=a,b", pair, rule("r", `DestinationInterface=${name}`));
    expect(verdicts(to("a"), OUT, INSIDE, "192.168.1.7 10.7.0.5 tcp/443")).toBe("allow allow unknown");
    expect(trace(to("b"), "10.7.0.4 10.7.0.5 tcp/443 --in a").otherwise).toBe("allow");
    expect(verdicts(to("pair"), "192.168.1.7 10.7.0.5 tcp/443")).toBe("allow");
  });

  test("timeouts, limits and inspection", () => {
    const configuration = site(
      "set ServiceTCPUDP https UseCustomTimeouts=Yes EstablishTimeout=86400 MaxSessionsProtocol=5000",
      rule("r", "AppControl=Yes AC_RuleSet=no_p2p DNS=Yes DNS_Policy=dns AV_Policy=unused FTPAllowClientActive=No"),
    );
    expect(trace(configuration, OUT)).toMatchObject({ verdict: "allow", inspection: ["no_p2p", "dns"] });
  });

  test.each([
    ["", "deny"],
    ["MatchPrivate=Yes", "allow"],
    ["Novelty=Yes", "unknown"],
  ])("a private source against a country filter with %j", (option, verdict) => {
    const configuration = site(
      `add GeolocationFilter nordics Countries=SE ${option}`,
      rule("r", "SourceGeoFilter=nordics"),
    );
    expect(verdicts(configuration, INSIDE, "198.51.100.9 192.0.2.10 tcp/443")).toBe(`${verdict} unknown`);
  });
});

describe("two lines", () => {
  const SECOND = "add Ethernet wan2 IP=198.18.0.2 Network=198.18.0.0/24 DefaultGateway=198.18.0.1";

  test("of equal routes the first wins, unless they are balanced", () => {
    const base = [SECOND, rule("r", "DestinationInterface=wan")];
    expect(verdicts(site(base), OUT)).toBe("allow");
    expect(verdicts(site(base, "add RouteBalancingInstance main"), OUT)).toBe("unknown");
  });

  test("monitored routes that agree give a verdict", () => {
    const lines = inMain(...["wan", "wan2"].map((name) => `Route Interface=${name} Network=all-nets RouteMonitor=Yes`));
    const to = (name) =>
      site(SECOND, lines, "add InterfaceGroup wans Members=wan,wan2", rule("r", `DestinationInterface=${name}`));
    expect(verdicts(to("wans"), OUT)).toBe("allow");
    expect(trace(to("wan"), OUT)).toMatchObject({
      otherwise: "allow",
      reason: "Allowed by r (1), unless the monitored route via wan is down.",
    });
  });

  test("what is for the second line arrives on it, and needs a way back", () => {
    const base = [SECOND, rule("r", "DestinationInterface=core")];
    const flow = "198.51.100.9 198.18.0.2 tcp/443";
    expect(trace(site(base), flow)).toMatchObject({ inInterface: "wan2", cause: "reverse-path" });
    const back = [
      "add RoutingTable isp2\ncc RoutingTable isp2\nadd Route Interface=wan2 Network=all-nets\ncc",
      rule("back", "SourceInterface=wan2 ForwardRoutingTable=main ReturnRoutingTable=isp2", "RoutingRule"),
    ];
    expect(verdicts(site(base, back), flow)).toBe("allow");
  });
});

describe("otherwise", () => {
  test("is the verdict while the condition does not hold", () => {
    const names = "add FQDNAddress tiktok Address=tiktok.example";
    expect(trace(site(names, rule("no", "Action=Deny DestinationNetwork=tiktok"), rule("lan_out")), OUT)).toMatchObject(
      {
        verdict: "unknown",
        otherwise: "allow",
        reason: "Allowed by lan_out (2), unless the address is one of tiktok's: then no (1) decides.",
      },
    );
  });

  test("is not given past a rule that we do not understand", () => {
    expect(trace(site(rule("a", "SourceUserGroup=staff"), rule("b", "Novelty=7")), OUT).otherwise).toBeUndefined();
  });
});

describe("schedules", () => {
  const now = new Date(2027, 0, 4, 12);
  const ALWAYS = "Mon Tue Wed Thu Fri Sat Sun"
    .split(" ")
    .map((day) => `${day}=0-24`)
    .join(" ");
  const scheduled = (times, ...lines) => site(`add ScheduleProfile s ${times}`, ...lines);
  const TIMED = rule("timed", "Schedule=s SourceInterface=lan DestinationNetwork=web");
  const verdict = (times, options) =>
    new Policy(scheduled(times, TIMED), { now }).trace(parseFlow(INSIDE), options).verdict;
  const ENDED = `${ALWAYS} EndDate=2027-01-03`;
  const TEMPORARY = `${ALWAYS} EndDate="2027-01-15 17:00:00"`;
  const LATER = `${ALWAYS} StartDate=2027-01-05`;

  test.each([
    [ENDED, "deny", "deny"],
    ["EndDate=2027-01-03", "deny", "deny"],
    [TEMPORARY, "allow", "allow"],
    [LATER, "deny", "allow"],
    [`${ALWAYS} EndDate=2027-01-04`, "unknown", "unknown"],
    ["Mon=8-17", "unknown", "unknown"],
    [`${ALWAYS} EndDate=soon`, "unknown", "unknown"],
  ])("%s is %s now, and %s from now on", (times, today, onwards) =>
    expect([verdict(times), verdict(times, { fromNowOn: true })]).toEqual([today, onwards]),
  );

  test("a time settles the hours, also in the past", () => {
    const at = (day, hour) => verdict("Mon=8-12,13-17", { at: new Date(2027, 0, day, hour) });
    expect([at(4, 8), at(4, 12), at(4, 16), at(4, 17), at(5, 9)]).toEqual(["allow", "deny", "allow", "deny", "deny"]);
    expect(verdict(ENDED, { at: new Date(2027, 0, 1) })).toBe("allow");
  });

  test.each([
    [LATER, ["opens lan_net → web 192.0.2.10 tcp/443, from 2027-01-05 00:00:00 (timed)"]],
    [TEMPORARY, ["opens lan_net → web 192.0.2.10 tcp/443 (timed)"]],
    [ENDED, []],
  ])("adding a rule with %s", (times, lines) =>
    expect(traffic(site(), scheduled(times, TIMED), { now })).toEqual(lines),
  );

  test("a longer life opens traffic when the old one would have ended", () =>
    expect(traffic(scheduled(TEMPORARY, TIMED), scheduled(ALWAYS, TIMED), { now })).toEqual([
      "opens lan_net → web 192.0.2.10 tcp/443, after 2027-01-15 17:00:00 (timed)",
    ]));

  test("only a rule that stays on shadows another", () => {
    const shadowed = (times) => findings(scheduled(times, rule("timed", "Schedule=s"), rule("r")), { now });
    expect([TEMPORARY, LATER, ALWAYS].map(shadowed)).toEqual([[], [], ["shadowed r"]]);
  });

  test("a deny line holds from now on, and an allow line now", () => {
    const misses = (times, expected) => {
      const configuration = scheduled(times, TIMED);
      return effectsOf(configuration, configuration, { now, expect: [{ flow: parseFlow(INSIDE), expected }] }).misses
        .length;
    };
    expect(["deny", "deny?", "allow"].map((expected) => misses(LATER, expected))).toEqual([1, 1, 1]);
    expect(["deny", "deny?", "allow?"].map((expected) => misses("Mon=8-17", expected))).toEqual([1, 0, 1]);
    expect(misses(TEMPORARY, "allow")).toBe(0);
  });
});
