import { kindOf, roleOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, holdsWholeFamily } from "../../sets/addresses.ts";
import { type Bounds, NOTHING, type Ranges, unite } from "../../sets/ranges.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import { nameOf } from "../../tree/tree.ts";
import { CORE, NO_ROUTE, SOME_INTERFACE } from "../space/boxes.ts";
import type { Catalogue } from "./catalogue.ts";
import { roamingInterfaces } from "./clients.ts";
import { doubt } from "./doubts.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { takesLease } from "./leases.ts";
import { isDown } from "./links.ts";
import { describesEveryPort, namedPorts } from "./ports.ts";
import type { Resolver } from "./resolver.ts";
import {
  interfacesOf,
  MULTICAST_ROUTES,
  ownTableOf,
  type Route,
  RouteSources,
  routeAnywhere,
} from "./route-sources.ts";
import { NOT_DESCRIBED, RoutingTable } from "./routing-table.ts";

/** The routing tables, and which of them an interface uses. */
export class Routing {
  /** The file has no routes at all, so the rules alone decide. */
  readonly isBare: boolean;
  /** The file may leave interfaces out. */
  readonly isPartial: boolean;
  /** The interfaces that are enabled or have a route. */
  readonly interfaces: Set<number>;
  readonly main: RoutingTable;
  /** The interfaces that are members of another table than `main`. */
  readonly members = new Map<number, RoutingTable>();
  /** The interfaces with a default route in some table. */
  readonly defaultExits: ReadonlySet<number>;
  /** Those of them that are ports, each with its own network. */
  readonly lines = new Map<number, Ranges>();
  readonly #catalogue: Catalogue;
  readonly #routes: Route[];
  readonly #tables = new Map<string, RoutingTable>();
  /** What may lie behind an interface without a route in the file: roaming clients, or a leased network. */
  readonly #unlisted = new Map<number, Bounds>();

  constructor(catalogue: Catalogue, resolver: Resolver, numbers: InterfaceNumbers) {
    let routes = new RouteSources(catalogue, resolver, numbers).all();
    const enabled = interfacesOf(catalogue).filter((entry) => !isDown(entry, catalogue));
    this.isBare = routes.length === 0;
    this.isPartial = this.isBare || !describesEveryPort(catalogue) || mayHideDefaultRoute(catalogue, routes);
    this.interfaces = new Set([
      CORE,
      ...enabled.map(({ name }) => numbers.of(name)),
      ...routes.flatMap(({ exit }) => (exit < 0 ? [] : exit)),
    ]);
    if (this.isPartial && hasUnroutedPort(catalogue, numbers, routes))
      routes = routes.concat(routeAnywhere(NOT_DESCRIBED));
    this.#catalogue = catalogue;
    this.#routes = routes.concat(MULTICAST_ROUTES);
    this.main = this.table("main");

    this.defaultExits = new Set(routes.flatMap(({ exit, network }) => (holdsWholeFamily(network) ? exit : [])));
    for (const entry of enabled) {
      const number = numbers.of(entry.name);
      const table = ownTableOf(entry);
      if (table) this.members.set(number, this.table(table));
      const isPort = roleOf(entry.object.type) === "port";
      if (!isPort) continue;
      if (takesLease(entry)) this.#unlisted.set(number, { sure: NOTHING, maybe: resolver.outside });
      if (this.defaultExits.has(number))
        this.lines.set(number, resolver.addresses(textOf(entry.object, "Network") ?? "").sure);
    }
    for (const { name } of roamingInterfaces(catalogue, resolver))
      this.#unlisted.set(numbers.of(name), { sure: resolver.outside, maybe: resolver.outside });
  }

  /** Those that something uses, `main` first. */
  get tables(): RoutingTable[] {
    return [...this.#tables.values()];
  }

  table(name: string): RoutingTable {
    let table = this.#tables.get(name);
    if (!table) {
      table = new RoutingTable(name, this.#tiersOf(name), this.isPartial ? SOME_INTERFACE : NO_ROUTE);
      this.#tables.set(name, table);
    }
    return table;
  }

  /** The table for what arrives on an interface, unless a routing rule picks another. */
  tableOf(arrival: number): RoutingTable {
    return this.members.get(arrival) ?? this.main;
  }

  /** The addresses that surely lie behind an interface, and those that may. */
  behind(exit: number, table = this.tableOf(exit)): Bounds {
    const routed = table.routedTo(exit);
    if (this.isPartial && !routed) return { sure: NOTHING, maybe: ALL_ADDRESSES };
    const isPossible = this.isPartial || (exit !== CORE && this.interfaces.has(exit));
    const parts = [routed, this.#unlisted.get(exit)].filter((part) => part !== undefined);
    const anywhere = (isPossible && table.routedTo(SOME_INTERFACE)?.maybe) || NOTHING;
    return { sure: unite(parts.map(({ sure }) => sure)), maybe: unite([...parts.map(({ maybe }) => maybe), anywhere]) };
  }

  /** Whether the internet may lie behind an interface in the set. */
  hasDefaultRoute(isAmong: (exit: number) => boolean): boolean {
    return this.tables.some(({ stretches }) =>
      stretches.some(
        ({ exits, route }) =>
          (!route || holdsWholeFamily(route.network)) && exits.some((exit) => exit !== NO_ROUTE && isAmong(exit)),
      ),
    );
  }

  #tiersOf(name: string): Route[][] {
    const own = this.#routesOf(name);
    if (name === "main") return [own];
    const entry = this.#catalogue.find("routing-table", name);
    if (!entry || entry.off)
      return [routeAnywhere(doubt("routing-rule", `the routing table ${name}, which is missing or disabled`))];
    const { object } = entry;
    const routes = isOn(object, "RemoveInterfaceIPRoutes") ? own.filter(({ table }) => table === name) : own;
    const main = this.#routesOf("main");
    const ordering = textOf(object, "Ordering");
    if (ordering === "First") return [routes, main];
    return ordering === "Default" ? [main.filter(({ network }) => !holdsWholeFamily(network)), routes, main] : [routes];
  }

  #routesOf(name: string): Route[] {
    const routes = this.#routes.filter(({ table = name }) => table === name);
    const isBalanced = this.#catalogue
      .enabled("RouteBalancingInstance")
      .some((entry) => (textOf(entry.object, "RoutingTable") ?? nameOf(entry.object) ?? name) === name);
    if (!isBalanced) return routes;
    const why = doubt("dynamic-route", "which of the balanced routes is taken");
    return routes.map((route) => (route.use === "possible" ? route : { ...route, doubt: why, use: "shared" }));
  }
}

/** A script that says nothing of a routing table or a gateway does not show that there is none. */
function mayHideDefaultRoute(catalogue: Catalogue, routes: Route[]): boolean {
  const isSilent =
    catalogue.ofType((type) => kindOf(type) === "routing-table" || roleOf(type) === "route").length === 0;
  return (
    catalogue.configuration.source === "script" && isSilent && !routes.some(({ network }) => holdsWholeFamily(network))
  );
}

/** A script leaves out the routes that Ethernet ports add, so a port without one may have any network. */
function hasUnroutedPort(catalogue: Catalogue, numbers: InterfaceNumbers, routes: Route[]): boolean {
  const routed = new Set(routes.flatMap(({ exit }) => (exit > CORE ? numbers.names[exit] : [])));
  return routed.size < 2 || namedPorts(catalogue).some((name) => !routed.has(name));
}
