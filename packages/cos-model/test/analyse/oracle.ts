// A firewall small enough to try every packet on. It shares no code with the analysis.
import * as fc from "fast-check";
import { readConfiguration } from "../../src/read/read.ts";

export const PORTS = ["a", "b", "c"];
const OUTSIDE = 8;
const MULTICAST = 9;
/** Hosts 0 to 7, any other unicast address, and a multicast address. */
export const HOSTS = [0, 1, 2, 3, 4, 5, 6, 7, OUTSIDE, MULTICAST];
export const SERVICES = ["tcp/1", "tcp/2", "tcp/3", "tcp/9", "udp/1", "udp/9", "icmp", "proto/47"];
/** The firewall's own address on every port. */
const OWN = 7;

const SERVICE_OBJECTS = {
  t1: ["ServiceTCPUDP t1 DestinationPorts=1", ({ service }) => service === "tcp/1"],
  t23: ["ServiceTCPUDP t23 DestinationPorts=2-3", ({ service }) => /tcp\/[23]/.test(service)],
  both1: ["ServiceTCPUDP both1 DestinationPorts=1 Type=TCPUDP", ({ service }) => service.endsWith("p/1")],
  low: [
    "ServiceTCPUDP low DestinationPorts=1-2 SourcePorts=0-99",
    (p) => /tcp\/[12]/.test(p.service) && p.sourcePort < 100,
  ],
  high: [
    "ServiceTCPUDP high DestinationPorts=1-2 SourcePorts=100-65535",
    (p) => /tcp\/[12]/.test(p.service) && p.sourcePort >= 100,
  ],
  gre: ["ServiceIPProto gre IPProto=47", ({ service }) => service === "proto/47"],
  icmp: ["ServiceIPProto icmp IPProto=1,58", ({ service }) => service === "icmp"],
  mix: [
    "ServiceGroup mix Members=low,t23,gre",
    (p) => ["low", "t23", "gre"].some((name) => SERVICE_OBJECTS[name][1](p)),
  ],
  all: ["ServiceIPProto all", () => true],
};

export function addressOf(host, { ipv6 }) {
  if (host === OUTSIDE) return ipv6 ? "2001:db8:1::1" : "198.51.100.1";
  if (host === MULTICAST) return ipv6 ? "ff02::1" : "224.0.0.1";
  return ipv6 ? `2001:db8::1${host}` : `10.0.0.${host}`;
}

const often = (usual, other, weight = 3) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight }, { arbitrary: other, weight: 1 });
const range = fc.tuple(fc.nat(7), fc.nat(7)).map((ends) => ends.toSorted());
const network = fc.oneof(fc.constant("all"), fc.constant("all"), range, range, fc.constantFrom("g0", "g1"));
const port = fc.constantFrom(...PORTS);
const anInterface = often("any", fc.constantFrom(...PORTS, "ab", "core"), 2);
const rare = often(false, fc.constant(true), 7);

const rule = fc.record({
  action: fc.constantFrom("Allow", "Allow", "NAT", "Deny", "Drop", "SAT", "Goto", "Goto", "Return"),
  from: anInterface,
  to: anInterface,
  source: network,
  destination: network,
  service: often("all", fc.constantFrom(...Object.keys(SERVICE_OBJECTS)), 1),
  target: fc.nat(1),
  disabled: rare,
  scheduled: rare,
  folder: often(undefined, fc.constantFrom("open", "open", "disabled")),
});
const rules = (most) => fc.array(rule, { maxLength: most, size: "max" });
const parts = {
  groups: fc.tuple(fc.array(range, { minLength: 1, maxLength: 2 }), range),
  routes: fc.array(fc.record({ via: port, network: often("all", range, 1), metric: fc.integer({ min: 1, max: 4 }) }), {
    minLength: 1,
    maxLength: 5,
  }),
  access: often(
    [],
    fc.array(
      fc.record({
        action: fc.constantFrom("Drop", "Accept", "Expect"),
        on: fc.oneof(port, fc.constant("any")),
        network,
      }),
      { maxLength: 2 },
    ),
    1,
  ),
};

export const firewalls = fc
  .record({ ...parts, ipv6: rare, sets: fc.tuple(rules(10), rules(4), rules(3)) })
  .map((firewall) => ({
    ...firewall,
    sets: firewall.sets.map((set, at) => set.map((each, position) => ({ ...each, name: `r${at}_${position}` }))),
  }));

const inSet = (edit) => (firewall, at) => ({ ...firewall, sets: firewall.sets.with(at, edit(firewall.sets[at])) });
const edits = fc.oneof(
  fc.tuple(rule, fc.nat(9)).map(([added, at]) => inSet((set) => set.toSpliced(at, 0, { ...added, name: "added" }))),
  fc.nat(5).map((at) => inSet((set) => set.toSpliced(at, 1))),
  fc
    .tuple(fc.nat(5), fc.nat(5))
    .map(([from, to]) => inSet((set) => set.toSpliced(from, 1).toSpliced(to, 0, ...set.slice(from, from + 1)))),
  fc
    .tuple(rule, fc.nat(4), fc.constantFrom("action", "from", "to", "source", "destination", "service", "disabled"))
    .map(([other, at, field]) =>
      inSet((set) => set.map((each, position) => (position === at ? { ...each, [field]: other[field] } : each))),
    ),
  ...Object.entries(parts).map(([part, values]) =>
    values.map((value) => (firewall) => ({ ...firewall, [part]: value })),
  ),
);

export const changes = fc
  .tuple(firewalls, fc.array(fc.tuple(edits, fc.constantFrom(0, 0, 1, 2)), { minLength: 1, maxLength: 3 }))
  .map(([before, steps]) => [before, steps.reduce((firewall, [edit, set]) => edit(firewall, set), before)]);

/** A Goto leads only to a later set, and `main` holds no Return. */
function actionOf({ action, target }, set) {
  if (action === "Goto") return set === 2 ? { action: "Return" } : { action, target: Math.min(2, set + 1 + target) };
  return { action: action === "Return" && set === 0 ? "Allow" : action };
}

export function configurationOf(firewall) {
  const { ipv6, groups, routes, access, sets } = firewall;
  const text = (value) => {
    if (Array.isArray(value)) return value.map((host) => addressOf(host, firewall)).join("-");
    return value === "all" ? `all-nets${ipv6 ? 6 : ""}` : value;
  };
  const ruleLines = (set) =>
    sets[set].flatMap((each) => {
      const { action, target } = actionOf(each, set);
      const type = {
        Goto: `GotoRule RuleSet=s${target}`,
        Return: "ReturnRule",
        Allow: "IPPolicy",
        Deny: "IPPolicy Action=Deny",
      }[action];
      const line = `add ${type ?? `IPRule Action=${action}`} Name=${each.name} SourceInterface=${each.from} DestinationInterface=${each.to} \
SourceNetwork=${text(each.source)} DestinationNetwork=${text(each.destination)} Service=${each.service} \
${each.scheduled ? `Schedule=${each.name}` : ""} ${each.disabled ? "-disable" : ""}`;
      if (!each.folder) return line;
      const folder = `f${folders++}`;
      return [
        `add IPRuleFolder Name=${folder} ${each.folder === "disabled" ? "-disable" : ""}`,
        `cc IPRuleFolder ${folder}`,
        line,
        "cc ..",
      ];
    });
  let folders = 0;
  return readConfiguration(
    [
      ...Object.values(SERVICE_OBJECTS).map(([line]) => `add ${line}`),
      `add IP${ipv6 ? 6 : 4}Group g0 Members=${groups[0].map(text)}`,
      `add IP${ipv6 ? 6 : 4}Group g1 Members=g0,${text(groups[1])}`,
      ...PORTS.map(
        (name) => `add Ethernet ${name} IP=10.0.0.${OWN} ${ipv6 ? `IPv6IP=${addressOf(OWN, firewall)}` : ""}`,
      ),
      "add InterfaceGroup ab Members=a,b",
      ...access.map(
        ({ action, on, network }) => `add Access Action=${action} Interface=${on} Network=${text(network)}`,
      ),
      "add RoutingTable main",
      "cc RoutingTable main",
      ...routes.map(
        ({ via, network, metric }) =>
          `add Route${ipv6 ? 6 : ""} Interface=${via} Network=${text(network)} Metric=${metric}`,
      ),
      "cc",
      ...[1, 2].flatMap((set) => [`add IPRuleSet s${set}`, `cc IPRuleSet s${set}`, ...ruleLines(set), "cc"]),
      ...ruleLines(0),
    ].join("\n"),
  );
}

function holds({ groups }, value, host) {
  if (value === "all") return true;
  const ranges = value === "g0" ? groups[0] : value === "g1" ? [...groups[0], groups[1]] : [value];
  return ranges.some(([first, last]) => first <= host && host <= last);
}

const names = (filter, name) => filter === "any" || filter === name || (filter === "ab" && /^[ab]$/.test(name));

/** Several, where equal routes compete. */
export function exitsOf(firewall, host) {
  if (host === OWN || host === MULTICAST) return ["core"];
  const cost = ({ network, metric }) => (network === "all" ? 100 : network[1] - network[0]) * 10 + metric;
  const routes = firewall.routes.filter(({ network }) => holds(firewall, network, host));
  return [...new Set(routes.filter((route) => cost(route) === Math.min(...routes.map(cost))).map(({ via }) => via))];
}

function admissions(firewall, { arrival, source }) {
  for (const { action, on, network } of firewall.access) {
    if (!holds(firewall, network, source)) continue;
    if (action === "Expect") return [names(on, arrival)];
    if (names(on, arrival)) return [action === "Accept"];
  }
  const exits = exitsOf(firewall, source);
  return exits.length === 0 ? [false] : exits.map((exit) => exit === arrival);
}

/** Every way in which the packet can end, and the rules that it can match. A schedule may be on or off. */
export function run(firewall, packet) {
  const ends = [];
  const matched = new Set();
  const step = (exit, set, position, callers) => {
    const each = firewall.sets[set][position];
    if (!each) return ends.push({ verdict: "deny", rule: null });
    const next = () => step(exit, set, position + 1, callers);
    const fits =
      !each.disabled &&
      each.folder !== "disabled" &&
      names(each.from, packet.arrival) &&
      names(each.to, exit) &&
      holds(firewall, each.source, packet.source) &&
      holds(firewall, each.destination, packet.destination) &&
      SERVICE_OBJECTS[each.service][1](packet);
    if (!fits) return next();
    matched.add(each.name);
    if (each.scheduled) next();
    const { action, target } = actionOf(each, set);
    if (action === "SAT") return next();
    if (action === "Goto") return step(exit, target, 0, [[set, position + 1], ...callers]);
    if (action === "Return") return step(exit, ...callers[0], callers.slice(1));
    return ends.push({ verdict: /Allow|NAT/.test(action) ? "allow" : "deny", rule: each.name });
  };
  const exits = exitsOf(firewall, packet.destination);
  for (const isAdmitted of admissions(firewall, packet)) {
    if (!isAdmitted || exits.length === 0) ends.push({ verdict: "deny", rule: undefined });
    else for (const exit of exits) step(exit, 0, 0, []);
  }
  return { verdict: agreed(ends.map(({ verdict }) => verdict)), ends, matched };
}

export const agreed = (verdicts) => (new Set(verdicts).size === 1 ? verdicts[0] : "unknown");

export function packetsFrom(arrivals) {
  return arrivals.flatMap((arrival) =>
    HOSTS.flatMap((source) =>
      HOSTS.flatMap((destination) =>
        SERVICES.flatMap((service) =>
          (/tcp\/[12]/.test(service) ? [50, 5000] : [5000]).map((sourcePort) => ({
            arrival,
            source,
            destination,
            service,
            sourcePort,
          })),
        ),
      ),
    ),
  );
}
