// What the firewall answers ahead of its rules, so that no deny can stop it.

import { internetLines } from "../../policy/model/internet.ts";
import type { Model } from "../../policy/model/model.ts";
import { counterexampleOf } from "../../policy/reach/lines.ts";
import type { Place } from "../../policy/reach/names.ts";
import { IN } from "../../policy/space/boxes.ts";
import { nameOfRule } from "../../policy/traffic/lines.ts";
import { formatNetworks } from "../../sets/addresses.ts";
import { covers, numbersIn, overlaps, type Ranges, subtract, unite } from "../../sets/ranges.ts";
import { itemsOf } from "../../tree/properties.ts";
import type { Decider } from "./deciders.ts";

/** What is left of a list of addresses, by its own names where they stay whole. */
function remainingNetworks({ resolver }: Model, items: string[], gone: Ranges): string[] {
  return items.flatMap((item) => {
    const { maybe } = resolver.addresses(item);
    return overlaps(maybe, gone) ? formatNetworks(subtract(maybe, gone)) : item;
  });
}

function closingEdit(model: Model, { rule }: Decider, sources: readonly Place[]): string {
  const { routing, numbers } = model;
  const { sure } = rule.filter.inInterface;
  const denied = unite(sources.flatMap(({ interfaces }) => (interfaces ? [interfaces] : [])));
  const arrivals = [...routing.interfaces].filter((each) => each > 0 && covers(sure, [each, each + 1]));
  const others = arrivals.filter((each) => !numbersIn(denied).includes(each)).map((each) => numbers.names[each]);
  const networks = remainingNetworks(
    model,
    itemsOf(rule.entry.object, "Network"),
    unite(sources.flatMap(({ interfaces, addresses }) => (interfaces ? [] : [addresses]))),
  );
  const edits = [
    ...(others.length < arrivals.length ? [`Interface=${others.join()}`] : []),
    ...(networks.join() === itemsOf(rule.entry.object, "Network").join() ? [] : [`Network=${networks.join()}`]),
  ];
  const isUnused = others.length === 0 || networks.length === 0;
  return `set ${nameOfRule(rule)} ${isUnused ? "-disable" : edits.join(" ")}`;
}

export function describeStillOpen(model: Model, decider: Decider, sources: readonly Place[]): string {
  const { rule, found } = decider;
  const start = `Still open: ${counterexampleOf(model, found).packet}, since ${nameOfRule(rule)} is decided ahead of the rules.`;
  if (rule.builtIn === "management")
    return `${start} Unless you log in from there, close it with: ${closingEdit(model, decider, sources)}`;
  const isFromOutside = internetLines(model).includes(Number(found.box[IN][0]));
  return rule.builtIn === "vpn" && isFromOutside ? `${start} To stop an outside address there too, use block.` : start;
}
