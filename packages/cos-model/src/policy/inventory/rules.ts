import { kindOf, roleOf } from "../../schema/schema.ts";
import { formatAddress, formatNetworks, holdsWholeFamily } from "../../sets/addresses.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import { pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { FILTER_PROPERTIES, type Field } from "../model/filter.ts";
import { isLogged } from "../model/logging.ts";
import type { Model } from "../model/model.ts";
import type { Match } from "../model/resolver.ts";
import { mappedInto, type Rewrite, rewritesOf } from "../model/rewrites.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import { actionOf, actionWordOf } from "../model/rule-sets.ts";
import { profilesOf } from "../trace/translation.ts";
import { nameResolverOf, subjectsOf } from "./names.ts";
import type { Inventory, ListedObject, ListedRule } from "./types.ts";

function describeRewrite({ to }: Rewrite, network: Match): string {
  if (to.kind === "one") return formatAddress(to.address);
  if (to.kind === "interface") return "the outgoing interface's address";
  if (to.kind === "shift")
    return `the same host of ${formatNetworks(mappedInto({ ...to, by: -to.by }, network).sure).join(", ")}`;
  return holdsWholeFamily(to.among) ? to.words : `${to.words} (${formatNetworks(to.among).join(", ")})`;
}

function effectsOf(rule: Rule, model: Model): string[] {
  const { source, destination } = rewritesOf(rule, model);
  const { filter } = rule;
  const port = destination?.port && ` port ${destination.port.base}${destination.port.isTransposed ? " onwards" : ""}`;
  return [
    source && `${source.onlyTo ? "a private source" : "source"} becomes ${describeRewrite(source, filter.source)}`,
    destination && `destination becomes ${describeRewrite(destination, filter.destination)}${port ?? ""}`,
    rule.target && `goes on in ${rule.target.name}`,
    ...profilesOf(rule.entry).map((profile) => `inspected by ${profile}`),
  ].flatMap((effect) => effect || []);
}

export function listRules(model: Model): Pick<Inventory, "rules" | "objects"> {
  const { catalogue, disabled, sets } = model;
  const resolve = nameResolverOf(model);
  const compiled = new Map(sets.flatMap(({ rules }) => rules.map((rule) => [rule.entry, rule] as const)));
  const setOf = new Map(disabled);
  for (const set of sets) for (const { entry, builtIn } of set.rules) if (!builtIn) setOf.set(entry, set);

  const ruleOf = (entry: Entry): ListedRule => {
    const { object, name, index = "", off } = entry;
    const rule = compiled.get(entry);
    const text = (field: Field): string => textOf(object, FILTER_PROPERTIES[field]) ?? "";
    const action = rule?.action ?? actionOf(entry);
    return {
      index,
      ruleSet: setOf.get(entry)?.entry?.name ?? "main",
      path: pathOf(entry),
      name,
      type: object.type,
      action: actionWordOf(entry),
      verdict: action === "allow" || action === "deny" ? action : "other",
      state: rule ? "enabled" : off ? "disabled" : "ended",
      sourceInterface: resolve("interface", text("inInterface")),
      source: resolve("address", text("source")),
      destinationInterface: resolve("interface", text("outInterface")),
      destination: resolve("address", text("destination")),
      service: resolve("service", text("service")),
      effects: rule ? effectsOf(rule, model) : [],
      dependsOn: rule ? subjectsOf(doubtsOfRule(rule)) : [],
      isLogged: isLogged(entry),
      comment: textOf(object, "Comments") ?? "",
    };
  };
  const objects = catalogue.entries.flatMap(({ object, name }): ListedObject | [] => {
    const kind = kindOf(object.type);
    if (kind !== "address" && kind !== "service") return [];
    const members = roleOf(object.type) === "group" ? itemsOf(object, "Members") : [];
    return { kind, type: object.type, ...resolve(kind, name), members, comment: textOf(object, "Comments") ?? "" };
  });
  // A file may have other rule sets ahead of `main`, where a reader would take them for the first rules.
  const bySet = Map.groupBy(catalogue.entries, (entry) => setOf.get(entry));
  return { rules: sets.flatMap((set) => bySet.get(set) ?? []).map(ruleOf), objects };
}
