import { ALL_ADDRESSES, holdsWholeFamily } from "../space/addresses.ts";
import { CORE, NO_ROUTE, SOME_INTERFACE } from "../space/boxes.ts";
import { comparePoints, NOTHING, type Point, type Ranges, rank, unite } from "../space/ranges.ts";
import type { Catalogue } from "./catalogue.ts";
import { type Doubt, doubt } from "./doubts.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { describesEveryPort, namedPorts } from "./ports.ts";
import type { Resolver } from "./resolver.ts";
import { collectRoutes, interfacesOf, MULTICAST_ROUTES, type Route, routeAnywhere } from "./route-sources.ts";

/** A range of addresses that are all routed alike. */
export interface Stretch {
  addresses: Ranges;
  /** The interfaces that it may be routed to, `NO_ROUTE` among them. */
  exits: number[];
  /** The best route that is surely in use. */
  route: Route | undefined;
  /** Why its interface cannot be told. */
  doubt: Doubt | undefined;
}

const NOT_DESCRIBED = doubt("interface", "interfaces and routes that the file does not describe");

/** The routing table `main`. */
export class Routing {
  /** The file has no routes at all, so the rules alone decide. */
  readonly isBare: boolean;
  /** The file may leave interfaces out. */
  readonly isPartial: boolean;
  readonly stretches: Stretch[];
  /** The interfaces that are enabled or have a route. */
  readonly interfaces: Set<number>;
  readonly #starts: Point[];
  readonly #reach = new Map<number, { sure: Ranges; maybe: Ranges }>();

  constructor(catalogue: Catalogue, resolver: Resolver, numbers: InterfaceNumbers) {
    let routes = collectRoutes(catalogue, resolver, numbers);
    const defined = interfacesOf(catalogue);
    this.isBare = routes.length === 0;
    this.isPartial = this.isBare || !describesEveryPort(catalogue) || mayHideDefaultRoute(catalogue, routes);
    this.interfaces = new Set([
      CORE,
      ...defined.flatMap(({ name, off }) => (off ? [] : numbers.of(name))),
      ...routes.flatMap(({ exit }) => (exit < 0 ? [] : exit)),
    ]);
    if (this.isPartial && hasUnroutedPort(catalogue, numbers, routes))
      routes = routes.concat(routeAnywhere(NOT_DESCRIBED));
    this.stretches = layOut(routes.concat(MULTICAST_ROUTES), this.isPartial ? SOME_INTERFACE : NO_ROUTE);
    this.#starts = this.stretches.map(({ addresses }) => addresses[0] as Point);
    const pairs = this.stretches.flatMap((stretch) => stretch.exits.map((exit) => ({ exit, stretch })));
    for (const [exit, own] of Map.groupBy(pairs, (pair) => pair.exit)) {
      const sure = own.flatMap(({ stretch }) => (stretch.doubt ? [] : [stretch.addresses]));
      this.#reach.set(exit, { sure: unite(sure), maybe: unite(own.map(({ stretch }) => stretch.addresses)) });
    }
  }

  lookUp(address: Point): Stretch {
    return this.stretches[rank(this.#starts, address) - 1] as Stretch;
  }

  /** The addresses that are surely routed to an interface, and those that may be. */
  behind(exit: number): { sure: Ranges; maybe: Ranges } {
    const { sure = NOTHING, maybe = NOTHING } = this.#reach.get(exit) ?? {};
    if (this.isPartial && !this.#reach.has(exit)) return { sure, maybe: ALL_ADDRESSES };
    const isPossible = this.isPartial || (exit !== CORE && this.interfaces.has(exit));
    return { sure, maybe: unite([maybe, (isPossible && this.#reach.get(SOME_INTERFACE)?.maybe) || NOTHING]) };
  }

  /** Whether the internet may lie behind an interface in the set. */
  hasDefaultRoute(isAmong: (exit: number) => boolean): boolean {
    return this.stretches.some(
      ({ exits, route }) =>
        (!route || holdsWholeFamily(route.network)) && exits.some((exit) => exit !== NO_ROUTE && isAmong(exit)),
    );
  }
}

/** A script that says nothing of a routing table or a gateway does not show that there is none. */
function mayHideDefaultRoute(catalogue: Catalogue, routes: Route[]): boolean {
  const isSilent = catalogue.ofType(/^(?:RoutingTable|Route6?)$/).length === 0;
  return (
    catalogue.configuration.source === "script" && isSilent && !routes.some(({ network }) => holdsWholeFamily(network))
  );
}

/** A script leaves out the routes that Ethernet ports add, so a port without one may have any network. */
function hasUnroutedPort(catalogue: Catalogue, numbers: InterfaceNumbers, routes: Route[]): boolean {
  const routed = new Set(routes.flatMap(({ exit }) => (exit > CORE ? numbers.names[exit] : [])));
  return routed.size < 2 || namedPorts(catalogue).some((name) => !routed.has(name));
}

function layOut(routes: Route[], fallback: number): Stretch[] {
  const edges = [...new Set([...ALL_ADDRESSES, ...routes.flatMap(({ network }) => network)])].sort(comparePoints);
  const stretches = edges.slice(1).map((end, at): Stretch => {
    return { addresses: [edges[at] as Point, end], exits: [], route: undefined, doubt: undefined };
  });
  for (const route of routes.toSorted((a, b) => a.width - b.width || a.metric - b.metric)) {
    const [from, to] = route.network.map((edge) => rank(edges, edge) - 1) as [number, number];
    for (const stretch of stretches.slice(from, to)) {
      const best = stretch.route;
      if (best && (best.width !== route.width || best.metric !== route.metric)) continue;
      if (!stretch.exits.includes(route.exit)) stretch.exits.push(route.exit);
      stretch.doubt ??= route.doubt;
      if (!route.doubt) stretch.route ??= route;
    }
  }
  for (const stretch of stretches) {
    if (!stretch.route && !stretch.exits.includes(fallback)) stretch.exits.push(fallback);
    if (stretch.exits.length > 1) stretch.doubt ??= doubt("dynamic-route", "which of two equal routes is taken");
    else stretch.doubt = stretch.exits[0] === SOME_INTERFACE ? (stretch.doubt ?? NOT_DESCRIBED) : undefined;
  }
  // The gap between the two families holds no address.
  return stretches.filter(({ addresses }) => addresses[0] !== ALL_ADDRESSES[1]);
}
