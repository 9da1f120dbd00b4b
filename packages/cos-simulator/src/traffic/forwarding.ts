import { enabledChildrenOf, resolve } from "../configuration.ts";
import { familyOf } from "../ip.ts";
import type { ConfigObject } from "../tree.ts";
import { INTERFACE_TYPES, PORT_TYPES } from "../types/common.ts";
import { checkAccess, type Decision, decide } from "./decision.ts";
import { matches, type Packet } from "./matching.ts";
import { lookUp, type Route, tableOf } from "./routing.ts";
import { type Translation, translateDestination, translateSource } from "./translation.ts";
import { carries } from "./vpn.ts";

/** How far a packet came. */
export interface Outcome {
  table: string;
  /** The route that the rules saw, which is that of the untranslated destination. */
  route?: Route;
  decision?: Decision;
  source?: Translation;
  destination?: Translation;
  /** The interface by which it leaves, after translation. */
  outgoing?: string;
  /** Why it was dropped, if no rule did that. */
  obstacle?: string;
}

const NO_ROUTE = "for lack of a route";

/** Takes a packet from the interface on which it arrives to the one by which it leaves. */
export function forward(root: ConfigObject, packet: Packet, forcedTable?: string): Outcome {
  const { sourceInterface, sourceIp, destinationIp } = packet;
  const [table, returnTable] = forcedTable ? [forcedTable, forcedTable] : chooseTables(root, packet);
  const atArrival = obstacleOn(root, sourceInterface, destinationIp, sourceIp);
  if (atArrival) return { table, obstacle: atArrival };
  const refusal = checkAccess(root, returnTable, packet);
  if (refusal) return { table, decision: refusal };
  const route = lookUp(root, table, destinationIp);
  if (!route) return { table, obstacle: NO_ROUTE };
  const decision = decide(root, packet, route.iface);
  if (!decision.allowed) return { table, route, decision };

  // Each side takes the translation of the first rule that has one.
  const rules = [...decision.passed, ...(decision.by ? [decision.by] : [])].map(({ rule }) => rule);
  const [destination] = rules.flatMap((rule) => translateDestination(root, packet, rule) ?? []);
  const outgoing = destination ? lookUp(root, table, destination.ip)?.iface : route.iface;
  if (!outgoing) return { table, route, decision, destination, obstacle: NO_ROUTE };
  const [source] = rules.flatMap((rule) => translateSource(root, packet, rule, outgoing) ?? []);
  const obstacle = obstacleOn(root, outgoing, source?.ip ?? sourceIp, destination?.ip ?? destinationIp);
  return { table, route, decision, source, destination, outgoing, obstacle };
}

/** A routing rule overrides the table that the arriving interface is a member of. */
function chooseTables(root: ConfigObject, packet: Packet): [forward: string, back: string] {
  const own = tableOf(resolve(root, INTERFACE_TYPES, packet.sourceInterface));
  const iface = lookUp(root, "main", packet.destinationIp)?.iface;
  const rule = enabledChildrenOf(root, "RoutingRule").find((each) => iface && matches(root, each, packet, iface));
  return [rule?.properties.ForwardRoutingTable ?? own, rule?.properties.ReturnRoutingTable ?? own];
}

/** Why an interface passes nothing between an address on the firewall's side and one beyond it. */
function obstacleOn(root: ConfigObject, iface: string, nearIp: string, farIp: string): string | undefined {
  if (familyOf(farIp) === 6 && resolve(root, PORT_TYPES, iface)?.properties.EnableIPv6 === "No") {
    return `since IPv6 is off on "${iface}"`;
  }
  return carries(root, iface, nearIp, farIp) ? undefined : `outside the networks of tunnel "${iface}"`;
}
