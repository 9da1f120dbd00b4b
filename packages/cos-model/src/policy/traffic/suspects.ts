import { ALL_ADDRESSES } from "../../sets/addresses.ts";
import {
  comparePoints,
  difference,
  has,
  intersect,
  type Point,
  type Ranges,
  single,
  unite,
} from "../../sets/ranges.ts";
import type { Entry } from "../model/catalogue.ts";
import { mappingKey, natAddressOn } from "../model/delivery.ts";
import { type Model, returnTablesOn } from "../model/model.ts";
import type { Stretch } from "../model/routing-table.ts";
import type { Rule } from "../model/rule.ts";
import {
  type Box,
  byFamily,
  CORE,
  DESTINATION,
  EVERYTHING,
  IN,
  OUT,
  onAnyExit,
  SOME_INTERFACE,
  SOURCE,
  withAxis,
  without,
} from "../space/boxes.ts";
import { type Alignment, align } from "./alignment.ts";
import { type Both, both } from "./both.ts";
import type { RuleKeys } from "./rule-keys.ts";

/** Equal for destinations that leave alike, with the same address if NAT applies. */
export function routeKey(
  { exits, doubt }: Pick<Stretch, "doubt"> & { exits: readonly number[] },
  model: Model,
): string {
  return `${exits.toSorted().map((exit) => `${exit} ${mappingKey(natAddressOn([exit], model))}`)} ${doubt?.basis}`;
}

/** Destinations that each table of each side routes alike. */
export interface Region {
  destinations: Ranges;
  /** Those of all the tables. */
  exits: readonly number[];
  isChanged: boolean;
}

export function regionsOf(models: Both<Model>): Region[] {
  const names = [...new Set(models.flatMap(({ routing }) => routing.tables.map(({ name }) => name)))];
  const tables = both(models, ({ routing }) => names.map((name) => routing.table(name)));
  const stretches = tables.flat().flatMap((table) => table.stretches);
  const starts = [...new Set(stretches.map(({ addresses }) => addresses[0] as Point))].sort(comparePoints);
  const keyOf = (stretches: Stretch[], side: number): string =>
    stretches.map((stretch) => routeKey(stretch, models[side] as Model)).join(";");
  const pieces = starts.map((start) => both(tables, (side) => side.map((table) => table.lookUp(start))));
  const addressesOf = (piece: Both<Stretch[]>): Ranges =>
    piece
      .flat()
      .map(({ addresses }) => addresses)
      .reduce(intersect);
  return [...Map.groupBy(pieces, (piece) => piece.map(keyOf).join("|")).values()].map((alike) => {
    const piece = alike[0] as Both<Stretch[]>;
    return {
      destinations: unite(alike.map(addressesOf)),
      exits: piece.flat().flatMap(({ exits }) => exits),
      isChanged: keyOf(piece[0], 0) !== keyOf(piece[1], 1),
    };
  });
}

/** Packets whose outcome may have changed. Outside all suspects it has not. */
export interface Suspect {
  box: Box;
  /** Access rules or routes changed for these sources, so equal rules do not settle it. */
  isReadmitted: boolean;
  /** The rule of a rule set that was added, removed or edited, and the side on which it matches these packets. */
  cause?: { rule: Rule; side: number };
}

/** The suspects may overlap. Those that are readmitted come first, and those with a `cause` last. */
export function findSuspects(
  models: Both<Model>,
  regions: Region[],
  keys: RuleKeys,
): { suspects: Suspect[]; changed: Set<Entry>; partners: Map<Rule, Rule> } {
  const [before, after] = models;
  const readmitted = before.numbers.names.map((_, number) => {
    const names = new Set(models.flatMap((model) => returnTablesOn(model, number).map(({ name }) => name)));
    const sources = [...names].flatMap((name) => {
      const [old, current] = both(models, ({ admission, routing }) => admission.on(number, [routing.table(name)]));
      return [difference(old.passed, current.passed), difference(old.dropped, current.dropped)];
    });
    const hasMoved = before.routing.tableOf(number).name !== after.routing.tableOf(number).name;
    return withAxis(withAxis(EVERYTHING, IN, single(number)), SOURCE, hasMoved ? ALL_ADDRESSES : unite(sources));
  });
  const rerouted = withAxis(
    EVERYTHING,
    DESTINATION,
    unite(regions.flatMap((region) => (region.isChanged ? [region.destinations] : []))),
  );

  const sets = both(models, (model) => new Map(model.sets.map(({ name, rules }) => [name, rules])));
  const lists = [...sets[0].keys()].map((name) => both(sets, (byName) => byName.get(name)));
  // A set that only one side has is entered through a Goto that only that side has.
  const alignments = lists.flatMap(([old, current]) => (old && current ? align(old, current, keys) : []));
  const steering = align(...both(models, ({ routingRules }) => routingRules.map(({ rule }) => rule)), keys);

  const hasRoutingRules = models.some(({ routingRules }) => routingRules.length > 0);
  const routedTo = new Map<Ranges, Ranges>();
  const withoutExit = (box: Box): Box => {
    const exits = box[OUT];
    // A routing rule may also match a packet that has no route.
    const leadsThere = (region: Region): boolean =>
      region.exits.some((exit) => has(exits, hasRoutingRules ? Math.max(exit, SOME_INTERFACE) : exit));
    const destinations = routedTo.get(exits) ?? unite(regions.filter(leadsThere).map((region) => region.destinations));
    routedTo.set(exits, destinations);
    return withAxis(onAnyExit(box), DESTINATION, intersect(box[DESTINATION], destinations));
  };
  // The firewall's own traffic is left out.
  const arrivals = [CORE + 1, after.numbers.names.length];
  const suspectsIn = (boxes: Box[], isReadmitted: boolean): Suspect[] =>
    boxes
      .flatMap((box) => byFamily(withAxis(box, IN, intersect(box[IN], arrivals))))
      .map((box) => ({ box, isReadmitted }));
  const matched = alignments.flatMap(matchedOtherwise);
  return {
    suspects: [
      ...suspectsIn(readmitted, true),
      ...suspectsIn([rerouted, ...matchedOtherwise(steering).map(({ box }) => withoutExit(box))], false),
      ...matched.flatMap(({ box, ...cause }) =>
        suspectsIn([withoutExit(box)], false).map((suspect) => ({ ...suspect, cause })),
      ),
    ],
    changed: new Set(
      alignments.flatMap(({ edited, unpaired }) => [...edited.flat(), ...unpaired.flat()].map(({ entry }) => entry)),
    ),
    partners: new Map(
      alignments.flatMap(({ pairs }) =>
        pairs.flatMap(([old, current]) => [[old, current] as const, [current, old] as const]),
      ),
    ),
  };
}

/** The packets that a rule matches on one side only. */
function matchedOtherwise({ edited, unpaired }: Alignment): { box: Box; rule: Rule; side: number }[] {
  const sureOf = (rule: Rule): readonly Box[] => (rule.timed?.whenOn ?? rule).sure;
  return [0, 1].flatMap((side) => [
    ...(unpaired[side] ?? []).flatMap((rule) => rule.maybe.map((box) => ({ box, rule, side }))),
    ...edited.flatMap((pair) => {
      const [rule, other] = [pair[side], pair[1 - side]] as [Rule, Rule];
      return [...without(rule.maybe, other.maybe), ...without(sureOf(rule), sureOf(other))].map((box) => ({
        box,
        rule,
        side,
      }));
    }),
  ]);
}
