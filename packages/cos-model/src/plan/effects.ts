import { type Change, compareConfigurations } from "../compare/changes.ts";
import { type Expectation, type ExpectedFlow, isAsExpected, timesOf } from "../policy/expectations.ts";
import { formatFlow } from "../policy/flow.ts";
import { managementRisks } from "../policy/management.ts";
import { Policy } from "../policy/policy.ts";
import { compareTraffic } from "../policy/traffic/compare.ts";
import type { Finding, TrafficComparison, Verdict } from "../policy/types.ts";
import type { Configuration } from "../tree/tree.ts";
import { findLostReferences, type PossibleUse } from "./lost-references.ts";
import { newFindings } from "./new-findings.ts";
import { checkValues, type InvalidValue, type UnlistedName } from "./values.ts";

/** An expected flow that would get another verdict. */
export interface Miss {
  flow: string;
  line?: number;
  expected: Expectation;
  verdict: Verdict;
  reason: string;
}

/** What going from one configuration to another means. */
export interface Effects extends TrafficComparison {
  changes: Change[];
  /** References that it breaks, and rules that it shadows. */
  findings: Finding[];
  /** Where something that we do not know may use what it deletes. */
  possibleUses: PossibleUse[];
  invalidValues: InvalidValue[];
  unlistedNames: UnlistedName[];
  /** How it may cut management access. */
  risks: string[];
  misses: Miss[];
}

export interface EffectOptions {
  /** The account whose access must survive. */
  username?: string;
  expect?: ExpectedFlow[];
  /** The time by the firewall's clock. Without it, the dates of a schedule stay a condition. */
  now?: Date;
}

function findMisses(policy: Policy, flows: ExpectedFlow[]): Miss[] {
  return flows.flatMap(({ flow, expected = "allow", line }) => {
    const trace = policy.trace(flow, timesOf(expected));
    const { verdict, reason } = trace;
    return isAsExpected(trace, expected) ? [] : { flow: formatFlow(flow), line, expected, verdict, reason };
  });
}

function takesNameAway({ kind, index, properties }: Change): boolean {
  return !index && (kind === "removed" || kind === "moved" || properties.some(({ name }) => name === "Name"));
}

export function effectsOf(
  before: Configuration,
  after: Configuration,
  { username = "", expect = [], now }: EffectOptions = {},
): Effects {
  const changes = compareConfigurations(before, after);
  const policy = new Policy(after, { now });
  const misses = findMisses(policy, expect);
  const checked = { changes, misses, ...checkValues(before, changes) };
  if (changes.length === 0)
    return {
      ...checked,
      opens: [],
      closes: [],
      unknown: [],
      complete: true,
      findings: [],
      possibleUses: [],
      risks: [],
    };
  const risks = managementRisks(before, after, { username });
  const audited = newFindings(new Policy(before, { now }), policy, ["missing", "shadowed", "unrouted"]);
  const { broken = [], possibleUses = [] } = changes.some(takesNameAway) ? findLostReferences(before, after) : {};
  const byIdentity = new Map([...broken, ...audited].map((each) => [JSON.stringify(each), each]));
  const findings = [...byIdentity.values()];
  return { ...checked, ...compareTraffic(before, after, { now }), findings, possibleUses, risks };
}
