import { type Box, boxHas, NO_ROUTE, OUT, type Packet } from "../space/boxes.ts";
import type { Entry } from "./catalogue.ts";
import { conditionOf } from "./conditions.ts";
import { ALLOW, DENY, EITHER, type Outcomes, RETURN } from "./outcomes.ts";
import type { Action, Rule, RuleSet } from "./rule.ts";

/** A rule that the packet may match. */
export interface Hit {
  rule: Rule;
  isSure: boolean;
  /** What follows if it does. None, for a rule after which the scan goes on. */
  outcomes: Outcomes;
}

export interface Scan {
  packet: Packet;
  outcomes: Outcomes;
  hits: Hit[];
  /** The rule that ends the scan if no doubtful one does. Without one, the packet falls off `lastSet`. */
  decider: Rule | undefined;
  lastSet: RuleSet;
}

const OUTCOMES: Record<Action, Outcomes> = {
  allow: ALLOW,
  deny: DENY,
  either: EITHER,
  return: RETURN,
  translate: 0,
  goto: 0,
};

/** Takes one packet through the rules. At a rule that only may match, it goes both ways. */
export function scan(main: RuleSet, packet: Packet, rulesOf: (set: RuleSet) => readonly Rule[]): Scan {
  const hits: Hit[] = [];
  if (packet[OUT] === NO_ROUTE) return { packet, outcomes: DENY, hits, decider: undefined, lastSet: main };
  const holds = (box: Box): boolean => boxHas(box, packet);
  type Ending = Pick<Scan, "outcomes" | "decider" | "lastSet">;
  const endings = new Map<RuleSet, Ending>();

  const walk = (set: RuleSet): Ending => {
    let outcomes = 0;
    const failed: string[] = [];
    let overruled: Entry | undefined;
    for (const rule of rulesOf(set)) {
      if (rule.entry === overruled || !rule.maybe.some(holds)) continue;
      overruled = rule.overrules ?? overruled;
      const hit = { rule, isSure: rule.sure.some(holds), outcomes: OUTCOMES[rule.action] };
      if (!hit.isSure && rule.action !== "either") {
        // The scan got past an earlier rule with this condition, so the condition does not hold.
        const { key } = conditionOf(rule, packet);
        if (failed.includes(key)) continue;
        if (hit.outcomes) failed.push(key);
      }
      hits.push(hit);
      if (rule.target) {
        const inner = endings.get(rule.target) ?? walk(rule.target);
        endings.set(rule.target, inner);
        hit.outcomes = inner.outcomes & ~RETURN;
        outcomes |= hit.outcomes;
        if (hit.isSure && !(inner.outcomes & RETURN)) return { ...inner, outcomes };
      } else {
        outcomes |= hit.outcomes;
        if (hit.isSure && hit.outcomes) return { outcomes, decider: rule, lastSet: set };
      }
    }
    return { outcomes: outcomes | DENY, decider: undefined, lastSet: set };
  };
  const { outcomes, decider, lastSet } = walk(main);
  return { packet, outcomes, hits, decider, lastSet };
}
