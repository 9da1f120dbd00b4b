import { type Change, compareConfigurations } from "../compare/changes.ts";
import type { Finding } from "../policy/audit/kinds.ts";
import type { Expectation, ExpectedFlow } from "../policy/expectations.ts";
import { formatFlow } from "../policy/flow.ts";
import { risksToManagement } from "../policy/management.ts";
import { pathOf } from "../policy/mention.ts";
import { InterfaceNumbers } from "../policy/model/interface-numbers.ts";
import { Policy } from "../policy/policy.ts";
import { checkLines, type StandingCheck } from "../policy/reach/standing.ts";
import { both } from "../policy/traffic/both.ts";
import { mayAffectTraffic, NO_TRAFFIC, trafficOf } from "../policy/traffic/compare.ts";
import { comparisonOf } from "../policy/traffic/comparison.ts";
import type { Trace, TrafficComparison } from "../policy/types.ts";
import type { ObjectPath } from "../tree/path.ts";
import type { Configuration } from "../tree/tree.ts";
import { findLostReferences, type PossibleUse } from "./lost-references.ts";
import { newFindings } from "./new-findings.ts";
import { checkValues, type InvalidValue, type UnlistedName } from "./values.ts";

/** An expected flow that would get another verdict. */
export interface Miss {
  flow: string;
  line?: number;
  expected: Expectation;
  verdict: Trace["verdict"];
  reason: string;
}

/** What going from one configuration to another means. */
export interface Effects extends TrafficComparison, StandingCheck {
  changes: Change[];
  /** The findings of an audit that it adds. */
  findings: Finding[];
  /** Where something that we do not know may use what it deletes. */
  possibleUses: PossibleUse[];
  invalidValues: InvalidValue[];
  unlistedNames: UnlistedName[];
  /** The enabled rules that it adds, and that can never match. */
  deadRules: ObjectPath[];
  misses: Miss[];
}

export interface EffectOptions {
  /** The account whose access must survive. */
  username?: string;
  expect?: ExpectedFlow[];
  /** The lines that the change may not break. */
  standing?: readonly ExpectedFlow[];
  /** The time by the firewall's clock. Without it, the dates of a schedule stay a condition. */
  now?: Date;
  /** What `compareConfigurations` gives for the two, if the caller has that already. */
  changes?: Change[] | undefined;
}

function findMisses(policy: Policy, flows: ExpectedFlow[]): Miss[] {
  return flows.flatMap((asked) => {
    const { flow, expected = "allow", line } = asked;
    const { verdict, miss } = policy.check({ ...asked, expected });
    return miss ? { flow: formatFlow(flow), line, expected, verdict, reason: miss } : [];
  });
}

function findDeadRules(changes: Change[], findings: Finding[], { model }: Policy): ObjectPath[] {
  const unreached = findings.flatMap(({ kind, path }) => (kind === "shadowed" || kind === "unrouted" ? [path] : []));
  const ended = [...model.disabled.keys()].flatMap((entry) => (entry.off ? [] : [pathOf(entry)]));
  if (unreached.length + ended.length === 0) return [];
  const added = new Set(changes.flatMap(({ kind, path }) => (kind === "added" ? JSON.stringify(path) : [])));
  return added.size > 0 ? [...unreached, ...ended].filter((path) => added.has(JSON.stringify(path))) : [];
}

function takesNameAway({ kind, index, properties }: Change): boolean {
  return !index && (kind === "removed" || kind === "moved" || properties.some(({ name }) => name === "Name"));
}

export function effectsOf(
  before: Configuration,
  after: Configuration,
  {
    username = "",
    expect = [],
    standing = [],
    now,
    changes = compareConfigurations(before, after),
  }: EffectOptions = {},
): Effects {
  const numbers = new InterfaceNumbers();
  const policies = both([before, after], (configuration) => new Policy(configuration, { now, numbers }));
  const checked = { changes, misses: findMisses(policies[1], expect), ...checkValues(before, changes) };
  const kept: StandingCheck = { breaches: [], narrowedNames: [] };
  if (changes.length === 0)
    return { ...checked, ...kept, ...NO_TRAFFIC, findings: [], deadRules: [], possibleUses: [] };

  const models = both(policies, ({ model }) => model);
  const comparison = mayAffectTraffic(before, after) ? comparisonOf(models) : undefined;
  const traffic = comparison ? trafficOf(comparison) : NO_TRAFFIC;
  const risks = [...risksToManagement(models, username), ...traffic.risks];
  const audited = newFindings(policies, changes, comparison);
  const { broken = [], possibleUses = [] } = changes.some(takesNameAway) ? findLostReferences(before, after) : {};
  const lost = new Set(audited.flatMap((each) => (each.kind === "missing" ? JSON.stringify(each) : [])));
  const findings = [...broken.filter((each) => !lost.has(JSON.stringify(each))), ...audited];
  const deadRules = findDeadRules(changes, findings, policies[1]);
  const limits = standing.length > 0 ? checkLines(comparison ?? comparisonOf(models), standing) : kept;
  return { ...checked, ...limits, ...traffic, risks, findings, deadRules, possibleUses };
}
