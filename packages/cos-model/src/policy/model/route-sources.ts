import { kindOf, propertiesWhere, roleOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV4, ALL_IPV6, MULTICAST } from "../../sets/addresses.ts";
import {
  has,
  intersect,
  numbersIn,
  overlaps,
  type Point,
  pairsOf,
  type Ranges,
  single,
  sizeOf,
  subtract,
} from "../../sets/ranges.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import { CORE, NO_ROUTE, SOME_INTERFACE } from "../space/boxes.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { isAnyAddress, poolsOf } from "./clients.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { takesLease } from "./leases.ts";
import { isDown } from "./links.ts";
import type { Piece, Resolver } from "./resolver.ts";

export interface Route {
  /** One range. */
  network: Ranges;
  /** The narrowest route wins. One whose real network is unknown counts as narrower than any but `core`'s. */
  width: number;
  metric: number;
  exit: number;
  /** Every table, if left out. */
  table?: string | undefined;
  gateway?: string | undefined;
  /** Why it may not be the one in use. */
  doubt?: Doubt | undefined;
  /**
   * A `possible` route may exist. A `monitored` one is in use until it fails. Of the `shared` ones that are equally
   * narrow, one is taken.
   */
  use?: "possible" | "monitored" | "shared" | undefined;
}

type RouteDetails = Omit<Route, "network" | "width">;

const OWN_ADDRESS = 0;
const UNKNOWN_WIDTH = 0.5;

export function routeAnywhere(doubt: Doubt, network: Ranges = ALL_ADDRESSES, details?: Partial<Route>): Route[] {
  const { exit = SOME_INTERFACE, table } = details ?? {};
  return pairsOf(network).map((range) => {
    return { network: range, width: UNKNOWN_WIDTH, metric: 0, exit, table, doubt, use: "possible" };
  });
}

export const MULTICAST_ROUTES: Route[] = pairsOf(MULTICAST).map((network) => ({
  network,
  width: sizeOf(network),
  metric: 0,
  exit: CORE,
}));

export function interfacesOf(catalogue: Catalogue): Entry[] {
  return catalogue.ofType((type) => roleOf(type) === "port" || roleOf(type) === "tunnel");
}

/** The table that holds an interface's routes and looks up what arrives on it, if that is not `main`. */
export function ownTableOf({ object }: Entry): string | undefined {
  const table = textOf(object, "RoutingTable");
  return table === "main" || textOf(object, "MemberOfRoutingTable") === "All" ? undefined : table;
}

function routesTo(pieces: Piece[], details: RouteDetails): Route[] {
  return pieces.flatMap(({ value, doubt }) => {
    // A leased network lies behind its interface's default route.
    if (doubt?.kind === "dynamic-address") return [];
    if (doubt) return routeAnywhere(doubt, value, details);
    return pairsOf(value).map((network) => ({ ...details, network, width: sizeOf(network) }));
  });
}

const SWITCHED: Pick<Route, "doubt" | "use"> = {
  doubt: doubt("dynamic-route", "the side of a transparent pair that a host is on"),
  use: "shared",
};

/** The routes of all tables: those that are written, those that interfaces add, and those that may be learned. */
export class RouteSources {
  readonly #catalogue: Catalogue;
  readonly #resolver: Resolver;
  readonly #numbers: InterfaceNumbers;
  /** The routes without a gateway, by interface. */
  #direct: Map<string | undefined, Entry[]> | undefined;

  constructor(catalogue: Catalogue, resolver: Resolver, numbers: InterfaceNumbers) {
    this.#catalogue = catalogue;
    this.#resolver = resolver;
    this.#numbers = numbers;
  }

  /** In the order that decides between equal routes. */
  all(): Route[] {
    const catalogue = this.#catalogue;
    const written = catalogue.entries.flatMap((entry) => this.#written(entry));
    const implied = interfacesOf(catalogue).flatMap((entry) => (isDown(entry, catalogue) ? [] : this.#implied(entry)));
    const learned = catalogue.withRole("route-learner").flatMap((entry) => (entry.parent ? [] : this.#learned(entry)));
    // The file may list the routes that interfaces add, and then it knows their metrics better than we do.
    const keyOf = ({ table, exit, network }: Route): string => `${table} ${exit} ${network}`;
    const listed = new Set(written.map(keyOf));
    return [...written, ...implied.filter((route) => route.exit === CORE || !listed.has(keyOf(route))), ...learned];
  }

  #written(entry: Entry): Route[] {
    const { object, name, parent, off } = entry;
    const role = roleOf(object.type);
    const isInTable = parent ? kindOf(parent.object.type) === "routing-table" : role === "route";
    if (off || role === "note" || !isInTable) return [];
    const table = parent?.name ?? "main";
    const via = textOf(object, "Interface");
    const [unknown] = doubtsOf(entry);
    const networks = this.#resolver.networks(textOf(object, "Network") ?? "");
    if (via === undefined || role !== "route") {
      const why = unknown ?? doubt("undefined-name", `the interface of ${name}`);
      return networks.flatMap(({ value }) => routeAnywhere(why, value, { table }));
    }
    const details = { table, metric: Number(textOf(object, "Metric")) || 0, gateway: textOf(object, "Gateway") };
    if (object.type === "SwitchRoute") {
      const exits = numbersIn(intersect(this.#resolver.interfaces(via).sure, [CORE, this.#numbers.names.length]));
      return exits.flatMap((exit) => routesTo(networks, { ...details, exit, ...SWITCHED }));
    }
    const port = this.#catalogue.find("interface", via);
    if (port && isDown(port, this.#catalogue)) return [];
    const unsure = unknown ?? (port && roleOf(port.object.type) === "port" ? doubtsOf(port)[0] : undefined);
    const route: RouteDetails = { ...details, exit: this.#numbers.of(via), doubt: unsure };
    const isMonitored = isOn(object, "RouteMonitor");
    if (port && !("LocalIP" in object.properties) && this.#isOutOfReach(details.gateway, port))
      return isMonitored ? [] : routesTo(networks, { ...route, exit: NO_ROUTE });
    if (unsure || !isMonitored) return routesTo(networks, route);
    const failure = doubt("dynamic-route", `whether the monitored route via ${via} is up`);
    const unless = `the monitored route via ${via} is down`;
    return routesTo(networks, { ...route, doubt: { ...failure, unless }, use: "monitored" });
  }

  #implied(entry: Entry): Route[] {
    const { object, name } = entry;
    const networksOf = (...properties: string[]): Piece[] =>
      properties.flatMap((property) => textOf(object, property) ?? []).flatMap((list) => this.#resolver.networks(list));
    const table = ownTableOf(entry);
    const own = networksOf(...propertiesWhere(object.type, ({ isOwnAddress }) => isOwnAddress));
    const route: RouteDetails = {
      exit: this.#numbers.of(name),
      table: table ?? "main",
      metric: Number(textOf(object, "Metric") ?? 100),
      doubt: doubtsOf(entry)[0],
    };
    const routes = routesTo(own, { exit: CORE, metric: 0, table }).map((each) => ({ ...each, width: OWN_ADDRESS }));
    const connected = networksOf("Network", "IPv6Network", "RemoteNetwork");
    if (isOn(object, "AutoSwitchRoute")) routes.push(...routesTo(connected, { ...route, ...SWITCHED }));
    else if (textOf(object, "AutoInterfaceNetworkRoute") !== "False") routes.push(...routesTo(connected, route));

    const gateways = { DefaultGateway: ALL_IPV4, IPv6DefaultGateway: ALL_IPV6 };
    for (const [property, value] of isOn(object, "AutoDefaultGatewayRoute") ? Object.entries(gateways) : []) {
      // An interface without a gateway may still name an address of zeros.
      const gateway = textOf(object, property);
      const exit = this.#isOutOfReach(gateway, entry) ? NO_ROUTE : route.exit;
      const isSet = networksOf(property).some((piece) => piece.doubt || piece.value[0] !== value[0]);
      if (isSet || (value === ALL_IPV4 && takesLease(entry)))
        routes.push(...routesTo([{ value, doubt: undefined }], { ...route, gateway, exit }));
    }
    // An address of a pool is taken to be a connected client's.
    const pools = poolsOf(entry, this.#catalogue).flatMap((pool) => this.#resolver.networks(pool));
    const clients = pools.filter((pool) => !isAnyAddress(pool));
    return [...routes, ...routesTo(clients, { ...route, metric: 0 })];
  }

  /** A gateway must lie in a network that its port reaches directly. */
  #isOutOfReach(gateway: string | undefined, port: Entry): boolean {
    const network = textOf(port.object, "Network");
    if (gateway === undefined || network === undefined || roleOf(port.object.type) !== "port" || takesLease(port))
      return false;
    this.#direct ??= Map.groupBy(
      this.#catalogue.withRole("route").filter(({ object }) => !("Gateway" in object.properties)),
      ({ object }) => textOf(object, "Interface"),
    );
    const direct = this.#direct.get(port.name)?.flatMap(({ object }) => textOf(object, "Network") ?? []) ?? [];
    const { sure } = this.#resolver.addresses(gateway);
    const isHost = sizeOf(sure) === 1 && has(subtract(ALL_IPV4, single(0)), sure[0] as Point);
    return isHost && !overlaps(sure, this.#resolver.addresses([network, ...direct].join()).maybe);
  }

  #learned({ object, name }: Entry): Route[] {
    // OSPF alone changes no routing table. A dynamic routing rule does, unless it only exports.
    if (object.children.length > 0 && object.children.every(({ type }) => roleOf(type) === "setup")) return [];
    const within = textOf(object, "DestinationNetworkIn");
    const why = doubt("dynamic-route", `the routes that ${name} imports`, contentOf(object));
    return routeAnywhere(why, within === undefined ? ALL_ADDRESSES : this.#resolver.addresses(within).maybe);
  }
}
