// All that a periodic review needs, from one reading of a configuration.

import { type ExpectedFlow, type Finding, formatExpected, type Policy, parseFlowSet } from "@pi-clavister/cos-model";
import { noteFormerSecrets } from "../../history/former-secrets.ts";
import { Fault } from "../../safety/fault.ts";
import type { Reader } from "../load.ts";
import { readStandingRules } from "../standing-rules.ts";
import type { LogSource } from "../traffic/files.ts";
import { hasLog } from "../traffic/read.ts";
import { countUsage, type Usage } from "../traffic/usage.ts";
import { reviewChanges } from "./changes.ts";
import { limitsOf } from "./limits.ts";
import type { Review, ReviewScope, StandingRule } from "./types.ts";

function judgeLines(lines: ExpectedFlow[], findings: Finding[]): StandingRule[] {
  const violated = new Map(findings.map((finding) => [finding.standingRule, finding]));
  return [...new Set(lines.map(formatExpected))].map((rule) => {
    const found = violated.get(rule);
    return found
      ? { rule, status: found.isUnchecked ? "unknown" : "broken", reason: found.detail }
      : { rule, status: "holds" };
  });
}

/** A log that only the settings name does not stop the review. */
async function usageIfAny(reader: Reader, policy: Policy, log: LogSource, from?: string): Promise<Usage | undefined> {
  if (!hasLog(reader, log)) return undefined;
  return countUsage(reader, policy.configuration, log, from).catch((error: unknown) => {
    if (log.files || !(error instanceof Fault) || error.code !== "bad-log") throw error;
    return void reader.warnings.push(error.reason);
  });
}

export async function review(reader: Reader, policy: Policy, scope: ReviewScope): Promise<Review> {
  const { from, log = {}, expect = [] } = scope;
  const { configuration } = policy;
  await noteFormerSecrets(reader.settings, configuration);
  const usage = await usageIfAny(reader, policy, log, from);
  const standing = [...((await readStandingRules(reader.settings, reader.peerPath)) ?? []), ...expect];
  const findings = policy.audit({ standing });
  const { interfaces, rules, objects } = policy.inventory();
  const { rules: uses = [], ...traffic } = usage ?? {};
  const useAt = new Map(uses.map(({ index, hits, last, notJudged }) => [index, { hits, last, notJudged }]));
  const reviewed = {
    madeAt: new Date().toISOString(),
    device: {
      name: policy.deviceName() ?? null,
      schemaVersion: configuration.schemaVersion ?? null,
      saved: configuration.stamps,
    },
    findings,
    interfaces,
    internet: policy.reach(parseFlowSet("word:internet word:any word:any")),
    matrix: policy.matrix(),
    rules: rules.map((rule) => ({ ...rule, ...useAt.get(rule.index) })),
    objects,
    standingRules: judgeLines(standing, findings),
    changes: await reviewChanges(reader, configuration, scope),
    usage: usage ? (traffic as Omit<Usage, "rules">) : null,
  };
  return { ...reviewed, notJudged: [...reader.warnings, ...limitsOf(reviewed, policy)] };
}
