import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { effectsOf, Policy } from "../../src/index.ts";
import { configurationOf, coveredTogether, decidable, firewalls, PORTS } from "./firewalls.ts";
import { packetsFrom, run } from "./oracle.ts";
import { read, rule, site } from "./site.ts";

const audit = (configuration, kind, budget) => new Policy(configuration).audit({ kinds: [kind], budget });
const told = (configuration, kind) => audit(configuration, kind).map(({ name, by }) => `${name}:${by}`);
const HOURS = "add ScheduleProfile s Mon=8-17";

describe("dead translations", () => {
  const TO_US = "SourceInterface=wan DestinationInterface=core DestinationNetwork=wan_ip";
  const sat = (name, more = "") => rule(name, `Action=SAT SATTranslateToIP=web ${TO_US} ${more}`, "IPRule");
  const then = (name, action, more = "") => rule(name, `Action=${action} ${TO_US} ${more}`, "IPRule");
  const allow = then("ok", "Allow");
  const inSet = (...lines) => ["add IPRuleSet in", "cc IPRuleSet in", ...lines, "cc"];
  const goto = rule("go", "RuleSet=in", "GotoRule");

  describe.each([
    ["fixed", []],
    ["leased", ["set Ethernet wan DHCPEnabled=Yes"]],
  ])("on a %s address", (_, line) => {
    test.each([
      ["a pair", [sat("a"), allow], []],
      ["no Allow", [sat("a")], ["a:"]],
      ["an Allow for another service", [sat("a"), then("ok", "Allow", "Service=ssh")], ["a:"]],
      ["an Allow for the translated address", [sat("a"), rule("ok", "DestinationNetwork=web")], ["a:"]],
      ["a drop in between", [sat("a"), rule("no", "Action=Deny"), allow], ["a:no"]],
      ["a drop at some hours", [HOURS, sat("a"), rule("no", "Action=Deny Schedule=s"), allow], []],
      ["an Allow at some hours", [HOURS, sat("a"), then("ok", "Allow", "Schedule=s")], []],
      ["a rule that we cannot read", [sat("a"), then("odd", "Tarpit")], []],
      ["an Allow behind a Goto", [...inSet(allow), sat("a"), goto], []],
      ["an Allow after a Return", [...inSet(sat("a"), rule("back", "", "ReturnRule")), goto, allow], []],
      ["an earlier SAT", [sat("a"), sat("b", "SourceNetwork=198.51.100.0/24"), allow], ["b:a"]],
      ["an earlier, narrower SAT", [sat("a", "SourceNetwork=198.51.100.0/24"), sat("b"), allow], []],
      ["an earlier SAT at some hours", [HOURS, sat("a", "Schedule=s"), sat("b"), allow], []],
      ["an earlier SAT of the source", [sat("a", "SATTranslate=SourceIP"), sat("b"), allow], []],
      ["a shadowed SAT", [rule("no", "Action=Deny"), sat("a")], []],
    ])("%s", (_, lines, expected) => {
      expect(told(site(line, lines), "dead-translation")).toEqual(expected);
    });
  });

  test("a plan tells when it takes away what completed a SAT rule", () => {
    const { findings } = effectsOf(site(sat("a"), allow), site(sat("a")), { username: "admin" });
    expect(findings).toMatchObject([{ kind: "dead-translation", name: "a" }]);
  });
});

describe("redundant rules", () => {
  const narrow = (more = "", type = undefined) => rule("a", `DestinationNetwork=web ${more}`, type);
  const halves = [rule("low", "SourceNetwork=0.0.0.0/1"), rule("high", "SourceNetwork=128.0.0.0/1")];
  const service = (more) => [`add ServiceTCPUDP own DestinationPorts=443 ${more}`, "add ServiceGroup g Members=own"];
  const forward = (name, more) =>
    rule(name, `DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=web ${more}`);
  const moved = "DestPortAction=Transposed DestBasePort=8000";

  test.each([
    ["a wider rule later", [narrow(), rule("b")], ["a:b"]],
    ["two that cover it together", [narrow(), ...halves], ["a:low,high"]],
    ["a chain", [narrow("SourceNetwork=lan_net"), rule("b", "DestinationNetwork=web"), rule("c")], ["a:c", "b:c"]],
    ["a twin, which is shadowed", [rule("a"), rule("b")], []],
    ["a twin at the same hours", [HOURS, rule("a", "Schedule=s"), rule("b", "Schedule=s")], ["a:b"]],
    ["a rule for all hours", [HOURS, narrow("Schedule=s"), rule("b")], ["a:b"]],
    ["a rule for some hours", [HOURS, narrow(), rule("b", "Schedule=s")], []],
    ["a rule for the exit that the routes give", [narrow(), rule("b", "DestinationInterface=dmz")], ["a:b"]],
    [
      "routes that are learned",
      ["add BGPProcess o", rule("a", "DestinationNetwork=10.9.0.0/16"), rule("b", "DestinationInterface=wan")],
      [],
    ],
    [
      "a leased address that only it reaches",
      [
        "set Ethernet wan DHCPEnabled=Yes",
        rule("a", "DestinationNetwork=198.51.100.0/24"),
        rule("b", "DestinationInterface=wan"),
      ],
      [],
    ],
    ["a drop in between", [narrow(), rule("no", "Action=Deny SourceNetwork=lan_net"), rule("b")], []],
    ["two drops", [narrow("Action=Deny"), rule("b", "Action=Deny")], []],
    ["other logging", [narrow("LogEnabled=No"), rule("b")], []],
    ["other inspection", [narrow("AntiVirus=Yes"), rule("b")], []],
    ["other translation", [narrow("SourceAddressTranslation=NAT"), rule("b")], []],
    ["no state", [narrow("Action=FwdFast", "IPRule"), rule("b", "Action=Allow", "IPRule")], []],
    ["an unknown property", [narrow("Novel=1"), rule("b")], []],
    ["a plain service group", [...service(""), narrow("Service=g"), rule("b")], ["a:b"]],
    ["an ALG", [...service("Protocol=HTTP"), narrow("Service=g"), rule("b")], []],
    ["a SYN relay", [...service("SYNRelay=Yes"), narrow("Service=g"), rule("b")], []],
    [
      "ports that are counted from another start",
      ["add ServiceTCPUDP wide DestinationPorts=400-500", forward("a", moved), forward("b", `${moved} Service=wide`)],
      [],
    ],
    [
      "roaming clients that only it reaches",
      [
        "add IPsecTunnel road LocalNetwork=lan_net RemoteNetwork=all-nets AddRouteToRemoteNet=Yes AutoInterfaceNetworkRoute=No",
        rule("a", "SourceNetwork=lan_net DestinationNetwork=198.51.100.0/24"),
        rule("b", "DestinationInterface=wan"),
      ],
      [],
    ],
  ])("%s", (_, lines, expected) => {
    expect(told(site(lines), "redundant")).toEqual(expected);
  });

  test("without routes, a packet may take any exit", () => {
    const lines = ["add ServiceTCPUDP https DestinationPorts=443", rule("a", "DestinationNetwork=192.0.2.10")];
    expect(told(read(lines, rule("b", "DestinationInterface=dmz")), "redundant")).toEqual([]);
    expect(told(read(lines, rule("no", "Action=Deny DestinationInterface=dmz"), rule("b")), "redundant")).toEqual([]);
    expect(told(read(lines, rule("b")), "redundant")).toEqual(["a:b"]);
  });

  test("past the budget nothing is reported", () => {
    expect(audit(site(narrow(), rule("b")), "redundant", 0)).toEqual([]);
  });
});

describe("against brute force", () => {
  const PACKETS = packetsFrom([...PORTS, "core"]);
  const without = (firewall, names) => ({
    ...firewall,
    sets: firewall.sets.map((set) => set.filter(({ name }) => !names.includes(name))),
  });
  const endOf = (firewall, packet) =>
    [...new Set(run(firewall, packet).ends.map(({ place = "" }) => place))].sort().join();
  /** Tells whether every packet ends as before when some rules are taken out. */
  const spareTest = (firewall) => {
    const ends = PACKETS.map((packet) => endOf(firewall, packet));
    return (names) => {
      const smaller = without(firewall, names);
      return PACKETS.every((packet, at) => endOf(smaller, packet) === ends[at]);
    };
  };
  const namesOf = (firewall, ...kinds) =>
    new Policy(configurationOf(firewall)).audit({ kinds }).map(({ name }) => name);
  const withActions = (actions) => (firewall) =>
    decidable({
      ...firewall,
      sets: firewall.sets.map((set) => set.map((each) => ({ ...each, action: actions[each.action] ?? each.action }))),
    });
  const any = fc.oneof(firewalls, coveredTogether);

  test("redundant rules and dead translations can go, alone, together, and with the shadowed", async () => {
    const seen = { redundant: 0, "dead-translation": 0 };
    const varied = fc.oneof(
      any,
      any.map(withActions({ Goto: "Allow", Drop: "Allow" })),
      any.map(withActions({ NAT: "SAT" })),
    );
    await fc.assert(
      fc.property(varied, (firewall) => {
        const found = Object.keys(seen).flatMap((kind) => {
          const names = namesOf(firewall, kind);
          seen[kind] += names.length;
          return names;
        });
        if (found.length === 0) return;
        const areSpare = spareTest(firewall);
        const shadowed = namesOf(firewall, "shadowed", "unrouted");
        expect(found.filter((name) => shadowed.includes(name))).toEqual([]);
        for (const names of [...found.map((name) => [name]), found, [...found, ...shadowed]])
          expect(areSpare(names), `${names}`).toBe(true);
      }),
      propertyOptions(300),
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(5);
  });

  test("on a firewall that only allows and denies, no rule that stays could go", async () => {
    const simple = any
      .map(withActions({ Goto: "Allow", Return: "Allow", SAT: "Allow", NAT: "Allow" }))
      .map(({ sets: [main], ...firewall }) => ({
        ...firewall,
        table: undefined,
        tunnel: undefined,
        sets: [main.map((each) => ({ ...each, scheduled: false, disabled: false, folder: undefined })), [], []],
      }))
      // A shadowed drop keeps the rule above it, which would be wrong to delete alone.
      .map((firewall) => without(firewall, namesOf(firewall, "shadowed", "unrouted")));
    await fc.assert(
      fc.property(simple, (firewall) => {
        const rest = without(firewall, namesOf(firewall, "redundant"));
        const areSpare = spareTest(rest);
        expect(rest.sets[0].filter(({ action, name }) => action === "Allow" && areSpare([name]))).toEqual([]);
      }),
      propertyOptions(100),
    );
  });
});
