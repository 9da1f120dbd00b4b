import {
  type Change,
  type Configuration,
  compareConfigurations,
  compareTraffic,
  type Finding,
  type Flow,
  formatFlow,
  managementRisks,
  Policy,
  type TrafficComparison,
} from "@pi-clavister/cos-model";

/** A flow, with the verdict that it should get and the line of the file that says so. */
export interface ExpectedFlow {
  flow: Flow;
  expected?: "allow" | "deny";
  line?: number;
}

/** What going from one configuration to another means. */
export interface Effects extends TrafficComparison {
  changes: Change[];
  /** References that it breaks, and rules that it shadows. */
  findings: Finding[];
  /** How it may cut management access. */
  risks: string[];
  /** Expected flows that would get another verdict. */
  misses: { flow: string; line?: number; expected: string; verdict: string; reason: string }[];
}

function newFindings(before: Configuration, after: Policy): Finding[] {
  const kinds = ["missing", "shadowed", "unrouted"] as const;
  const keyOf = ({ kind, type, name, detail }: Finding): string =>
    `${kind} ${type} ${name} ${kind === "missing" ? detail : ""}`;
  const found = after.audit({ kinds });
  const old = new Set(found.length > 0 ? new Policy(before).audit({ kinds }).map(keyOf) : []);
  return found.filter((finding) => !old.has(keyOf(finding)));
}

export function findMisses(policy: Policy, flows: ExpectedFlow[]): Effects["misses"] {
  return flows.flatMap(({ flow, expected = "allow", line }) => {
    const { verdict, reason } = policy.trace(flow);
    return verdict === expected ? [] : { flow: formatFlow(flow), line, expected, verdict, reason };
  });
}

export function effectsOf(
  before: Configuration,
  after: Configuration,
  username: string,
  expect: ExpectedFlow[] = [],
): Effects {
  const changes = compareConfigurations(before, after);
  const policy = new Policy(after);
  const misses = findMisses(policy, expect);
  if (changes.length === 0)
    return { changes, opens: [], closes: [], unknown: [], complete: true, findings: [], risks: [], misses };
  const risks = managementRisks(before, after, { username });
  return { changes, ...compareTraffic(before, after), findings: newFindings(before, policy), risks, misses };
}
