import { longestRising } from "../../compare/match.ts";
import type { Rule } from "../model/rule.ts";
import { type Both, both } from "./both.ts";
import type { RuleKeys } from "./rule-keys.ts";

export interface Alignment {
  /** Rules that keep their place and what they do, but match other packets. */
  edited: [Rule, Rule][];
  /** Rules that were added, removed or moved. */
  unpaired: Both<Rule[]>;
  /** All that keep their place. */
  pairs: [Rule, Rule][];
}

/** Most changes leave both ends of a long list alone. */
export function align(before: readonly Rule[], after: readonly Rule[], keys: RuleKeys): Alignment {
  const shortest = Math.min(before.length, after.length);
  const pairAt = (at: number): [Rule, Rule] => [before.at(at) as Rule, after.at(at) as Rule];
  const ends: [Rule, Rule][] = [];
  while (ends.length < shortest && keys.areAlike(...pairAt(ends.length))) ends.push(pairAt(ends.length));
  const head = ends.length;
  while (ends.length < shortest && keys.areAlike(...pairAt(head - ends.length - 1)))
    ends.push(pairAt(head - ends.length - 1));
  const tail = ends.length - head;
  const middle = alignAll(before.slice(head, before.length - tail), after.slice(head, after.length - tail), keys);
  return { ...middle, pairs: ends.concat(middle.pairs) };
}

function alignAll(before: readonly Rule[], after: readonly Rule[], keys: RuleKeys): Alignment {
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
  pairBy((rule) => `${rule.entry.name} ${keys.effectOf(rule)}`);

  const paired = before.filter((rule) => partners.has(rule));
  const positions = paired.map((rule) => partners.get(rule) as number);
  const inOrder = new Set(longestRising(positions));
  const pairs = paired.flatMap((rule, at): [Rule, Rule][] =>
    inOrder.has(at) ? [[rule, after[positions[at] as number] as Rule]] : [],
  );
  const kept = new Set(pairs.flat());
  return {
    edited: pairs.filter(([old, current]) => keys.of(old) !== keys.of(current)),
    unpaired: both([before, after], (rules) => rules.filter((rule) => !kept.has(rule))),
    pairs,
  };
}
