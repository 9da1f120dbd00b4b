import { startSimulator } from "@pi-clavister/cos-simulator";
import { SITES, SITES_TIME } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { planScript, readConfiguration } from "../../src/index.ts";
import {
  checkStandingRules,
  describeBreach,
  Policy,
  parseExpected,
  parseFlowSet,
  parseFlows,
  parseTraffic,
} from "../../src/policy/index.ts";
import { policy } from "../traffic/office.ts";
import { rule, site, times } from "./site.ts";

const now = new Date(2027, 0, 4, 12);
const sites = {};
for (const [name, { configuration }] of Object.entries(SITES)) {
  await using simulator = await startSimulator({ condition: SITES_TIME, configuration });
  sites[name] = readConfiguration(simulator.committedXml);
}

const edited = (base, lines) =>
  planScript(
    base,
    lines.flat().map((command, at) => ({ number: at + 1, command })),
  ).after;
const inMain = (...lines) => ["cc IPRuleSet main", ...lines, "cc"];
const trace = (configuration, text) => new Policy(configuration, { now }).trace(parseTraffic(text));
const reach = (configuration, text) => new Policy(configuration, { now }).reach(parseFlowSet(text)).reach;
const lines = (configuration, text) =>
  reach(configuration, text).map(({ words }) => Object.values(words).filter(Boolean).join(" | "));
const forward = (name, service, more) =>
  policy(
    name,
    "wan all-nets",
    "core wan_ip",
    service,
    `DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=web_server ${more}`,
  );

describe("the notation", () => {
  test.each(Object.keys(SITES))("the LAN browses and the internet has no remote desktop on %s", (name) => {
    for (const text of ["allow lan internet tcp/443", "deny internet any tcp/3389", "deny dmz lan_net any"]) {
      expect(new Policy(sites[name], { now }).check(parseExpected(text)).miss, text).toBeUndefined();
    }
    expect(trace(sites[name], "log_server internet https")).toMatchObject({ verdict: "allow", rule: "lan_out" });
  });

  test("a mixed set has an example of each", () => {
    expect(trace(sites.static, "lan_net web_server tcp/22,3306")).toMatchObject({
      verdict: "partly",
      examples: [
        { verdict: "allow", flow: "192.168.1.254 172.16.0.10 tcp/22", rule: "lan_to_server" },
        { verdict: "deny", flow: "192.168.1.254 172.16.0.10 tcp/3306" },
      ],
    });
  });

  test.each(["portForwards", "dhcp"])("a server that is denied directly is said to be published on %s", (name) => {
    expect(trace(sites[name], "internet web_server tcp/443")).toMatchObject({
      verdict: "deny",
      published: [{ rule: "web_in", verdict: "allow" }],
    });
    expect(trace(sites[name], "internet any tcp/443").examples[0]).toMatchObject({ verdict: "allow", rule: "web_in" });
  });

  test("names that stand for one packet get its whole trace", () => {
    expect(trace(sites.static, "log_server WEB_SERVER ssh")).toEqual(
      trace(sites.static, "192.168.1.14 172.16.0.10 tcp/22"),
    );
  });

  test("a network leaves out the firewall's VPN ports, but not its management", () => {
    expect(trace(sites.siteToSite, "dmz lan_net any").verdict).toBe("deny");
    expect(trace(sites.siteToSite, "dmz lan_ip any").verdict).toBe("partly");
    expect(trace(sites.siteToSite, "dmz lan_net,lan_ip udp/500").verdict).toBe("partly");
    expect(lines(sites.siteToSite, "lan lan_net tcp/22")).toEqual([
      expect.stringContaining("the firewall's management"),
    ]);
  });

  test.each([
    ["dhcp", "wan_ip"],
    ["pppoe", "dsl_ip"],
  ])("the leased address of %s can be asked about by name", (name, address) => {
    expect(trace(sites[name], `internet ${address} tcp/443`).verdict).toBe("allow");
    expect(trace(sites[name], `internet ${address} tcp/22`).verdict).toBe("deny");
    // Whatever leaves for the internet is allowed, and this does not leave.
    expect(trace(sites[name], `lan_net ${address} tcp/3389`).verdict).toBe("deny");
  });

  test.each([
    ["guest any any", "Write address:Nets/guest or interface:guest."],
    ["lan_nt any any", "Similar names: lan_ip, lan_net"],
    ["lan any htps", "is not a service of this firewall"],
    ["192.168.1.0/33 any any", "is not an IP address"],
    ["lan any tcp/1-70000", "at most 65535"],
    ["lan,,dmz any any", "empty item"],
    ["lan_net 2001:db8::/32 any", "holds no packet"],
  ])("%s is refused", (text, message) => {
    expect(() => trace(sites.vlans, text)).toThrow(message);
  });

  test("each meaning of an ambiguous name can be said", () => {
    for (const name of ["address:Nets/guest", "address:guest", "interface:guest"])
      expect(trace(sites.vlans, `${name} lan_net, dmz_net tcp/22`).verdict).toBe("deny");
  });

  test("a name in DNS is refused rather than guessed", () => {
    expect(() => trace(sites.static, "lan game_server any")).toThrow("depends on what game_server resolves to");
  });
});

describe("reach", () => {
  test("lists the forwards with their ends and conditions", () => {
    expect(lines(sites.portForwards, "internet any any")).toMatchInlineSnapshot(`
      [
        "203.0.113.2 tcp/443 | web_server 172.16.0.10:443 | web_in",
        "203.0.113.2 tcp/2222 | web_server 172.16.0.10:22 | ssh_in, if the source is in a country of home",
        "203.0.113.2 tcp/25 | mail_server 172.16.0.25:25 | mail_in, after mail_sat",
        "203.0.113.2 tcp/8001-8004 | 172.16.0.30:9001-9004 | cameras_in, after cameras_sat, from 198.51.100.0/28",
      ]
    `);
  });

  test("matches a destination and a port by translation", () => {
    const rules = (text) => reach(sites.portForwards, text).map(({ rule, target }) => `${rule} ${target}`);
    expect(rules("internet mail_server any")).toEqual(["mail_in 172.16.0.25:25"]);
    expect(rules("internet 172.16.0.30 tcp/9002")).toEqual(["cameras_in 172.16.0.30:9002"]);
    expect(rules("internet lan_net any")).toEqual([]);
  });

  test("marks schedules, and leaves out what has ended", () => {
    expect(lines(sites.vlans, "interface:guest any any")).toMatchInlineSnapshot(`
      [
        "internet, lan_net, dmz_net, voice, guest udp/53 | 203.0.113.53:53 | guest_dns_out, after guest_dns",
        "lan_net, dmz_net, voice tcp/443 | guest_web, leaves by wan, if the schedule open_hours is on",
        "internet tcp/443 | guest_web, if the schedule open_hours is on",
      ]
    `);
  });

  test("does not take the users of a VPN for the internet", () => {
    expect(lines(sites.roaming, "internet any any")).toMatchInlineSnapshot(`
      [
        "any own address udp/500,udp/4500,proto/50-51 | the firewall's VPN | RoamingVPN laptops",
        "203.0.113.2 tcp/443,udp/443 | the firewall's VPN | OneConnectInterface consultants",
      ]
    `);
  });

  test("tells a rule behind very many others as its box without theirs, and omits one that they cover", () => {
    const blocks = times(64, (at) => rule(`no${at}`, `Action=Deny SourceNetwork=192.168.1.${at + 64}`));
    const rules = [rule("hidden", "SourceNetwork=192.168.1.64/26"), rule("rest", "SourceNetwork=lan_net")];
    expect(reach(site(blocks, rules), "lan web any")).toMatchObject([{ rule: "rest", except: { count: 65 } }]);
  });
});

describe("standing rules", () => {
  const RULES = "deny interface:guest lan_net,dmz_net any\ndeny internet any tcp/3389\nallow lan_net internet tcp/443";
  const check = (script, rules = RULES, base = sites.vlans) => {
    const { breaches, narrowedNames } = checkStandingRules(
      base,
      edited(base, script),
      parseFlows(rules, { standing: true }),
      { now },
    );
    return [...breaches.map(describeBreach), ...narrowedNames.map(({ name, reason }) => `${name}: ${reason}`)];
  };
  const RDP = "add ServiceTCPUDP rdp DestinationPorts=3389";
  const OTHER_PORT = "add ServiceTCPUDP other DestinationPorts=50000";

  test.each([
    [
      "a forward",
      [RDP, inMain(forward("in", "rdp", ""))],
      /^Line 2, deny internet any tcp.3389: broken by 198.51.100.9 203.0.113.2 tcp.3389/,
    ],
    [
      "a forward from another port",
      [OTHER_PORT, inMain(forward("in", "other", "DestPortAction=SinglePort DestNewSinglePort=3389"))],
      /tcp.50000.*ends up at 172.16.0.10 port 3389/,
    ],
    [
      "a forward of every service to that port",
      inMain(forward("in", "all_services", "DestPortAction=SinglePort DestNewSinglePort=3389")),
      /^Line 2/,
    ],
    [
      "a rule that starts next year",
      [RDP, "add ScheduleProfile later Mon=0-24 StartDate=2028-01-01", inMain(forward("in", "rdp", "Schedule=later"))],
      /from 2028-01-01/,
    ],
    [
      "a rule for one country",
      [RDP, "add GeolocationFilter se Countries=SE", inMain(forward("in", "rdp", "SourceGeoFilter=se"))],
      /in a country of se/,
    ],
    [
      "a deny on top",
      inMain(policy("no", "lan lan_net", "wan 8.8.8.8", "https", "Action=Deny Index=1")),
      /^Line 3.*8.8.8.8 tcp.443. Denied by no/,
    ],
    [
      "a deny that starts next year",
      [
        "add ScheduleProfile later Mon=0-24 StartDate=2028-01-01",
        inMain(policy("no", "lan lan_net", "wan all-nets", "https", "Action=Deny Index=1 Schedule=later")),
      ],
      /^Line 3/,
    ],
    ["an Access rule", ["add Access Action=Drop Interface=lan Network=192.168.1.77"], /^Line 3.*192.168.1.77/],
    ["the loss of the default route", ["set Ethernet wan AutoDefaultGatewayRoute=No"], /^Line 3.*no route/],
    [
      "management for guests",
      ["add RemoteMgmtSSH more Interface=guest Network=all-nets", "set RoutingTable guests Ordering=Default"],
      /^Line 1.*tcp.22.*RemoteMgmtSSH more/,
    ],
  ])("stop %s", (_, script, breach) => {
    expect(check(script)).toContainEqual(expect.stringMatching(breach));
  });

  test.each([
    ["another forward", inMain(forward("in", "https", ""))],
    ["a new network", ["add VLAN lab BaseInterface=lan VLANID=40 IP=10.0.40.1 Network=10.0.40.0/24"]],
    [
      "the first tunnel",
      ["add IPsecTunnel t LocalNetwork=lan_net RemoteNetwork=10.9.0.0/24 RemoteEndpoint=198.51.100.7"],
    ],
    [
      "DHCP for the guests",
      ["add DHCPServer more Interface=guest IPAddressPool=10.0.30.100-10.0.30.199 Netmask=255.255.255.0"],
    ],
    ["a comment", ["set IP4Address lan_net Comments=office"]],
  ])("let %s pass", (_, script) => {
    expect(check(script)).toEqual([]);
  });

  test("a line that is broken already stops only more of the same", () => {
    const vendor = (name, from) => inMain(forward(name, "rdp", "").replace("all-nets", from));
    const broken = edited(sites.vlans, [RDP, vendor("one", "198.51.100.0/24")]);
    expect(check(vendor("again", "198.51.100.7"), RULES, broken)).toEqual([]);
    expect(check(inMain("delete IPPolicy one"), RULES, broken)).toEqual([]);
    expect(check(vendor("two", "198.51.101.7"), RULES, broken)).toEqual([expect.stringContaining("198.51.101.7")]);
    const found = new Policy(broken, { now }).audit({ kinds: ["violated"], standing: parseFlows(RULES).slice(1) });
    expect(found).toMatchObject([{ kind: "violated", name: "one", standingRule: "deny internet any tcp/3389" }]);
  });

  test("what breaks a line already cannot be sent somewhere new", () => {
    const broken = edited(sites.vlans, [RDP, inMain(forward("one", "rdp", ""))]);
    expect(check(inMain("set IPPolicy one DestNewIP=log_server"), RULES, broken)).toEqual([
      expect.stringContaining("ends up at 192.168.1.14"),
    ]);
    // Today these packets leave by wan.
    const inwards = [
      "set VLAN guest MemberOfRoutingTable=All",
      inMain("set IPPolicy guest_web DestinationInterface=any"),
    ];
    expect(check(inwards, "deny interface:guest log_server tcp")).toHaveLength(1);
  });

  test.each(["static", "dhcp"])("an interface counts with its own address on %s", (name) => {
    expect(check(inMain(forward("in", "ssh", "")), "deny internet wan any", sites[name])).toHaveLength(1);
  });

  test("an allow line can say by name where it ends", () => {
    const rule = "allow internet wan_ip https => web_server:443";
    expect(check(["set IP4Address lan_net Comments=office"], rule, sites.portForwards)).toEqual([]);
    expect(check(inMain("set IPPolicy web_in DestNewIP=mail_server"), rule, sites.portForwards)).toHaveLength(1);
  });

  test("a rule that may match anyone does not excuse one that surely does", () => {
    const script = [
      RDP,
      "add FQDNAddress vendor Address=vendor.example.com",
      inMain(forward("one", "rdp", "").replace("all-nets", "vendor")),
    ];
    expect(check(inMain(forward("two", "rdp", "")), RULES, edited(sites.vlans, script))).toHaveLength(1);
  });

  test("a name keeps its old meaning, and gains its new one", () => {
    const base = edited(sites.vlans, [
      "add IP4Address vault Address=172.16.0.20-172.16.0.29",
      "add ServiceTCPUDP db DestinationPorts=1433,3306",
    ]);
    const rules = "deny lan_net vault db,ssh";
    const narrow = "set IP4Address vault Address=172.16.0.20";
    const open = inMain(policy("way", "lan lan_net", "dmz 172.16.0.25", "db"));
    expect(check([narrow], rules, base)).toEqual(["vault: It would lose 172.16.0.21-172.16.0.29."]);
    expect(check([narrow, open], rules, base)[0]).toContain("172.16.0.25 tcp/1433");
    expect(check(["set ServiceTCPUDP db DestinationPorts=1433"], rules, base)).toEqual(["db: It would lose tcp/3306."]);
    expect(check(["set IP4Address vault Name=safe"], rules, base)).toEqual([
      expect.stringMatching(/^vault: It would be gone/),
    ]);
    expect(check(["set IP4Address vault Address=172.16.0.10-172.16.0.29"], rules, base)).toEqual([
      expect.stringContaining("172.16.0.10 tcp/22"),
    ]);
    expect(
      check(["set IP4Address vault Address=172.16.0.20-172.16.0.39"], "allow lan_net vault db", base),
    ).toHaveLength(1);
  });

  test("a route cannot take addresses out of the internet unnoticed", () => {
    const route = ["cc RoutingTable main", "add Route Interface=dmz Network=198.51.100.0/24", "cc"];
    expect(check(route, "deny internet any tcp/3389")).toEqual(["internet: It would lose 198.51.100.0/24."]);
  });

  test("a line that cannot be checked stops every change", () => {
    expect(check(["set IP4Address lan_net Comments=office"], "deny visitors lan_net any")).toEqual([
      expect.stringContaining("cannot be checked"),
    ]);
  });

  test.each([
    ["deny? lan dmz any", "Line 1: A standing rule must hold under every condition"],
    ["# note\nlan dmz any", "Line 2: Start it with allow or deny"],
    ["# only this", "It has no flow"],
  ])("the file %j is refused", (text, message) => {
    expect(() => parseFlows(text, { standing: true })).toThrow(message);
  });
});

describe("exposed", () => {
  const exposed = (configuration) =>
    new Policy(configuration, { now })
      .audit({ kinds: ["exposed"] })
      .map(({ severity, name, detail }) => `${severity} ${name}: ${detail}`);

  test.each(Object.keys(SITES))("finds nothing on %s", (name) => {
    expect(exposed(sites[name])).toEqual([]);
  });

  test("finds open ports, directly and by a forward", () => {
    const script = [
      "add ServiceTCPUDP other DestinationPorts=50000",
      inMain(
        forward("vendor", "other", "DestPortAction=SinglePort DestNewSinglePort=3389").replace(
          "all-nets",
          "198.51.100.0/24",
        ),
        policy("wide", "wan all-nets", "lan lan_net", "all_services"),
      ),
    ];
    for (const name of ["static", "dhcp"])
      expect(exposed(edited(sites[name], script)).map((text) => text.split(":", 2).join(":"))).toEqual([
        "medium vendor: The internet reaches remote desktop",
        "high wide: The internet reaches a wide range of ports",
      ]);
  });
});
