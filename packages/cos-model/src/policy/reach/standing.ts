// Standing rules: the lines that no change may break.

import { type Configuration, ModelError } from "../../tree/tree.ts";
import { type ExpectedFlow, formatExpected } from "../expectations.ts";
import { Catalogue } from "../model/catalogue.ts";
import { InterfaceNumbers } from "../model/interface-numbers.ts";
import { compileModel } from "../model/model.ts";
import { momentOf } from "../model/schedules.ts";
import { BoxIndex } from "../space/box-index.ts";
import { both } from "../traffic/both.ts";
import { type Comparison, comparisonOf } from "../traffic/comparison.ts";
import { attempt, type Counterexample } from "./lines.ts";
import { type NarrowedName, setsOf } from "./meanings.ts";
import { findNewBreak } from "./new-break.ts";

/** A line that a change would break, or that cannot be checked. */
export interface Breach extends Counterexample {
  line: number | undefined;
  /** The line's text. */
  rule: string;
}

export interface StandingCheck {
  breaches: Breach[];
  narrowedNames: NarrowedName[];
}

export function describeBreach({ line, rule, packet, reason }: Breach): string {
  return `Line ${line}, ${rule}: ${packet ? `broken by ${packet}` : "cannot be checked"}. ${reason}`;
}

export function checkLines(comparison: Comparison, lines: readonly ExpectedFlow[]): StandingCheck {
  const suspects = new BoxIndex(comparison.suspects, ({ box }) => [box]);
  const narrowedNames: NarrowedName[] = [];
  const breaches = lines.flatMap((line) => {
    const found = attempt(() =>
      findNewBreak(comparison, suspects, line, setsOf(comparison.models, line, narrowedNames)),
    );
    const shown: Counterexample | undefined =
      found instanceof ModelError ? { verdict: "unknown", reason: found.message } : found;
    return shown ? { line: line.line, rule: formatExpected(line), ...shown } : [];
  });
  return { breaches, narrowedNames };
}

/** What a change would do to the standing rules. */
export function checkStandingRules(
  before: Configuration,
  after: Configuration,
  lines: readonly ExpectedFlow[],
  { now }: { now?: Date } = {},
): StandingCheck {
  const numbers = new InterfaceNumbers();
  const models = both([before, after], (each) =>
    compileModel(new Catalogue(each), numbers, now && momentOf(now, false)),
  );
  return checkLines(comparisonOf(models), lines);
}
