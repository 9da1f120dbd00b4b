import { differingProperties } from "../../compare/match.ts";
import { propertyOf, roleOf } from "../../schema/schema.ts";
import type { ConfigObject, Configuration } from "../../tree/tree.ts";
import { Budget } from "../budget.ts";
import { Catalogue } from "../model/catalogue.ts";
import { InterfaceNumbers } from "../model/interface-numbers.ts";
import { compileModel } from "../model/model.ts";
import { momentOf } from "../model/schedules.ts";
import { BoxIndex } from "../space/box-index.ts";
import { boxesOverlap, subtractBox } from "../space/boxes.ts";
import type { TrafficComparison } from "../types.ts";
import { both } from "./both.ts";
import { type RuleShift, shiftsByRule } from "./by-rule.ts";
import { type Comparison, comparisonOf } from "./comparison.ts";
import { changedLinks, isAgreedWithPeer } from "./links.ts";
import { type Cell, Partition } from "./partition.ts";
import { reportShifts } from "./report.ts";
import { type Shift, shiftsOf } from "./shifts.ts";
import type { Suspect } from "./suspects.ts";

export interface TrafficOptions {
  /** How many comparisons each search may make. */
  budget?: number;
  /** How many of them may go into listing a change of rules. One that takes more is told by its rules. */
  listingBudget?: number;
  now?: Date | undefined;
}

const MOST_STEPS = 200_000_000;
const MOST_FOR_LISTING = 500_000;
const MOST_CELLS_LISTED = 1000;
const NARROW_RULES_PER_BUDGET = 500;
const MOST_FOR_ROUTES = 5_000_000;

export const NO_TRAFFIC: TrafficComparison = {
  opens: [],
  closes: [],
  redirects: [],
  treats: [],
  unknown: [],
  links: [],
  lines: [],
  risks: [],
  complete: true,
};

/** The traffic whose outcome a change alters, as `trace` would judge it. */
export function compareTraffic(
  before: Configuration,
  after: Configuration,
  options: TrafficOptions = {},
): TrafficComparison {
  if (!mayAffectTraffic(before, after)) return NO_TRAFFIC;
  const numbers = new InterfaceNumbers();
  const moment = options.now && momentOf(options.now, false);
  const models = both([before, after], (each) => compileModel(new Catalogue(each), numbers, moment));
  return trafficOf(comparisonOf(models), options);
}

export function trafficOf(comparison: Comparison, options: TrafficOptions = {}): TrafficComparison {
  const { shifts, byRule, complete } = findShifts(comparison, options);
  const report = reportShifts(shifts, byRule, comparison);
  const links = changedLinks(comparison.models);
  const lines = report.lines.concat(links.map(({ text }) => ({ kind: "treats", isExposed: false, text })));
  return { ...report, links, lines, complete };
}

/** How the packets of the comparison's suspects change. */
export function findShifts(
  comparison: Comparison,
  { budget: steps = MOST_STEPS, listingBudget = MOST_FOR_LISTING }: TrafficOptions = {},
): { shifts: Shift[]; byRule: RuleShift[]; complete: boolean } {
  const { models, suspects, changed } = comparison;
  // The suspects come in three runs: changed sources, changed destinations, and changed rules.
  const ofRules = suspects.filter(({ cause }) => cause);
  const ofRoutes = suspects.length - ofRules.length;
  const ofSources = suspects.filter(({ isReadmitted }) => isReadmitted).length;
  const routeBudgets = both([0, 1], () => new Budget(Math.min(steps, MOST_FOR_ROUTES)));
  const cells = [
    ...cellsOf(comparison, 0, ofSources, routeBudgets[0]),
    ...cellsOf(comparison, ofSources, ofRoutes, routeBudgets[1]),
  ];

  // Many narrow rules are listed, however many they are.
  const scale = 1 + ofRules.length / NARROW_RULES_PER_BUDGET;
  const listBudget = new Budget(Math.min(steps, listingBudget * scale));
  const listed: Cell[] = [];
  for (const cell of cellsOf(comparison, ofRoutes, suspects.length, listBudget))
    if (listed.push(cell) > MOST_CELLS_LISTED * scale) break;
  const isListed = listBudget.left >= 0 && listed.length <= MOST_CELLS_LISTED * scale;
  const ruleBudget = new Budget(steps);
  const byRule = isListed ? [] : shiftsByRule(comparison, ofRules, ruleBudget);

  // A budget of its own, so that what a search found before it ran out is still told.
  const sourceBudget = new Budget(steps);
  const shifts = shiftsOf(isListed ? cells.concat(listed) : cells, models, changed, sourceBudget);
  const complete = [...routeBudgets, ruleBudget, sourceBudget].every(({ left }) => left >= 0);
  return { shifts, byRule, complete };
}

/** The cells of some of the suspects, without what an earlier one holds. */
function* cellsOf(comparison: Comparison, from: number, to: number, budget: Budget): Generator<Cell> {
  const { suspects } = comparison;
  const partition = new Partition(comparison, budget);
  const earlier = new BoxIndex(suspects, ({ box }) => [box]);
  for (let position = from; position < to && budget.spend(1); position++) {
    const { box, isReadmitted } = suspects[position] as Suspect;
    let pieces = [box];
    for (const other of earlier.near(box, position)) {
      if (!budget.spend(pieces.length) || pieces.length === 0) break;
      if (boxesOverlap(box, other.box)) pieces = pieces.flatMap((piece) => subtractBox(piece, other.box));
    }
    for (const piece of pieces) yield* partition.cellsOf(piece, isReadmitted);
  }
}

export function mayAffectTraffic(before: Configuration, after: Configuration): boolean {
  return (
    before.source !== after.source ||
    before.schemaVersion !== after.schemaVersion ||
    !holdAlike(before.root, after.root)
  );
}

function bearsOnTraffic(type: string): boolean {
  return (roleOf(type) !== "setup" && roleOf(type) !== "note") || isAgreedWithPeer(type);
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
      const isNote = (property: string): boolean => propertyOf(object.type, property).bearing === "note";
      return differingProperties(object, other).every(isNote) && holdAlike(object, other);
    })
  );
}
