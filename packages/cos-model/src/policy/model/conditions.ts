import { has, type Point } from "../../sets/ranges.ts";
import { DESTINATION, IN, OUT, type Packet, SOME_INTERFACE, SOURCE } from "../space/boxes.ts";
import type { Doubt } from "./doubts.ts";
import type { Match } from "./resolver.ts";
import type { Rule } from "./rule.ts";
import { partFor } from "./service-objects.ts";

/** What must hold for a rule to match a packet that it only may match. */
export interface RuleCondition {
  /** Two rules with the same key either both match or both do not. */
  key: string;
  /** Empty if only the packet's interfaces are in doubt. */
  doubts: Doubt[];
}

export function conditionOf({ filter, conditions }: Rule, packet: Packet): RuleCondition {
  const { inInterface, outInterface, source, destination, service, unrouted = [] } = filter;
  const isServed = partFor(service.sure, packet);
  const open = (match: Match, point: Point): readonly Doubt[] => (has(match.sure, point) ? [] : match.doubts);
  const elsewhere = unrouted.filter(
    (each) => !has(outInterface.maybe, packet[OUT]) && has(each.inInterface, packet[IN]),
  );
  const fields = [
    conditions,
    open(source, packet[SOURCE]),
    [...new Set([...open(destination, packet[DESTINATION]), ...elsewhere.map((each) => each.doubt)])],
    isServed ? [] : service.doubts,
    open(inInterface, packet[IN]),
    open(outInterface, packet[OUT]),
  ];
  const unnamed = [
    packet[IN] === SOME_INTERFACE && inInterface.sure,
    packet[OUT] === SOME_INTERFACE && outInterface.sure,
  ];
  const bases = fields.map((doubts) => [...new Set(doubts.map(({ basis }) => basis))].sort());
  return { key: JSON.stringify([bases, unnamed]), doubts: fields.flat() };
}
