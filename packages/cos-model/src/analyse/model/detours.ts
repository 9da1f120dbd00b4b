import { textOf } from "../../schema.ts";
import { mention } from "../mention.ts";
import { ALL_IPV4 } from "../space/addresses.ts";
import { boxHas, NO_ROUTE, OUT, type Packet, SOME_INTERFACE } from "../space/boxes.ts";
import { covers } from "../space/ranges.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { contentOf, type Doubt, doubt } from "./doubts.ts";
import type { Resolver } from "./resolver.ts";
import { createRule, filterOf, type Rule } from "./rule.ts";

/** A routing rule that picks a table other than `main`. We do not follow it, and only note what it leaves open. */
export interface Detour {
  rule: Rule;
  /** Where it may send the packet, beside where `main` would. */
  exits: number[];
  /** The reverse-path check uses another table. */
  reroutesReplies: boolean;
  doubt: Doubt;
}

export function compileDetours(catalogue: Catalogue, resolver: Resolver): Detour[] {
  const alwaysRoutes = (table: Entry | undefined): boolean =>
    table?.object.children.some(
      (route) => !route.disabled && covers(resolver.addresses(textOf(route, "Network") ?? "").sure, ALL_IPV4),
    ) === true;
  return catalogue.enabled(/^RoutingRule$/).flatMap((entry) => {
    const names = ["ForwardRoutingTable", "ReturnRoutingTable"].map((key) => textOf(entry.object, key) ?? "main");
    const [forward, back] = names;
    if (forward === "main" && back === "main") return [];
    const tables = names.map((name) => (name === "main" ? undefined : catalogue.find("routing-table", name)));
    const basis = `${names} ${tables.map((table) => table && contentOf(table.object))}`;
    const why = doubt("routing-rule", `the routing rule ${mention(entry)}`, basis);
    return {
      rule: createRule(entry, "either", filterOf(entry, resolver), [why]),
      exits: forward === "main" ? [] : alwaysRoutes(tables[0]) ? [SOME_INTERFACE] : [SOME_INTERFACE, NO_ROUTE],
      reroutesReplies: back !== "main",
      doubt: why,
    };
  });
}

/** `exits` is where `main` routes the packet. Without a route there, the rule may still give it one. */
export function detoursFor(detours: readonly Detour[], packet: Packet, exits: readonly number[]): Detour[] {
  return detours.filter(({ rule }) =>
    exits.some((exit) => {
      const routed = packet.with(OUT, Math.max(exit, SOME_INTERFACE)) as unknown as Packet;
      return rule.maybe.some((box) => boxHas(box, routed));
    }),
  );
}

export function exitsAfter(detours: readonly Detour[], exits: readonly number[]): readonly number[] {
  return detours.length === 0 ? exits : [...new Set([...exits, ...detours.flatMap((detour) => detour.exits)])];
}
