import type { Model } from "../model/model.ts";
import type { Stretch } from "../model/routing.ts";
import type { Rule } from "../model/rule.ts";
import {
  ANY_INTERFACE,
  type Box,
  byFamily,
  CORE,
  DESTINATION,
  EVERYTHING,
  IN,
  OUT,
  SOURCE,
  subtractBox,
  withAxis,
} from "../space/boxes.ts";
import { comparePoints, difference, has, intersect, type Point, type Ranges, single, unite } from "../space/ranges.ts";
import { align, type RuleKeys } from "./alignment.ts";

export type Both<Value> = readonly [before: Value, after: Value];

export function both<From, To>([before, after]: Both<From>, map: (value: From, side: 0 | 1) => To): Both<To> {
  return [map(before, 0), map(after, 1)];
}

/** Destinations that each side routes alike. */
export interface Region {
  destinations: Ranges;
  exits: Both<readonly number[]>;
  isChanged: boolean;
}

export function regionsOf(models: Both<Model>): Region[] {
  const stretches = models.flatMap(({ routing }) => routing.stretches);
  const starts = [...new Set(stretches.map(({ addresses }) => addresses[0] as Point))].sort(comparePoints);
  const keyOf = ({ exits, doubt }: Stretch): string => `${exits.toSorted()} ${doubt?.basis}`;
  const pieces = starts.map((start) => both(models, ({ routing }) => routing.lookUp(start)));
  return [...Map.groupBy(pieces, (piece) => piece.map(keyOf).join("|")).values()].map((alike) => {
    const piece = alike[0] as Both<Stretch>;
    return {
      destinations: unite(alike.map(([before, after]) => intersect(before.addresses, after.addresses))),
      exits: both(piece, ({ exits }) => exits),
      isChanged: keyOf(piece[0]) !== keyOf(piece[1]),
    };
  });
}

/** Packets whose verdict may have changed. Outside all suspects it has not. */
export interface Suspect {
  box: Box;
  /** Its sources are let in otherwise than before, so equal rules do not settle it. */
  isReadmitted: boolean;
}

/** The suspects may overlap. Those that are readmitted come first. */
export function findSuspects(
  models: Both<Model>,
  regions: Region[],
  keys: RuleKeys,
): { suspects: Suspect[]; changed: Set<Rule> } {
  const [before, after] = models;
  const mayReroute = models.some(({ detours }) => detours.some(({ reroutesReplies }) => reroutesReplies));
  const readmitted = before.numbers.names.map((_, number) => {
    const sources = (mayReroute ? [false, true] : [false]).flatMap((isRerouted) => {
      const [old, current] = both(models, ({ admission }) => admission.on(number, isRerouted));
      return [difference(old.passed, current.passed), difference(old.dropped, current.dropped)];
    });
    return withAxis(withAxis(EVERYTHING, IN, single(number)), SOURCE, unite(sources));
  });
  const rerouted = withAxis(
    EVERYTHING,
    DESTINATION,
    unite(regions.flatMap((region) => (region.isChanged ? [region.destinations] : []))),
  );

  const sets = both(models, (model) => new Map(model.sets.map(({ name, rules }) => [name, rules])));
  const lists = [...sets[0].keys()].map((name) => both(sets, (byName) => byName.get(name)));
  lists.push(both(models, ({ detours }) => detours.map(({ rule }) => rule)));
  // A set that only one side has is entered through a Goto that only that side has.
  const alignments = lists.flatMap(([old, current]) => (old && current ? align(old, current, keys) : []));
  const edited = alignments.flatMap((alignment) => alignment.edited);
  const unpaired = alignments.flatMap((alignment) => alignment.unpaired);
  const matched = [
    ...unpaired.flatMap(({ action, maybe }) => (action === "translate" ? [] : maybe)),
    ...edited.flatMap(([old, current]) => [
      ...inOneOnly(old.maybe, current.maybe),
      ...inOneOnly(old.sure, current.sure),
    ]),
  ];

  const isDiverted = models.some(({ detours }) => detours.length > 0);
  const routedTo = new Map<Ranges, Ranges>();
  const withoutExit = (box: Box): Box => {
    const exits = box[OUT];
    const leadsThere = (region: Region): boolean =>
      isDiverted || region.exits.some((side) => side.some((exit) => has(exits, exit)));
    const destinations = routedTo.get(exits) ?? unite(regions.filter(leadsThere).map((region) => region.destinations));
    routedTo.set(exits, destinations);
    return withAxis(withAxis(box, OUT, ANY_INTERFACE), DESTINATION, intersect(box[DESTINATION], destinations));
  };
  // The firewall's own traffic is left out.
  const arrivals = [CORE + 1, after.numbers.names.length];
  const suspectsIn = (boxes: Box[], isReadmitted: boolean): Suspect[] =>
    boxes
      .flatMap((box) => byFamily(withAxis(box, IN, intersect(box[IN], arrivals))))
      .map((box) => ({ box, isReadmitted }));
  return {
    suspects: [...suspectsIn(readmitted, true), ...suspectsIn([rerouted, ...matched.map(withoutExit)], false)],
    changed: new Set([...unpaired, ...edited.flat()]),
  };
}

function inOneOnly(a: readonly Box[], b: readonly Box[]): Box[] {
  const without = (boxes: readonly Box[], holes: readonly Box[]): readonly Box[] =>
    holes.reduce((left, hole) => left.flatMap((box) => subtractBox(box, hole)), boxes);
  return [...without(a, b), ...without(b, a)];
}
