// The right answers, from the numbers alone. This shares no code with the product.
import { allows, type Packet, type Range, type Rule } from "./rules.ts";

type Box = Range[];

function overlaps(a: Box, b: Box): boolean {
  return a.every(([low, high], field) => low <= (b[field] as Range)[1] && high >= (b[field] as Range)[0]);
}

function clip(box: Box, to: Box): Box {
  return box.map(([low, high], field) => [
    Math.max(low, (to[field] as Range)[0]),
    Math.min(high, (to[field] as Range)[1]),
  ]);
}

const volume = (box: Box): number => box.reduce((product, [low, high]) => product * (high - low + 1), 1);

/** Cuts the largest overlap out of the box, and asks the same of each piece that is left. */
function isCovered(box: Box, by: Box[]): boolean {
  const parts = by.filter((other) => overlaps(box, other)).map((other) => clip(other, box));
  if (parts.length === 0) return false;
  const largest = parts.reduce((best, part) => (volume(part) > volume(best) ? part : best));
  return largest.every(([low, high], field) => {
    const [from, to] = box[field] as Range;
    const sides: Range[] = [
      [from, low - 1],
      [high + 1, to],
    ];
    return sides.every(
      (side) => side[0] > side[1] || isCovered([...largest.slice(0, field), side, ...box.slice(field + 1)], parts),
    );
  });
}

/** The indexes of the rules that no packet reaches. */
export function shadowedRules(rules: Rule[]): number[] {
  return rules.flatMap((rule, index) => (isCovered(rule, rules.slice(0, index)) ? [index] : []));
}

/** The index of the deciding rule, or -1. */
export function firstMatch(rules: Rule[], packet: Packet): number {
  const holds = (range: Range, field: number): boolean =>
    range[0] <= (packet[field] as number) && (packet[field] as number) <= range[1];
  return rules.findIndex((rule) => rule.every(holds));
}

/** The places of the rules that allow some packet. */
export function liveAllowingRules(rules: Rule[]): number[] {
  const shadowed = new Set(shadowedRules(rules));
  // No route leads back to a multicast source, so such a rule allows nothing.
  const isMulticast = ([[low, high]]: Rule): boolean => low >>> 28 === 14 && high >>> 28 === 14;
  return rules.flatMap((rule, index) => (allows(index) && !shadowed.has(index) && !isMulticast(rule) ? index : []));
}
