import { intersect, NOTHING, numbersIn, type Point, single, unite } from "../../sets/ranges.ts";
import type { Budget } from "../budget.ts";
import { internetLines, internetOf } from "../model/internet.ts";
import { type Model, returnTablesOn } from "../model/model.ts";
import { type Action, type Rule, RuleSet } from "../model/rule.ts";
import { ReachSearch } from "../search/reach-search.ts";
import { everydayPart } from "../search/samples.ts";
import {
  type Box,
  CORE,
  DESTINATION,
  IN,
  isEmpty,
  NO_ROUTE,
  onAnyExit,
  SERVICE,
  SOURCE,
  weightOf,
  withAxis,
} from "../space/boxes.ts";
import { type Both, both } from "../traffic/both.ts";
import type { Comparison } from "../traffic/comparison.ts";
import { admit } from "../traffic/differences.ts";
import { type Focus, Partition } from "../traffic/partition.ts";
import { RuleKeys } from "../traffic/rule-keys.ts";
import { byAdmission } from "../traffic/shifts.ts";
import { regionsOf } from "../traffic/suspects.ts";
import type { Transition } from "../traffic/transitions.ts";
import { Details } from "../traffic/wording.ts";
import type { Area, Goal } from "./goals.ts";

/** Packets from one interface that are all treated alike. The model in question is the second side. */
export interface Slice {
  box: Box;
  /** One for each way in which the conditions may fall, the usual one first. */
  transitions: readonly Transition[];
  /** The words for a period that has not begun. */
  when: string;
  /** The destination is the address that this line has leased. */
  lease: string | undefined;
}

/** Packets that a goal wants, and the way in which they get there. */
export interface Found extends Slice {
  way: Transition;
  /** The service for which the way's new port holds. A transposed port counts from there. */
  portsFrom: Point;
}

interface SliceFocus extends Focus {
  /** A monitored line is not taken to be up just because a packet arrives on it. So it is for a trace with `--in`. */
  mayBeDown?: boolean;
}

/** Cuts the cells of a box by the interface that they arrive on, and by whether they are let in there. */
export function* slicesOf(
  comparison: Comparison,
  { box, lease }: Area,
  wantsAll: boolean,
  budget: Budget,
  focus?: SliceFocus,
): Generator<Slice> {
  for (const cell of new Partition(comparison, budget, { ...focus, lease, withDrops: wantsAll }).cellsOf(
    onAnyExit(box),
    wantsAll,
  )) {
    for (const arrival of numbersIn(cell.box[IN])) {
      budget.spend(weightOf(cell.box));
      const admitted = both(comparison.models, ({ admission }, side) =>
        admission[focus?.mayBeDown ? "on" : "whileUp"](arrival, cell.returnTables[side]),
      );
      for (const [old, wider] of byAdmission(cell.box[SOURCE], admitted[0])) {
        for (const [current, sources] of byAdmission(wider, admitted[1])) {
          const part = withAxis(withAxis(cell.box, IN, single(arrival)), SOURCE, sources);
          yield { box: part, transitions: admit(cell.transitions, [old, current]), when: cell.when, lease: cell.lease };
        }
      }
    }
  }
}

export function matchesIn(slice: Slice, goal: Goal): Found[] {
  return slice.transitions.flatMap((way) =>
    goal
      .partsOf(slice.box, way.outcomes[1], slice.lease)
      .map((box) => ({ ...slice, box, way, portsFrom: slice.box[SERVICE][0] as Point })),
  );
}

/** Whether this rule, or the form that it takes while its conditions hold, decides. */
export function decidesIt({ way }: Pick<Found, "way">, rule: Rule): boolean {
  return way.outcomes[1].rule?.maybe === rule.maybe;
}

/** One configuration's outcomes are its differences from a firewall without rules. */
function againstNoRules(model: Model): Comparison {
  const main = new RuleSet();
  const models: Both<Model> = [{ ...model, main, sets: [main], leaseBoxes: [] }, model];
  const lines = new Set(internetLines(model));
  return {
    models,
    // No rule is compared with another, so none needs a key.
    keys: new RuleKeys([]),
    regions: regionsOf(models),
    suspects: [],
    changed: new Set(),
    partners: new Map(),
    lines,
    internet: internetOf(model, lines),
  };
}

/** How many comparisons one question about a set may take. */
export const SET_BUDGET = 200_000_000;

const EXPLORERS = new WeakMap<Model, Explorer>();

/** Finds packets by the rules that could decide them, so that the rules that could not cost nothing. */
export class Explorer {
  readonly model: Model;
  readonly comparison: Comparison;
  readonly search: ReachSearch;
  readonly details: Details;

  static of(model: Model): Explorer {
    return EXPLORERS.get(model) ?? (EXPLORERS.set(model, new Explorer(model)).get(model) as Explorer);
  }

  private constructor(model: Model) {
    this.model = model;
    this.comparison = againstNoRules(model);
    this.search = new ReachSearch([model]);
    this.details = new Details({ ...this.comparison, models: [model, model] });
  }

  /** The rules that may give a packet of the box what the goal wants. */
  rulesFor({ wants, mayBeAllowed }: Goal, box: Box): Rule[] {
    const actions: Action[] =
      wants === "allowed" ? ["allow", "either"] : mayBeAllowed ? ["deny", "either", "allow"] : ["deny", "either"];
    return this.model.sets.flatMap((set) => [
      ...set.near(box).filter(({ action }) => actions.includes(action)),
      ...(wants === "denied" ? [this.search.endOf(set)] : []),
    ]);
  }

  /** Parts of an area that may get as far as a rule, single packets first. */
  *partsFor(rule: Rule, { box, lease }: Area, budget: Budget): Generator<Area> {
    for (const part of this.search.partsFor(rule, box, budget, { samplesFirst: true, toLease: lease !== undefined }))
      yield { box: onAnyExit(part), lease };
  }

  /** Parts of an area that hold all its packets that the goal wants, in one run for each rule. */
  *candidates(goal: Goal, area: Area, budget: Budget): Generator<Iterable<Area>> {
    const rules = this.rulesFor(goal, area.box);
    budget.spend(rules.length);
    for (const rule of rules) if (budget.left >= 0) yield this.partsFor(rule, area, budget);
    if (goal.wants === "denied") yield this.#stoppedEarly(area);
  }

  *matches(goal: Goal, parts: Iterable<Area>, budget: Budget, focus?: SliceFocus): Generator<Found> {
    for (const part of parts)
      for (const slice of slicesOf(this.comparison, part, true, budget, focus)) yield* matchesIn(slice, goal);
  }

  /** What may never get to the rules: it is not let in, or has no route. */
  #stoppedEarly({ box, lease }: Area): Area[] {
    const { admission, routing } = this.model;
    const refused = numbersIn(box[IN]).map((arrival) => {
      const { dropped } = admission.on(arrival, returnTablesOn(this.model, arrival));
      return withAxis(withAxis(box, IN, single(arrival)), SOURCE, intersect(box[SOURCE], dropped));
    });
    const unrouted = unite(routing.tables.map((table) => table.routedTo(NO_ROUTE)?.maybe ?? NOTHING));
    return [...refused, withAxis(box, DESTINATION, intersect(box[DESTINATION], unrouted))]
      .filter((part) => !isEmpty(part))
      .flatMap((part) => [everydayPart(part), part].map((each) => ({ box: each, lease })));
  }
}

/** The interface by which a match leaves, if that is not where `main` has its destination. */
export function unusualExit({ routing, numbers }: Model, { box, way, lease }: Found): string | undefined {
  const { leavesBy: [exit = CORE] = [], destination } = way.outcomes[1].delivery ?? {};
  const isUsual =
    destination || lease || exit <= CORE || routing.main.lookUp(box[DESTINATION][0] as Point).exits.includes(exit);
  return isUsual ? undefined : numbers.names[exit];
}
