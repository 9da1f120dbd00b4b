import { ALL_ADDRESSES } from "../../sets/addresses.ts";
import { type Bounds, comparePoints, type Point, type Ranges, rank, unite } from "../../sets/ranges.ts";
import { NO_ROUTE, SOME_INTERFACE } from "../space/boxes.ts";
import { type Doubt, doubt } from "./doubts.ts";
import type { Route } from "./route-sources.ts";

/** A range of addresses that are all routed alike. */
export interface Stretch {
  addresses: Ranges;
  /** The interfaces that it may be routed to, `NO_ROUTE` among them. The usual one comes first. */
  exits: number[];
  /** The usual route. */
  route: Route | undefined;
  /** Why its interface cannot be told. */
  doubt: Doubt | undefined;
}

export const NOT_DESCRIBED: Doubt = doubt("interface", "interfaces and routes that the file does not describe");

export class RoutingTable {
  readonly name: string;
  readonly stretches: Stretch[];
  readonly #starts: Point[];
  readonly #routed = new Map<number, Bounds>();

  /** Each of the `tiers` is looked at only where those before it have no route. `fallback` is the exit of the rest. */
  constructor(name: string, tiers: Route[][], fallback: number) {
    this.name = name;
    this.stretches = layOut(
      tiers.flatMap((routes) => routes.toSorted((a, b) => a.width - b.width || a.metric - b.metric)),
      fallback,
    );
    this.#starts = this.stretches.map(({ addresses }) => addresses[0] as Point);
    const pairs = this.stretches.flatMap((stretch) => stretch.exits.map((exit) => ({ exit, stretch })));
    for (const [exit, own] of Map.groupBy(pairs, (pair) => pair.exit)) {
      // A packet that arrives on one of several shared routes shows that its source is there.
      const sure = own.filter(({ stretch }) => !stretch.doubt || stretch.doubt === sharedDoubtOf(stretch));
      const addressesOf = (list: typeof own): Ranges => unite(list.map(({ stretch }) => stretch.addresses));
      this.#routed.set(exit, { sure: addressesOf(sure), maybe: addressesOf(own) });
    }
  }

  lookUp(address: Point): Stretch {
    return this.stretches[rank(this.#starts, address) - 1] as Stretch;
  }

  /** The addresses that are surely routed to an interface, and those that may be. Undefined if it has no route. */
  routedTo(exit: number): Bounds | undefined {
    return this.#routed.get(exit);
  }
}

function sharedDoubtOf({ route }: Stretch): Doubt | undefined {
  return route?.use === "shared" ? route.doubt : undefined;
}

/** The routes come best first. Of two that are equal, the first wins. */
function layOut(routes: Route[], fallback: number): Stretch[] {
  const edges = [...new Set([...ALL_ADDRESSES, ...routes.flatMap(({ network }) => network)])].sort(comparePoints);
  const stretches = edges.slice(1).map((end, at): Stretch => {
    return { addresses: [edges[at] as Point, end], exits: [], route: undefined, doubt: undefined };
  });
  const settledBy = new Map<Stretch, Route>();
  for (const route of routes) {
    const [from, to] = route.network.map((edge) => rank(edges, edge) - 1) as [number, number];
    for (const stretch of stretches.slice(from, to)) {
      const best = settledBy.get(stretch);
      if (best && !(best.use === "shared" && route.use === "shared" && best.width === route.width)) continue;
      stretch.exits.push(route.exit);
      stretch.doubt ??= route.doubt;
      if (route.use !== "possible") stretch.route ??= route;
      if (!route.doubt || route.use === "shared") settledBy.set(stretch, route);
    }
  }
  for (const stretch of stretches) {
    const { route, exits } = stretch;
    // With all its monitored lines down the site is cut off, and nobody asks about that.
    const isRouted = settledBy.has(stretch) || (route?.use === "monitored" && fallback === NO_ROUTE);
    stretch.exits = [...new Set([route?.exit ?? fallback, ...exits, ...(isRouted ? [] : [fallback])])];
    if (stretch.exits.includes(SOME_INTERFACE)) stretch.doubt ??= NOT_DESCRIBED;
    else if (stretch.exits.length === 1) stretch.doubt = undefined;
  }
  // The gap between the two families holds no address.
  return stretches.filter(({ addresses }) => addresses[0] !== ALL_ADDRESSES[1]);
}
