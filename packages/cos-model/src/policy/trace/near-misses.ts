import { formatAddress, holdsWholeFamily } from "../../sets/addresses.ts";
import { has, type Point } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import { nameOf } from "../../tree/tree.ts";
import { mentionRule, pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { FILTER_PROPERTIES, type Field, type Filter } from "../model/filter.ts";
import type { Model } from "../model/model.ts";
import { type Rule, rulesAt } from "../model/rule.ts";
import { actionOf } from "../model/rule-sets.ts";
import type { Scan } from "../model/scan.ts";
import type { Moment } from "../model/schedules.ts";
import { partFor } from "../model/service-objects.ts";
import { DESTINATION, IN, NO_ROUTE, OUT, type Packet, SERVICE, SOURCE } from "../space/boxes.ts";
import type { NearMiss } from "../types.ts";
import { sentence } from "../words.ts";

/**
 * The rules that would have changed the verdict but for one thing: being disabled, standing too late, or one field.
 */
export function findNearMisses(
  model: Model,
  { packet, hits, decider }: Scan,
  service: string,
  most: number,
  moment: Moment | undefined,
): NearMiss[] {
  if (packet[OUT] === NO_ROUTE) return [];
  const visited = new Set([model.main, ...hits.flatMap(({ rule }) => rule.target ?? [])]);
  const matched = new Set(hits.flatMap(({ rule }) => [rule.entry, rule.overrules]));
  const ending = decider?.action ?? "deny";
  const found: { entry: Entry; why: string; order: number }[] = [];
  for (const [entry, set] of model.disabled) {
    if (!visited.has(set) || actionOf(entry) === ending) continue;
    if (missedFields(model.filters.of(entry), packet).length > 0) continue;
    const why = entry.object.disabled
      ? "It is disabled"
      : entry.off
        ? "Its folder is disabled"
        : "Its schedule has ended";
    found.push({ entry, why, order: 0 });
  }
  for (const { rules } of visited) {
    const decidedAt = rules.findIndex(({ entry }) => entry === decider?.entry);
    for (const [position, rule] of rules.entries()) {
      const { entry, action, filter } = rule;
      if (rule.builtIn || matched.has(entry) || action === ending) continue;
      const [field, second] = missedFields(filter, packet);
      if (!field && rule.timed && rulesAt([rule], moment).length === 0) {
        found.push({ entry, why: "Its schedule is off at that time", order: 0 });
        continue;
      }
      const isTooLate = decidedAt >= 0 && position > decidedAt;
      if (field ? second || isTooLate || isForOtherTraffic(filter, field) : !decider) continue;
      const why = field
        ? misfitOf(model, rule, field, packet, service)
        : `It matches, but ${mentionRule(decider?.entry ?? entry)} comes first`;
      found.push({ entry, why, order: field ? 2 : 1 });
    }
  }
  return found
    .sort((a, b) => a.order - b.order)
    .slice(0, most)
    .map(({ entry, why }) => ({
      path: pathOf(entry),
      rule: nameOf(entry.object) ?? null,
      index: entry.index ?? "",
      why: sentence(why),
    }));
}

/** A rule for another interface was meant for this packet only if it names the address on that side. */
function isForOtherTraffic({ source, destination }: Filter, missed: Field): boolean {
  if (missed === "inInterface") return holdsWholeFamily(source.maybe);
  return missed === "outInterface" && holdsWholeFamily(destination.maybe);
}

function missedFields(filter: Filter, packet: Packet): Field[] {
  const missed: Field[] = [];
  if (!has(filter.inInterface.maybe, packet[IN])) missed.push("inInterface");
  if (!has(filter.outInterface.maybe, packet[OUT])) missed.push("outInterface");
  if (!has(filter.source.maybe, packet[SOURCE])) missed.push("source");
  if (!has(filter.destination.maybe, packet[DESTINATION])) missed.push("destination");
  const fits = partFor(filter.service.maybe, packet);
  return fits ? missed : [...missed, "service"];
}

function misfitOf(model: Model, { entry, filter }: Rule, field: Field, packet: Packet, service: string): string {
  const list = textOf(entry.object, FILTER_PROPERTIES[field]) ?? "";
  const address = field === "source" ? packet[SOURCE] : field === "destination" ? packet[DESTINATION] : undefined;
  if (address !== undefined && has(model.resolver.addresses(list).maybe, address))
    return `Its country filter does not hold the private address ${formatAddress(address)}`;
  return `Its ${FILTER_PROPERTIES[field]} ${list} ${misfit(model, field, packet, filter, service)}`;
}

function misfit({ numbers }: Model, field: Field, packet: Packet, filter: Filter, service: string): string {
  const name = (number: Point): string | undefined => numbers.names[Number(number)];
  if (field === "inInterface") return `is not ${name(packet[IN])}, where the packet arrives`;
  if (field === "outInterface") return `is not ${name(packet[OUT])}, where the packet is routed`;
  if (field !== "service") return `does not hold ${formatAddress(packet[field === "source" ? SOURCE : DESTINATION])}`;
  const onlySourcePort = filter.service.maybe.some(({ services }) => has(services, packet[SERVICE]));
  return onlySourcePort ? "is for other source ports" : `does not hold ${service}`;
}
