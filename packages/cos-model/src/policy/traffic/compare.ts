import { differingProperties } from "../../compare/match.ts";
import { LOGGING } from "../../schema/definition.ts";
import { propertyOf, roleOf } from "../../schema/schema.ts";
import { intersect, overlaps } from "../../sets/ranges.ts";
import type { ConfigObject, Configuration } from "../../tree/tree.ts";
import { Budget } from "../budget.ts";
import { Catalogue } from "../model/catalogue.ts";
import { InterfaceNumbers } from "../model/interface-numbers.ts";
import { compileModel } from "../model/model.ts";
import { momentOf } from "../model/schedules.ts";
import { BoxIndex } from "../space/box-index.ts";
import { boxesOverlap, DESTINATION, subtractBox, withAxis } from "../space/boxes.ts";
import type { TrafficChange, TrafficComparison } from "../types.ts";
import { RuleKeys } from "./alignment.ts";
import { Partition } from "./partition.ts";
import { type Direction, shiftsOf } from "./shifts.ts";
import { both, findSuspects, regionsOf } from "./suspects.ts";
import { wordShifts } from "./wording.ts";

/** The traffic whose verdict a change alters, as `trace` would judge it. `budget` is how many comparisons it may make. */
export function compareTraffic(
  before: Configuration,
  after: Configuration,
  { budget: steps = 10_000_000, now }: { budget?: number; now?: Date | undefined } = {},
): TrafficComparison {
  if (before.source === after.source && holdAlike(before.root, after.root))
    return { opens: [], closes: [], unknown: [], complete: true };
  const numbers = new InterfaceNumbers();
  const moment = now && momentOf(now, false);
  const models = both([before, after], (each) => compileModel(new Catalogue(each), numbers, moment));
  const keys = new RuleKeys();
  const regions = regionsOf(models);
  const { suspects, changed } = findSuspects(models, regions, keys);

  const budget = new Budget(steps);
  const partition = new Partition(models, keys, changed, budget);
  const earlier = new BoxIndex(suspects, ({ box }) => [box]);
  for (const [position, { box, isReadmitted }] of suspects.entries()) {
    if (budget.left < 0) break;
    let pieces = [box];
    for (const other of earlier.near(box, position)) {
      if (!budget.spend(pieces.length) || pieces.length === 0) break;
      if (boxesOverlap(box, other.box)) pieces = pieces.flatMap((piece) => subtractBox(piece, other.box));
    }
    for (const piece of pieces) {
      if (!budget.spend(regions.length / 10)) break;
      for (const region of regions) {
        if (!overlaps(piece[DESTINATION], region.destinations)) continue;
        partition.add(withAxis(piece, DESTINATION, intersect(piece[DESTINATION], region.destinations)), isReadmitted);
      }
    }
  }

  // A budget of its own, so that what a search found before it ran out is still told.
  const listing = new Budget(steps);
  const shifts = Map.groupBy(shiftsOf(partition.cells, models, changed, listing), ({ direction }) => direction);
  const list = (direction: Direction): TrafficChange[] => {
    const found = shifts.get(direction);
    return found ? wordShifts(found, direction, models[direction === "closes" ? 0 : 1]) : [];
  };
  return {
    opens: list("opens"),
    closes: list("closes"),
    unknown: list("unknown"),
    complete: budget.left >= 0 && listing.left >= 0,
  };
}

function bearsOnTraffic(type: string): boolean {
  return roleOf(type) !== "setup" && roleOf(type) !== "note";
}

function isNote(type: string, property: string): boolean {
  return propertyOf(type, property).bearing === "note" || property in LOGGING;
}

/** Whether two objects hold the same, as far as traffic goes. */
function holdAlike(before: ConfigObject, after: ConfigObject): boolean {
  const [old, current] = both([before, after], ({ children }) => children.filter(({ type }) => bearsOnTraffic(type)));
  return (
    old.length === current.length &&
    old.every((object, at) => {
      const other = current[at] as ConfigObject;
      if (object === other) return true;
      if (object.type !== other.type || object.disabled !== other.disabled) return false;
      return differingProperties(object, other).every((name) => isNote(object.type, name)) && holdAlike(object, other);
    })
  );
}
