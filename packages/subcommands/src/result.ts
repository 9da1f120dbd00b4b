import type {
  ErrorCode,
  ErrorDetails,
  FirewallError,
  NamedFirewall,
  Outcome,
  Report,
} from "@pi-clavister/cos-client/core";
import type { NextSteps } from "./next-step.ts";

/** A `FirewallError` with the front end's next step. */
export interface Failure {
  outcome: Outcome;
  code: ErrorCode;
  reason: string;
  details: ErrorDetails;
  report: Report;
}

export function toFailure(error: FirewallError, nextSteps: NextSteps, target?: NamedFirewall): Failure {
  const { outcome, code, details, report } = error;
  const step = nextSteps[code]?.(target?.firewall.settingsPath ?? "", details);
  const extended = (text: string | undefined): string => [text, step].filter(Boolean).join(" ");
  return {
    outcome,
    code,
    details,
    reason: extended(error.reason),
    report: { ...report, headline: extended(report.headline) },
  };
}

/** A report's text as JSON fields. */
export function reportFields({ alert, output, incompleteOutput, lateOutput, notes }: Report): Record<string, unknown> {
  return { output, incompleteOutput, lateOutput, notes: alert ? [alert, ...notes] : notes };
}

export function failureFields({ outcome, code, reason, details, report }: Failure): Record<string, unknown> {
  return { outcome, code, reason, ...reportFields(report), details };
}
