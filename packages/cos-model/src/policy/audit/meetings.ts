import type { Budget } from "../budget.ts";
import type { Rule, RuleSet } from "../model/rule.ts";
import { type Box, boxesOverlap, intersectBoxes, subtractBox, weightOf } from "../space/boxes.ts";

/** Packets that may match a rule. Without a rule, they got past the last one, or the budget ran out. */
export interface Meeting {
  box: Box;
  rule?: Rule;
}

/** Takes a box past some rules in order. `takenBy` gives the packets that go no further than a rule. */
export function* meetingsOf(
  start: Box,
  rules: readonly Rule[],
  takenBy: (rule: Rule) => readonly Box[],
  budget: Budget,
): Generator<Meeting> {
  const open = [{ box: start, from: 0 }];
  for (let next = open.pop(); next; next = open.pop()) {
    const { box, from } = next;
    const meets = (other: Box): boolean => boxesOverlap(box, other);
    let at = from;
    while (at < rules.length && !rules[at]?.maybe.some(meets)) at++;
    const rule = rules[at];
    if (!budget.spend(at - from + weightOf(box)) || !rule) {
      yield { box };
      continue;
    }
    for (const met of rule.maybe.filter(meets)) yield { box: intersectBoxes(box, met), rule };
    let rest = [box];
    for (const taken of takenBy(rule)) rest = rest.flatMap((piece) => subtractBox(piece, taken));
    for (const piece of rest) open.push({ box: piece, from: at + 1 });
  }
}

/** The administrator's rules of one set, by their order. */
export class Neighbours {
  readonly #set: RuleSet;
  readonly #positions: Map<Rule, number>;

  constructor(set: RuleSet) {
    this.#set = set;
    this.#positions = new Map(set.rules.map((rule, position) => [rule, position]));
  }

  /** Those that may match a part of the box, and perhaps a few more. */
  before(rule: Rule, box: Box): Rule[] {
    return this.#set.near(box, this.#positionOf(rule)).filter(({ builtIn }) => !builtIn);
  }

  after(rule: Rule, box: Box): Rule[] {
    const position = this.#positionOf(rule);
    return this.#set.near(box).filter((other) => !other.builtIn && this.#positionOf(other) > position);
  }

  inOrder(rules: Iterable<Rule>): Rule[] {
    return [...rules].sort((a, b) => this.#positionOf(a) - this.#positionOf(b));
  }

  #positionOf(rule: Rule): number {
    return this.#positions.get(rule) as number;
  }
}
