// A SAT rule only translates, and a later rule lets its packets pass. Left alone, that rule opens the firewall's own port.

import type { Entry } from "../policy/model/catalogue.ts";
import { FILTER_PROPERTIES } from "../policy/model/filter.ts";
import type { Model } from "../policy/model/model.ts";
import { rewritesOf } from "../policy/model/rewrites.ts";
import type { Rule } from "../policy/model/rule.ts";
import { boxesOverlap } from "../policy/space/boxes.ts";
import type { Kind } from "../schema/definition.ts";
import { roleOf } from "../schema/schema.ts";
import { covers, overlaps, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { itemsOf } from "../tree/properties.ts";
import type { HostUses } from "./retire-uses.ts";

/** What is left of one list of a rule. With no item, the rule goes. */
export interface Narrowing {
  entry: Entry;
  property: string;
  items: string[];
}

const servicesOf = (parts: readonly { services: Ranges }[]): Ranges => unite(parts.map(({ services }) => services));

const sourcesOf = (rules: readonly Rule[]): Ranges => unite(rules.map(({ filter }) => filter.source.maybe));

const meet = (a: Rule, b: Rule): boolean => a.maybe.some((box) => b.maybe.some((other) => boxesOverlap(box, other)));

/** A list without a set. A group that holds more is opened, since others may use it, and any other such item stays. */
function listWithout(model: Model, kind: Kind, items: string[], gone: Ranges): string[] {
  return items.flatMap((item) => {
    const { resolver, catalogue } = model;
    const held = kind === "service" ? servicesOf(resolver.services(item).maybe) : resolver.addresses(item).maybe;
    if (!overlaps(gone, held)) return item;
    if (covers(gone, held)) return [];
    const group = catalogue.find(kind, item);
    const members = group ? itemsOf(group.object, "Members") : [];
    return members.length > 0 ? listWithout(model, kind, members, gone) : item;
  });
}

/** The edits that take the packets of these SAT rules out of their partners. They are a guess, which the caller checks. */
export function narrowPartners(uses: HostUses, translations: readonly Rule[]): Narrowing[] {
  if (translations.length === 0) return [];
  const { model } = uses;
  const disabled = model.catalogue.entries.filter(({ off, object }) => off && roleOf(object.type) === "rule");
  const rules = [...model.sets.flatMap((set) => set.rules), ...disabled.map((entry) => uses.ruleOf(entry))];
  const going = new Set(translations.map(({ entry }) => entry));
  const staying = rules.filter(
    (rule) => rule.action === "translate" && !going.has(rule.entry) && rewritesOf(rule, model).destination,
  );
  return rules.flatMap((partner) => {
    if (partner.action !== "allow" || partner.builtIn) return [];
    const { entry, filter } = partner;
    // While a partner works for some forwards, the disabled ones do not count.
    const met = translations.filter((each) => meet(each, partner));
    const isWorking = !entry.off && met.some((each) => !each.entry.off);
    const counts = (each: Rule): boolean => !(isWorking && each.entry.off) && meet(each, partner);
    const served = met.filter(counts);
    if (served.length === 0 || rewritesOf(partner, model).destination) return [];
    const destinations = unite(served.map((each) => each.filter.destination.maybe));
    const services = servicesOf(served.flatMap((each) => each.filter.service.maybe));
    const narrowed = (kind: Kind, property: string, gone: Ranges): Narrowing[] => {
      const before = itemsOf(entry.object, property);
      const items = [...new Set(listWithout(model, kind, before, gone))];
      return items.join() === before.join() ? [] : [{ entry, property, items }];
    };
    const hasItsDestinations = covers(destinations, filter.destination.maybe);
    const hasItsServices = covers(services, servicesOf(filter.service.maybe));
    const others = staying.filter(counts);
    if (hasItsDestinations && hasItsServices && others.length > 0)
      return narrowed("address", FILTER_PROPERTIES.source, subtract(sourcesOf(served), sourcesOf(others)));
    // No comparison shows what a disabled rule would lose, so it goes only if it was written for nothing else.
    if (entry.off && !(hasItsDestinations && hasItsServices)) return [];
    if (hasItsDestinations) return narrowed("service", FILTER_PROPERTIES.service, services);
    return hasItsServices ? narrowed("address", FILTER_PROPERTIES.destination, destinations) : [];
  });
}
