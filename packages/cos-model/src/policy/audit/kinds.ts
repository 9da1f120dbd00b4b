import type { ConfigObject } from "../../tree/tree.ts";
import type { ExpectedFlow } from "../expectations.ts";
import type { Located } from "../types.ts";

export type Severity = "high" | "medium" | "low";

/** Worst first. Each has its usual severity, and its usual fix. */
export const KINDS = {
  violated: ["high", "Change the rule that decides that packet, or the line."],
  exposed: ["high", "Narrow its source or its service, or put the host behind a VPN."],
  "any-any": ["high", "Name the sources, destinations and services that are needed."],
  "open-management": ["high", "Set its Interface and Network to those of the administrators."],
  "tunnel-mismatch": ["high", "Make the two ends agree."],
  missing: ["high", "Add that object, or name another."],
  insecure: ["medium", "Set HTTP=No and HTTPS=Yes."],
  expired: ["low", "Delete it, or give its schedule a later end."],
  "dead-translation": ["medium", "Put an Allow or NAT rule with the same filter right after it, or delete it."],
  shadowed: ["medium", "Move it above the rules that cover it, or delete it."],
  "weak-ipsec": ["medium", "Use AES, SHA-256 and group 14 or higher, on both ends."],
  undecided: ["low", "Trace a packet that it is meant for."],
  unrouted: ["medium", "Correct its interfaces or the routes, or delete it."],
  redundant: ["low", "Delete it."],
  duplicate: ["low", "Use the other in its place, and delete it."],
  unused: ["low", "Delete it."],
} as const satisfies Record<string, readonly [Severity, string]>;

export type FindingKind = keyof typeof KINDS;
export const FINDING_KINDS = Object.keys(KINDS) as readonly FindingKind[];

export interface Finding extends Located {
  kind: FindingKind;
  severity: Severity;
  detail: string;
  /** What to do about it. */
  fix: string;
  /** The property that names something missing, and that name. */
  reference?: { property: string; name: string };
  /** What is exposed, after translation. `from` is `anyone`, or a list. */
  exposes?: { host: string; ports: string; from: string }[];
  /** The line that is violated. */
  standingRule?: string;
  /** That line could not be checked. */
  isUnchecked?: true;
  /** The rules that shadow it, hide it or would take its packets, or the object that it repeats. */
  by?: string[];
  /** A rule that shadows it does the opposite, so the policy is not what its author meant. */
  contradicted?: true;
}

export interface AuditOptions {
  kinds?: readonly FindingKind[];
  /** How many comparisons each search among the rules may make. */
  budget?: number;
  /** The lines to check for `violated`. */
  standing?: readonly ExpectedFlow[] | undefined;
  /** Limits the searches for shadowed rules and dead translations to the rules that pass this test. */
  among?: (rule: { object: ConfigObject }) => boolean;
}

export function worstFindingsFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
}
