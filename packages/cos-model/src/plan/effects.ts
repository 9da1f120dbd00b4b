import { formatFlow } from "../analyse/flow.ts";
import { managementRisks } from "../analyse/management.ts";
import { Policy } from "../analyse/policy.ts";
import { compareTraffic } from "../analyse/traffic/compare.ts";
import type { Finding, Flow, TrafficComparison, Verdict } from "../analyse/types.ts";
import { type Change, compareConfigurations } from "../compare/changes.ts";
import type { Configuration } from "../tree.ts";
import { newFindings } from "./new-findings.ts";

/** A flow, with the verdict that it should get and the line of the file that says so. */
export interface ExpectedFlow {
  flow: Flow;
  expected?: "allow" | "deny";
  line?: number;
}

/** An expected flow that would get another verdict. */
export interface Miss {
  flow: string;
  line?: number;
  expected: Verdict;
  verdict: Verdict;
  reason: string;
}

/** What going from one configuration to another means. */
export interface Effects extends TrafficComparison {
  changes: Change[];
  /** References that it breaks, and rules that it shadows. */
  findings: Finding[];
  /** How it may cut management access. */
  risks: string[];
  misses: Miss[];
}

export interface EffectOptions {
  /** The account whose access must survive. */
  username?: string;
  expect?: ExpectedFlow[];
}

function findMisses(policy: Policy, flows: ExpectedFlow[]): Miss[] {
  return flows.flatMap(({ flow, expected = "allow", line }) => {
    const { verdict, reason } = policy.trace(flow);
    return verdict === expected ? [] : { flow: formatFlow(flow), line, expected, verdict, reason };
  });
}

export function effectsOf(
  before: Configuration,
  after: Configuration,
  { username = "", expect = [] }: EffectOptions = {},
): Effects {
  const changes = compareConfigurations(before, after);
  const policy = new Policy(after);
  const misses = findMisses(policy, expect);
  if (changes.length === 0)
    return { changes, opens: [], closes: [], unknown: [], complete: true, findings: [], risks: [], misses };
  const risks = managementRisks(before, after, { username });
  const findings = newFindings(before, policy, ["missing", "shadowed", "unrouted"]);
  return { changes, ...compareTraffic(before, after), findings, risks, misses };
}
