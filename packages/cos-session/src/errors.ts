import type { Diagnostics, Failure, FailureReason } from "@pi-clavister/cos-cli-framing";

export type SessionErrorCode =
  Exclude<FailureReason, "closed"> | "cancelled" | "link-lost" | "reset-failed" | "context-failed";

export interface SessionErrorDetails {
  /** `preparation` is a `cc` on the way to the caller's command. */
  during?: "login" | "preparation" | "command";
  /** The line that was being sent. */
  line?: string;
  /** What the firewall had printed. It is not redacted. */
  output?: string;
  /** Present if a reply or a login never ended. */
  diagnostics?: Diagnostics;
  /** Whether the caller's own command was written. */
  mayHaveRun?: boolean;
  /** Why the stream ended, if it said so. */
  cause?: Error;
}

/** A failure as data. The message is only the code, because the details may hold secrets. */
export class SessionError extends Error {
  override readonly name = "SessionError";
  readonly code: SessionErrorCode;
  readonly details: SessionErrorDetails;

  constructor(code: SessionErrorCode, details: SessionErrorDetails = {}) {
    super(code);
    this.code = code;
    this.details = details;
  }
}

export function fromFailure(failure: Failure, wasCancelled: boolean, details: SessionErrorDetails): SessionError {
  const { reason, output, diagnostics, sent } = failure;
  const code = reason !== "closed" ? reason : wasCancelled ? "cancelled" : "link-lost";
  return new SessionError(code, { ...details, output, diagnostics, mayHaveRun: sent && details.during === "command" });
}
