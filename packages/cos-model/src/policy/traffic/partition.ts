import { single, unite } from "../../sets/ranges.ts";
import type { Budget } from "../budget.ts";
import type { Model } from "../model/model.ts";
import { DENY, EITHER, type Outcomes, RETURN } from "../model/outcomes.ts";
import { lookUp } from "../model/routing-rules.ts";
import type { RoutingTable } from "../model/routing-table.ts";
import { type Rule, type RuleSet, rulesAt } from "../model/rule.ts";
import { OUTCOMES, type Scan, scan } from "../model/scan.ts";
import { periodsOf } from "../model/schedules.ts";
import {
  ANY_INTERFACE,
  type Box,
  boxCovers,
  boxesOverlap,
  cornerOf,
  EVERYTHING,
  IN,
  intersectBoxes,
  isEmpty,
  largestOverlap,
  NO_ROUTE,
  OUT,
  type Packet,
  subtractBox,
  trimBox,
  weightOf,
  withAxis,
} from "../space/boxes.ts";
import type { RuleKeys } from "./alignment.ts";
import { type Both, both } from "./suspects.ts";

/** Packets that the rules of each side treat alike. Whether they are let in at all is settled later. */
export interface Cell {
  box: Box;
  outcomes: Both<Outcomes>;
  returnTables: Both<RoutingTable[]>;
  /** Nothing differs in how the two sides route and scan them. */
  isSame: boolean;
  /** The words for a period that has not begun. */
  when: string;
  scans: Both<Scan[]>;
}

/** What is left of one side's rules for a box: those that can match it, up to the first that takes all of it. */
type View = Map<RuleSet, readonly Rule[]>;

interface Context {
  exits: Both<readonly number[]>;
  returnTables: Both<RoutingTable[]>;
  isRoutedAlike: boolean;
  isReadmitted: boolean;
}

/** Cuts a box until each rule that matters holds all of a piece or none of it. One packet then speaks for the piece. */
export class Partition {
  readonly cells: Cell[] = [];
  readonly #models: Both<Model>;
  readonly #keys: RuleKeys;
  readonly #changed: ReadonlySet<Rule>;
  readonly #budget: Budget;
  /** Where the choice of routing table changes. */
  readonly #tableEdges: Box[];

  constructor(models: Both<Model>, keys: RuleKeys, changed: ReadonlySet<Rule>, budget: Budget) {
    this.#models = models;
    this.#keys = keys;
    this.#changed = changed;
    this.#budget = budget;
    this.#tableEdges = models.flatMap(({ routing, routingRules }) => [
      ...[...routing.members.keys()].map((member) => withAxis(EVERYTHING, IN, single(member))),
      ...routingRules.flatMap(({ rule }) => [...rule.sure, ...rule.maybe].map(onAnyExit)),
    ]);
  }

  /** The box must lie within one region. */
  add(whole: Box, isReadmitted: boolean): void {
    const edges = this.#tableEdges;
    const boxes = [whole];
    for (let box = boxes.pop(); box && this.#budget.spend(edges.length + 1); box = boxes.pop()) {
      const part = box;
      const edge = edges.find((each) => boxesOverlap(each, part) && !boxCovers(each, part));
      if (edge) {
        boxes.push(intersectBoxes(box, edge), ...subtractBox(box, edge));
        continue;
      }
      const lookups = both(this.#models, ({ routing, routingRules }) => lookUp(routing, routingRules, cornerOf(part)));
      const [old, current] = both(lookups, ({ exits, doubt }) => `${exits.toSorted()} ${doubt?.basis}`);
      const returnTables = both(lookups, (lookup) => lookup.returnTables);
      const [oldTables, currentTables] = both(returnTables, (tables) => tables.map(({ name }) => name).join());
      this.#cut(box, {
        exits: both(lookups, ({ exits }) => exits),
        returnTables,
        isRoutedAlike: old === current,
        isReadmitted: isReadmitted || oldTables !== currentTables,
      });
    }
  }

  #cut(whole: Box, context: Context): void {
    const exits = both(context.exits, (side) => unite(side.filter((exit) => exit !== NO_ROUTE).map(single)));
    const tasks: { box: Box; views?: Both<View> }[] = [{ box: whole }];
    for (let task = tasks.pop(); task && this.#budget.spend(4 * weightOf(task.box)); task = tasks.pop()) {
      const { box, views: wider } = task;
      if (isEmpty(box)) continue;
      const routed = both(exits, (side) => withAxis(box, OUT, side));
      const views = both(this.#models, ({ main }, side) => this.#narrow(main, routed[side], wider?.[side]));
      const isSame = context.isRoutedAlike && this.#areEqual(views);
      const [old, current] = both(views, (view, side) => possibleOutcomes(view, routed[side], context.exits[side]));
      const isSettled = isSame || (old === current && old !== EITHER);
      if (isSettled && (!context.isReadmitted || (old | current) === DENY)) continue;

      if (context.isRoutedAlike && !context.isReadmitted) {
        const { rest, used } = trimBox(box, this.#sharedHead(views, routed[0]));
        if (used.length > 0) {
          tasks.push({ box: rest, views });
          continue;
        }
      }
      const edges = views.flatMap((view, side) => edgesWithin(view, routed[side] as Box));
      this.#budget.spend(4 * edges.length);
      const edge = largestOverlap(box, edges)?.box;
      if (edge) {
        for (const piece of [...subtractBox(box, edge), intersectBoxes(box, edge)]) tasks.push({ box: piece, views });
        continue;
      }
      this.#addCells(box, views, context, isSame);
    }
  }

  /** One cell for each pair of outcomes that the schedules' dates bring from now on. */
  #addCells(box: Box, views: Both<View>, { exits, returnTables }: Context, isSame: boolean): void {
    const [{ now }] = this.#models;
    const rules = views.flatMap((view) => [...view.values()].flat());
    const periods = now
      ? periodsOf(
          rules.flatMap(({ timed }) => timed?.schedule ?? []),
          now,
        )
      : [undefined];
    const seen = new Set<string>();
    for (const period of periods) {
      this.#budget.spend(rules.length);
      const scans = both(this.#models, ({ main }, side) =>
        exits[side].map((exit) => {
          const packet = cornerOf(box).with(OUT, exit) as unknown as Packet;
          return scan(main, packet, (set) => rulesAt(views[side].get(set) ?? [], period));
        }),
      );
      const outcomes = both(scans, (side) => side.reduce((sum, each) => sum | each.outcomes, 0));
      if (seen.has(outcomes.join())) continue;
      seen.add(outcomes.join());
      this.cells.push({ box, outcomes, returnTables, isSame, when: period?.words ?? "", scans });
    }
  }

  #narrow(main: RuleSet, box: Box, wider: View | undefined): View {
    const view: View = new Map([[main, []]]);
    if (isEmpty(box)) return view;
    // Grows while it is read, by the sets that the remaining Goto rules lead to.
    for (const set of view.keys()) {
      const candidates = wider?.get(set) ?? set.near(box);
      this.#budget.spend(candidates.length);
      const rules: Rule[] = [];
      for (const rule of candidates) {
        if (rule.action === "translate" || !rule.maybe.some((each) => boxesOverlap(each, box))) continue;
        rules.push(rule);
        if (rule.target && !view.has(rule.target)) view.set(rule.target, []);
        if (!rule.target && takesAll(rule, box)) break;
      }
      // What falls off the end is dropped anyway. A changed rule stays, to be named as the cause.
      while (rules.at(-1)?.action === "deny" && !this.#changed.has(rules.at(-1) as Rule)) rules.pop();
      view.set(set, rules);
    }
    return view;
  }

  #areEqual(views: Both<View>): boolean {
    const [old, current] = both(views, (view) => [...view.values()]);
    const upToDenials = (rules: readonly Rule[] = []): number =>
      rules.findLastIndex(({ action }) => action !== "deny") + 1;
    return (
      old.length === current.length &&
      old.every((rules, at) => {
        const length = upToDenials(rules);
        return length === upToDenials(current[at]) && this.#sharedLength(rules, current[at] ?? []) >= length;
      })
    );
  }

  #sharedLength(old: readonly Rule[], current: readonly Rule[]): number {
    const at = old.findIndex((rule, position) => {
      const other = current[position];
      return !other || this.#keys.of(rule) !== this.#keys.of(other);
    });
    return at < 0 ? old.length : at;
  }

  /** The packets that both sides decide with the same first rules of `main`. */
  #sharedHead(views: Both<View>, routed: Box): { box: Box }[] {
    const [old, current] = both(views, (view) => view.values().next().value ?? []);
    const head = old.slice(0, this.#sharedLength(old, current));
    const firstGoto = head.findIndex(({ target }) => target);
    this.#budget.spend(2 * head.length);
    return (firstGoto < 0 ? head : head.slice(0, firstGoto))
      .flatMap(({ sure }) => sure)
      .filter((box) => boxesOverlap(box, routed) && boxCovers(box, withAxis(box, OUT, routed[OUT])))
      .map((box) => ({ box: onAnyExit(box) }));
  }
}

function onAnyExit(box: Box): Box {
  return withAxis(box, OUT, ANY_INTERFACE);
}

function takesAll({ sure }: Rule, box: Box): boolean {
  return sure.some((each) => boxCovers(each, box));
}

/** At least all that can happen to a packet of the box. */
function possibleOutcomes(view: View, box: Box, exits: readonly number[]): Outcomes {
  let outcomes = exits.includes(NO_ROUTE) ? DENY : 0;
  for (const rules of view.values()) {
    for (const { action } of rules) outcomes |= OUTCOMES[action];
    const last = rules.at(-1);
    if (!last || last.target || !takesAll(last, box)) outcomes |= DENY;
  }
  return outcomes & ~RETURN;
}

/** The boxes of the remaining rules that hold a part of the box, but not all of it. */
function edgesWithin(view: View, routed: Box): { box: Box }[] {
  const edges: { box: Box }[] = [];
  for (const rules of view.values()) {
    for (const rule of rules) {
      if (takesAll(rule, routed)) continue;
      for (const each of [...(rule.timed?.whenOn ?? rule).sure, ...rule.maybe]) {
        const box = onAnyExit(each);
        if (boxesOverlap(each, routed) && !boxCovers(box, routed)) edges.push({ box });
      }
    }
  }
  return edges;
}
