import { definitionOf, textOf } from "../../schema.ts";
import { ALL_ADDRESSES, ALL_IPV4, ALL_IPV6, MULTICAST } from "../space/addresses.ts";
import { CORE, SOME_INTERFACE } from "../space/boxes.ts";
import { pairsOf, type Ranges, sizeOf } from "../space/ranges.ts";
import { type Catalogue, type Entry, kindOf } from "./catalogue.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { type Piece, type Resolver, takesLease } from "./resolver.ts";

export interface Route {
  /** One range. */
  network: Ranges;
  /** The narrowest route wins. One whose real network is unknown counts as narrower than any but `core`'s. */
  width: number;
  metric: number;
  exit: number;
  gateway?: string | undefined;
  /** Why it may not be in use. */
  doubt?: Doubt | undefined;
}

const OWN_ADDRESS = 0;
const UNKNOWN_WIDTH = 0.5;

/** A port's properties beyond the schema that are read below, or that concern only its link, its lease or its cluster. */
const UNDERSTOOD_OF_PORT =
  /^(?:Metric|(?:MemberOf)?RoutingTable|Auto\w+Route|Zone|Broadcast\w*|DHCP\w+|EnableIPv6|MAC\w*|NOCHB|Prio\w*|LinkSpeed|Duplex|LACP\w*|Mode|Distribution\w*|SNMPIndex|ReceiveMulticastTraffic)$/;

function doubtOfPort(entry: Entry | undefined): Doubt | undefined {
  const isPort = entry && /^(?:Ethernet|VLAN|LinkAggregation|LoopbackInterface)$/.test(entry.object.type);
  return isPort ? doubtsOf(entry, UNDERSTOOD_OF_PORT)[0] : undefined;
}

export function routeAnywhere(doubt: Doubt, network: Ranges = ALL_ADDRESSES, exit = SOME_INTERFACE): Route[] {
  return pairsOf(network).map((range) => ({ network: range, width: UNKNOWN_WIDTH, metric: 0, exit, doubt }));
}

export const MULTICAST_ROUTES: Route[] = pairsOf(MULTICAST).map((network) => ({
  network,
  width: sizeOf(network),
  metric: 0,
  exit: CORE,
}));

export function interfacesOf(catalogue: Catalogue): Entry[] {
  return catalogue.ofType(
    (type) => kindOf(type) === "interface" && !/^(?:InterfaceGroup|DefaultInterface)$/.test(type),
  );
}

/** The routes of `main`: those that are written, those that interfaces add, and those that may be learned. */
export function collectRoutes(catalogue: Catalogue, resolver: Resolver, numbers: InterfaceNumbers): Route[] {
  const routesTo = (pieces: Piece[], route: Omit<Route, "network" | "width">): Route[] =>
    pieces.flatMap(({ value, doubt }) => {
      // A leased network lies behind its interface's default route, and is taken not to overlap the others.
      if (doubt?.kind === "dynamic-address") return [];
      if (doubt) return routeAnywhere(doubt, value, route.exit);
      return pairsOf(value).map((network) => ({ ...route, network, width: sizeOf(network) }));
    });
  const networksOf = ({ object }: Entry, ...properties: string[]): Piece[] =>
    properties.flatMap((property) => {
      const list = textOf(object, property);
      return list === undefined ? [] : resolver.networks(list);
    });

  const written = catalogue.entries.filter(isInMainTable).flatMap((entry): Route[] => {
    const { object, name } = entry;
    const via = textOf(object, "Interface");
    const [unknown] = doubtsOf(entry);
    const networks = resolver.networks(textOf(object, "Network") ?? "");
    if (via === undefined || !definitionOf(object.type)) {
      const why = unknown ?? doubt("undefined-name", `the interface of ${name}`);
      return networks.flatMap(({ value }) => routeAnywhere(why, value));
    }
    const port = catalogue.find("interface", via);
    if (port?.off) return [];
    const isMonitored = textOf(object, "RouteMonitor") === "True";
    return routesTo(networks, {
      exit: numbers.of(via),
      metric: Number(textOf(object, "Metric")) || 0,
      gateway: textOf(object, "Gateway"),
      doubt:
        unknown ??
        doubtOfPort(port) ??
        (isMonitored ? doubt("dynamic-route", `whether the monitored route via ${via} is up`) : undefined),
    });
  });

  const implied = interfacesOf(catalogue).flatMap((entry): Route[] => {
    const { object, name, off } = entry;
    if (off) return [];
    const exit = numbers.of(name);
    const text = (property: string): string | undefined => textOf(object, property);
    const own = routesTo(networksOf(entry, "IP", "IPv6IP", "PrivateIP"), { exit: CORE, metric: 0 });
    const routes = own.map((route) => ({ ...route, width: OWN_ADDRESS }));
    const unknown = definitionOf(object.type) ? doubtOfPort(entry) : doubtsOf(entry)[0];
    const elsewhere = (text("RoutingTable") ?? "main") !== "main";
    if (elsewhere || text("AutoSwitchRoute") === "True") {
      const why = elsewhere ? `the routing table of ${name}` : `the hosts that ${name} finds in transparent mode`;
      return [...routes, ...routeAnywhere(doubt("dynamic-route", why))];
    }
    const metric = Number(text("Metric") ?? ("RemoteNetwork" in object.properties ? 90 : 100));
    if (text("AutoInterfaceNetworkRoute") !== "False") {
      routes.push(
        ...routesTo(networksOf(entry, "Network", "IPv6Network", "RemoteNetwork"), { exit, metric, doubt: unknown }),
      );
    }
    if (text("AutoDefaultGatewayRoute") !== "False") {
      for (const [property, value] of [
        ["DefaultGateway", ALL_IPV4] as const,
        ["IPv6DefaultGateway", ALL_IPV6] as const,
      ]) {
        // An interface without a gateway may still name an address of zeros.
        const isSet = networksOf(entry, property).some((piece) => piece.doubt || piece.value[0] !== value[0]);
        if (!isSet && !(value === ALL_IPV4 && takesLease(entry))) continue;
        routes.push(
          ...routesTo([{ value, doubt: undefined }], { exit, metric, gateway: text(property), doubt: unknown }),
        );
      }
    }
    const clients = networksOf(
      entry,
      "IPPool",
      "IPAddressPool",
      ...(text("AddRouteToRemoteNet") === "True" ? ["RemoteNetwork"] : []),
    );
    const connected = doubt("dynamic-route", `the clients that are connected to ${name}`);
    return [...routes, ...clients.flatMap(({ value }) => routeAnywhere(connected, value, exit))];
  });

  const learned = catalogue.enabled(/^(?:DynamicRoutingRule|BGPProcess)$/).flatMap(({ object, name }) => {
    // OSPF alone changes no routing table. A dynamic routing rule does, unless it only exports.
    if (object.children.length > 0 && object.children.every(({ type }) => type.includes("Export"))) return [];
    const within = textOf(object, "DestinationNetworkIn");
    const why = doubt("dynamic-route", `the routes that ${name} imports`, contentOf(object));
    return routeAnywhere(why, within === undefined ? ALL_ADDRESSES : resolver.addresses(within).maybe);
  });

  // The file may list the routes that interfaces add, and then it knows their metrics better than we do.
  const keyOf = ({ exit, network }: Route): string => `${exit} ${network}`;
  const listed = new Set(written.map(keyOf));
  return [...written, ...implied.filter((route) => route.exit === CORE || !listed.has(keyOf(route))), ...learned];
}

function isInMainTable({ object, parent, off }: Entry): boolean {
  if (off || object.type === "CommentGroup") return false;
  return parent ? parent.object.type === "RoutingTable" && parent.name === "main" : /^Route6?$/.test(object.type);
}
