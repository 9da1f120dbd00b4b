import { Refusal } from "../command-line.ts";
import { childrenOf, resolve } from "../configuration.ts";
import { holds, toRange } from "../ip.ts";
import { INTERFACE_TYPES } from "../schema.ts";
import type { ConfigObject } from "../tree.ts";
import { expandAddresses } from "./matching.ts";

export interface Route {
  /** One literal. */
  network: string;
  iface: string;
  gateway: string | undefined;
  metric: number;
}

const MULTICAST = "224.0.0.0/4";

function enabledInterfaces(root: ConfigObject): ConfigObject[] {
  return childrenOf(root, ...INTERFACE_TYPES).filter(({ disabled }) => !disabled);
}

export function addressOfInterface(root: ConfigObject, name: string): string | undefined {
  return expandAddresses(root, resolve(root, INTERFACE_TYPES, name)?.properties.IP)[0];
}

export function ownAddresses(root: ConfigObject): string[] {
  return enabledInterfaces(root).flatMap(({ properties }) => expandAddresses(root, properties.IP));
}

/** The routes to `core`, the table's own, and in `main` those that interfaces add for their networks. */
export function routesOf(root: ConfigObject, tableName: string): Route[] {
  const table = resolve(root, ["RoutingTable"], tableName);
  if (!table) throw new Refusal(`RoutingTable "${tableName}" not found`);
  const toRoutes = ({ Interface = "", Network, Gateway, Metric }: ConfigObject["properties"]): Route[] =>
    expandAddresses(root, Network).map((network) => ({
      network,
      iface: Interface,
      gateway: expandAddresses(root, Gateway)[0],
      metric: Number(Metric),
    }));
  const core = toRoutes({ Interface: "core", Network: [...ownAddresses(root), MULTICAST].join(), Metric: "0" });
  const listed = table.children
    .flatMap(({ disabled, properties }) => (disabled ? [] : toRoutes(properties)))
    .filter(({ iface }) => !resolve(root, INTERFACE_TYPES, iface)?.disabled);
  const known = new Set(listed.map(({ network, iface }) => `${network} ${iface}`));
  const automatic = (tableName === "main" ? enabledInterfaces(root) : [])
    .map(({ properties }) => properties)
    .filter(({ AutoInterfaceNetworkRoute }) => AutoInterfaceNetworkRoute === "Yes")
    .flatMap(({ Name = "", Network, RemoteNetwork = "", Metric = "" }) =>
      toRoutes({ Interface: Name, Network: Network ?? RemoteNetwork, Metric }),
    )
    .filter(({ network, iface }) => !known.has(`${network} ${iface}`));
  return [...core, ...listed, ...automatic];
}

/** The narrowest network wins, then the lowest metric, then the first in the list. */
export function lookUp(routes: Route[], ip: string): Route | undefined {
  const width = ({ network }: Route): bigint => toRange(network).last - toRange(network).first;
  return routes
    .filter(({ network }) => holds(network, ip))
    .sort((a, b) => Number(width(a) - width(b)) || a.metric - b.metric)[0];
}
