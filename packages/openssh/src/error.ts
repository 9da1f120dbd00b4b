export type SshErrorCode =
  | "invalid-input"
  | "local-setup"
  | "login-failed"
  | "password-expired"
  | "sudo-failed"
  | "transfer-failed"
  | "connection-lost"
  | "cancelled"
  | "timed-out";

/** A failure of anything but the remote command itself. The message says whether the command was run. */
export class SshError extends Error {
  override readonly name = "SshError";
  readonly code: SshErrorCode;

  constructor(code: SshErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const NOT_RUN = "Nothing was run.";
