import { has, NOTHING, overlaps, type Ranges, single, unite } from "../../sets/ranges.ts";
import { Budget } from "../budget.ts";
import { roamingInterfaces } from "../model/clients.ts";
import { leasingInterfaces } from "../model/leases.ts";
import type { Model } from "../model/model.ts";
import type { Rule, RuleSet } from "../model/rule.ts";
import type { References } from "../references.ts";
import { type Reach, ReachSearch } from "../search/reach-search.ts";
import { type Box, CORE, DESTINATION, IN, OUT } from "../space/boxes.ts";

/** One hard rule may use only this share of what is left, so that the others are still decided. */
const SHARE_OF_ONE_RULE = 1 / 4;

/** The work that one check may do for all its rules. */
export class SharedBudget {
  #left: number;

  constructor(steps = 50_000_000) {
    this.#left = steps;
  }

  forOneRule<Result>(work: (budget: Budget) => Result): Result {
    const share = Math.max(0, this.#left * SHARE_OF_ONE_RULE);
    const budget = new Budget(share);
    const result = work(budget);
    this.#left -= share - budget.left;
    return result;
  }
}

/** Which packets get as far as a rule. The checks share one, so that they agree on what is shadowed. */
export class Arrivals {
  readonly #search: ReachSearch;
  readonly #work: SharedBudget;
  readonly #reaches = new Map<Rule, Reach>();
  readonly #roaming: Ranges;
  /** What may be a leased address, where the search leaves that out because no rule is meant for one. */
  readonly #leased: Ranges;

  constructor(model: Model, references: () => References, steps: number | undefined) {
    const isEntered = ({ entry }: RuleSet): boolean =>
      entry !== undefined &&
      references()
        .to(entry)
        .some(({ kind }) => !kind);
    this.#search = new ReachSearch([model], isEntered);
    this.#work = new SharedBudget(steps);
    const vpns = roamingInterfaces(model.catalogue, model.resolver);
    this.#roaming = unite(vpns.map(({ name }) => single(model.numbers.of(name))));
    const isLeftOut = model.leaseBoxes.length === 0 && leasingInterfaces(model.catalogue).length > 0;
    this.#leased = isLeftOut ? model.resolver.outside : NOTHING;
  }

  reachOf(rule: Rule): Reach {
    const reach = this.#reaches.get(rule) ?? this.#work.forOneRule((budget) => this.#search.reach(rule, budget));
    this.#reaches.set(rule, reach);
    return reach;
  }

  isReached(rule: Rule): boolean {
    return this.reachOf(rule).kind === "reached";
  }

  /** False only if surely no packet of the box, which lies within the rule's own, gets to the rule. */
  mayReach(rule: Rule, box: Box, budget: Budget): boolean {
    // The routes do not tell which addresses a roaming client has.
    if (overlaps(box[IN], this.#roaming) || overlaps(box[OUT], this.#roaming)) return true;
    if (has(box[OUT], CORE) && overlaps(box[DESTINATION], this.#leased)) return true;
    // The search gives the parts for every exit of the rule.
    for (const part of this.#search.partsFor(rule, box, budget, { samplesFirst: true }))
      if (overlaps(part[OUT], box[OUT])) return true;
    return budget.left < 0;
  }
}
