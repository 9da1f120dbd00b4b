import { isKnownType, kindOf, roleOf, typeOf } from "../../schema/schema.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import { ModelError } from "../../tree/tree.ts";
import { mention } from "../mention.ts";
import type { Entry } from "./catalogue.ts";
import { type Doubt, doubt, doubtsOf } from "./doubts.ts";
import { loopError } from "./members.ts";
import type { Network } from "./network.ts";
import { type Action, createRule, onSchedule, type Rule, RuleSet } from "./rule.ts";
import { hasEnded, scheduleOf, staysOn } from "./schedules.ts";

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

export interface Rules {
  main: RuleSet;
  /** `main` first. */
  sets: RuleSet[];
  /** The rules that are disabled or have ended, by their set. They only explain a near miss. */
  disabled: Map<Entry, RuleSet>;
}

export function compileRules(network: Network, builtIn: Rule[]): Rules {
  const { catalogue, now } = network;
  const main = new RuleSet();
  main.rules = builtIn;
  const others = new Map(catalogue.ofType("IPRuleSet").map((entry) => [entry, new RuleSet(entry)]));
  const disabled = new Map<Entry, RuleSet>();
  for (const entry of catalogue.entries) {
    if (!isRule(entry)) continue;
    let holder = entry.parent;
    while (holder && isRuleFolder(holder)) holder = holder.parent;
    const set = holder ? others.get(holder) : main;
    if (!set) continue;
    const schedule = scheduleOf(entry, catalogue);
    if (entry.off || (schedule && hasEnded(schedule, now))) {
      disabled.set(entry, set);
      continue;
    }
    const rule = compileRule(entry, set === main, network, others);
    set.rules.push(schedule && staysOn(schedule, now) ? rule : onSchedule(rule, schedule));
  }
  const sets = [main, ...others.values()];
  checkGotos(sets);
  return { main, sets, disabled };
}

function isRuleFolder({ object }: Entry): boolean {
  return roleOf(object.type) === "rule-folder";
}

/** An object of an unknown type is taken for one if it stands among rules, or looks like one. */
function isRule({ object: { type, properties }, parent }: Entry): boolean {
  if (isKnownType(type)) return roleOf(type) === "rule";
  if (parent) return isRuleFolder(parent) || kindOf(parent.object.type) === "rule-set";
  return roleOf(type) === "rule" && "SourceInterface" in properties;
}

/** The word for what a rule does, such as `NAT`. */
export function actionWordOf({ object }: Pick<Entry, "object">): string {
  return typeOf(object.type).action ?? textOf(object, "Action") ?? "";
}

export function actionCalled(word: string): Action {
  return ACTIONS.get(word.toLowerCase()) ?? "either";
}

export function actionOf(entry: Pick<Entry, "object">): Action {
  return actionCalled(actionWordOf(entry));
}

function compileRule(entry: Entry, isInMain: boolean, network: Network, sets: Map<Entry, RuleSet>): Rule {
  const { object } = entry;
  const conditions = conditionsOf(entry);
  let action = isKnownType(object.type) ? actionOf(entry) : "either";
  let target: RuleSet | undefined;
  if (action === "goto") {
    const name = textOf(object, "RuleSet") ?? "";
    const found = network.catalogue.find("rule-set", name);
    target = found && !found.off ? sets.get(found) : undefined;
    if (!target) {
      action = "either";
      conditions.push(doubt("undefined-name", `the rule set ${name}, which is missing or disabled`));
    }
  } else if (action === "either" || (action === "return" && isInMain)) {
    action = "either";
    conditions.push(doubt("unknown-property", `what ${mention(entry)} does`, `${object.type} ${actionWordOf(entry)}`));
  } else if (action === "allow" && conditions.some(({ kind }) => kind === "unknown-property")) {
    // Other conditions only narrow a rule. A property that we do not know may also make it block.
    action = "either";
  }
  const rule = createRule(entry, action, network.filters.of(entry), conditions);
  if (target) rule.target = target;
  return rule;
}

function conditionsOf(entry: Entry): Doubt[] {
  const conditions = doubtsOf(entry);
  if (isOn(entry.object, "RequireIGMP")) conditions.push(doubt("dynamic-route", "whether a host has joined the group"));
  for (let folder = entry.parent; folder && isRuleFolder(folder); folder = folder.parent) {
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
