import { Refusal } from "../command-line.ts";
import { enabledChildrenOf, resolve } from "../configuration.ts";
import { familyOf, holds, toRange } from "../ip.ts";
import type { ConfigObject } from "../tree.ts";
import { INTERFACE_TYPES } from "../types/common.ts";
import { answers, covers, expandAddresses } from "./matching.ts";
import { poolOf } from "./vpn.ts";

export interface Route {
  /** One literal. */
  network: string;
  iface: string;
  gateway: string | undefined;
  metric: number;
  /** It stands for one host route to each client of a VPN's pool. */
  perHost?: boolean;
}

const MULTICAST = "224.0.0.0/4";

function addressesOf(root: ConfigObject, { properties }: ConfigObject): string[] {
  const { IP, InnerIP, EnableIPv6, IPv6IP } = properties;
  return [IP, InnerIP, EnableIPv6 === "Yes" ? IPv6IP : undefined].flatMap((value) => expandAddresses(root, value));
}

/** An IPsec tunnel has no address, and borrows one of the firewall's that lies in its local network. */
export function addressOfInterface(root: ConfigObject, name: string, family = 4): string | undefined {
  const iface = resolve(root, INTERFACE_TYPES, name);
  if (!iface) return undefined;
  const borrowed = ownAddresses(root).filter((ip) => covers(root, iface.properties.LocalNetwork, ip));
  return [...addressesOf(root, iface), ...borrowed].find((ip) => familyOf(ip) === family);
}

export function ownAddresses(root: ConfigObject): string[] {
  return enabledChildrenOf(root, ...INTERFACE_TYPES).flatMap((iface) => addressesOf(root, iface));
}

/** The table that holds an interface's own routes, and that routes what arrives on it. */
export function tableOf(iface: ConfigObject | undefined): string {
  return (iface?.properties.MemberOfRoutingTable === "Specific" && iface.properties.RoutingTable) || "main";
}

function toRoutes(root: ConfigObject, properties: Partial<ConfigObject["properties"]>): Route[] {
  const { Interface = "", Network, Gateway, Metric = "0" } = properties;
  const [gateway] = expandAddresses(root, Gateway);
  return expandAddresses(root, Network).map((network) => ({
    network,
    iface: Interface,
    gateway,
    metric: Number(Metric),
  }));
}

function automaticRoutes(root: ConfigObject, iface: ConfigObject): Route[] {
  const { properties } = iface;
  const to = (Network: string | undefined, Gateway?: string): Route[] =>
    toRoutes(root, { Interface: properties.Name, Network, Gateway, Metric: properties.Metric });
  const routes: Route[] = to(poolOf(root, iface)).map((route) => ({ ...route, metric: 0, perHost: true }));
  if (properties.AutoInterfaceNetworkRoute === "Yes") {
    routes.push(...to(properties.Network ?? properties.RemoteNetwork));
    if (properties.EnableIPv6 === "Yes") routes.push(...to(properties.IPv6Network));
  }
  if (properties.DefaultGateway && properties.AutoDefaultGatewayRoute === "Yes") {
    routes.push(...to("0.0.0.0/0", properties.DefaultGateway));
  }
  return routes;
}

/** Links are always up, so only a gateway that does not answer fails a monitored route. */
function hasFailed(root: ConfigObject, { properties }: ConfigObject): boolean {
  const { RouteMonitor, MonitorGateway, Gateway } = properties;
  return RouteMonitor === "Yes" && MonitorGateway === "Yes" && !expandAddresses(root, Gateway).every(answers);
}

/** The routes to `core`, the table's own, and those that its interfaces add. */
export function routesOf(root: ConfigObject, tableName: string): Route[] {
  const table = resolve(root, ["RoutingTable"], tableName);
  if (!table) throw new Refusal(`RoutingTable "${tableName}" not found`);
  const own = table.properties.RemoveInterfaceIPRoutes === "Yes" ? [] : ownAddresses(root);
  const core = toRoutes(root, { Interface: "core", Network: [...own, MULTICAST].join() });
  const listed = enabledChildrenOf(table, "Route", "Route6")
    .flatMap((route) => (hasFailed(root, route) ? [] : toRoutes(root, route.properties)))
    .filter(({ iface }) => !resolve(root, INTERFACE_TYPES, iface)?.disabled);
  const keyOf = ({ network, iface, metric }: Route): string => `${network} ${iface} ${metric}`;
  const known = new Set(listed.map(keyOf));
  const automatic = enabledChildrenOf(root, ...INTERFACE_TYPES)
    .filter((iface) => tableOf(iface) === tableName)
    .flatMap((iface) => automaticRoutes(root, iface))
    .filter((route) => !known.has(keyOf(route)));
  return [...core, ...listed, ...automatic];
}

/** The narrowest network wins, then the lowest metric, then the first in the list. */
function bestRoute(root: ConfigObject, tableName: string, ip: string): Route | undefined {
  const width = ({ network, perHost }: Route): bigint =>
    perHost ? 0n : toRange(network).last - toRange(network).first;
  return routesOf(root, tableName)
    .filter(({ network }) => holds(network, ip))
    .sort((a, b) => Number(width(a) - width(b)) || a.metric - b.metric)[0];
}

/** The route in a table, or in `main` where the table's `Ordering` says so. */
export function lookUp(root: ConfigObject, tableName: string, ip: string): Route | undefined {
  const own = bestRoute(root, tableName, ip);
  const ordering = resolve(root, ["RoutingTable"], tableName)?.properties.Ordering;
  if (tableName === "main" || ordering === "Only") return own;
  const main = bestRoute(root, "main", ip);
  const mainWins = ordering === "Default" && main && !main.network.endsWith("/0");
  return mainWins ? main : (own ?? main);
}
