// Where a new rule may go, the tidiest place first.

import type { Entry } from "../../policy/model/catalogue.ts";
import { internetLines } from "../../policy/model/internet.ts";
import type { Model } from "../../policy/model/model.ts";
import type { Rule } from "../../policy/model/rule.ts";
import { covers, has, type Ranges, single, unite } from "../../sets/ranges.ts";
import type { Position } from "../draft.ts";
import { isWritten } from "./deciders.ts";
import type { Part } from "./parts.ts";

function outermost(entry: Entry): Entry {
  return entry.parent?.index === undefined ? entry : outermost(entry.parent);
}

/** A SAT rule stays next to the rule that lets its packets in. */
function withItsTranslations(rules: readonly Rule[], at: number): Rule {
  return rules[at - 1]?.action === "translate" ? withItsTranslations(rules, at - 1) : (rules[at] as Rule);
}

/** It does the same, between the same interfaces. The last one that shares more of them is the nearest. */
function nearestKin(
  rules: readonly Rule[],
  action: Rule["action"],
  { from, to, leavesByLine }: Part,
  lines: readonly number[],
): Rule | undefined {
  const isAlike = (interfaces: number[] | undefined, { sure }: { sure: Ranges }): boolean =>
    interfaces !== undefined && unite(interfaces.map(single)).join() === sure.join();
  const alike = rules.filter((rule) => rule.action === action);
  const sameSource = alike.filter(({ filter }) =>
    from.interfaces ? isAlike(from.interfaces, filter.inInterface) : covers(filter.source.sure, from.addresses ?? []),
  );
  const hasSameExit = ({ filter }: Rule): boolean => isAlike(to.interfaces, filter.outInterface);
  // Sites keep their rules for the internet apart from the inner ones.
  const goesSameWay = ({ filter }: Rule): boolean =>
    lines.some((line) => has(filter.outInterface.sure, line)) === leavesByLine;
  const near = action === "allow" ? (sameSource.findLast(goesSameWay) ?? alike.findLast(hasSameExit)) : undefined;
  const kin = sameSource.findLast(hasSameExit) ?? near ?? sameSource.at(-1);
  return kin ?? (action === "deny" ? alike.at(-1) : undefined);
}

/** `first` is the first rule that the new one must come before, and `kept` are those that it must not. */
export function positionsFor(
  model: Model,
  action: "allow" | "deny",
  part: Part,
  first: Rule | undefined,
  kept: readonly Rule[],
): Position[] {
  const { main, sets } = model;
  const rules = main.rules.filter(isWritten);
  const set = sets.find((each) => first && each.rules.includes(first));
  const limit = !first ? rules.length : set === main ? rules.indexOf(first) : rules.findIndex(({ target }) => target);
  const ahead = rules.slice(0, Math.max(limit, 0));
  const kin = nearestKin(
    ahead.slice(ahead.findLastIndex((rule) => kept.includes(rule)) + 1),
    action,
    part,
    internetLines(model),
  );
  const beside: Position[] = kin ? [{ after: kin.entry }] : [];
  if (!first || !rules[limit]) return [...beside, "end"];
  const { entry } = withItsTranslations(rules, limit);
  const inside: Position = { before: set === main ? entry : first.entry };
  const outside: Position = { before: outermost(entry) };
  // A folder that begins with a deny is likely to be one of denies.
  const startsFolder = action === "allow" && entry.position === 1 && set === main;
  return [...beside, ...(startsFolder ? [outside] : [inside, outside])];
}
