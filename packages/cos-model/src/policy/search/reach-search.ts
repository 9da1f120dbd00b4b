import { single } from "../../sets/ranges.ts";
import { Budget } from "../budget.ts";
import { ITSELF } from "../model/built-in.ts";
import { EVERY_PACKET } from "../model/filter.ts";
import type { Model } from "../model/model.ts";
import { createRule, doubtsOfRule, type Rule, type RuleSet } from "../model/rule.ts";
import { BoxIndex } from "../space/box-index.ts";
import {
  ANY_INTERFACE,
  type Box,
  boxCovers,
  boxesOverlap,
  boxHas,
  boxOf,
  byFamily,
  CORE,
  cornerOf,
  EVERYTHING,
  intersectBoxes,
  isEmpty,
  largestOverlap,
  OUT,
  type Packet,
  REAL_INTERFACES,
  subtractBox,
  trimBox,
  weightOf,
  withAxis,
} from "../space/boxes.ts";
import { type Obstacle, unroutedPackets } from "./obstacles.ts";
import { everydayPart, samplesOf } from "./samples.ts";

/** Packets that reach the rule in question unless an obstacle holds them. */
interface Attempt {
  box: Box;
  obstacles: Obstacle[];
}

export type Reach = { kind: "reached" | "undecided" | "no-goto" } | { kind: "never"; by: Rule[]; needsRoutes: boolean };

interface PartOptions {
  /** Single packets come first, and again within the larger parts. It is quick for a caller that needs only one. */
  samplesFirst?: boolean;
  /** The destination is a leased address, so the packets go to `core` whatever the routes say. */
  toLease?: boolean;
}

class OutOfBudget extends Error {}

/** With more rules than this to blame, we do not check whether fewer would do. */
const MOST_TO_NARROW = 16;

/** Searches for a packet that gets as far as a rule and matches it. */
export class ReachSearch {
  readonly #mains: ReadonlySet<RuleSet>;
  readonly #isEntered: (set: RuleSet) => boolean;
  readonly #places = new Map<Rule, { set: RuleSet; position: number }>();
  readonly #gotos: Map<RuleSet | undefined, Rule[]>;
  readonly #returns = new Map<RuleSet, Rule[]>();
  readonly #firsts = new Map<RuleSet, Rule | undefined>();
  readonly #ends = new Map<RuleSet, Rule>();
  readonly #unrouted: BoxIndex<Obstacle>;
  /** Rules that take every packet that they surely match. */
  readonly #deciding = new Set<Rule>();
  /** Those that may get the blame. A rule that others cover is dropped, so that those get it. */
  readonly #covering = new Set<Rule>();
  #budget = new Budget(0);

  /** The routes are those of the last model. `isEntered` tells of the sets that packets may enter in unknown ways. */
  constructor(models: readonly Model[], isEntered: (set: RuleSet) => boolean = (): boolean => false) {
    this.#mains = new Set(models.map(({ main }) => main));
    this.#isEntered = isEntered;
    const sets = models.flatMap((model) => model.sets);
    for (const set of sets) {
      for (const [position, rule] of set.rules.entries()) {
        this.#places.set(rule, { set, position });
        if (rule.action === "translate") continue;
        this.#deciding.add(rule);
        if (!rule.builtIn && doubtsOfRule(rule).length === 0) this.#covering.add(rule);
      }
      const end = createRule(ITSELF, "deny", EVERY_PACKET, []);
      this.#ends.set(set, end);
      this.#firsts.set(
        set,
        set.rules.find(({ builtIn }) => !builtIn),
      );
      this.#places.set(end, { set, position: set.rules.length });
      this.#returns.set(
        set,
        set.rules.filter(({ action }) => action === "return"),
      );
    }
    this.#gotos = Map.groupBy(this.#places.keys(), ({ target }) => target);
    this.#unrouted = new BoxIndex(unroutedPackets(models.at(-1) as Model), ({ box }) => [box]);
  }

  /** A rule that stands for the drop at the end of a set. */
  endOf(set: RuleSet): Rule {
    return this.#ends.get(set) as Rule;
  }

  isEnd(rule: Rule): boolean {
    return this.endOf(this.#placeOf(rule).set) === rule;
  }

  comesBefore(rule: Rule | undefined, other: Rule): boolean {
    const [first, second] = [rule && this.#placeOf(rule), this.#placeOf(other)];
    return first?.set === second.set && first.position < second.position;
  }

  /** A packet of the box that gets as far as both rules, which are of different models, and matches them. */
  packetFor([first, second]: readonly [Rule, Rule], within: Box, budget: Budget): Packet | undefined {
    this.#budget = budget;
    const real = withAxis(within, OUT, REAL_INTERFACES);
    const boxes = second.maybe
      .flatMap((box) =>
        boxesOverlap(box, real) ? first.maybe.map((other) => intersectBoxes(intersectBoxes(box, other), real)) : [],
      )
      .filter((box) => !isEmpty(box));
    try {
      for (const box of [...boxes.map(everydayPart), ...boxes]) {
        for (const half of this.#approaches(first, { box, obstacles: [...this.#unrouted.near(box)] }, this.#deciding)) {
          for (const attempt of this.#approaches(second, half, this.#deciding)) {
            const packet = this.#getsThrough(attempt, new Set(), this.#deciding);
            if (packet) return packet;
          }
        }
      }
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
    }
    return undefined;
  }

  /**
   * The parts of a box that may get as far as a rule and match it. They hold all that do, and past conditions or routing
   * rules perhaps more. They end early if the budget runs out.
   */
  *partsFor(rule: Rule, within: Box, budget: Budget, { samplesFirst, toLease }: PartOptions = {}): Generator<Box> {
    const real = withAxis(within, OUT, toLease ? single(CORE) : REAL_INTERFACES);
    const boxes = rule.maybe.flatMap((box) => (boxesOverlap(box, real) ? byFamily(intersectBoxes(box, real)) : []));
    const counts = ({ box }: Obstacle): boolean => !toLease || box[OUT] === ANY_INTERFACE;
    try {
      for (const box of samplesFirst ? [...boxes.map(everydayPart), ...boxes] : boxes) {
        this.#budget = budget;
        const start = { box, obstacles: this.#unrouted.near(box).filter(counts) };
        for (const attempt of this.#approaches(rule, start, this.#deciding)) {
          for (const part of this.#freeParts(attempt, new Set(), this.#deciding, samplesFirst)) {
            yield part;
            // The caller may have made another search meanwhile.
            this.#budget = budget;
          }
        }
      }
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
    }
  }

  reach(rule: Rule, budget: Budget): Reach {
    this.#budget = budget;
    const { set } = this.#placeOf(rule);
    if (!this.#mains.has(set) && !this.#isEntered(set) && !this.#gotos.has(set)) return { kind: "no-goto" };
    // A catch-all at the top covers all the rest, and no search is needed to see that.
    const first = this.#firsts.get(set);
    const isUnder = (box: Box): boolean => first?.sure.some((sure) => boxCovers(sure, box)) === true;
    if (
      first &&
      first !== rule &&
      !first.target &&
      this.#covering.has(first) &&
      rule.maybe.length > 0 &&
      rule.maybe.every(isUnder)
    ) {
      this.#covering.delete(rule);
      return { kind: "never", by: [first], needsRoutes: false };
    }
    try {
      if (this.#blame(rule, true, this.#covering, samplesOf(rule)) === undefined) return { kind: "reached" };
      const withRoutes = this.#blame(rule, true);
      if (!withRoutes) return { kind: "reached" };
      const byRules = this.#blame(rule, false);
      let by = byRules ?? withRoutes;
      for (const suspect of by.size > 1 && by.size <= MOST_TO_NARROW ? [...by].reverse() : []) {
        const others = new Set([...by].filter((other) => other !== suspect));
        by = this.#blame(rule, !byRules, others) ?? by;
      }
      if (byRules?.size) this.#covering.delete(rule);
      const inOrder = [...by].sort((a, b) => this.#placeOf(a).position - this.#placeOf(b).position);
      return { kind: "never", by: inOrder, needsRoutes: !byRules };
    } catch (error) {
      if (error instanceof OutOfBudget) return { kind: "undecided" };
      throw error;
    }
  }

  /** The rules that keep every packet from `rule`, or undefined if one gets through. */
  #blame(
    rule: Rule,
    withRoutes: boolean,
    among = this.#covering,
    boxes = rule.maybe.flatMap(byFamily),
  ): Set<Rule> | undefined {
    const blamed = new Set<Rule>();
    for (const box of boxes) {
      const real = intersectBoxes(box, withAxis(EVERYTHING, OUT, REAL_INTERFACES));
      const unrouted = withRoutes ? this.#unrouted.near(real) : [];
      for (const attempt of this.#approaches(rule, { box: real, obstacles: [...unrouted] }, among)) {
        if (this.#getsThrough(attempt, blamed, among)) return undefined;
      }
    }
    return blamed;
  }

  /** One attempt for each chain of Goto rules that leads to `rule`. */
  *#approaches(rule: Rule, { box, obstacles }: Attempt, among: Set<Rule>): Generator<Attempt> {
    if (isEmpty(box)) return;
    const { set } = this.#placeOf(rule);
    const ahead = obstacles.concat(this.#ahead(rule, box, among));
    if (this.#mains.has(set) || this.#isEntered(set)) yield { box, obstacles: ahead };
    for (const goto of this.#gotos.get(set) ?? []) {
      this.#spend(1);
      for (const door of goto.maybe)
        yield* this.#approaches(goto, { box: intersectBoxes(box, door), obstacles: ahead }, among);
    }
  }

  #ahead(rule: Rule, box: Box, among: Set<Rule>): Obstacle[] {
    const { set, position } = this.#placeOf(rule);
    const earlier = set.near(box, position);
    this.#spend(earlier.length + 1);
    const obstacles: Obstacle[] = [];
    for (const other of earlier) {
      for (const sure of other.sure)
        if (boxesOverlap(box, sure) && among.has(other)) obstacles.push({ box: sure, rule: other });
    }
    return obstacles;
  }

  #getsThrough(first: Attempt, blamed: Set<Rule>, among: Set<Rule>): Packet | undefined {
    const [part] = this.#freeParts(first, blamed, among, true);
    return part && cornerOf(part);
  }

  /** With `samplesFirst`, a packet that gets through comes before the cutting of its box. */
  *#freeParts(first: Attempt, blamed: Set<Rule>, among: Set<Rule>, samplesFirst = false): Generator<Box> {
    const returnsOf = ({ rule }: Obstacle): Rule[] => (rule?.target && this.#returns.get(rule.target)) || [];
    const blame = ({ rule }: Obstacle): void => {
      if (rule) blamed.add(rule);
    };
    const attempts = [first];
    for (let attempt = attempts.pop(); attempt; attempt = attempts.pop()) {
      const { box } = attempt;
      if (isEmpty(box)) continue;
      this.#spend(attempt.obstacles.length + weightOf(box));
      const obstacles = attempt.obstacles.filter((obstacle) => boxesOverlap(box, obstacle.box));
      if (obstacles.length === 0) {
        yield box;
        continue;
      }
      const corner = cornerOf(box);
      if (samplesFirst && !obstacles.some((obstacle) => boxHas(obstacle.box, corner))) yield boxOf(corner);

      this.#spend(4 * obstacles.length);
      const final = obstacles.filter((obstacle) => returnsOf(obstacle).length === 0);
      const whole = final.find((obstacle) => boxCovers(obstacle.box, box));
      const { rest, used } = trimBox(box, whole ? [whole] : final);
      if (used.length > 0) {
        used.forEach(blame);
        attempts.push({ box: rest, obstacles });
        continue;
      }
      const largest = largestOverlap(box, obstacles) as Obstacle;
      const others = obstacles.filter((obstacle) => obstacle !== largest);
      blame(largest);
      // A Goto takes the packets that no Return hands back.
      for (const back of returnsOf(largest)) {
        for (const door of back.maybe) {
          const returned = intersectBoxes(intersectBoxes(box, largest.box), door);
          if (!isEmpty(returned))
            attempts.push({ box: returned, obstacles: others.concat(this.#ahead(back, returned, among)) });
        }
      }
      for (const piece of subtractBox(box, largest.box)) attempts.push({ box: piece, obstacles: others });
    }
  }

  #placeOf(rule: Rule): { set: RuleSet; position: number } {
    return this.#places.get(rule) as { set: RuleSet; position: number };
  }

  #spend(steps: number): void {
    if (!this.#budget.spend(steps)) throw new OutOfBudget();
  }
}
