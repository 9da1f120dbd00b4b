import type { ConfigErrorCode } from "@pi-clavister/config";
import type { Diagnostics } from "@pi-clavister/cos-cli-framing";
import type { SshErrorCode } from "@pi-clavister/ssh-transport";
import { formatReport, type Report } from "./report.ts";

/** The command never left; the firewall answered with an error; or it was written and no clean end was seen. */
export type Outcome = "not sent" | "rejected" | "outcome unknown";

export type ErrorCode =
  | ConfigErrorCode
  | SshErrorCode
  | "unknown-firewall"
  | "bad-command"
  | "placeholder"
  | "bad-reference"
  | "no-secret"
  | "read-only"
  | "session-refused"
  | "not-cos-core"
  | "not-at-prompt"
  | "reset-failed"
  | "context-failed"
  | "line-rewritten"
  | "device-error"
  | "timeout"
  | "too-many-bytes"
  | "question"
  | "config-errors"
  | "changes-moved"
  | "already-pending"
  | "plan-refused"
  | "plan-mismatch"
  | "later-work"
  | "check-failed"
  | "standing-rule"
  | "rules-unchecked"
  | "key-in-use"
  | "earlier-failure"
  | "not-committed"
  | "commit-unconfirmed"
  | "no-backup"
  | "bad-backup"
  | "bad-log";

/** What the reason says, for a program. Each is present only where it applies. */
export interface ErrorDetails {
  /** The number of a script's failing line, and how many commands ran before it. */
  line?: number;
  commandsRun?: number;
  commit?: "withheld" | "refused" | "rolled back" | "unconfirmed";
  /** When the open activation is rolled back, in milliseconds since the epoch. */
  rollbackAt?: number;
  /** The counters of a reply that never ended. */
  diagnostics?: Diagnostics;
  /** A read hit a limit. `report.incompleteOutput` holds all that arrived, if that is more than the tail. */
  incomplete?: boolean;
  /** What a failed deploy could not take back. */
  leftPending?: string[];
  /** The reference that has no value yet. */
  secret?: { name: string; type: string };
  /** The login that failed was to a bastion, so the firewall was not reached. */
  atBastion?: boolean;
  /** The other node of an HA pair does not answer. */
  peerDown?: boolean;
  /** What the server offered, when no algorithm is shared. */
  offeredAlgorithms?: string[];
}

/** Every failure of this package. The message starts with the outcome and the code, and holds the whole report. */
export class FirewallError extends Error {
  override readonly name = "FirewallError";
  readonly outcome: Outcome;
  readonly code: ErrorCode;
  /** The cause and its fix, without the firewall's output. */
  readonly reason: string;
  readonly report: Report;
  readonly details: ErrorDetails;

  constructor(
    outcome: Outcome,
    code: ErrorCode,
    reason: string,
    report: Partial<Report> = {},
    details: ErrorDetails = {},
  ) {
    const whole = { output: "", lateOutput: "", notes: [], ...report, headline: `${outcome} (${code}): ${reason}` };
    super(formatReport(whole));
    this.outcome = outcome;
    this.code = code;
    this.reason = reason;
    this.report = whole;
    this.details = details;
  }
}
