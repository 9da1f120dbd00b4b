import { rulesOf } from "../traffic/decision.ts";
import { withLeases } from "../traffic/leases.ts";
import { routesOf } from "../traffic/routing.ts";
import { type Command, numberOption, type Reply, table } from "./command.ts";
import { connections } from "./connections.ts";
import { hostAddress, ping } from "./ping.ts";

const RULE_COLUMNS = [
  "Name",
  "Action",
  "SourceInterface",
  "SourceNetwork",
  "DestinationInterface",
  "DestinationNetwork",
  "Service",
];

export const NETWORK: Record<string, Command> = {
  ping,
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
      const rows = routesOf(withLeases(running), words[0] ?? "main")
        .filter(({ iface }) => iface !== "core" || options.has("all"))
        .map(({ network, iface, gateway, metric }) => {
          return ["", network, iface, gateway ?? (iface === "core" ? "(Iface IP)" : ""), "", String(metric)];
        });
      return table(["Flags", "Network", "Iface", "Gateway", "Local IP", "Metric"], rows);
    },
  },
  rules: {
    summary: "Show the running rules.",
    usage: "[-verbose]",
    run: ({ firewall }) =>
      table(
        ["#", ...RULE_COLUMNS],
        rulesOf(firewall.running, "main").map(({ rule }, index) => [
          `${index + 1}`,
          ...RULE_COLUMNS.map((name) => rule.properties[name] ?? (name === "Action" ? rule.type : "")),
        ]),
      ),
  },
  connections,
  ikesnoop: {
    summary: "Print IKE negotiations in this session.",
    usage: "[-on] [-off] [-verbose]",
    details: "\nA ping that goes into an IPsec tunnel starts a negotiation.",
    run(cli, { options }): string[] {
      if (options.has("on") || options.has("off")) cli.snoopsIke = !options.has("off");
      return [`IKE snooping is ${cli.snoopsIke ? "on" : "off"}.`];
    },
  },
};
