// What an allow or a deny must make true.

import { internetLines, internetOf } from "../../policy/model/internet.ts";
import { type Model, returnTablesOn } from "../../policy/model/model.ts";
import type { Rule } from "../../policy/model/rule.ts";
import type { Found } from "../../policy/reach/explorer.ts";
import { allowedIn, deniedIn } from "../../policy/reach/goals.ts";
import type { PacketSet } from "../../policy/reach/packet-set.ts";
import { IN, SOURCE } from "../../policy/space/boxes.ts";
import { FAMILIES } from "../../sets/addresses.ts";
import { covers, intersect, overlaps, type Ranges } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import { isBlockGroup } from "../blocked.ts";
import type { Requirement } from "../proof.ts";
import { isWord } from "./parts.ts";
import { isLaterThan } from "./until.ts";

const INTERNETS = new WeakMap<Model, Ranges[]>();

function isFewOfInternet(model: Model, addresses: Ranges): boolean {
  const internets =
    INTERNETS.get(model) ??
    FAMILIES.map((family) => intersect(internetOf(model, new Set(internetLines(model))), family));
  INTERNETS.set(model, internets);
  const touched = internets.filter((each) => overlaps(each, addresses));
  return touched.length > 0 && !touched.some((each) => covers(addresses, each));
}

/**
 * Whoever allows `internet` does not mean the blocked addresses, nor the countries, names and outside addresses that a
 * rule keeps out. Whoever names an address means that one.
 */
export function isKept(model: Model, rule: Rule, { sources, destinations }: PacketSet): boolean {
  const lines = internetLines(model);
  const isWide = (places: PacketSet["sources"]): boolean =>
    places.some((place) => isWord(place) || lines.some((line) => covers(place.interfaces ?? [], [line, line + 1])));
  return (["source", "destination"] as const).some((side) => {
    if (!isWide(side === "source" ? sources : destinations)) return false;
    const isFiltered = rule.filter[side].doubts.some(({ kind }) => kind === "geography" || kind === "fqdn");
    const group = textOf(rule.entry.object, side === "source" ? "SourceNetwork" : "DestinationNetwork") ?? "";
    return isFiltered || isBlockGroup(group) || isFewOfInternet(model, rule.filter[side].sure);
  });
}

/** The names mean what they meant in `model`. Without an `end`, it holds for good. */
export function mustAllow(model: Model, set: PacketSet, end?: string): Requirement {
  const goal = deniedIn(model, set);
  const isAny = [set.sources, set.destinations].some((places) => places.every(({ kind }) => kind === "any"));
  const excuses = (found: Found): boolean => {
    const { rule } = found.way.outcomes[1];
    if (end !== undefined && isLaterThan(end, found)) return true;
    // `any` is all that a route or a tunnel carries, and `internet` all that is let in.
    if (rule) return rule.builtIn || rule.overrules ? isAny : isKept(model, rule, set);
    const arrival = Number(found.box[IN][0]);
    const { dropped } = model.admission.on(arrival, returnTablesOn(model, arrival));
    return set.sources.every(isWord) && covers(dropped, found.box[SOURCE]);
  };
  return { goalIn: () => goal, excuses };
}

/** Wherever the sources arrive, and through a forward too. No rule can stop what the firewall answers ahead of them. */
export function mustDeny(model: Model, set: PacketSet, isDirect = false): Requirement {
  const goal = allowedIn(model, set, "anywhere", isDirect ? undefined : "exactly");
  return { goalIn: () => goal, excuses: ({ way }) => way.outcomes[1].rule?.builtIn !== undefined };
}
