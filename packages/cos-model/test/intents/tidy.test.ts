import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareConfigurations, parseFlows, readConfiguration } from "../../src/index.ts";
import { planIntent } from "../../src/intents/plan-intent.ts";
import { configurationOf, coveredTogether, firewalls, PORTS } from "../policy/firewalls.ts";
import { packetsFrom, run } from "../policy/oracle.ts";
import { rule, site } from "../policy/site.ts";

const now = new Date(2027, 0, 10, 12);
const tidy = (configuration, { kinds, standing } = {}) =>
  planIntent(configuration, { kind: "tidy", kinds }, { now, standing: standing && parseFlows(standing) });
const objectsIn = (object) => object.children.flatMap((child) => [child, ...objectsIn(child)]);
const namesIn = ({ root }) => objectsIn(root).map(({ properties }) => properties.Name);
const named = ({ root }, name) => objectsIn(root).find(({ properties }) => properties.Name === name).properties;

/** The names that go, and the notes. A second run must find nothing. */
function tidied(lines, options) {
  const before = site(rule("base", "SourceNetwork=198.18.0.1 DestinationNetwork=web Service=ssh"), lines.flat());
  const { configuration, notes } = tidy(before, options);
  expect(compareConfigurations(configuration, tidy(configuration, options).configuration)).toEqual([]);
  const left = namesIn(configuration);
  return {
    gone: namesIn(before)
      .filter((name) => !left.includes(name))
      .join(" "),
    notes: notes.join("\n"),
    configuration,
  };
}

const narrow = (name, more = "", type = undefined) =>
  rule(name, `SourceNetwork=lan_net DestinationNetwork=web ${more}`, type);
const wide = (name, more = "") => rule(name, `DestinationNetwork=web ${more}`);
const host = (name, more = "") => `add IP4Address ${name} Address=192.0.2.77 ${more}`;
const to = (name, more = "") =>
  rule(`to_${name}`, `SourceNetwork=192.168.1.${name.charCodeAt(0)} DestinationNetwork=${name} ${more}`);
const schedule = (dates) =>
  `add ScheduleProfile s ${"Sun Mon Tue Wed Thu Fri Sat".replace(/\w+/g, "$&=0-24")} ${dates}`;
const anyAny = ["add ServiceIPProto every", rule("open", "Service=every")];
const TO_US = "SourceInterface=wan DestinationInterface=core DestinationNetwork=wan_ip";
const sat = (more = "") => rule("sat", `Action=SAT SATTranslateToIP=web ${TO_US} ${more}`, "IPRule");
const partner = (more = "") => rule("ok", `Action=Allow ${TO_US} ${more}`, "IPRule");
const blocked = ["add IP4Address bad Address=198.51.100.66", "add IP4Group blocked Members=bad"];

describe("what goes", () => {
  test.each([
    ["a shadowed rule", [wide("a"), narrow("b")], "b"],
    ["a shadowed deny", [wide("a", "Action=Deny"), narrow("b", "Action=Deny")], "b"],
    ["a redundant rule", [narrow("a"), wide("b")], "a"],
    ["one whose heir stays beside an any-any rule", [narrow("a"), wide("b"), anyAny], "a"],
    [
      "an ended rule, and what only it named",
      [schedule("EndDate=2027-01-08"), host("h"), "add IP4Group g Members=h", to("g", "Schedule=s")],
      "s h g to_g",
    ],
    [
      "an ended forward with its partner",
      [schedule("EndDate=2027-01-01"), sat("Schedule=s"), partner("Schedule=s")],
      "s sat ok",
    ],
    ["the duplicate that fewer name", [host("a"), host("b"), to("a"), to("b"), to("b", "Service=ssh")], "a"],
    [
      "groups that a merge makes alike",
      [host("a"), host("b"), "add IP4Group g Members=a,b", "add IP4Group h Members=b", to("g"), to("h")],
      "a h",
    ],
    [
      "a second name for a host name",
      ["add FQDNAddress a Address=example.com", "add FQDNAddress b Address=Example.com", to("a"), to("b")],
      "b",
    ],
    [
      "a second name for a forward's target",
      [
        host("a"),
        host("b"),
        to("a"),
        to("a", "Service=ssh"),
        rule("f", `${TO_US} DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=b`),
      ],
      "b",
    ],
    [
      "a duplicate of an address in a folder",
      [
        "add AddressFolder f",
        "cc AddressFolder f",
        host("a"),
        "cc",
        host("b"),
        rule("r", "DestinationNetwork=f/a Service=ssh"),
        to("b"),
      ],
      "b",
    ],
    [
      "a second service with the same ALG",
      [
        ...["v", "w"].map((name) => `add ServiceTCPUDP ${name} DestinationPorts=80 Protocol=HTTP`),
        narrow("a", "Service=v"),
        wide("b", "Service=w"),
      ],
      "w a",
    ],
    [
      "a second group of interfaces",
      [
        ...["v", "w"].map((name) => `add InterfaceGroup ${name} Members=lan,wan`),
        narrow("a", "SourceInterface=v"),
        wide("b", "SourceInterface=w Service=ssh SourceNetwork=198.51.100.0/24"),
      ],
      "w",
    ],
    [
      "a second group with a disabled member",
      [host("a", "-disable"), "add IP4Group g Members=a,web", "add IP4Group h Members=a,web", to("g"), to("h")],
      "h",
    ],
    [
      "a second group with a leased address",
      [
        "set Ethernet wan DHCPEnabled=Yes",
        "add IP4Group g Members=wan_ip",
        "add IP4Group h Members=wan_ip",
        to("g"),
        to("h"),
      ],
      "h",
    ],
    ["a key that can be written again", ["add PSK k Type=ASCII PSKAscii=correct-horse"], "k"],
  ])("%s", (_, lines, gone) => {
    expect(tidied(lines).gone).toBe(gone);
  });

  test("only the kinds that are asked for", () => {
    expect(tidied([host("h"), wide("a"), narrow("b")], { kinds: ["unused"] }).gone).toBe("h");
    expect(tidied([host("h"), wide("a"), narrow("b")], { kinds: ["shadowed"] }).gone).toBe("b");
  });

  test("a duplicate leaves its comment to the survivor", () => {
    const { configuration, notes } = tidied([
      host("a", "Comments=Payroll"),
      host("b", "Comments=CHG-12"),
      to("a"),
      to("b"),
    ]);
    expect(named(configuration, "a").Comments).toBe("Payroll; CHG-12");
    expect(named(configuration, "to_b").DestinationNetwork).toBe("a");
    expect(notes).toContain("Merged: b into a.");
  });
});

describe("what stays, and is listed", () => {
  test.each([
    ["opposite action: b", [wide("a"), narrow("b", "Action=Deny")]],
    ["does something else: b", [wide("a"), narrow("b", "AntiVirus=Yes")]],
    [
      "does something else: b",
      [wide("a"), narrow("b", "DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=192.0.2.11")],
    ],
    ["redundant deny: a", [narrow("a", "Action=Deny"), wide("b", "Action=Deny")]],
    ["any-any rule: base, a", [narrow("a"), anyAny]],
    ["any-any rule: a, base", [anyAny, narrow("a")]],
    ["unrouted: a", [narrow("a", "SourceInterface=dmz")]],
    ["not yet begun: b", [schedule("StartDate=2027-02-01"), wide("a"), narrow("b", "Schedule=s")]],
    ["not yet begun: a", [schedule("StartDate=2027-02-01"), narrow("a", "Schedule=s"), wide("b")]],
    ["less than a day ago: a", [schedule("EndDate=2027-01-09"), narrow("a", "Schedule=s")]],
    ["on a condition: b", [schedule("EndDate=2027-02-01"), wide("a", "Schedule=s"), narrow("b")]],
    [
      "on a condition: b",
      [blocked, rule("a", "Action=Deny SourceNetwork=blocked"), rule("b", "Action=Deny SourceNetwork=bad")],
    ],
    [
      "block: b",
      [blocked, rule("a", "Action=Deny SourceNetwork=198.51.100.0/24"), rule("b", "Action=Deny SourceNetwork=blocked")],
    ],
    ["block: blocked", [blocked]],
    ["partner: ok", [sat(), partner(), rule("b", "Action=Allow", "IPRule")]],
    ["partner: ok", [schedule("EndDate=2027-01-01"), sat(), partner("Schedule=s")]],
    ["disabled: h", [host("h", "-disable")]],
    ["disabled: b", [wide("a"), narrow("b", "-disable")]],
    ["something disabled: h", [host("h"), to("h", "-disable")]],
    ["possibly used: h", [host("h"), "add Novelty n Peer=h"]],
    ["possibly used: a, b", [host("a"), host("b"), to("a"), to("b"), "add Novelty n Peer=a,b"]],
    ["leased address: lan_net", ["add IP4Address office Address=192.168.1.0/24", to("office"), to("lan_net")]],
    ["setting names: a", [host("a"), host("b"), to("b"), "add DHCPServer d Interface=dmz IPAddressPool=a"]],
    [
      "setting names: a",
      [
        host("a"),
        host("b"),
        to("b"),
        "add IP4Group g Members=a",
        "add IPsecTunnel t LocalNetwork=g RemoteNetwork=10.9.0.0/16",
      ],
    ],
    ["cannot move: w", ["add ServiceTCPUDP w DestinationPorts=443 Comments=Shop", narrow("a", "Service=w")]],
    ["rule set with rules: spare", ["add IPRuleSet spare", "cc IPRuleSet spare", narrow("a"), "cc"]],
    ["predefined: https", []],
  ])("%s", (note, lines) => {
    const { gone, notes } = tidied(lines);
    expect(gone).toBe("");
    expect(notes).toContain(`${note}.`);
  });

  test("what a standing rule names, also through a group", () => {
    const lines = [
      host("a"),
      host("b"),
      "add IP4Group g Members=b",
      to("a"),
      "add ServiceTCPUDP sql DestinationPorts=1433",
    ];
    const { gone, notes } = tidied(lines, { standing: "deny internet address:G sql" });
    expect(gone).toBe("a");
    expect(notes).toContain("standing rule: sql, g.");
  });

  test.each(['PSKAscii="********"', ""])("a key that the firewall does not show: %s", (key) => {
    const before = readConfiguration(`<SecurityGateway><PSK Name="k" Type="ASCII" ${key} /></SecurityGateway>`);
    expect(tidy(before).notes).toContain("Kept, impossible to restore: k.");
  });

  test("a folder that becomes empty", () => {
    const { gone, notes } = tidied([
      "add AddressFolder f",
      "cc AddressFolder f",
      host("h"),
      "add IP4Group g Members=f/h",
      "cc",
    ]);
    expect(gone).toBe("h g");
    expect(notes).toContain("now empty: f.");
  });
});

test("by brute force, every packet ends as before, and a second run finds nothing", async () => {
  const packets = packetsFrom([...PORTS, "core"]);
  const endOf = (firewall, packet) =>
    [...new Set(run(firewall, packet).ends.map(({ place = "" }) => place))].sort().join();
  let removed = 0;
  await fc.assert(
    fc.property(fc.oneof(firewalls, coveredTogether), (firewall) => {
      const { configuration } = tidy(configurationOf(firewall));
      expect(compareConfigurations(configuration, tidy(configuration).configuration)).toEqual([]);
      const left = namesIn(configuration);
      const smaller = { ...firewall, sets: firewall.sets.map((set) => set.filter(({ name }) => left.includes(name))) };
      const count = firewall.sets.flat().length - smaller.sets.flat().length;
      removed += count;
      if (count > 0) expect(packets.find((each) => endOf(smaller, each) !== endOf(firewall, each))).toBeUndefined();
    }),
    propertyOptions(60, 300),
  );
  expect(removed).toBeGreaterThan(10);
});
