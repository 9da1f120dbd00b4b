import { formatPath } from "../../tree/path.ts";
import { ModelError } from "../../tree/tree.ts";
import { Budget } from "../budget.ts";
import { formatFlow } from "../flow.ts";
import type { Model } from "../model/model.ts";
import type { Rule } from "../model/rule.ts";
import { momentOf } from "../model/schedules.ts";
import { boxCovers } from "../space/boxes.ts";
import { both } from "../traffic/both.ts";
import { nameOfRule } from "../traffic/lines.ts";
import type { FlowSet, Published, Trace, TraceOptions } from "../types.ts";
import { sentence } from "../words.ts";
import { allowancesOf } from "./allowances.ts";
import { type Example, exampleIn } from "./example.ts";
import { Explorer, type Found, SET_BUDGET } from "./explorer.ts";
import { allowedIn, deniedIn, type Goal } from "./goals.ts";
import type { PacketSet } from "./packet-set.ts";

/** An unknown packet settles that the set is not all of one verdict. The search for a surer one may take this much. */
const AFTER_UNKNOWN = 1_000_000;
const MOST_RULES_NAMED = 4;

export function refuseEmpty({ direct }: Goal, flow: FlowSet): void {
  if (direct.length > 0) return;
  const why = "Its source and destination must be of one IP version, and an interface needs addresses behind it.";
  throw new ModelError(`${formatFlow(flow)} holds no packet. ${why}`);
}

/** Examples with the verdict that the goal wants, each by another rule, and one that is unknown if that is met. */
function examplesFor(
  model: Model,
  goal: Goal,
  options: TraceOptions & { inInterface: string | undefined },
  most: number,
): { found: Example[]; isComplete: boolean } {
  const explorer = Explorer.of(model);
  const focus = {
    moment: options.at ? momentOf(options.at, true) : model.now,
    mayBeDown: options.inInterface !== undefined,
  };
  const wanted = goal.wants === "allowed" ? "allow" : "deny";
  const budget = new Budget(SET_BUDGET);
  const found = new Map<string, Example>();
  for (const area of goal.areas) {
    for (const parts of explorer.candidates(goal, area, budget)) {
      for (const match of explorer.matches(goal, parts, budget, focus)) {
        const example = exampleIn(model, match, options, match.lease !== undefined && goal.holdsLease(match.lease));
        const key = example.verdict === wanted ? JSON.stringify(example.path ?? example.cause) : example.verdict;
        if (key === "unknown" && !found.has(key)) budget.spend(Math.max(0, budget.left - AFTER_UNKNOWN));
        if (!found.has(key)) found.set(key, example);
        if (example.verdict === wanted) break;
      }
      const sure = [...found.values()].filter(({ verdict }) => verdict === wanted);
      if (sure.length >= most) return { found: [...found.values()], isComplete: false };
    }
  }
  return { found: [...found.values()], isComplete: budget.left >= 0 };
}

const OPEN_ENDS = { rule: null, inInterface: null, outInterface: null, leavesBy: null, nearMisses: [] };

function verdictOfSet(model: Model, flow: FlowSet, set: PacketSet, { at }: TraceOptions): Trace {
  const goals = [allowedIn(model, set, "named"), deniedIn(model, set)] as const;
  refuseEmpty(goals[0], flow);
  const [allowed, denied] = both(goals, (goal) =>
    examplesFor(model, goal, { at, inInterface: flow.inInterface }, MOST_RULES_NAMED + 1),
  );
  const all = [...allowed.found, ...denied.found];
  const examples = (["allow", "deny", "unknown"] as const).flatMap(
    (verdict) => all.find((each) => each.verdict === verdict) ?? [],
  );
  const [first, second] = examples;
  if (second) {
    const words = { allow: "allowed", deny: "denied", unknown: "unknown", partly: "" };
    const reason = sentence(
      `Some packets are ${examples.map(({ verdict }) => words[verdict]).join(", and some are ")}`,
    );
    return { verdict: "partly", ...OPEN_ENDS, cause: "several", reason, examples };
  }
  if (first?.verdict === "unknown")
    return {
      verdict: "unknown",
      ...OPEN_ENDS,
      cause: first.cause,
      reason: "No packet was found whose verdict is sure.",
      examples,
    };
  const [own, other] = first?.verdict === "allow" ? [allowed, denied] : [denied, allowed];
  if (!first && other.isComplete && own.isComplete)
    return {
      verdict: "deny",
      ...OPEN_ENDS,
      cause: "vpn",
      reason: "Only the firewall's own servers answer there, and they are no part of a network.",
    };
  if (!first || !other.isComplete) {
    const reason = "The work budget ran out before every packet was judged. Ask about fewer.";
    return { verdict: "unknown", ...OPEN_ENDS, cause: "too-large", reason, examples };
  }
  const deciders = own.found.map(({ path, cause }) =>
    path ? formatPath(path) : cause === "no-rule" ? "the lack of a rule" : "the routes",
  );
  const isOne = own.isComplete && own.found.length === 1;
  const by = `${[...new Set(deciders)].slice(0, MOST_RULES_NAMED).join(", ")}${own.isComplete ? "" : " and others"}`;
  return {
    verdict: first.verdict,
    ...OPEN_ENDS,
    ...(isOne && { rule: first.rule, path: first.path, index: first.index }),
    cause: isOne ? first.cause : "several",
    reason: sentence(`Every packet is ${first.verdict === "allow" ? "allowed" : "denied"}, by ${by}`),
    examples,
  };
}

/** How the set's sources get into it by a translation, although they send elsewhere. */
function publishedInto(model: Model, set: PacketSet): Published[] {
  const goal = allowedIn(model, set, "named", "exactly");
  const isSentElsewhere = (found: Found): boolean =>
    found.way.outcomes[1].delivery?.destination !== undefined &&
    (found.lease === undefined
      ? !goal.direct.some(({ box }) => boxCovers(box, found.box))
      : !goal.holdsLease(found.lease));
  const { allowances } = allowancesOf(model, { ...goal, areas: goal.areas.slice(goal.direct.length) });
  const ways = allowances.flatMap(({ sample, condition }): [string, Published][] => {
    if (!isSentElsewhere(sample)) return [];
    const rule = nameOfRule(sample.way.outcomes[1].delivery?.destination?.rule as Rule);
    return [
      [
        rule,
        { flow: exampleIn(model, sample, {}).flow, rule, verdict: condition || sample.when ? "unknown" : "allow" },
      ],
    ];
  });
  return [...new Map(ways).values()];
}

/** `allow` or `deny` only if that is true of every packet. */
export function traceSet(model: Model, flow: FlowSet, set: PacketSet, options: TraceOptions): Trace {
  const trace = verdictOfSet(model, flow, set, options);
  const published = trace.verdict === "allow" ? [] : publishedInto(model, set);
  return published.length > 0 ? { ...trace, published } : trace;
}
