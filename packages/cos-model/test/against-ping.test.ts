import { startSimulator } from "@pi-clavister/cos-simulator";
import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Policy, readConfiguration } from "../src/index.ts";
import { ping, translationOf } from "./ping.ts";

const OBJECTS = `add IP4Address low Address=192.168.1.0/25
add IP4Address span Address=192.168.1.100-192.168.1.200
add IP4Group inside Members=span,dmz_net
add IP6Address six Address=2001:db8:1::/48
add IP6Address any_six Address=::/0
add ServiceTCPUDP both DestinationPorts=53,80-443 Type=TCPUDP
add ServiceTCPUDP from_low DestinationPorts=0-65535 SourcePorts=0-1023
add ServiceGroup mixed Members=ssh,dns-udp,all_icmp
add InterfaceGroup trusted Members=lan,dmz
set Ethernet lan EnableIPv6=Yes
set Ethernet wan EnableIPv6=Yes
add IPRuleSet other
cc RoutingTable main
add Route6 Interface=lan Network=six
add Route6 Interface=wan Network=any_six
cc`.split("\n");
const HOSTS = "192.168.1.1 192.168.1.5 192.168.1.150 192.0.2.10 192.0.2.77 198.51.100.9 10.20.1.1 203.0.113.2".split(
  " ",
);
const HOSTS_6 = ["2001:db8:1::5", "2001:db8:2::5"];
const HOMES = [
  ["192.168.", "lan"],
  ["2001:db8:1:", "lan"],
  ["192.0.2.", "dmz"],
  ["10.20.", "branch_vpn"],
  ["", "wan"],
];
const ANY =
  "SourceInterface=any DestinationInterface=any SourceNetwork=all-nets DestinationNetwork=all-nets Service=all_services";
const DEFAULT_RULES = { "no-rule": "Default_Rule", "reverse-path": "Default_Access_Rule" };

const oneOf = (words) => fc.constantFrom(...words.split(" "));
const iface = oneOf("any any any lan wan dmz core trusted branch_vpn");
const network = oneOf("all-nets all-nets all-nets lan_net low span inside web_server wan_ip branch_net");
const networks = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(network, network) },
  fc.tuple(oneOf("six any_six"), oneOf("six any_six")),
);
const filter = fc
  .tuple(iface, iface, networks, oneOf("all_services all_services http https both from_low mixed"))
  .map(
    ([from, to, [source, destination], service]) =>
      `SourceInterface=${from} DestinationInterface=${to} SourceNetwork=${source} DestinationNetwork=${destination} Service=${service}`,
  );
const COMMON = [
  "IPPolicy",
  "IPPolicy Action=Deny",
  "IPPolicy -disable",
  "IPRule Action=NAT",
  "IPRule Action=Drop",
  "IPRule Action=SAT SATTranslateToIP=web_server",
];
const rules = (more) => fc.array(fc.tuple(fc.constantFrom(...COMMON, more), filter), { maxLength: 6, size: "max" });
const extra = fc.subarray(
  [
    "add Access Name=accept Action=Accept Interface=dmz Network=low",
    "add Access Name=drop Action=Drop Interface=wan Network=all-nets",
    "add Access Name=expect Action=Expect Interface=lan Network=span",
    "cc RoutingTable main;add Route Interface=dmz Network=low;cc",
    "cc RoutingTable main;add Route Interface=wan Network=branch_net Metric=5;cc",
  ],
  { maxLength: 2 },
);
const flow = fc.record({
  ends: fc.oneof(
    { weight: 5, arbitrary: fc.tuple(fc.constantFrom(...HOSTS.slice(1, -1)), fc.constantFrom(...HOSTS)) },
    fc.tuple(fc.constantFrom(...HOSTS_6), fc.constantFrom(...HOSTS_6)),
  ),
  spoofedOn: fc.option(oneOf("lan wan dmz branch_vpn"), { freq: 2 }).chain((name) => fc.constantFrom(name, null)),
  protocol: oneOf("tcp tcp udp icmp"),
  port: fc.constantFrom(22, 53, 80, 443, 8080),
  sourcePort: fc.constantFrom(600, 40000),
});

test("trace agrees with the simulator's own ping", { timeout: 3_600_000 }, async () => {
  const seen = { allow: 0, deny: 0, unknown: 0 };
  const goto = rules("GotoRule RuleSet=other");
  const property = fc.asyncProperty(
    goto,
    goto,
    rules("ReturnRule"),
    extra,
    fc.array(flow, { minLength: 60, maxLength: 60 }),
    async (top, inFolder, inOther, extras, flows) => {
      const add = (prefix, list) => list.map(([kind, match], at) => `add ${kind} Name=${prefix}${at} ${match}`);
      const configuration = [
        ...OBJECTS,
        ...extras.flatMap((lines) => lines.split(";")),
        ...["add IPRuleFolder Name=folder", "cc IPRuleFolder folder", ...add("f", inFolder), "cc"],
        ...add("t", top),
        ...(top.length % 2 ? [`add IPPolicy Name=last ${ANY}`] : []),
        ...["cc IPRuleSet other", ...add("o", inOther), "cc"],
      ];
      await using simulator = await startSimulator({ configuration });
      const policy = new Policy(readConfiguration(simulator.committedXml));
      for (const {
        ends: [source, destination],
        spoofedOn,
        protocol,
        port,
        sourcePort,
      } of flows) {
        const inInterface = spoofedOn ?? HOMES.find(([prefix]) => source.startsWith(prefix))[1];
        const ports = protocol === "icmp" ? {} : { port, sourcePort };
        const packet = { source, destination, inInterface, protocol, ...ports };
        const trace = policy.trace(packet);
        seen[trace.verdict]++;
        if (trace.verdict === "unknown") continue;
        const { line, verdict, rule, from, to } = ping(simulator, packet);
        expect(trace.verdict, line).toBe(verdict);
        // A packet that a tunnel or a port drops may also be one that a rule drops, and either may be named.
        if (rule) expect(DEFAULT_RULES[trace.cause] ?? trace.rule, line).toBe(rule);
        // No manual says how a group of several ranges is transposed, so the product names no address for it.
        const transposesGroup = configuration.some((each) => /Action=SAT.*DestinationNetwork=inside/.test(each));
        if (verdict === "allow" && !transposesGroup)
          expect(translationOf(trace, destination), line).toEqual({ from, to });
      }
    },
  );
  await fc.assert(property, propertyOptions(20, 100));
  expect(seen.unknown).toBeLessThan(seen.allow / 2);
  expect(seen.allow).toBeGreaterThan(seen.deny / 20);
});
