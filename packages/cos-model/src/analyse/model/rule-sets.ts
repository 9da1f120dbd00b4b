import { definitionOf, RULE_TYPES, textOf } from "../../schema.ts";
import { ModelError } from "../../tree.ts";
import { mention } from "../mention.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";
import { loopError } from "./members.ts";
import type { Resolver } from "./resolver.ts";
import { type Action, createRule, filterOf, type Rule, RuleSet } from "./rule.ts";

const MOST_NESTED_GOTOS = 100;

const ACTIONS = new Map<string, Action>(
  Object.entries({
    allow: "allow",
    nat: "allow",
    fwdfast: "allow",
    deny: "deny",
    drop: "deny",
    reject: "deny",
    sat: "translate",
    slb_sat: "translate",
    multiplex_sat: "translate",
    goto: "goto",
    return: "return",
  } as const),
);
const ACTION_OF_TYPE = new Map([
  ["GotoRule", "goto"],
  ["ReturnRule", "return"],
  ["SLBPolicy", "allow"],
  ["MulticastPolicy", "allow"],
]);
/** How a load balancer picks a server, which does not bear on what matches. */
const BALANCING = /^SLB/;
/** These have a rule's filter, but are lists of their own that do not decide whether a connection opens. */
const OTHER_LISTS = /^(?:Pipe|IDP|Threshold|UserAuth|DynamicRouting|IGMP)/;

export interface Rules {
  main: RuleSet;
  /** `main` first. */
  sets: RuleSet[];
  /** The disabled rules of each set, which only explain a near miss. */
  disabled: Map<Entry, RuleSet>;
}

export function compileRules(catalogue: Catalogue, resolver: Resolver, builtIn: readonly Rule[]): Rules {
  const main = new RuleSet();
  for (const rule of builtIn) main.rules.push(rule);
  const others = new Map(catalogue.ofType(/^IPRuleSet$/).map((entry) => [entry, new RuleSet(entry)]));
  const disabled = new Map<Entry, RuleSet>();
  for (const entry of catalogue.entries) {
    if (!isRule(entry)) continue;
    let holder = entry.parent;
    while (holder?.object.type === "IPRuleFolder") holder = holder.parent;
    const set = holder ? others.get(holder) : main;
    if (!set) continue;
    if (entry.off) disabled.set(entry, set);
    else set.rules.push(compileRule(entry, set === main, catalogue, resolver, others));
  }
  const sets = [main, ...others.values()];
  checkGotos(sets);
  return { main, sets, disabled };
}

function isRule({ object: { type, properties }, parent }: Entry): boolean {
  if (RULE_TYPES.has(type)) return type !== "IPRuleFolder";
  if (definitionOf(type) || type === "CommentGroup") return false;
  if (parent) return /^IPRule(?:Set|Folder)$/.test(parent.object.type);
  return /(?:Policy|Rule)$/.test(type) && "SourceInterface" in properties && !OTHER_LISTS.test(type);
}

function compileRule(
  entry: Entry,
  isInMain: boolean,
  catalogue: Catalogue,
  resolver: Resolver,
  sets: Map<Entry, RuleSet>,
): Rule {
  const { object } = entry;
  const conditions = conditionsOf(entry, catalogue);
  const word = ACTION_OF_TYPE.get(object.type) ?? textOf(object, "Action") ?? "";
  let action = (definitionOf(object.type) && ACTIONS.get(word.toLowerCase())) || "either";
  let target: RuleSet | undefined;
  if (action === "goto") {
    const name = textOf(object, "RuleSet") ?? "";
    const found = catalogue.find("rule-set", name);
    target = found && !found.off ? sets.get(found) : undefined;
    if (!target) {
      action = "either";
      conditions.push(doubt("undefined-name", `the rule set ${name}, which is missing or disabled`));
    }
  } else if (action === "either" || (action === "return" && isInMain)) {
    action = "either";
    conditions.push(doubt("unknown-property", `what ${mention(entry)} does`, `${object.type} ${word}`));
  } else if (action === "allow" && conditions.some(mayBlock)) action = "either";
  const rule = createRule(entry, action, filterOf(entry, resolver), conditions);
  if (target) rule.target = target;
  return rule;
}

/** A schedule only narrows a rule. Application control, or a property that we do not know, may also make it block. */
function mayBlock({ kind, basis }: Doubt): boolean {
  return kind === "unknown-property" || basis.startsWith("application AppControl");
}

function conditionsOf(entry: Entry, catalogue: Catalogue): Doubt[] {
  const conditions = doubtsOf(entry, BALANCING);
  const name = textOf(entry.object, "Schedule");
  if (name !== undefined) {
    const schedule = catalogue.find("schedule", name);
    conditions.push(doubt("schedule", `the schedule ${name}`, schedule && contentOf(schedule.object)));
  }
  for (let folder = entry.parent; folder?.object.type === "IPRuleFolder"; folder = folder.parent) {
    conditions.push(...doubtsOf(folder));
  }
  return conditions;
}

function checkGotos(sets: readonly RuleSet[]): void {
  const depths = new Map<RuleSet, number>();
  const depthOf = (set: RuleSet, path: RuleSet[]): number => {
    if (path.includes(set)) throw loopError(path.slice(path.indexOf(set)).flatMap(({ entry }) => entry ?? []));
    let depth = depths.get(set) ?? 0;
    if (path.length + depth > MOST_NESTED_GOTOS) {
      throw new ModelError(`Goto rules lead through more than the limit of ${MOST_NESTED_GOTOS} rule sets.`);
    }
    if (depths.has(set)) return depth;
    for (const { target } of set.rules) if (target) depth = Math.max(depth, 1 + depthOf(target, [...path, set]));
    depths.set(set, depth);
    return depth;
  };
  for (const set of sets) depthOf(set, []);
}
