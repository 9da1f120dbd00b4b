import { intersect, numbersIn, type Ranges, single, subtract } from "../../sets/ranges.ts";
import type { Budget } from "../budget.ts";
import type { Admitted } from "../model/admission.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, afterAdmission, DENY, EITHER, type Outcomes } from "../model/outcomes.ts";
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
import type { Cell } from "./partition.ts";
import { type Both, both } from "./suspects.ts";

export type Direction = "opens" | "closes" | "unknown";

/** Packets from one interface whose verdict moves the same way, for the same rule. */
export interface Shift {
  direction: Direction;
  rule: Rule | undefined;
  when: string;
  box: Box;
}

/** Adds the Access rules and the reverse-path check to the cells, and keeps the packets whose verdict changes. */
export function shiftsOf(cells: Cell[], models: Both<Model>, changed: ReadonlySet<Rule>, budget: Budget): Shift[] {
  const numbers = new Map<Rule | undefined, number>();
  const numberOf = (rule: Rule | undefined): number => numbers.get(rule) ?? numbers.set(rule, numbers.size).size - 1;
  const labelled = cells.map((cell) => ({ cell, rules: culpritsOf(cell, changed) }));
  const alike = Map.groupBy(labelled, ({ cell, rules }) => {
    const tables = cell.returnTables.map((side) => side.map(({ name }) => name)).join("|");
    return `${cell.outcomes} ${tables} ${cell.isSame} ${cell.when} ${Object.values(rules).map(numberOf)}`;
  });

  const shifts: Shift[] = [];
  for (const group of alike.values()) {
    const { cell, rules } = group[0] as (typeof group)[number];
    for (const box of mergeBoxes(
      group.map((each) => each.cell.box),
      [DESTINATION, SERVICE, SOURCE_PORT, SOURCE, IN],
    )) {
      for (const arrival of numbersIn(box[IN])) {
        if (!budget.spend(20 * weightOf(box))) break;
        const admitted = both(models, ({ admission }, side) => admission.on(arrival, cell.returnTables[side]));
        for (const [old, wider] of byAdmission(box[SOURCE], admitted[0])) {
          for (const [current, sources] of byAdmission(wider, admitted[1])) {
            const direction = directionOf(cell, [old, current]);
            if (!direction) continue;
            shifts.push({
              direction,
              rule: rules[direction],
              when: cell.when,
              box: withAxis(withAxis(box, IN, single(arrival)), SOURCE, sources),
            });
          }
        }
      }
    }
  }
  return [
    ...Map.groupBy(shifts, ({ direction, rule, when }) => `${direction} ${numberOf(rule)} ${when}`).values(),
  ].flatMap((group) =>
    mergeBoxes(
      group.map(({ box }) => box),
      [SOURCE, DESTINATION, SERVICE, SOURCE_PORT],
    ).map((box) => ({ ...(group[0] as Shift), box })),
  );
}

function byAdmission(sources: Ranges, { passed, dropped }: Admitted): [Outcomes, Ranges][] {
  const possible = intersect(sources, passed);
  const parts: [Outcomes, Ranges][] = [
    [ALLOW, subtract(possible, dropped)],
    [EITHER, intersect(possible, dropped)],
    [DENY, subtract(sources, passed)],
  ];
  return parts.filter(([, ranges]) => ranges.length > 0);
}

function directionOf({ outcomes, isSame }: Cell, admission: Both<Outcomes>): Direction | undefined {
  const scansAlike = isSame || (outcomes[0] === outcomes[1] && outcomes[0] !== EITHER);
  if (scansAlike && admission[0] === admission[1]) return undefined;
  const [old, current] = both(admission, (admitted, side) => afterAdmission(admitted, outcomes[side]));
  if (old === EITHER || current === EITHER) return "unknown";
  return old === current ? undefined : current === ALLOW ? "opens" : "closes";
}

function culpritsOf({ scans }: Cell, changed: ReadonlySet<Rule>): Record<Direction, Rule | undefined> {
  const [old, current] = both(scans, ([first]) => first?.decider);
  const hits = [...scans[1], ...scans[0]].flatMap((scan) => scan.hits);
  const doubted = hits.find(({ rule }) => changed.has(rule)) ?? hits.find(({ isSure }) => !isSure);
  return {
    opens: current,
    closes: current?.action === "deny" && changed.has(current) ? current : old,
    unknown: doubted?.rule ?? current ?? old,
  };
}
