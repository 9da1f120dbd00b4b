import type { ErrorCode, ErrorDetails, Outcome } from "./errors.ts";

export interface FaultParts {
  alert?: string;
  /** The firewall's text. It is unfinished if there are `details.diagnostics`. */
  output?: string;
  notes?: string[];
  details?: ErrorDetails;
}

/** A failure inside this package. It is not redacted, so the exit turns it into a `FirewallError`. */
export class Fault extends Error {
  readonly outcome: Outcome;
  readonly code: ErrorCode;
  readonly reason: string;
  readonly alert: string | undefined;
  readonly output: string;
  readonly notes: string[];
  readonly details: ErrorDetails;

  constructor(outcome: Outcome, code: ErrorCode, reason: string, parts: FaultParts = {}) {
    super(code);
    this.outcome = outcome;
    this.code = code;
    this.reason = reason;
    this.alert = parts.alert;
    this.output = parts.output ?? "";
    this.notes = parts.notes ?? [];
    this.details = parts.details ?? {};
  }

  /** The same failure, as a part of something larger. Notes and details are added to its own. */
  restated(change: FaultParts & { outcome?: Outcome; code?: ErrorCode; reason?: string }): Fault {
    return new Fault(change.outcome ?? this.outcome, change.code ?? this.code, change.reason ?? this.reason, {
      alert: change.alert ?? this.alert,
      output: change.output ?? this.output,
      notes: [...this.notes, ...(change.notes ?? [])],
      details: { ...this.details, ...change.details },
    });
  }
}

export function cancelled(): Fault {
  return new Fault("not sent", "cancelled", "Cancelled.");
}
