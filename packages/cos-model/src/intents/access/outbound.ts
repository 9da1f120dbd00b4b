import { internetLines } from "../../policy/model/internet.ts";
import type { Model } from "../../policy/model/model.ts";
import { rewritesOf } from "../../policy/model/rewrites.ts";
import type { Rule } from "../../policy/model/rule.ts";
import { addressesOf } from "../../policy/reach/names.ts";
import { ANY_INTERFACE } from "../../policy/space/boxes.ts";
import { propertyOf } from "../../schema/schema.ts";
import { ALL_IPV4, PRIVATE } from "../../sets/addresses.ts";
import { covers, has, intersect, overlaps, subtract } from "../../sets/ranges.ts";
import { type NewRule, ruleTypeOf } from "../rules.ts";
import { isWritten } from "./deciders.ts";
import type { Part } from "./parts.ts";

/** What leaves by a line is translated as the site does it for that source, or else for its other private networks. */
export function outboundAction(
  model: Model,
  { family, from, to, leavesByLine }: Part,
): Pick<NewRule, "action" | "more"> {
  const plain = { action: "allow" as const };
  const isFromOutside = from.interfaces?.every((each) => internetLines(model).includes(each));
  if (!leavesByLine || family !== ALL_IPV4 || isFromOutside) return plain;
  const sources = intersect(addressesOf(from.places), family);
  const outbound = model.main.rules.filter(
    (rule) =>
      isWritten(rule) &&
      rule.action === "allow" &&
      !rewritesOf(rule, model).destination &&
      to.interfaces?.some((line) => has(rule.filter.outInterface.sure, line)),
  );
  const translates = (rule: Rule): boolean => rewritesOf(rule, model).source !== undefined;
  const isFor = ({ filter: { source, inInterface } }: Rule): boolean =>
    overlaps(source.sure, sources) && (from.interfaces?.some((each) => has(inInterface.sure, each)) ?? true);
  const own = outbound.filter(isFor);
  const kin = own.findLast((rule) => translates(rule) && subtract(sources, rule.filter.source.sure).length === 0);
  if (kin?.entry.object.type === ruleTypeOf(model)) {
    const { type, properties } = kin.entry.object;
    const more = Object.entries(properties).filter(([name]) => propertyOf(type, name).bearing === "translation");
    return { action: "nat", more: Object.fromEntries(more.map(([name, value]) => [name, String(value)])) };
  }
  if (own.some(translates)) return { action: "nat" };
  // A rule for `any` interface may be meant for inner traffic, and says nothing about the lines.
  const forPrivate = outbound.filter(
    ({ filter }) => covers(PRIVATE, filter.source.sure) && !covers(filter.outInterface.sure, ANY_INTERFACE),
  );
  const isRouted = forPrivate.length + own.length > 0 && !outbound.some(translates);
  return overlaps(sources, PRIVATE) && !isRouted ? { action: "nat" } : plain;
}
