import { has } from "../../sets/ranges.ts";
import { ANY_INTERFACE, type Box, OUT } from "../space/boxes.ts";
import { builtInRules } from "./built-in.ts";
import type { Catalogue } from "./catalogue.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { compileNetwork, type Network } from "./network.ts";
import { compileRoutingRules, type RoutingRule } from "./routing-rules.ts";
import type { RoutingTable } from "./routing-table.ts";
import { mayTakeLease } from "./rule.ts";
import { compileRules, type Rules } from "./rule-sets.ts";
import type { Moment } from "./schedules.ts";
import { addUndeliverable } from "./undeliverable.ts";

/** All that decides a packet's fate, as sets. A trace, the audit and the comparison of traffic all read this one. */
export interface Model extends Network, Rules {
  routingRules: RoutingRule[];
  hasSchedules: boolean;
  /** The packets that some rule takes if they are for a leased address. */
  leaseBoxes: Box[];
}

export function compileModel(catalogue: Catalogue, numbers: InterfaceNumbers, now?: Moment): Model {
  const network = compileNetwork(catalogue, numbers, now);
  const routingRules = compileRoutingRules(network);
  const rules = compileRules(network, builtInRules(network));
  addUndeliverable(rules.sets, network);
  const all = [...rules.sets.flatMap((set) => set.rules), ...routingRules.map(({ rule }) => rule)];
  const leaseBoxes = all.flatMap((rule) =>
    mayTakeLease(rule) ? rule.maybe.filter((box) => box[OUT] === ANY_INTERFACE) : [],
  );
  return { ...network, ...rules, routingRules, leaseBoxes, hasSchedules: all.some(({ timed }) => timed) };
}

/** The tables that may check the sources that arrive on an interface. */
export function returnTablesOn({ routing, routingRules }: Model, arrival: number): RoutingTable[] {
  const picked = routingRules.filter(({ rule }) => has(rule.filter.inInterface.maybe, arrival));
  return [...new Set([routing.tableOf(arrival), ...picked.map(({ back }) => back)])];
}
