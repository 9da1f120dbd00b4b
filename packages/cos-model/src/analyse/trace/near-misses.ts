import { textOf } from "../../schema.ts";
import { nameOf } from "../../tree.ts";
import { mentionRule, pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { FILTER_PROPERTIES, type Filter, filterOf } from "../model/rule.ts";
import type { Scan } from "../model/scan.ts";
import { formatAddress } from "../space/addresses.ts";
import { DESTINATION, IN, NO_ROUTE, OUT, type Packet, SERVICE, SOURCE, SOURCE_PORT } from "../space/boxes.ts";
import { has, type Point } from "../space/ranges.ts";
import type { NearMiss } from "../types.ts";
import { sentence } from "../words.ts";

/**
 * The rules that would have matched but for one thing: being disabled, standing too late, or one field.
 * Those that would have changed the verdict come first.
 */
export function findNearMisses(
  model: Model,
  { packet, hits, decider }: Scan,
  service: string,
  most: number,
): NearMiss[] {
  if (packet[OUT] === NO_ROUTE) return [];
  const visited = new Set([model.main, ...hits.flatMap(({ rule }) => rule.target ?? [])]);
  const matched = new Set(hits.map(({ rule }) => rule));
  const ending = decider?.action ?? "deny";
  const found: { entry: Entry; why: string; order: number }[] = [];
  for (const [entry, set] of model.disabled) {
    if (!visited.has(set) || missedFields(filterOf(entry, model.resolver), packet).length > 0) continue;
    found.push({ entry, why: entry.object.disabled ? "It is disabled" : "Its folder is disabled", order: 0 });
  }
  for (const { rules } of visited) {
    for (const rule of rules) {
      if (rule.builtIn || matched.has(rule)) continue;
      const { entry, action, filter } = rule;
      const [field, second] = missedFields(filter, packet);
      if (second || (!field && (action === ending || !decider))) continue;
      const why = field
        ? `Its ${FILTER_PROPERTIES[field]} ${textOf(entry.object, FILTER_PROPERTIES[field])} ${misfit(model, field, packet, filter, service)}`
        : `It matches, but ${mentionRule(decider?.entry ?? entry)} comes first`;
      found.push({ entry, why, order: !field ? 1 : action === ending ? 3 : 2 });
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

function missedFields(filter: Filter, packet: Packet): (keyof Filter)[] {
  const missed: (keyof Filter)[] = [];
  if (!has(filter.inInterface.maybe, packet[IN])) missed.push("inInterface");
  if (!has(filter.outInterface.maybe, packet[OUT])) missed.push("outInterface");
  if (!has(filter.source.maybe, packet[SOURCE])) missed.push("source");
  if (!has(filter.destination.maybe, packet[DESTINATION])) missed.push("destination");
  const fits = filter.service.maybe.some(
    ({ services, sourcePorts }) => has(services, packet[SERVICE]) && has(sourcePorts, packet[SOURCE_PORT]),
  );
  return fits ? missed : [...missed, "service"];
}

function misfit({ numbers }: Model, field: keyof Filter, packet: Packet, filter: Filter, service: string): string {
  const name = (number: Point): string | undefined => numbers.names[Number(number)];
  if (field === "inInterface") return `is not ${name(packet[IN])}, where the packet arrives`;
  if (field === "outInterface") return `is not ${name(packet[OUT])}, where the packet is routed`;
  if (field !== "service") return `does not hold ${formatAddress(packet[field === "source" ? SOURCE : DESTINATION])}`;
  const onlySourcePort = filter.service.maybe.some(({ services }) => has(services, packet[SERVICE]));
  return onlySourcePort ? "is for other source ports" : `does not hold ${service}`;
}
