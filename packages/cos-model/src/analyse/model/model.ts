import { Admission } from "./admission.ts";
import { builtInRules } from "./built-in.ts";
import type { Catalogue } from "./catalogue.ts";
import { compileDetours, type Detour } from "./detours.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { Resolver } from "./resolver.ts";
import { Routing } from "./routing.ts";
import { compileRules, type Rules } from "./rule-sets.ts";

/** The interfaces, the routes and the checks that come before the rules. */
export interface Network {
  catalogue: Catalogue;
  numbers: InterfaceNumbers;
  resolver: Resolver;
  routing: Routing;
  admission: Admission;
}

/** All that decides a packet's fate, as sets. A trace, the audit and the comparison of traffic all read this one. */
export interface Model extends Network, Rules {
  detours: Detour[];
}

export function compileNetwork(catalogue: Catalogue, numbers: InterfaceNumbers): Network {
  const resolver = new Resolver(catalogue, numbers);
  const routing = new Routing(catalogue, resolver, numbers);
  return { catalogue, numbers, resolver, routing, admission: new Admission(catalogue, resolver, routing) };
}

export function compileModel(catalogue: Catalogue, numbers: InterfaceNumbers): Model {
  const network = compileNetwork(catalogue, numbers);
  const { resolver, routing } = network;
  const rules = compileRules(catalogue, resolver, builtInRules(catalogue, resolver, routing));
  return { ...network, ...rules, detours: compileDetours(catalogue, resolver) };
}
