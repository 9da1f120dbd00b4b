import { ALL_ADDRESSES } from "../../sets/addresses.ts";
import { NOTHING, type Ranges, single, subtract, unite } from "../../sets/ranges.ts";
import { type Model, returnTablesOn } from "../model/model.ts";
import type { Rule } from "../model/rule.ts";
import {
  type Box,
  CORE,
  DESTINATION,
  EVERYTHING,
  IN,
  isEmpty,
  OUT,
  REAL_INTERFACES,
  SOURCE,
  withAxis,
} from "../space/boxes.ts";

/** Packets that go no further: a rule takes them, or, without a rule, the routes never bring them. */
export interface Obstacle {
  box: Box;
  rule?: Rule;
}

/** The packets that never get to the rules: a source is not let in there, or a destination is not routed there. */
export function unroutedPackets(model: Model): Obstacle[] {
  const { routing, admission, numbers } = model;
  const leased = model.leaseBoxes.length > 0 ? model.resolver.outside : NOTHING;
  const behind = (number: number): Ranges =>
    unite([number === CORE ? leased : NOTHING, ...routing.tables.map((table) => routing.behind(number, table).maybe)]);
  const named = numbers.names.map((_, number) => number);
  const obstacle = (side: typeof IN | typeof OUT, interfaces: Ranges, possible: Ranges): Obstacle => ({
    box: withAxis(
      withAxis(EVERYTHING, side, interfaces),
      side === IN ? SOURCE : DESTINATION,
      subtract(ALL_ADDRESSES, possible),
    ),
  });
  const unnamed = subtract(REAL_INTERFACES, unite(named.map(single)));
  return [
    // One of the named numbers already stands for all the others.
    obstacle(IN, unnamed, []),
    obstacle(OUT, unnamed, []),
    ...named.map((number) => obstacle(IN, single(number), admission.on(number, returnTablesOn(model, number)).passed)),
    ...named.map((number) => obstacle(OUT, single(number), behind(number))),
  ].filter(({ box }) => !isEmpty(box));
}
