import { longestRising } from "../../compare/match.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import type { Box } from "../space/boxes.ts";
import { SetNumbers } from "../space/set-numbers.ts";

/** Gives rules that do the same to the same packets the same key, whatever they and their objects are called. */
export class RuleKeys {
  readonly #sets = new SetNumbers();
  readonly #numbers = new Map<string, number>();
  readonly #keys = new Map<Rule, number>();

  of(rule: Rule): number {
    let key = this.#keys.get(rule);
    if (key === undefined) {
      key = this.#number(
        `${effectOf(rule)}|${this.#boxes((rule.timed?.whenOn ?? rule).sure)}|${this.#boxes(rule.maybe)}`,
      );
      this.#keys.set(rule, key);
    }
    return key;
  }

  #boxes(boxes: readonly Box[]): string {
    let text = "";
    for (const box of boxes) for (const ranges of box) text += `${this.#sets.of(ranges)},`;
    return text;
  }

  #number(text: string): number {
    const number = this.#numbers.get(text) ?? this.#numbers.size;
    this.#numbers.set(text, number);
    return number;
  }
}

function effectOf(rule: Rule): string {
  const bases = doubtsOfRule(rule).map(({ basis }) => basis);
  return `${rule.action} ${rule.target?.name} ${rule.effect} ${bases.sort()}`;
}

export interface Alignment {
  /** Rules that keep their place and what they do, but match other packets. */
  edited: [Rule, Rule][];
  /** Rules that were added, removed or moved. */
  unpaired: Rule[];
}

export function align(before: readonly Rule[], after: readonly Rule[], keys: RuleKeys): Alignment {
  const partners = new Map<Rule, number>();
  const taken = new Set<number>();
  const pairBy = (keyOf: (rule: Rule) => string | number): void => {
    const free = [...after.keys()].filter((position) => !taken.has(position));
    const queues = Map.groupBy(free.reverse(), (position) => keyOf(after[position] as Rule));
    for (const rule of before) {
      const position = partners.has(rule) ? undefined : queues.get(keyOf(rule))?.pop();
      if (position === undefined) continue;
      partners.set(rule, position);
      taken.add(position);
    }
  };
  pairBy((rule) => keys.of(rule));
  pairBy((rule) => `${rule.entry.name} ${effectOf(rule)}`);

  const paired = before.filter((rule) => partners.has(rule));
  const positions = paired.map((rule) => partners.get(rule) as number);
  const inOrder = new Set(longestRising(positions));
  const pairs = paired.flatMap((rule, at): [Rule, Rule][] =>
    inOrder.has(at) ? [[rule, after[positions[at] as number] as Rule]] : [],
  );
  const kept = new Set(pairs.flat());
  return {
    edited: pairs.filter(([old, current]) => keys.of(old) !== keys.of(current)),
    unpaired: [...before, ...after].filter((rule) => !kept.has(rule)),
  };
}
