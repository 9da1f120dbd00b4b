import { Admission } from "./admission.ts";
import type { Catalogue } from "./catalogue.ts";
import { Filters } from "./filter.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { Resolver } from "./resolver.ts";
import { Routing } from "./routing.ts";
import type { Moment } from "./schedules.ts";

/** The interfaces, the routes and the checks that come before the rules. */
export interface Network {
  catalogue: Catalogue;
  numbers: InterfaceNumbers;
  resolver: Resolver;
  filters: Filters;
  routing: Routing;
  admission: Admission;
  /** The model holds from then on. Without it, every schedule is a condition. */
  now: Moment | undefined;
}

export function compileNetwork(catalogue: Catalogue, numbers: InterfaceNumbers, now?: Moment): Network {
  const resolver = new Resolver(catalogue, numbers);
  const routing = new Routing(catalogue, resolver, numbers);
  const filters = new Filters(catalogue, resolver, numbers);
  return {
    catalogue,
    numbers,
    resolver,
    filters,
    routing,
    admission: new Admission(catalogue, resolver, routing),
    now,
  };
}
