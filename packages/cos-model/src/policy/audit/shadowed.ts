import { mentionRule } from "../mention.ts";
import type { Model } from "../model/model.ts";
import type { Rule, RuleSet } from "../model/rule.ts";
import type { Reach } from "../search/reach-search.ts";
import { someOf } from "../words.ts";
import type { Arrivals } from "./arrivals.ts";
import { finding } from "./finding.ts";
import type { AuditOptions, Finding } from "./kinds.ts";

export function findShadowed(model: Model, arrivals: () => Arrivals, among: AuditOptions["among"]): Finding[] {
  const findings: Finding[] = [];
  for (const set of model.sets) {
    for (const rule of set.rules) {
      if (rule.builtIn || among?.(rule.entry) === false) continue;
      const reach = arrivals().reachOf(rule);
      if (reach.kind === "undecided") {
        findings.push(
          finding(
            "undecided",
            rule.entry,
            "The work budget ran out before a packet that reaches it was found or ruled out",
          ),
        );
      } else if (reach.kind !== "reached") {
        const by = reach.kind === "never" ? reach.by.map(({ entry }) => entry) : [];
        // The cure is another: a route or the rule's own filter, not the order of the rules.
        const kind = reach.kind === "never" && reach.needsRoutes && by.length === 0 ? "unrouted" : "shadowed";
        const found = finding(kind, rule.entry, `Never reached: ${whyNot(rule, set, reach)}`, by);
        findings.push(isContradicted(rule, reach) ? { ...found, contradicted: true } : found);
      }
    }
  }
  return findings;
}

export function isContradicted(rule: Rule, reach: Reach): boolean {
  const opposite = { allow: "deny", deny: "allow" }[rule.action as string];
  return reach.kind === "never" && reach.by.some(({ action }) => action === opposite);
}

function whyNot(rule: Rule, set: RuleSet, reach: Reach): string {
  if (reach.kind !== "never") return `no enabled Goto leads to ${set.name}`;
  const { by, needsRoutes } = reach;
  if (by.length === 0) {
    if (needsRoutes) return "the routes and Access rules bring no such packet to its interfaces";
    return set.entry ? `no packet that enters ${set.name} fits its filter` : "no packet fits its filter";
  }
  const names = someOf(
    by.map(({ entry }) => mentionRule(entry)),
    4,
  );
  const conflict = isContradicted(rule, reach) ? ", with the opposite action" : "";
  return `covered by ${names}${by.length > 1 ? " together" : ""}${needsRoutes ? ", given the routes" : ""}${conflict}`;
}
