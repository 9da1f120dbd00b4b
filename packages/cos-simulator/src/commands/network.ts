import { isIPv4 } from "node:net";
import { type Arguments, Refusal } from "../command-line.ts";
import { childrenOf, covers, expandAddresses, matchSize, resolve, splitList } from "../configuration.ts";
import type { ConfigObject } from "../tree.ts";
import { type Command, type Reply, table } from "./command.ts";

/** What every host name resolves to. No packet ever leaves the simulator. */
const RESOLVED_IP = "198.51.100.80";
const RULE_COLUMNS = [
  "Name",
  "Action",
  "SourceInterface",
  "SourceNetwork",
  "DestinationInterface",
  "DestinationNetwork",
  "Service",
];

interface Packet {
  protocol: "ICMP" | "TCP" | "UDP";
  port: number;
  sourceInterface: string | undefined;
  sourceIp: string;
  destinationInterface: string | undefined;
  destinationIp: string;
}

export const NETWORK: Record<string, Command> = {
  ping: {
    summary: "Ping a host, or simulate a packet through the rules.",
    usage: "<Host> [-count=<n>] [-tcp] [-udp] [-port=<n>] [-srcif=<Interface>] [-srcip=<IP>] [-pbr=<Table>] [-verbose]",
    details: "\nWith -srcif the packet is checked against the rules. Hosts that end in .99 never answer.",
    run: ({ firewall }, args) => ({ lines: ping(firewall.running, args), asynchronous: true }),
  },
  traceroute: {
    summary: "Trace the route to a host.",
    usage: "<Host> [-maxhops=<n>]",
    run(_cli, { words, options }): Reply {
      const ip = hostAddress(words[0]);
      const maxHops = numberOption(options, "maxhops", 30, 255);
      const hops = [
        ["1", "0 ms", "0 ms", "10 ms", "203.0.113.1"],
        ["2", "*", "*", "*", "Request timed out"],
        ["3", "10 ms", "10 ms", "10 ms", ip],
      ];
      const rows = table(["Hop#", "RTT", "RTT", "RTT", "Host"], hops.slice(0, maxHops)).toSpliced(1, 1);
      const closing = maxHops < hops.length ? ["Maximum hops reached."] : [];
      const opening = `Tracing ${words[0]} [${ip}], ${maxHops} hops max, 32 bytes of data`;
      return { lines: [opening, ...rows, ...closing], asynchronous: true };
    },
  },
  dns: {
    summary: "Show the DNS servers, or look up a name.",
    usage: "[-query=<Host>]",
    run(_cli, { options }): string[] | Reply {
      const host = options.get("query");
      if (host === undefined) return ["DNS server 1: 203.0.113.53"];
      return { lines: [`Resolving ${host}...`, `${host} has address ${hostAddress(host)}`], asynchronous: true };
    },
  },
  routes: {
    summary: "Show the running routes.",
    usage: "[<Table>] [-all] [-verbose]",
    run({ firewall: { running } }, { words, options }): string[] {
      const expand = (value: string | undefined): string => expandAddresses(running, value).join(",");
      const core = options.has("all") ? childrenOf(running, "Ethernet") : [];
      const rows = [
        ...core.map(({ properties }) => ["", expand(properties.IP), "core", "(Iface IP)", "", "0"]),
        ...routesOf(running, words[0]).map(({ Network, Interface = "", Gateway, Metric = "" }) => {
          return ["", expand(Network), Interface, expand(Gateway), "", Metric];
        }),
      ];
      return table(["Flags", "Network", "Iface", "Gateway", "Local IP", "Metric"], rows);
    },
  },
  rules: {
    summary: "Show the running rules.",
    usage: "[-verbose]",
    run: ({ firewall }) =>
      table(
        ["#", ...RULE_COLUMNS],
        rulesOf(firewall.running).map((rule, index) => [
          `${index + 1}`,
          ...RULE_COLUMNS.map((name) => rule[name] ?? ""),
        ]),
      ),
  },
  connections: {
    summary: "List open connections.",
    usage: "[-show] [-num=<n>] [-verbose]",
    run(_cli, { options }): string[] {
      const lines = [
        "State     Proto  Source                    Destination               Tmout",
        "--------  -----  ------------------------  ------------------------  ------",
      ];
      const count = numberOption(options, "num", 8, 1_000_000);
      for (let row = 0; row < count; row++) {
        const source = `lan:192.168.1.${100 + (row % 150)}:${10_000 + (row % 50_000)}`;
        lines.push(`TCP_OPEN  TCP    ${source}   wan:198.51.100.${100 + (row % 97)}:443    ${262_144 - (row % 9973)}`);
      }
      return lines;
    },
  },
};

function numberOption(options: Arguments["options"], name: string, fallback: number, most: number): number {
  const value = Number(options.get(name) ?? fallback);
  if (!Number.isInteger(value) || value < 1 || value > most) throw new Refusal(`Invalid -${name}: use 1 to ${most}`);
  return value;
}

function hostAddress(host: string | undefined): string {
  if (host && isIPv4(host)) return host;
  if (!host || !/^[a-z][\w.-]*$/i.test(host)) throw new Refusal(`Invalid host "${host ?? ""}"`);
  return RESOLVED_IP;
}

/** The properties of the enabled objects in a container, with folders opened. */
function enabledWithin(container: ConfigObject | undefined): Record<string, string>[] {
  return (container?.children ?? []).flatMap((child) => {
    if (child.disabled) return [];
    return child.type === "IPRuleFolder" ? enabledWithin(child) : [child.properties];
  });
}

function rulesOf(root: ConfigObject): Record<string, string>[] {
  return enabledWithin(resolve(root, ["IPRuleSet"], "main"));
}

function routesOf(root: ConfigObject, tableName = "main"): Record<string, string>[] {
  const routingTable = resolve(root, ["RoutingTable"], tableName);
  if (!routingTable) throw new Refusal(`RoutingTable "${tableName}" not found`);
  return enabledWithin(routingTable);
}

function serviceMatches(root: ConfigObject, name: string, { protocol, port }: Packet): boolean {
  if (resolve(root, ["ServiceIPProto"], name)) return true;
  if (protocol === "ICMP") return resolve(root, ["ServiceICMP"], name) !== undefined;
  const { Type = "", DestinationPorts } = resolve(root, ["ServiceTCPUDP"], name)?.properties ?? {};
  return (
    Type.toUpperCase().includes(protocol) &&
    splitList(DestinationPorts).some((range) => {
      const [low = 0, high = low] = range.split("-").map(Number);
      return port >= low && port <= high;
    })
  );
}

function matchRule(root: ConfigObject, packet: Packet): { name: string; allows: boolean } {
  const rule = rulesOf(root).find(
    (candidate) =>
      ["any", packet.sourceInterface].includes(candidate.SourceInterface) &&
      ["any", packet.destinationInterface].includes(candidate.DestinationInterface) &&
      covers(root, candidate.SourceNetwork, packet.sourceIp) &&
      covers(root, candidate.DestinationNetwork, packet.destinationIp) &&
      serviceMatches(root, candidate.Service ?? "", packet),
  );
  return { name: rule ? (rule.Name ?? "") : "Default_Rule", allows: /^(allow|nat)$/i.test(rule?.Action ?? "") };
}

function ping(root: ConfigObject, { words, options }: Arguments): string[] {
  const destinationIp = hostAddress(words[0]);
  const count = numberOption(options, "count", 1, 10);
  const tableName = options.get("pbr") ?? "main";
  const size = (route: Record<string, string>): number => matchSize(root, route.Network, destinationIp);
  const [route] = routesOf(root, tableName)
    .filter((candidate) => size(candidate) < Infinity)
    .sort((a, b) => size(a) - size(b) || Number(a.Metric) - Number(b.Metric));
  if (!route) throw new Refusal(`No route to ${destinationIp}`);
  const ownIp = expandAddresses(root, resolve(root, ["Ethernet", "VLAN"], route.Interface ?? "")?.properties.IP)[0];
  const packet: Packet = {
    protocol: options.has("tcp") ? "TCP" : options.has("udp") ? "UDP" : "ICMP",
    port: numberOption(options, "port", 80, 65_535),
    sourceInterface: options.get("srcif"),
    sourceIp: hostAddress(options.get("srcip") ?? ownIp ?? "0.0.0.0"),
    destinationInterface: route.Interface,
    destinationIp,
  };
  const { protocol, sourceIp } = packet;
  const destination = protocol === "ICMP" ? destinationIp : `${destinationIp}:${packet.port}`;
  const rule = packet.sourceInterface ? matchRule(root, packet) : undefined;
  const received = rule?.allows === false || destinationIp.endsWith(".99") ? 0 : count;
  const gateway = route.Gateway ? `gw ${expandAddresses(root, route.Gateway)}` : "no gw";
  const routeText = `${expandAddresses(root, route.Network)} via ${route.Interface}, ${gateway}`;
  const totals = protocol === "TCP" ? `TCP Ping Results: Sent: ${count}, RST/ACKs` : `Ping Results: Sent: ${count},`;
  return [
    `Sending ${count} 4-byte ${protocol} ping to ${destination} from ${sourceIp}`,
    `${options.has("verbose") ? `... using route "${routeText}" in` : "using"} PBR table "${tableName}"`,
    ...(rule ? [`... ${rule.allows ? "allowed" : "DROPPED"} by rule "${rule.name}"`] : []),
    ...Array.from(
      { length: received },
      (_, seq) => `${protocol} Reply from ${destination} seq=${seq} time=<10 ms TTL=128`,
    ),
    `${totals} Received:${received}, ${received > 0 ? "Avg RTT: 10.0 ms" : "Loss: 100%"}`,
  ];
}
