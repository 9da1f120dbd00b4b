import { intersect, numbersIn, type Ranges, single, subtract } from "../../sets/ranges.ts";
import type { Budget } from "../budget.ts";
import type { Admitted } from "../model/admission.ts";
import type { Entry } from "../model/catalogue.ts";
import { basisOf } from "../model/inspection.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY, EITHER, type Outcomes } from "../model/outcomes.ts";
import type { Rule } from "../model/rule.ts";
import {
  type Box,
  DESTINATION,
  IN,
  mergeBoxes,
  SERVICE,
  SOURCE,
  SOURCE_PORT,
  weightOf,
  withAxis,
} from "../space/boxes.ts";
import { type Both, both } from "./both.ts";
import { type Difference, differencesOf } from "./differences.ts";
import type { Cell } from "./partition.ts";
import type { Outcome } from "./transitions.ts";

/** Packets from one interface whose outcome differs in the same way. */
export interface Shift extends Difference, Pick<Cell, "when" | "lease"> {
  /** The rule to name. */
  rule: Rule | undefined;
  box: Box;
  /** Only a change of the routes or Access rules lets the sources in, or stops them. */
  isOfSources: boolean;
}

/** Gives each object a number, to make keys of. */
export function numbering(): (object: object | undefined) => number {
  const numbers = new Map<object | undefined, number>();
  return (object) => numbers.get(object) ?? numbers.set(object, numbers.size).size - 1;
}

/** Adds the Access rules and the reverse-path check to the cells, and keeps the packets whose outcome changes. */
export function shiftsOf(cells: Cell[], models: Both<Model>, changed: ReadonlySet<Entry>, budget: Budget): Shift[] {
  const numberOf = numbering();
  const outcomeKey = ({ rule, place, treatments }: Outcome): string =>
    `${numberOf(rule?.entry)} ${place} ${basisOf(treatments)}`;
  const alike = Map.groupBy(cells, ({ transitions, returnTables, when, lease }) => {
    const keys = transitions.map(
      ({ outcomes, holding }) => `${outcomes.map(outcomeKey)} ${holding.map(({ basis }) => basis)}`,
    );
    return `${keys.join("\n")} ${returnTables.map((side) => side.map(numberOf)).join("|")} ${when} ${lease}`;
  });

  const shifts: Shift[] = [];
  for (const group of alike.values()) {
    const { transitions, returnTables, when, lease } = group[0] as Cell;
    // A second line also brings packets while the first is up, and it takes a table of its own to let those in.
    const [wayBack, newWayBack] = both(returnTables, (tables) => tables.map(({ name }) => name).join());
    const known = new Map<number, Difference[]>();
    const boxes = mergeBoxes(
      group.map(({ box }) => box),
      [DESTINATION, SERVICE, SOURCE_PORT, SOURCE, IN],
    );
    for (const whole of boxes) {
      for (const arrival of numbersIn(whole[IN])) {
        if (!budget.spend(20 * weightOf(whole))) break;
        const admitted = both(models, ({ admission }, side) =>
          wayBack === newWayBack
            ? admission.whileUp(arrival, returnTables[side])
            : admission.on(arrival, returnTables[side]),
        );
        for (const [old, wider] of byAdmission(whole[SOURCE], admitted[0])) {
          for (const [current, sources] of byAdmission(wider, admitted[1])) {
            const differences = known.get(old * 4 + current) ?? differencesOf(transitions, [old, current]);
            known.set(old * 4 + current, differences);
            const box = withAxis(withAxis(whole, IN, single(arrival)), SOURCE, sources);
            for (const difference of differences)
              shifts.push({
                ...difference,
                rule: culpritOf(difference, changed),
                box,
                when,
                lease,
                isOfSources: old !== current,
              });
          }
        }
      }
    }
  }
  return shifts;
}

export function byAdmission(sources: Ranges, { passed, dropped }: Admitted): [Outcomes, Ranges][] {
  const possible = intersect(sources, passed);
  const parts: [Outcomes, Ranges][] = [
    [ALLOW, subtract(possible, dropped)],
    [EITHER, intersect(possible, dropped)],
    [DENY, subtract(sources, passed)],
  ];
  return parts.filter(([, ranges]) => ranges.length > 0);
}

/** The rule that now decides. For closed traffic it is the one that allowed it, unless a change brought the denial. */
function culpritOf({ kind, outcomes: [old, current] }: Difference, changed: ReadonlySet<Entry>): Rule | undefined {
  if (kind === "redirects") return current.delivery?.destination?.rule ?? current.rule;
  if (kind !== "closes" && kind !== "may-close") return current.rule ?? old.rule;
  const isChanged = (rule: Rule | undefined): boolean =>
    rule !== undefined && rule.builtIn !== "no-route" && changed.has(rule.entry);
  const isNewDenial = isChanged(current.rule) && !isChanged(old.rule) && !old.rule?.builtIn;
  return isNewDenial ? current.rule : (old.rule ?? current.rule);
}
