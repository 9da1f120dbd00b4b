import { typeOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, MULTICAST, PRIVATE, PUBLIC } from "../../sets/addresses.ts";
import { intersect, type Ranges, subtract } from "../../sets/ranges.ts";
import { routedAddresses } from "../model/internet.ts";
import { type Axis, CORE, DESTINATION, IN, isEmpty, SOURCE, withAxis } from "../space/boxes.ts";
import { both } from "./both.ts";
import type { Comparison } from "./comparison.ts";
import type { Shift } from "./shifts.ts";
import type { Outcome } from "./transitions.ts";

/** What changes too, and would only hide what an administrator wants to see. */
export type Aside = "forged sources" | "multicast" | "the firewall's own IKE" | "private addresses without a route";

export type SortedShift = Shift & { aside?: Aside | undefined };

/** Cuts off the parts of each shift that are asides. */
export function withAsides(shifts: readonly Shift[], { models, lines }: Comparison): SortedShift[] {
  const placed = both(models, (model) => routedAddresses(model));
  const inside = both(models, (model) => routedAddresses(model, (exit) => !lines.has(exit)));

  return shifts.flatMap((shift) => {
    const { outcomes, isOfSources } = shift;
    const parts: SortedShift[] = [];
    let { box } = shift;
    const cutOff = (aside: Aside, axis: Axis, addresses: Ranges): void => {
      parts.push({ ...shift, aside, box: withAxis(box, axis, intersect(box[axis], addresses)) });
      box = withAxis(box, axis, subtract(box[axis], addresses));
    };
    const passing = outcomes.filter(({ delivery }) => delivery);
    const isIke = ({ rule }: Outcome): boolean => rule?.builtIn === "vpn" && !typeOf(rule.entry.object.type).server?.on;
    if (passing.length > 0 && passing.every(isIke)) return { ...shift, aside: "the firewall's own IKE" };

    if (isOfSources && lines.has(Number(box[IN][0]))) {
      // They came in by the default route on one side, and belong to another interface on the other.
      const side = outcomes[0].delivery ? 0 : 1;
      cutOff("forged sources", SOURCE, subtract(intersect(inside[1 - side] as Ranges, NOT_PUBLIC), placed[side]));
    }
    if (!passing.some(({ rule }) => rule?.entry.object.type === "MulticastPolicy"))
      cutOff("multicast", DESTINATION, MULTICAST);
    // On one side they only leak out by the default route. On the other they are dropped, or are the firewall's own.
    for (const side of [0, 1] as const) {
      const [delivery, other] = [outcomes[side].delivery, outcomes[1 - side]?.delivery];
      const leaks = delivery && !delivery.destination && delivery.leavesBy.every((exit) => lines.has(exit));
      const unplaced = intersect(subtract(PRIVATE, placed[side]), placed[1 - side] as Ranges);
      if (leaks && (!other || other.leavesBy[0] === CORE))
        cutOff("private addresses without a route", DESTINATION, unplaced);
    }
    return [{ ...shift, box }, ...parts].filter((part) => !isEmpty(part.box));
  });
}

const NOT_PUBLIC = subtract(ALL_ADDRESSES, PUBLIC);
