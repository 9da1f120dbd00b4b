import { intersect, overlaps, single, unite } from "../../sets/ranges.ts";
import type { Budget } from "../budget.ts";
import { deliveryEdges } from "../model/delivery.ts";
import { basisOf } from "../model/inspection.ts";
import type { Model } from "../model/model.ts";
import { type Lookup, lookUp } from "../model/routing-rules.ts";
import type { RoutingTable } from "../model/routing-table.ts";
import { type Rule, type RuleSet, rulesAt } from "../model/rule.ts";
import { type Moment, periodsOf } from "../model/schedules.ts";
import {
  type Box,
  boxCovers,
  boxesOverlap,
  CORE,
  cornerOf,
  DESTINATION,
  EVERYTHING,
  IN,
  intersectBoxes,
  isEmpty,
  largestOverlap,
  NO_ROUTE,
  OUT,
  onAnyExit,
  subtractBox,
  trimBox,
  weightOf,
  withAxis,
} from "../space/boxes.ts";
import { type Both, both } from "./both.ts";
import type { Comparison } from "./comparison.ts";
import type { RuleKeys } from "./rule-keys.ts";
import { routeKey } from "./suspects.ts";
import { type Transition, transitionsOf } from "./transitions.ts";

/** Packets that the rules of each side treat alike. Whether they are let in at all is settled later. */
export interface Cell {
  box: Box;
  transitions: Transition[];
  returnTables: Both<RoutingTable[]>;
  /** The words for a period that has not begun. */
  when: string;
  /** The destination is the address that this line has leased. */
  lease: string | undefined;
}

/** What is left of one side's rules for a box: those that can match it, up to the first that takes all of it. */
type View = Map<RuleSet, readonly Rule[]>;

interface Context {
  lookups: Both<Lookup>;
  isRoutedAlike: boolean;
  isReadmitted: boolean;
}

/** What a question about one set of packets wants otherwise than a comparison does. */
export interface Focus {
  /** The destination is the address that this line has leased. */
  lease?: string | undefined;
  /** The one time to judge. All from now on by default. */
  moment?: Moment | undefined;
  /** The rules to go by. All by default. */
  keeps?: ((rule: Rule) => boolean) | undefined;
  /** The same outcome by another rule at a later time is a cell of its own. */
  byRule?: boolean | undefined;
  /** What both sides drop is wanted too. */
  withDrops?: boolean | undefined;
}

/** Cuts a box until each rule that matters holds all of a piece or none of it. One packet then speaks for the piece. */
export class Partition {
  readonly #comparison: Comparison;
  readonly #keys: RuleKeys;
  readonly #budget: Budget;
  /** Where the choice of routing table changes. */
  readonly #tableEdges: Box[];
  readonly #leaseBoxes: Box[];
  readonly #focus: Focus;

  constructor(comparison: Comparison, budget: Budget, focus: Focus = {}) {
    this.#focus = focus;
    this.#comparison = comparison;
    this.#keys = comparison.keys;
    this.#budget = budget;
    this.#leaseBoxes = comparison.models.flatMap(({ leaseBoxes }) => leaseBoxes);
    this.#tableEdges = comparison.models.flatMap(({ routing, routingRules }) => [
      ...[...routing.members.keys()].map((member) => withAxis(EVERYTHING, IN, single(member))),
      ...routingRules.flatMap(({ rule }) => [...rule.sure, ...rule.maybe].map(onAnyExit)),
    ]);
  }

  /** The pieces of the box whose outcome may differ. */
  *cellsOf(whole: Box, isReadmitted: boolean): Generator<Cell> {
    const { models, regions } = this.#comparison;
    const edges = this.#tableEdges;
    const boxes = regions
      .filter(({ destinations }) => overlaps(whole[DESTINATION], destinations))
      .map(({ destinations }) => withAxis(whole, DESTINATION, intersect(whole[DESTINATION], destinations)));
    this.#budget.spend(regions.length / 10);
    for (let box = boxes.pop(); box && this.#budget.spend(edges.length + 1); box = boxes.pop()) {
      const part = box;
      const edge = edges.find((each) => boxesOverlap(each, part) && !boxCovers(each, part));
      if (edge) {
        boxes.push(intersectBoxes(box, edge), ...subtractBox(box, edge));
        continue;
      }
      const lookups = both(models, ({ routing, routingRules }) => lookUp(routing, routingRules, cornerOf(part)));
      const [old, current] = both(lookups, (lookup, side) => `${routeKey(lookup, models[side])} ${lookup.table.name}`);
      const [oldTables, currentTables] = both(lookups, ({ returnTables }) =>
        returnTables.map(({ name }) => name).join(),
      );
      yield* this.#cut(box, {
        lookups,
        isRoutedAlike: old === current,
        isReadmitted: isReadmitted || oldTables !== currentTables,
      });
    }
  }

  *#cut(whole: Box, context: Context): Generator<Cell> {
    const { models } = this.#comparison;
    const { lookups, isRoutedAlike, isReadmitted } = context;
    const exits = both(lookups, (lookup) => unite(lookup.exits.filter((exit) => exit !== NO_ROUTE).map(single)));
    const tasks: { box: Box; views?: Both<View> }[] = [{ box: whole }];
    for (let task = tasks.pop(); task && this.#budget.spend(4 * weightOf(task.box)); task = tasks.pop()) {
      const { box, views: wider } = task;
      if (isEmpty(box)) continue;
      // A rule for the line takes no packet that is for its leased address, so it must not hide the rules that do.
      const mayBeLeased = this.#focus.lease !== undefined || this.#leaseBoxes.some((each) => boxesOverlap(each, box));
      const routed = both(exits, (side) => withAxis(box, OUT, mayBeLeased ? unite([side, single(CORE)]) : side));
      const views = both(models, ({ main }, side) => this.#narrow(main, routed[side], wider?.[side]));
      if (!this.#focus.withDrops && views.every((view) => this.#onlyDrops(view))) continue;
      if (isRoutedAlike && !isReadmitted) {
        if (this.#areEqual(views)) continue;
        const { rest, used } = trimBox(box, this.#sharedHead(views, routed[0]));
        if (used.length > 0) {
          tasks.push({ box: rest, views });
          continue;
        }
      }
      const edges = views.flatMap((view, side) => edgesWithin(view, routed[side] as Box));
      this.#budget.spend(4 * edges.length);
      const edge = largestOverlap(box, edges)?.box ?? deliveryEdgeOf(box, views, models);
      if (!edge) yield* this.#cells(box, views, context);
      else
        for (const piece of [...subtractBox(box, edge), intersectBoxes(box, edge)]) tasks.push({ box: piece, views });
    }
  }

  /** One cell for each pair of outcomes that the schedules' dates bring from now on, and for each lease. */
  *#cells(box: Box, views: Both<View>, { lookups, isRoutedAlike }: Context): Generator<Cell> {
    const { models } = this.#comparison;
    const rules = views.flatMap((view) => [...view.values()].flat());
    const schedules = rules.flatMap(({ timed }) => timed?.schedule ?? []);
    const returnTables = both(lookups, (lookup) => lookup.returnTables);
    const seen = new Set<string>();
    const { moment, byRule } = this.#focus;
    const later = !moment && models[0].now && schedules.length > 0 && periodsOf(schedules, models[0].now);
    for (const period of later || [moment && { ...moment, words: "" }]) {
      const passages = both(models, (model, side) => ({
        model,
        lookup: lookups[side],
        rulesOf: (set: RuleSet): readonly Rule[] => rulesAt(views[side].get(set) ?? [], period),
      }));
      for (const [lease, transitions] of transitionsOf(passages, box, isRoutedAlike, this.#focus.lease)) {
        this.#budget.spend(10 * transitions.length * rules.length);
        const ends = transitions.map(({ outcomes }) =>
          outcomes
            .map(({ place, treatments, rule }) => place + basisOf(treatments) + (byRule && rule?.entry.index))
            .join(">"),
        );
        const key = `${lease} ${[...new Set(ends)]}`;
        if (!seen.has(key)) yield { box, transitions, returnTables, when: period?.words ?? "", lease };
        seen.add(key);
      }
    }
  }

  #onlyDrops(view: View): boolean {
    return [...view.values()].every((rules) =>
      rules.every(
        (rule) =>
          rule.target || rule.action === "return" || rule.action === "translate" || this.#keys.isPlainDrop(rule),
      ),
    );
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
        if (this.#focus.keeps?.(rule) === false || !rule.maybe.some((each) => boxesOverlap(each, box))) continue;
        rules.push(rule);
        if (rule.target && !view.has(rule.target)) view.set(rule.target, []);
        if (!rule.target && rule.action !== "translate" && takesAll(rule, box)) break;
      }
      // What falls off the end is dropped anyway. A changed rule stays, to be named as the cause.
      for (let last = rules.at(-1); last && this.#keys.isPlainDrop(last); last = rules.at(-1)) {
        if (this.#comparison.changed.has(last.entry)) break;
        rules.pop();
      }
      view.set(set, rules);
    }
    return view;
  }

  #areEqual(views: Both<View>): boolean {
    const [old, current] = both(views, (view) => [...view.values()]);
    const upToDenials = (rules: readonly Rule[] = []): number =>
      rules.findLastIndex((rule) => !this.#keys.isPlainDrop(rule)) + 1;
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
      return !other || !this.#keys.areAlike(rule, other);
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
      .flatMap(({ action, sure }) => (action === "translate" ? [] : sure))
      .filter((box) => boxesOverlap(box, routed) && boxCovers(box, withAxis(box, OUT, routed[OUT])))
      .map((box) => ({ box: onAnyExit(box) }));
  }
}

function takesAll({ sure }: Rule, box: Box): boolean {
  return sure.some((each) => boxCovers(each, box));
}

function deliveryEdgeOf(box: Box, views: Both<View>, models: Both<Model>): Box | undefined {
  return views
    .flatMap((view, side) => [...view.values()].flat().flatMap((rule) => deliveryEdges(rule, models[side] as Model)))
    .find((edge) => boxesOverlap(edge, box) && !boxCovers(edge, box));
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
