// Random firewalls that are small enough to try every packet on.
import * as fc from "fast-check";
import { readConfiguration } from "../../src/read/read.ts";

export const PORTS = ["a", "b", "c"];
export const OUTSIDE = 8;
export const MULTICAST = 9;
/** Hosts 0 to 7, any other unicast address, and a multicast address. */
export const HOSTS = [0, 1, 2, 3, 4, 5, 6, 7, OUTSIDE, MULTICAST];
export const SERVICES = ["tcp/1", "tcp/2", "tcp/3", "tcp/9", "udp/1", "udp/9", "icmp", "proto/47"];
/** The firewall's own address on every port. */
export const OWN = 7;

export const SERVICE_OBJECTS = {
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
  translation: fc.record({ host: fc.nat(6), side: fc.constantFrom("source", "destination"), toOne: fc.boolean() }),
  disabled: rare,
  scheduled: rare,
  folder: often(undefined, fc.constantFrom("open", "open", "disabled")),
});
const rules = (most) => fc.array(rule, { maxLength: most, size: "max" });
const route = fc.record({
  via: port,
  network: often("all", range, 1),
  metric: fc.integer({ min: 1, max: 4 }),
  monitored: often(false, fc.constant(true)),
});
const routes = fc.array(route, { minLength: 1, maxLength: 5 });
const parts = {
  groups: fc.tuple(fc.array(range, { minLength: 1, maxLength: 2 }), range),
  routes,
  /** A second routing table, for the port `b` or for what a routing rule picks. */
  table: often(
    undefined,
    fc.record({
      routes,
      ordering: fc.constantFrom("Only", "First", "Default"),
      hasMember: fc.boolean(),
      picked: fc.record({
        from: anInterface,
        source: network,
        destination: network,
        forward: fc.boolean(),
        back: fc.boolean(),
      }),
    }),
  ),
  /** Makes `c` an IPsec tunnel. */
  tunnel: often(undefined, fc.record({ local: network, remote: network }), 2),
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

/** Where a tunnel meets a translation that only may happen, or a route that only may hold, the analysis does not decide. */
export function decidable(firewall) {
  // So it is where a translation that only may happen leads to an address without a route.
  if (!firewall.tunnel && firewall.routes.some(({ network }) => network === "all")) {
    const plain = (each) =>
      each.action === "SAT" && /^g/.test(each[each.translation.side]) ? { ...each, action: "NAT" } : each;
    return { ...firewall, sets: firewall.sets.map((set) => set.map(plain)) };
  }
  const hasSat = firewall.sets[0].some(({ action }) => action === "SAT");
  const plain = (each, set) =>
    (each.action === "Goto" && hasSat) || (each.action === "SAT" && (set > 0 || each.scheduled || !isOneRange(each)))
      ? { ...each, action: "NAT" }
      : each;
  const isOneRange = (each) => !/^g/.test(each[each.translation.side]);
  return {
    ...firewall,
    ...(firewall.tunnel && {
      table: undefined,
      routes: firewall.routes.map((each) => ({ ...each, monitored: false })),
    }),
    sets: firewall.sets.map((set, at) => set.map((each) => plain(each, at))),
  };
}

export const firewalls = fc
  .record({ ...parts, ipv6: rare, sets: fc.tuple(rules(10), rules(4), rules(3)) })
  .map((firewall) => ({
    ...firewall,
    sets: firewall.sets.map((set, at) => set.map((each, position) => ({ ...each, name: `r${at}_${position}` }))),
  }))
  .map(decidable);

/** Rules that differ only in their destinations, so that several often cover another. */
export const coveredTogether = firewalls.map((firewall) => {
  const wide = { from: "any", to: "any", source: "all", service: "all" };
  const main = firewall.sets[0].map((each) => ({
    ...each,
    ...wide,
    destination: each.destination === "all" ? [2, 5] : each.destination,
  }));
  return decidable({ ...firewall, sets: firewall.sets.with(0, main) });
});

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
  .map(([before, steps]) => [before, decidable(steps.reduce((firewall, [edit, set]) => edit(firewall, set), before))]);

/** A Goto leads only to a later set, and `main` holds no Return. */
export function actionOf({ action, target }, set) {
  if (action === "Goto") return set === 2 ? { action: "Return" } : { action, target: Math.min(2, set + 1 + target) };
  return { action: action === "Return" && set === 0 ? "Allow" : action };
}

export function configurationOf(firewall) {
  const { ipv6, groups, routes, access, sets, table, tunnel } = firewall;
  const text = (value) => {
    if (Array.isArray(value)) return value.map((host) => addressOf(host, firewall)).join("-");
    return value === "all" ? `all-nets${ipv6 ? 6 : ""}` : value;
  };
  const ruleLines = (set) =>
    sets[set].flatMap((each) => {
      const { action, target } = actionOf(each, set);
      const { host, side, toOne } = each.translation;
      const type = {
        Goto: `GotoRule RuleSet=s${target}`,
        Return: "ReturnRule",
        Allow: "IPPolicy SourceAddressTranslation=None",
        NAT: `IPRule Action=NAT NATAction=SpecifySenderAddress NATSenderAddress=${addressOf(host, firewall)}`,
        SAT: `IPRule Action=SAT SATTranslate=${side}IP SATTranslateToIP=${addressOf(host, firewall)} SATAllToOne=${toOne}`,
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
  const tableLines = (name, list) => [
    `cc RoutingTable ${name}`,
    ...list.map(
      ({ via, network, metric, monitored }) =>
        `add Route${ipv6 ? 6 : ""} Interface=${via} Network=${text(network)} Metric=${metric} RouteMonitor=${monitored}`,
    ),
    "cc",
  ];
  const secondTable = ({ routes, ordering, hasMember, picked: { from, source, destination, forward, back } }) => [
    `add RoutingTable t Ordering=${ordering}`,
    ...tableLines("t", routes),
    hasMember ? "set Ethernet b RoutingTable=t IP=<empty> IPv6IP=<empty>" : "",
    `add RoutingRule SourceInterface=${from} DestinationInterface=any SourceNetwork=${text(source)} \
DestinationNetwork=${text(destination)} Service=all ForwardRoutingTable=${forward ? "t" : "main"} ReturnRoutingTable=${back ? "t" : "main"}`,
  ];
  let folders = 0;
  const configuration = readConfiguration(
    [
      ...Object.values(SERVICE_OBJECTS).map(([line]) => `add ${line}`),
      `add IP${ipv6 ? 6 : 4}Group g0 Members=${groups[0].map(text)}`,
      `add IP${ipv6 ? 6 : 4}Group g1 Members=g0,${text(groups[1])}`,
      ...PORTS.map((name) =>
        tunnel && name === "c"
          ? `add IPsecTunnel c LocalNetwork=${text(tunnel.local)} RemoteNetwork=${text(tunnel.remote)} AutoInterfaceNetworkRoute=No`
          : `add Ethernet ${name} IP=10.0.0.${OWN} ${ipv6 ? `EnableIPv6=Yes IPv6IP=${addressOf(OWN, firewall)}` : ""}`,
      ),
      "add InterfaceGroup ab Members=a,b",
      ...access.map(
        ({ action, on, network }) => `add Access Action=${action} Interface=${on} Network=${text(network)}`,
      ),
      "add RoutingTable main",
      ...tableLines("main", routes),
      ...(table ? secondTable(table) : []),
      ...[1, 2].flatMap((set) => [`add IPRuleSet s${set}`, `cc IPRuleSet s${set}`, ...ruleLines(set), "cc"]),
      ...ruleLines(0),
    ].join("\n"),
  );
  return { ...configuration, source: "xml" };
}
