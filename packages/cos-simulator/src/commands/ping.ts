import { isIP } from "node:net";
import { timeOf } from "../clock.ts";
import { type Arguments, Refusal } from "../command-line.ts";
import { resolve } from "../configuration.ts";
import { familyOf } from "../ip.ts";
import type { Decision } from "../traffic/decision.ts";
import { forward, type Outcome } from "../traffic/forwarding.ts";
import { withLeases } from "../traffic/leases.ts";
import { answers, expandAddresses, type Packet, RESOLVED_IP } from "../traffic/matching.ts";
import { addressOfInterface, lookUp, type Route } from "../traffic/routing.ts";
import type { Syslog } from "../traffic/syslog.ts";
import type { ConfigObject } from "../tree.ts";
import { INTERFACE_TYPES } from "../types/common.ts";
import { type Command, numberOption } from "./command.ts";

/** The firewall's own packets need no rule. */
const OWN_TRAFFIC: Decision = { allowed: true, name: "Stock_Allow_All_Rule", passed: [] };

export const ping: Command = {
  summary: "Ping a host, or simulate a packet through the rules.",
  usage:
    "<Host> [-count=<n>] [-tcp] [-udp] [-port=<n>] [-srcif=<Interface>] [-srcip=<IP>] [-srcport=<n>] [-pbr=<Table>] [-verbose]",
  details: "\nWith -srcif the packet is checked against the rules. Hosts that end in .99 never answer.",
  run: ({ firewall, snoopsIke }, args) => ({
    lines: send(withLeases(firewall.running), args, snoopsIke, firewall.syslog, new Date(timeOf(firewall.condition))),
    asynchronous: true,
  }),
};

export function hostAddress(host: string | undefined): string {
  if (host && isIP(host) && familyOf(host)) return host;
  if (!host || !/^[a-z][\w.-]*$/i.test(host)) throw new Refusal(`Invalid host "${host ?? ""}"`);
  return RESOLVED_IP;
}

function send(
  root: ConfigObject,
  { words, options }: Arguments,
  snoopsIke: boolean,
  syslog: Syslog,
  time: Date,
): string[] {
  const destinationIp = hostAddress(words[0]);
  const count = numberOption(options, "count", 1, 10);
  const ownTable = options.get("pbr") ?? "main";
  const ownRoute = lookUp(root, ownTable, destinationIp);
  const simulated = options.has("srcif");
  if (!ownRoute && !simulated) throw new Refusal(`No route to ${destinationIp}`);
  const packet = { ...readPacket(root, options, destinationIp, ownRoute), time };
  const { protocol, sourceIp } = packet;
  const verbose = options.has("verbose");

  const outcome: Outcome = simulated ? forward(root, packet, options.get("pbr")) : { table: ownTable, route: ownRoute };
  const { table, route, decision, obstacle } = outcome;
  syslog.log(packet, simulated ? outcome : { ...outcome, decision: OWN_TRAFFIC, outgoing: route?.iface });
  const leaves = !obstacle && decision?.allowed !== false;
  const received = leaves && answers(destinationIp) ? count : 0;
  const destination = endpoint(destinationIp, protocol === "ICMP" ? undefined : packet.destinationPort);
  const totals = protocol === "TCP" ? `TCP Ping Results: Sent: ${count}, RST/ACKs` : `Ping Results: Sent: ${count},`;
  return [
    `Sending ${count} 4-byte ${protocol} ping to ${destination} from ${sourceIp}`,
    `${verbose && route ? `... using route "${describeRoute(route)}" in` : "using"} PBR table "${table}"`,
    ...(decision ? describeDecision(decision, verbose) : []),
    ...(verbose ? describeTranslations(outcome) : []),
    ...(obstacle ? [`... DROPPED ${obstacle}`] : []),
    ...(snoopsIke && route && leaves ? negotiate(root, route.iface) : []),
    ...Array.from(
      { length: received },
      (_, seq) => `${protocol} Reply from ${destination} seq=${seq} time=<10 ms TTL=128`,
    ),
    `${totals} Received:${received}, ${received > 0 ? "Avg RTT: 10.0 ms" : "Loss: 100%"}`,
  ];
}

function readPacket(root: ConfigObject, options: Arguments["options"], destinationIp: string, route?: Route): Packet {
  const sourceInterface = options.get("srcif") ?? "core";
  if (sourceInterface !== "core" && resolve(root, INTERFACE_TYPES, sourceInterface)?.disabled !== false) {
    throw new Refusal(`Interface "${sourceInterface}" not found`);
  }
  const ownIp = familyOf(destinationIp) === 6 ? "::" : (addressOfInterface(root, route?.iface ?? "") ?? "0.0.0.0");
  const sourceIp = hostAddress(options.get("srcip") ?? ownIp);
  if (familyOf(sourceIp) !== familyOf(destinationIp)) throw new Refusal("Invalid -srcip: it is of another IP version");
  return {
    protocol: options.has("tcp") ? "TCP" : options.has("udp") ? "UDP" : "ICMP",
    sourceInterface,
    sourceIp,
    sourcePort: numberOption(options, "srcport", 41_207, 65_535),
    destinationIp,
    destinationPort: numberOption(options, "port", 80, 65_535),
  };
}

/** What `ikesnoop` prints when a packet leaves by this interface. */
function negotiate(root: ConfigObject, iface: string): string[] {
  const [peer] = expandAddresses(root, resolve(root, ["IPsecTunnel"], iface)?.properties.RemoteEndpoint);
  if (!peer) return [];
  return ["Sending IKE packet to", "Received IKE packet from"].map(
    (event) => `IkeSnoop: ${event} ${endpoint(peer, 500)}`,
  );
}

function endpoint(ip: string, port: number | undefined): string {
  if (port === undefined) return ip;
  return ip.includes(":") ? `[${ip}]:${port}` : `${ip}:${port}`;
}

function describeRoute({ network, iface, gateway }: Route): string {
  return `${network} via ${iface}, ${gateway ? `gw ${gateway}` : "no gw"}`;
}

function describeRule({ type, properties }: ConfigObject): string {
  return `${type} "${properties.Name ?? ""}"`;
}

function describeTranslations(outcome: Outcome): string[] {
  return (["source", "destination"] as const).flatMap((side) => {
    const translation = outcome[side];
    if (!translation) return [];
    return `... ${side} translated to ${endpoint(translation.ip, translation.port)} (${describeRule(translation.rule)})`;
  });
}

function describeDecision({ allowed, name, by, passed }: Decision, verbose: boolean): string[] {
  const verdict = `... ${allowed ? "allowed" : "DROPPED"} by rule "${name}"`;
  if (!verbose) return [verdict];
  return [
    ...passed.map(({ rule, place }) => `... passed ${describeRule(rule)} at ${place}`),
    by ? `${verdict} (${by.rule.type} at ${by.place})` : verdict,
  ];
}
