import { kindOf, roleOf } from "../../schema/schema.ts";
import { formatAddress, formatNetworks } from "../../sets/addresses.ts";
import { covers } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices } from "../../sets/services.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import { pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import type { Doubt } from "../model/doubts.ts";
import { FILTER_PROPERTIES, type Field } from "../model/filter.ts";
import type { Model } from "../model/model.ts";
import { type Mapping, rewritesOf } from "../model/rewrites.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import { actionOf, actionWordOf } from "../model/rule-sets.ts";
import type { ServicePart } from "../model/service-objects.ts";
import { profilesOf } from "../trace/translation.ts";
import type { Inventory, ListedObject, ListedRule, Resolved } from "./types.ts";

const subjectsOf = (doubts: readonly Doubt[]): string[] => [...new Set(doubts.map(({ subject }) => subject))];

function formatPart({ services, sourcePorts }: ServicePart): string[] {
  const from = covers(sourcePorts, ALL_PORTS) ? "" : ` from port ${formatNumbers(sourcePorts).join(" or ")}`;
  return (covers(services, ALL_SERVICES) ? ["any"] : formatServices(services)).map((item) => item + from);
}

function describeMapping(mapping: Mapping): string {
  if (mapping.kind === "one") return formatAddress(mapping.address);
  if (mapping.kind === "shift") return "the same host of another network";
  return mapping.kind === "interface" ? "the outgoing interface's address" : mapping.words;
}

function effectsOf(rule: Rule, model: Model): string[] {
  const { source, destination } = rewritesOf(rule, model);
  const port = destination?.port && ` port ${destination.port.base}${destination.port.isTransposed ? " onwards" : ""}`;
  return [
    source && `${source.onlyTo ? "a private source" : "source"} becomes ${describeMapping(source.to)}`,
    destination && `destination becomes ${describeMapping(destination.to)}${port ?? ""}`,
    rule.target && `goes on in ${rule.target.name}`,
    ...profilesOf(rule.entry).map((profile) => `inspected by ${profile}`),
  ].flatMap((effect) => effect || []);
}

export function listRules(model: Model): Pick<Inventory, "rules" | "objects"> {
  const { catalogue, resolver, disabled } = model;
  const known = new Map<string, Resolved>();
  const resolve = (kind: ListedObject["kind"], name: string): Resolved => {
    const listed = (values: string[], doubts: readonly Doubt[]): Resolved => ({
      name,
      values: values.join(),
      dependsOn: subjectsOf(doubts),
    });
    const resolved =
      known.get(`${kind} ${name}`) ??
      (kind === "address"
        ? listed(formatNetworks(resolver.addresses(name).sure), resolver.addresses(name).doubts)
        : listed(resolver.services(name).sure.flatMap(formatPart), resolver.services(name).doubts));
    known.set(`${kind} ${name}`, resolved);
    return resolved;
  };
  const compiled = new Map(
    model.sets.flatMap(({ rules }) => rules.flatMap((rule) => (rule.builtIn ? [] : [[rule.entry, rule] as const]))),
  );

  const ruleOf = (entry: Entry): ListedRule => {
    const { object, name, index = "", off } = entry;
    const rule = compiled.get(entry);
    const text = (field: Field): string => textOf(object, FILTER_PROPERTIES[field]) ?? "";
    const action = rule?.action ?? actionOf(entry);
    return {
      index,
      path: pathOf(entry),
      name,
      type: object.type,
      action: actionWordOf(entry),
      verdict: action === "allow" || action === "deny" ? action : "other",
      state: rule ? "enabled" : off ? "disabled" : "ended",
      sourceInterface: text("inInterface"),
      source: resolve("address", text("source")),
      destinationInterface: text("outInterface"),
      destination: resolve("address", text("destination")),
      service: resolve("service", text("service")),
      effects: rule ? effectsOf(rule, model) : [],
      dependsOn: rule ? subjectsOf(doubtsOfRule(rule)) : [],
      isLogged: object.properties.LogEnabled !== "False",
      comment: textOf(object, "Comments") ?? "",
    };
  };
  const objects = catalogue.entries.flatMap(({ object, name }): ListedObject | [] => {
    const kind = kindOf(object.type);
    if (kind !== "address" && kind !== "service") return [];
    const members = roleOf(object.type) === "group" ? itemsOf(object, "Members") : [];
    return { kind, type: object.type, ...resolve(kind, name), members, comment: textOf(object, "Comments") ?? "" };
  });
  return {
    rules: catalogue.entries.filter((entry) => compiled.has(entry) || disabled.has(entry)).map(ruleOf),
    objects,
  };
}
