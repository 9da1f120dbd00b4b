import { typeOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV4, holdsWholeFamily, MULTICAST, PRIVATE, PUBLIC } from "../../sets/addresses.ts";
import { covers, intersect, NOTHING, type Ranges, single, sizeOf, subtract, unite } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import { natAddressOn } from "../model/delivery.ts";
import { routedAddresses } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import { type Axis, CORE, DESTINATION, IN, isEmpty, SOURCE, withAxis } from "../space/boxes.ts";
import { both } from "./both.ts";
import type { Comparison } from "./comparison.ts";
import type { Shift } from "./shifts.ts";
import type { Outcome } from "./transitions.ts";

/** What changes too, and would only hide what an administrator wants to see. */
export type Aside =
  | "forged sources"
  | "multicast"
  | "the firewall's own IKE"
  | "private addresses without a route"
  | "a line that leases a denied address";

export type SortedShift = Shift & { aside?: Aside | undefined };

/** Cuts off the parts of each shift that are asides. */
export function withAsides(shifts: readonly Shift[], { models, lines }: Comparison): SortedShift[] {
  const placed = both(models, (model) => routedAddresses(model));
  const inside = both(models, (model) => routedAddresses(model, (exit) => !lines.has(exit)));
  const unrouted = subtract(NOT_PUBLIC, unite(placed));
  const byCountry = new Set(
    shifts.flatMap(({ condition, rule }) => (condition?.doubt.kind === "geography" ? rule?.entry : [])),
  );
  const peers = intersect(...both(models, peersOf));

  return shifts.flatMap((shift) => {
    const { outcomes, isOfSources } = shift;
    const parts: SortedShift[] = [];
    let { box } = shift;
    // No provider leases an address of our own networks, so one that grows takes nothing from the line.
    if (shift.lease) box = withAxis(box, DESTINATION, subtract(box[DESTINATION], unite(inside)));
    const cutOff = (aside: Aside, axis: Axis, addresses: Ranges): void => {
      parts.push({ ...shift, aside, box: withAxis(box, axis, intersect(box[axis], addresses)) });
      box = withAxis(box, axis, subtract(box[axis], addresses));
    };
    // This would read as if denying a few public addresses closed every forward of the line.
    const denied = outcomes[1].rule?.action === "deny" ? outcomes[1].rule.filter.destination.maybe : undefined;
    if (shift.lease && denied && sizeOf(intersect(denied, ALL_IPV4)) * 2 < sizeOf(ALL_IPV4))
      cutOff("a line that leases a denied address", DESTINATION, PUBLIC);
    const passing = outcomes.filter(({ delivery }) => delivery);
    const isIke = ({ rule }: Outcome): boolean => rule?.builtIn === "vpn" && takesIke(rule.entry.object.type);
    const arrival = Number(box[IN][0]);
    if (passing.length > 0 && passing.every(isIke)) {
      // A tunnel that stays goes down when its peer no longer reaches the line's address.
      const own = natAddressOn([arrival], models[0]);
      const isLost = !outcomes[1].delivery && lines.has(arrival);
      cutOff(IKE, SOURCE, subtract(ALL_ADDRESSES, isLost ? peers : NOTHING));
      if (own.kind === "one") cutOff(IKE, DESTINATION, subtract(ALL_ADDRESSES, single(own.address)));
      return [{ ...shift, box }, ...parts].filter((part) => !isEmpty(part.box));
    }

    // A rule that trusts certain sources is another matter: whoever forges them gains something.
    const { delivery, rule } = outcomes[1];
    const isTrusted = !outcomes[0].delivery && delivery && rule && !holdsWholeFamily(rule.filter.source.maybe);
    if (lines.has(arrival) && !isTrusted) {
      // They came in by the default route on one side, and belong to another interface on the other.
      const side = outcomes[0].delivery ? 0 : 1;
      if (isOfSources)
        cutOff("forged sources", SOURCE, subtract(intersect(inside[1 - side] as Ranges, NOT_PUBLIC), placed[side]));
      // What is left of "anyone" behind a country filter, which no private address matches.
      const isForAnyone = shift.rule && holdsWholeFamily(shift.rule.filter.source.maybe);
      if (isForAnyone && byCountry.has(shift.rule?.entry) && covers(unrouted, box[SOURCE]))
        cutOff("forged sources", SOURCE, unrouted);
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

/** The addresses from which the tunnels are set up. */
function peersOf({ catalogue, resolver }: Model): Ranges {
  return unite(
    catalogue
      .enabled(takesIke)
      .map(({ object }) => textOf(object, "RemoteEndpoint"))
      .map((list) => (list === undefined ? PUBLIC : intersect(PUBLIC, resolver.addresses(list).maybe))),
  );
}

function takesIke(type: string): boolean {
  const { server } = typeOf(type);
  return server?.beforeRules !== undefined && !server.on;
}

const IKE: Aside = "the firewall's own IKE";
const NOT_PUBLIC = subtract(ALL_ADDRESSES, PUBLIC);
