import { ALL_ADDRESSES } from "../../sets/addresses.ts";
import { type Bounds, has, intersect, NOTHING, type Ranges, subtract, unite } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { type Doubt, doubt, doubtsOf } from "./doubts.ts";
import { ALLOW, DENY, EITHER, type Outcomes } from "./outcomes.ts";
import type { Resolver } from "./resolver.ts";
import type { Routing } from "./routing.ts";
import type { RoutingTable } from "./routing-table.ts";

/** What one Access rule does with the sources that get as far as it, on one interface. */
export interface AccessStep {
  entry: Entry;
  sources: Ranges;
  outcomes: Outcomes;
  doubt: Doubt | undefined;
}

/** The sources that may be let in on an interface, and those that may be dropped. Some are in both. */
export interface Admitted {
  passed: Ranges;
  dropped: Ranges;
}

/** The checks that come before the rules: Access rules, and then the reverse path. */
export class Admission {
  readonly #rules: Entry[];
  readonly #resolver: Resolver;
  readonly #routing: Routing;
  readonly #access = new Map<number, { steps: AccessStep[]; rest: Ranges }>();
  readonly #admitted = new Map<string, Admitted>();

  constructor(catalogue: Catalogue, resolver: Resolver, routing: Routing) {
    this.#rules = catalogue.enabled("Access");
    this.#resolver = resolver;
    this.#routing = routing;
    for (const { object } of this.#rules) resolver.interfaces(textOf(object, "Interface") ?? "");
  }

  /** `rest` is the sources that may be left to the reverse-path check. */
  accessOn(arrival: number): { steps: AccessStep[]; rest: Ranges } {
    const known = this.#access.get(arrival);
    if (known) return known;
    const steps: AccessStep[] = [];
    let rest = ALL_ADDRESSES;
    for (const entry of this.#rules) {
      const on = this.#resolver.interfaces(textOf(entry.object, "Interface") ?? "");
      const action = textOf(entry.object, "Action")?.toLowerCase();
      const [isOn, mayBeOn] = [has(on.sure, arrival), has(on.maybe, arrival)];
      // Expect takes its sources on every interface, and drops them on all but its own.
      if (!mayBeOn && action !== "expect") continue;
      const expected = isOn ? ALLOW : mayBeOn ? EITHER : DENY;
      const outcomes = action === "expect" ? expected : action === "accept" ? ALLOW : action === "drop" ? DENY : EITHER;
      const network = this.#resolver.addresses(textOf(entry.object, "Network") ?? "");
      const [unknown] = doubtsOf(entry);
      const unsure =
        isOn === mayBeOn ? unknown : (on.doubts[0] ?? doubt("interface", "the interface that it arrives on"));
      const sources = intersect(rest, network.maybe);
      steps.push({ entry, sources, outcomes, doubt: unsure ?? network.doubts[0] });
      if (!unsure) rest = subtract(rest, network.sure);
    }
    this.#access.set(arrival, { steps, rest });
    return { steps, rest };
  }

  /** The sources that pass the reverse-path check in all of the tables, and those that may in one. */
  reversePath(arrival: number, tables = [this.#routing.tableOf(arrival)]): Bounds {
    if (this.#routing.isBare) return { sure: ALL_ADDRESSES, maybe: ALL_ADDRESSES };
    const each = tables.map((table) => this.#routing.behind(arrival, table));
    return { sure: each.map(({ sure }) => sure).reduce(intersect), maybe: unite(each.map(({ maybe }) => maybe)) };
  }

  /** Like `on`, for a packet that does arrive: a monitored line that brings it is the one that is up. */
  whileUp(arrival: number, tables: RoutingTable[]): Admitted {
    const key = `up ${arrival} ${tables.map(({ name }) => name)}`;
    let admitted = this.#admitted.get(key);
    if (admitted) return admitted;
    const { passed, dropped } = this.on(arrival, tables);
    const failover = tables.map(({ stretches }) =>
      unite(
        stretches.flatMap(({ addresses, exits, route }) =>
          route?.use === "monitored" && exits.includes(arrival) ? [addresses] : [],
        ),
      ),
    );
    const ruled = unite(this.accessOn(arrival).steps.map(({ sources }) => sources));
    admitted = { passed, dropped: subtract(dropped, subtract(failover.reduce(intersect), ruled)) };
    this.#admitted.set(key, admitted);
    return admitted;
  }

  on(arrival: number, tables = [this.#routing.tableOf(arrival)]): Admitted {
    const key = `${arrival} ${tables.map(({ name }) => name)}`;
    let admitted = this.#admitted.get(key);
    if (admitted) return admitted;
    const { steps, rest } = this.accessOn(arrival);
    const { sure, maybe } = this.reversePath(arrival, tables);
    const byRule = (outcome: Outcomes): Ranges[] =>
      steps.flatMap((step) => (step.outcomes & outcome ? [step.sources] : []));
    admitted =
      this.#routing.isPartial || this.#routing.interfaces.has(arrival)
        ? {
            passed: unite([...byRule(ALLOW), intersect(rest, maybe)]),
            dropped: unite([...byRule(DENY), subtract(rest, sure)]),
          }
        : { passed: NOTHING, dropped: ALL_ADDRESSES };
    this.#admitted.set(key, admitted);
    return admitted;
  }
}
