import { childrenOf, resolve } from "../configuration.ts";
import type { ConfigObject } from "../tree.ts";
import { covers, coversInterface, matches, type Packet } from "./matching.ts";
import { lookUp, ownAddresses } from "./routing.ts";
import { findVpnServer, isRoamingClient } from "./vpn.ts";

export interface PlacedRule {
  rule: ConfigObject;
  /** The rule set and the index at each level, such as `main/5/2`. */
  place: string;
}

export interface Decision {
  allowed: boolean;
  name: string;
  /** Absent when a built-in rule decided. */
  by?: PlacedRule;
  /** The SAT, Goto and Return rules that matched on the way. */
  passed: PlacedRule[];
}

const FORWARDING_ACTIONS = ["Allow", "NAT", "FwdFast"];

/** The enabled rules of a rule set in order, with folders opened. */
export function rulesOf(root: ConfigObject, setName: string): PlacedRule[] {
  const within = (container: ConfigObject | undefined, prefix: string): PlacedRule[] =>
    (container && !container.disabled ? container.children : []).flatMap((rule, position) => {
      const place = `${prefix}/${position + 1}`;
      if (rule.type === "IPRuleFolder") return within(rule, place);
      return rule.disabled ? [] : [{ rule, place }];
    });
  return within(resolve(root, ["IPRuleSet"], setName), setName);
}

function decidedBy(by: PlacedRule, allowed: boolean, passed: PlacedRule[] = []): Decision {
  return { allowed, name: by.rule.properties.Name ?? "", by, passed };
}

/** The drop that an access rule or the reverse path causes, if any. */
export function checkAccess(root: ConfigObject, returnTable: string, packet: Packet): Decision | undefined {
  for (const [position, rule] of childrenOf(root, "Access").entries()) {
    const { Action, Interface, Network } = rule.properties;
    if (rule.disabled || !covers(root, Network, packet.sourceIp)) continue;
    const onInterface = coversInterface(root, Interface, packet.sourceInterface);
    if (onInterface && Action !== "Drop") return undefined;
    if (onInterface || Action === "Expect") return decidedBy({ rule, place: `${position + 1}` }, false);
  }
  const routesBack = lookUp(root, returnTable, packet.sourceIp)?.iface === packet.sourceInterface;
  if (routesBack || isRoamingClient(root, packet)) return undefined;
  return { allowed: false, name: "Default_Access_Rule", passed: [] };
}

/** The first management object that lets this packet in, whatever its destination address. */
export function findManagement(
  root: ConfigObject,
  packet: Omit<Packet, "destinationIp" | "sourcePort">,
  ...types: string[]
): ConfigObject | undefined {
  const wanted = `${packet.protocol}/${packet.destinationPort}`;
  return childrenOf(root, ...types).find(
    ({ type, disabled, properties: { Interface, Network, Port, HTTP, HTTPS } }) => {
      const listens = [
        type === "RemoteMgmtSSH" && `TCP/${Port}`,
        type === "RemoteMgmtSNMP" && "UDP/161",
        HTTP === "Yes" && "TCP/80",
        HTTPS === "Yes" && "TCP/443",
      ];
      return (
        !disabled &&
        listens.includes(wanted) &&
        coversInterface(root, Interface, packet.sourceInterface) &&
        covers(root, Network, packet.sourceIp)
      );
    },
  );
}

/** What management, the VPN servers and the rules do with a packet that is routed to `destinationInterface`. */
export function decide(root: ConfigObject, packet: Packet, destinationInterface: string): Decision {
  if (ownAddresses(root).includes(packet.destinationIp)) {
    const management = findManagement(root, packet, "RemoteMgmtSSH", "RemoteMgmtHTTP", "RemoteMgmtSNMP");
    if (management) return decidedBy({ rule: management, place: "management" }, true);
    const server = findVpnServer(root, packet);
    if (server) return decidedBy({ rule: server, place: "VPN" }, true);
  }

  const passed: PlacedRule[] = [];
  const unmatched: Decision = { allowed: false, name: "Default_Rule", passed };

  /** Undefined means that a Return rule matched. */
  const scan = (setName: string, callers: string[]): Decision | undefined => {
    if (callers.includes(setName)) return unmatched;
    for (const placed of rulesOf(root, setName)) {
      if (!matches(root, placed.rule, packet, destinationInterface)) continue;
      const { Action, RuleSet } = placed.rule.properties;
      if (Action && Action !== "SAT") return decidedBy(placed, FORWARDING_ACTIONS.includes(Action), passed);
      passed.push(placed);
      if (placed.rule.type === "ReturnRule") return undefined;
      const decision = RuleSet && scan(RuleSet, [...callers, setName]);
      if (decision) return decision;
    }
    return unmatched;
  };
  return scan("main", []) ?? unmatched;
}
