import { describe, expect, test } from "vitest";
import { formatFlow, parseFlow } from "../../src/policy/index.ts";
import { ModelError } from "../../src/tree/tree.ts";
import { read, rule, site, times, trace } from "./site.ts";

const OUT = "192.168.1.7 198.51.100.9 tcp/443";
const IN = "198.51.100.9 192.0.2.10 tcp/443";

describe("a flow", () => {
  test.each([
    ["  192.0.2.1:5000\t192.0.2.2  TCP/443 --IN wan\r", "192.0.2.1:5000 192.0.2.2 tcp/443 --in wan"],
    ["--in=lan [2001:DB8:0::1]:53 [2001:db8::2] udp/53", "[2001:db8::1]:53 2001:db8::2 udp/53 --in lan"],
    ["::ffff:192.0.2.1 ::1 ICMP", "::ffff:c000:201 ::1 icmp"],
    ["192.0.2.1 192.0.2.2 proto/47", "192.0.2.1 192.0.2.2 proto/47"],
  ])("%j is read", (typed, clean) => expect(formatFlow(parseFlow(typed))).toBe(clean));

  test.each([
    ["", "Write a flow as"],
    ["010.1.1.1 192.0.2.2 icmp", "leading zeros"],
    ["10.1 192.0.2.2 icmp", "not an IP address"],
    ["192.0.2.0/24 192.0.2.2 icmp", "one host"],
    ["192.0.2.1 192.0.2.2:80 tcp/80", "in the service"],
    ["192.0.2.1 ::1 icmp", "both be IPv4"],
    ["192.0.2.1:9 192.0.2.2 icmp", "only tcp and udp"],
    ["192.0.2.1 192.0.2.2 tcp/65536", "0 to 65535"],
    ["192.0.2.1 192.0.2.2 proto/6", "needs a port"],
    ["192.0.2.1 192.0.2.2 https", "not a service"],
    ["PSKAscii=Quiet-Birch 192.0.2.2 icmp", '"PSKAscii=…" is not'],
    ["192.0.2.1 192.0.2.2 icmp --in", "needs the name"],
  ])("%j is refused", (typed, fix) => expect(() => parseFlow(typed)).toThrow(fix));
});

test("names the route, the rule's place and the near misses", () => {
  const configuration = site(
    rule("old", "-disable"),
    rule("shell", "Service=ssh"),
    "add IPRuleFolder Name=web\ncc IPRuleFolder web",
    rule("block", "Action=Deny SourceInterface=lan"),
    "cc",
    rule("late"),
  );
  expect(trace(configuration, OUT, { nearMisses: 5 })).toEqual({
    verdict: "deny",
    path: [
      { type: "IPRuleFolder", name: "web", index: 3 },
      { type: "IPPolicy", name: "block", index: 1 },
    ],
    rule: "block",
    index: "3/1",
    cause: "rule",
    reason: "Denied by 3(web)/1(block).",
    inInterface: "lan",
    outInterface: "wan",
    leavesBy: null,
    route: { network: "0.0.0.0/0", interface: "wan", gateway: "203.0.113.1", metric: 100 },
    nearMisses: [
      { path: [{ type: "IPPolicy", name: "old", index: 1 }], rule: "old", index: "1", why: "It is disabled." },
      {
        path: [{ type: "IPPolicy", name: "late", index: 4 }],
        rule: "late",
        index: "4",
        why: "It matches, but 3(web)/1(block) comes first.",
      },
      {
        path: [{ type: "IPPolicy", name: "shell", index: 2 }],
        rule: "shell",
        index: "2",
        why: "Its Service ssh does not hold tcp/443.",
      },
    ],
  });
});

test("a near miss would have changed the verdict, and was meant for this packet", () => {
  const configuration = site(
    rule("off", "Action=Deny -disable"),
    rule("denies_too", "Action=Deny Service=ssh"),
    rule("other_port", "SourceInterface=dmz SourceNetwork=all-nets"),
    rule("wrong_port", `SourceInterface=dmz SourceNetwork=${parseFlow(OUT).source}`),
    rule("block", "Action=Deny"),
    rule("late_and_other", "Service=ssh"),
  );
  expect(trace(configuration, OUT, { nearMisses: 5 }).nearMisses).toMatchObject([{ rule: "wrong_port" }]);
});

test("takes an interface in any case, and lists them for a wrong one", () => {
  expect(trace(site(rule("r")), `${OUT} --in WAN`)).toMatchObject({ cause: "reverse-path", inInterface: "wan" });
  expect(() => trace(site(), `${OUT} --in wna`)).toThrow("one of core, dmz, lan, wan");
});

test("management comes ahead of the rules", () => {
  const configuration = site(
    "add RemoteMgmtSSH admin Interface=lan Network=lan_net",
    rule("no", "Action=Deny Service=ssh"),
  );
  expect(trace(configuration, "192.168.1.7 192.168.1.1 tcp/22")).toMatchObject({
    verdict: "allow",
    rule: "admin",
    outInterface: "core",
  });
  expect(trace(configuration, "198.51.100.9 203.0.113.2 tcp/22")).toMatchObject({ verdict: "deny", rule: "no" });
});

test("icmp is an echo request", () => {
  const verdict = (switches) =>
    trace(
      site(`add ServiceICMP p MessageTypes=Specific ${switches}`, rule("r", "Service=p")),
      "192.168.1.7 192.0.2.10 icmp",
    ).verdict;
  expect(["EchoRequest=Yes", "EchoReply=Yes", "EchoRequest=Yes EchoRequestCodes=1"].map(verdict)).toEqual([
    "allow",
    "deny",
    "deny",
  ]);
});

describe("translation", () => {
  const TO_US = "198.51.100.9 203.0.113.2 tcp/443";
  const sat = rule(
    "sat",
    "Action=SAT DestinationNetwork=wan_ip SATTranslateToIP=web SATTranslateToPort=8443",
    "IPRule",
  );
  test("SAT needs a later rule, which matches the address as it was", () => {
    expect(trace(site(sat, rule("r", "DestinationNetwork=web")), TO_US).verdict).toBe("deny");
    expect(trace(site(sat, rule("r", "Action=Allow DestinationNetwork=wan_ip", "IPRule")), TO_US).translation).toEqual({
      destination: "192.0.2.10",
      port: 8443,
      text: "The destination becomes 192.0.2.10 port 8443 (sat).",
    });
  });

  test.each([
    [rule("r", "Action=NAT", "IPRule"), { source: "203.0.113.2" }],
    [
      rule("r", "Action=NAT NATAction=SpecifySenderAddress NATSenderAddress=203.0.113.9", "IPRule"),
      { source: "203.0.113.9" },
    ],
    [rule("r", "SourceAddressTranslation=Auto"), { source: "203.0.113.2" }],
    [rule("r", "SourceAddressTranslation=SAT SourceNetwork=lan_net SourceBaseIP=10.0.0.0"), { source: "10.0.0.7" }],
    [rule("r", "DestAddressTranslation=SAT DestNewIP=web"), { destination: "192.0.2.10" }],
  ])("%s", (line, translation) => expect(trace(site(line), OUT).translation).toMatchObject(translation));

  test("a policy's default depends on the version", () => {
    const on = (schemaVersion) => trace({ ...site(rule("r")), schemaVersion }, OUT).translation;
    expect(on("14.00.01").source).toBe("203.0.113.2");
    expect(on("15.00.01")).toBeUndefined();
    expect(on(undefined)).toEqual({ text: expect.stringContaining("up to cOS Core 14") });
  });
});

describe("what a file cannot tell", () => {
  test.each([
    ["fqdn", "DestinationNetwork=x", "add FQDNAddress x Address=example.com"],
    ["user", "SourceNetwork=x", "add IP4Address x Address=0.0.0.0/0 UserAuthGroups=staff"],
    ["user", "SourceUserGroup=staff", ""],
    ["schedule", "Schedule=nights", ""],
    ["geography", "SourceGeoFilter=nordics", ""],
    ["application", "AppFilter=Yes AppFilterList=7", ""],
    ["exclusion", "DestinationNetwork=x", "add IP4Group x Members=web Excluded=192.0.2.9"],
    ["undefined-name", "Service=http", ""],
    ["disabled-object", "DestinationNetwork=x", "add IP4Address x Address=192.0.2.10 -disable"],
    ["unknown-property", "Novelty=7", ""],
  ])("%s (%s) makes a verdict unknown only where it could change it", (cause, properties, objects) => {
    const doubtful = [objects, rule("maybe", `Action=Deny SourceInterface=wan ${properties}`)];
    expect(trace(site(doubtful, rule("r")), IN)).toMatchObject({
      verdict: "unknown",
      rule: null,
      cause,
      ask: "ping 192.0.2.10 -srcif=wan -srcip=198.51.100.9 -tcp -port=443 -verbose",
    });
    expect(trace(site(doubtful, rule("r")), OUT).verdict).toBe("allow");
    expect(trace(site(doubtful), IN).verdict).toBe("deny");
  });

  test("an unknown type or property may also block", () => {
    expect(trace(site(rule("new", "", "QuantumPolicy"), rule("r")), IN).cause).toBe("unknown-type");
    expect(trace(site(rule("new", "Novelty=7"), rule("r")), IN).cause).toBe("unknown-property");
    expect(trace(site(rule("r", "LogEnabled=No AntiVirus=Yes AppFilter=No Comments=x")), IN).verdict).toBe("allow");
  });

  test("OSPF matters once a rule imports its routes", () => {
    const base = [rule("r", "DestinationInterface=wan"), "add OSPFProcess p"];
    expect(trace(site(base), OUT).verdict).toBe("allow");
    const importing = site(base, "add DynamicRoutingRule Name=d OSPFProcess=p");
    expect(trace(importing, OUT)).toMatchObject({ cause: "dynamic-route", outInterface: null });
    expect(trace(importing, "192.168.1.7 198.51.100.9 tcp/22").verdict).toBe("deny");
  });

  test("a failover route matters only if its rules differ", () => {
    const base = [
      "cc RoutingTable main\nadd Route Interface=dmz Network=all-nets Metric=10 RouteMonitor=Yes\ncc",
      rule("a", "DestinationInterface=dmz"),
    ];
    expect(trace(site(base), OUT).cause).toBe("dynamic-route");
    expect(trace(site(base, rule("b", "DestinationInterface=wan")), OUT).reason).toBe(
      "Allowed by a (1), or else by b (2).",
    );
  });

  test("a routing rule matters only to what it matches", () => {
    const base = [
      rule("pbr", "ForwardRoutingTable=isp2 SourceInterface=lan", "RoutingRule"),
      rule("r", "DestinationInterface=wan"),
    ];
    expect(trace(site(base), OUT).cause).toBe("routing-rule");
    expect(trace(site(base), "192.0.2.10 198.51.100.9 tcp/443").verdict).toBe("allow");
  });

  test("a leased address may be any", () => {
    const configuration = site(
      "set Ethernet wan DHCPEnabled=Yes",
      rule("in", "SourceInterface=wan DestinationInterface=core DestinationNetwork=wan_ip"),
      rule("out", "SourceInterface=lan DestinationInterface=wan"),
    );
    expect(trace(configuration, OUT).verdict).toBe("allow");
    expect(trace(configuration, "198.51.100.9 198.51.100.77 tcp/443").cause).toBe("dynamic-address");
  });

  test("management may answer on a leased address", () => {
    const configuration = site(
      "set Ethernet wan DHCPEnabled=Yes",
      "add RemoteMgmtSSH m Interface=wan Network=all-nets",
    );
    expect(trace(configuration, "198.51.100.9 198.51.100.77 tcp/22").cause).toBe("dynamic-address");
    for (const flow of ["198.51.100.9 198.51.100.77 tcp/23", "198.51.100.9 192.168.1.7 tcp/22"])
      expect(trace(configuration, flow).verdict).toBe("deny");
  });

  test("an unknown property of a port makes only its own routes uncertain", () => {
    const on = (properties) => site(`set Ethernet dmz ${properties}`, rule("r", "DestinationInterface=dmz"));
    expect(trace(on("Novelty=7"), IN).cause).toBe("unknown-property");
    expect(trace(on("Novelty=7"), OUT).verdict).toBe("deny");
    expect(trace(on("NOCHB=No DHCPHostName=x Metric=50"), IN).verdict).toBe("allow");
  });

  test("an interface group with exclusions may hold fewer", () => {
    const group = "add InterfaceGroup outer Members=wan,dmz Excluded=wan";
    expect(trace(site(group, rule("r", "SourceInterface=outer")), IN).cause).toBe("exclusion");
  });

  test.each([
    ["only a default route", "cc RoutingTable main\nadd Route Interface=wan Network=all-nets\ncc"],
    ["only one port", "set Ethernet wan IP=203.0.113.2 Network=203.0.113.0/24 DefaultGateway=203.0.113.1"],
  ])("a script with %s does not say where an address is", (_, lines) => {
    const rules = [rule("no", "Action=Deny SourceInterface=wan"), rule("yes")];
    const configuration = read("add ServiceTCPUDP https DestinationPorts=443", lines, rules);
    for (const flow of [OUT, `${OUT} --in lan`]) expect(trace(configuration, flow).verdict).toBe("unknown");
  });

  test("a script with ports and no word of a gateway may have a default route", () => {
    expect(trace(site("set Ethernet wan DefaultGateway=<empty>", rule("r", "SourceInterface=wan")), IN).verdict).toBe(
      "unknown",
    );
  });

  test("without routes, the rules decide where interfaces cannot matter", () => {
    const bare = (properties) => read("add ServiceTCPUDP https DestinationPorts=443", rule("r", properties));
    expect(trace(bare(""), OUT)).toMatchObject({ verdict: "allow", inInterface: null });
    expect(trace(bare("SourceInterface=lan"), OUT)).toMatchObject({ verdict: "unknown", cause: "interface" });
    expect(trace(bare("SourceInterface=lan"), `${OUT} --in lan`).verdict).toBe("allow");
    expect(trace(bare("SourceInterface=lan"), `${OUT} --in guests`).verdict).toBe("deny");
  });
});

test("a loop is an error that names its objects", () => {
  const groups = site("add IP4Group a Members=b", "add IP4Group b Members=web,a");
  expect(() => trace(groups, OUT)).toThrow(ModelError);
  expect(() => trace(groups, OUT)).toThrow("a → b → a");
  const gotos = site("add IPRuleSet s\ncc IPRuleSet s", rule("again", "RuleSet=s", "GotoRule"));
  expect(() => trace(gotos, OUT)).toThrow("s → s");
});

test("groups may be nested to any depth, and reach an object in many ways", () => {
  const groups = times(20_000, (at) => `add IP4Group g${at} Members=${at ? `g${at - 1},g${at - 1}` : "web"}`);
  expect(trace(site(groups, rule("r", "DestinationNetwork=g19999")), IN).verdict).toBe("allow");
});

test("the index finds the first match among many rules", () => {
  const configuration = site(
    times(700, (at) =>
      rule(`r${at}`, `DestinationNetwork=10.0.${at % 250}.${at % 7}-10.0.${at % 250}.${(at % 200) + 7}`),
    ),
  );
  for (const [third, fourth] of [
    [0, 0],
    [0, 8],
    [249, 50],
    [100, 110],
    [100, 151],
    [33, 255],
  ]) {
    const first = times(700, (at) => at).find(
      (at) => at % 250 === third && at % 7 <= fourth && fourth <= (at % 200) + 7,
    );
    expect(trace(configuration, `192.168.1.7 10.0.${third}.${fourth} tcp/443`).rule).toBe(
      first === undefined ? null : `r${first}`,
    );
  }
});
