// `reach any`, sorted by the interfaces on which packets arrive and leave.

import { ALL_ADDRESSES, MULTICAST } from "../../sets/addresses.ts";
import { subtract } from "../../sets/ranges.ts";
import { Budget } from "../budget.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import type { Rule } from "../model/rule.ts";
import { CORE, cornerOf, IN } from "../space/boxes.ts";
import { judge } from "../trace/judge.ts";
import { nameOfRule } from "../traffic/lines.ts";
import { conditionIn } from "./allowances.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import { decidesIt, Explorer, type Found, SET_BUDGET } from "./explorer.ts";
import { allowedIn } from "./goals.ts";
import { placeCalled, servicesCalled } from "./names.ts";

export interface MatrixCell {
  from: string;
  /** The interface by which the packets leave, after translation. `core` is the firewall itself. */
  to: string;
  /** The indexes of the rules that let some packet through. */
  rules: string[];
  /** Those of them for which that depends, at least in part, on a condition or on the date. */
  conditional: string[];
  /** The objects that open the firewall's own ports, ahead of the rules. */
  own: string[];
}

export interface Matrix {
  /** A pair that has no cell passes nothing. */
  cells: MatrixCell[];
  /** False when the work budget ran out. What is listed is still true, but there may be more. */
  complete: boolean;
}

/** Stands for an interface that the file does not tell. */
const UNKNOWN = "(other)";

function exitsOf({ way, lease }: Found): readonly number[] {
  const { delivery } = way.outcomes[1];
  return lease && !delivery?.destination ? [CORE] : (delivery?.leavesBy ?? []);
}

/** One packet is quicker to try than a search, and most rules take the first. */
function decidesCorner(model: Model, rule: Rule, { box, lease, when }: Found): boolean {
  if (lease || when) return false;
  const [arrival, , source, destination, service, sourcePort] = cornerOf(box);
  const question = { source, destination, moment: model.now };
  return judge(model, {
    ...question,
    arrival: Number(arrival),
    service: Number(service),
    sourcePort: Number(sourcePort),
  }).every(({ outcomes, scan }) => outcomes === ALLOW && scan.decider === rule && scan.hits.length === 1);
}

export function matrixOf(model: Model): Matrix {
  const any = placeCalled(model, "word:any");
  const unicast = { ...any, addresses: subtract(ALL_ADDRESSES, MULTICAST) };
  const set = { sources: [any], destinations: [unicast], services: servicesCalled(model, "word:any") };
  const goal = allowedIn(model, set, "anywhere");
  const explorer = Explorer.of(model);
  const budget = new Budget(SET_BUDGET);
  const cells = new Map<string, MatrixCell>();

  /** The matches that are left of one, once the earlier rules have had theirs. */
  const reachedOf = ({ rule, ahead }: Candidate, match: Found): IteratorObject<Found> =>
    ahead.length === 0 || decidesCorner(model, rule, match)
      ? [match].values()
      : explorer
          .matches(goal, explorer.partsFor(rule, match, budget), budget, { byRule: true })
          .filter((found) => decidesIt(found, rule));

  const note = (rule: Rule, arrival: number, exit: number, found: Found): void => {
    const [from = UNKNOWN, to = UNKNOWN] = [arrival, exit].map((number) => model.numbers.names[number]);
    const cell = cells.get(`${from}\n${to}`) ?? { from, to, rules: [], conditional: [], own: [] };
    cells.set(`${from}\n${to}`, cell);
    const index = rule.entry.index ?? "";
    if (rule.builtIn) cell.own = [...new Set([...cell.own, nameOfRule(rule)])];
    else cell.rules.push(index);
    if (!rule.builtIn && (found.when || conditionIn(found, rule))) cell.conditional.push(index);
  };

  for (const candidate of candidatesOf(model, goal, budget)) {
    const { rule, areas, matchesIn } = candidate;
    const ways = matchesIn(areas).flatMap((match) => exitsOf(match).map((exit) => ({ match, exit })));
    for (const alike of Map.groupBy(ways, ({ match, exit }) => `${match.box[IN][0]} ${exit}`).values()) {
      const { match, exit } = alike[0] as (typeof ways)[number];
      const found = alike
        .values()
        .flatMap((way) => reachedOf(candidate, way.match))
        .find((each) => exitsOf(each).includes(exit));
      if (found) note(rule, Number(match.box[IN][0]), exit, found);
    }
  }
  return { cells: [...cells.values()], complete: budget.left >= 0 };
}
