// `reach any`, sorted by the interfaces on which packets arrive and leave.

import { ALL_ADDRESSES, holdsWholeFamily, MULTICAST } from "../../sets/addresses.ts";
import { has, intersect, subtract, unite } from "../../sets/ranges.ts";
import { Budget } from "../budget.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import type { Rule } from "../model/rule.ts";
import { CORE, cornerOf, DESTINATION, IN, OUT, withAxis } from "../space/boxes.ts";
import { judge } from "../trace/judge.ts";
import { nameOfRule } from "../traffic/lines.ts";
import type { Region } from "../traffic/suspects.ts";
import { conditionIn } from "./allowances.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import { decidesIt, Explorer, type Found, SET_BUDGET } from "./explorer.ts";
import { type Area, allowedIn } from "./goals.ts";
import { placeCalled, servicesCalled } from "./names.ts";

export interface MatrixCell {
  from: string;
  /** The interface by which the packets leave, after translation. `core` is the firewall itself. */
  to: string;
  /** The indexes of the rules that let some packet through. */
  rules: string[];
  /** The objects that open the firewall's own ports, ahead of the rules. */
  own: string[];
  /** Those of `rules` and `own` that may need a condition or a later date. Each of the others surely passes something. */
  conditional: string[];
}

export interface Matrix {
  /** A pair that has no cell passes no unicast packet. */
  cells: MatrixCell[];
  /** The conditions of the cells, such as `the routes that ospf imports`. */
  dependsOn: string[];
  /** False when the work budget ran out. What is listed is still true, but there may be more. */
  complete: boolean;
}

/** Stands for an interface that the file does not tell. */
const UNKNOWN = "(other)";

function exitsOf({ way, lease }: Found): readonly number[] {
  const { delivery } = way.outcomes[1];
  return lease && !delivery?.destination ? [CORE] : (delivery?.leavesBy ?? []);
}

function subjectOf(found: Found, rule: Rule): string | undefined {
  const to = found.way.outcomes[1].delivery?.destination?.to;
  // A destination that cannot be told gets a cell for every interface, though it lies behind one.
  const isAnywhere = to?.kind === "unknown" && holdsWholeFamily(to.among);
  return isAnywhere ? `where ${to.words} lies` : conditionIn(found, rule)?.doubt.subject;
}

/** Leaves out the destinations that no table routes to the rule's interface. With many VLANs, that is most of the work. */
function routedPart(area: Area, regions: readonly Region[]): Area {
  const { box, lease } = area;
  // A leased address is the firewall's own, wherever the routes would send it.
  if (lease || has(box[OUT], CORE)) return area;
  const routed = regions.flatMap(({ destinations, exits }) =>
    exits.some((exit) => has(box[OUT], exit)) ? [destinations] : [],
  );
  return { box: withAxis(box, DESTINATION, intersect(box[DESTINATION], unite(routed))) };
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
  const subjects = new Set<string>();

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
    const [list, name] = rule.builtIn ? [cell.own, nameOfRule(rule)] : [cell.rules, rule.entry.index ?? ""];
    const subject = subjectOf(found, rule);
    const isConditional = Boolean(found.when || subject);
    if (subject) subjects.add(subject);
    // One object may open several of the firewall's ports.
    if (!rule.builtIn || !list.includes(name)) {
      list.push(name);
      if (isConditional) cell.conditional.push(name);
    } else if (!isConditional) cell.conditional = cell.conditional.filter((each) => each !== name);
  };

  for (const candidate of candidatesOf(model, goal, budget)) {
    const { rule, areas, matchesIn } = candidate;
    const parts = areas.map((area) => routedPart(area, explorer.comparison.regions));
    const ways = matchesIn(parts).flatMap((match) => exitsOf(match).map((exit) => ({ match, exit })));
    for (const alike of Map.groupBy(ways, ({ match, exit }) => `${match.box[IN][0]} ${exit}`).values()) {
      const { match, exit } = alike[0] as (typeof ways)[number];
      const found = alike
        .values()
        .flatMap((way) => reachedOf(candidate, way.match))
        .find((each) => exitsOf(each).includes(exit));
      if (found) note(rule, Number(match.box[IN][0]), exit, found);
    }
  }
  return { cells: [...cells.values()], dependsOn: [...subjects], complete: budget.left >= 0 };
}
