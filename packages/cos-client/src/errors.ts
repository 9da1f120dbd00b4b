import { ConfigError, type ConfigErrorCode } from "@pi-clavister/config";
import { CommandLineError } from "@pi-clavister/cos-cli-framing";
import { SshError } from "@pi-clavister/ssh-transport";
import { formatReport, type Report } from "./report.ts";

/** The command never left; the firewall answered with an error; or it was written and no clean end was seen. */
export type Outcome = "not sent" | "rejected" | "outcome unknown";

export type ErrorCode =
  | ConfigErrorCode
  | SshError["code"]
  | "unknown-firewall"
  | "bad-command"
  | "placeholder"
  | "session-refused"
  | "not-cos-core"
  | "not-at-prompt"
  | "reset-failed"
  | "context-failed"
  | "line-rewritten"
  | "device-error"
  | "timeout"
  | "too-many-bytes"
  | "too-many-pages"
  | "question"
  | "config-errors"
  | "changes-moved"
  | "earlier-failure"
  | "not-committed"
  | "commit-unconfirmed"
  | "no-backup"
  | "bad-backup";

/** Every failure of this package. The message starts with the outcome and the code, and holds the whole report. */
export class FirewallError extends Error {
  override readonly name = "FirewallError";
  readonly outcome: Outcome;
  readonly code: ErrorCode;
  /** The cause and the next step, without the firewall's output. */
  readonly reason: string;
  readonly report: Report;

  constructor(outcome: Outcome, code: ErrorCode, reason: string, report: Partial<Report> = {}) {
    const whole = { output: "", lateOutput: "", notes: [], ...report, headline: `${outcome} (${code}): ${reason}` };
    super(formatReport(whole));
    this.outcome = outcome;
    this.code = code;
    this.reason = reason;
    this.report = whole;
  }

  /** The same failure, as a part of something larger. */
  restated(change: { code?: ErrorCode; reason?: string; note?: string } & Partial<Report>): FirewallError {
    const { code = this.code, reason = this.reason, note, ...replaced } = change;
    const report = { ...this.report, ...replaced };
    const notes = note ? [...report.notes, note] : report.notes;
    return new FirewallError(this.outcome, code, reason, { ...report, notes });
  }
}

/** The libraries below fail before anything is written. Any other exception is a bug, and is thrown on. */
export function toFirewallError(error: unknown, redact: (text: string) => string = String): FirewallError {
  if (error instanceof FirewallError) return error;
  if (error instanceof CommandLineError) return new FirewallError("not sent", "bad-command", error.message);
  if (error instanceof ConfigError) return new FirewallError("not sent", error.code, error.message);
  // These may quote the server.
  if (error instanceof SshError) return new FirewallError("not sent", error.code, redact(error.message));
  throw error;
}

export function cancelled(): FirewallError {
  return new FirewallError("not sent", "cancelled", "Cancelled.");
}
