export interface SecretQuestion {
  kind: "password" | "passphrase" | "sudo" | "other";
  /** The question comes from a jump host's ssh, not from the target's. */
  forJumpHost: boolean;
  /** As ssh worded it. A server may have chosen part of it. */
  prompt: string;
  /** The previous answer was wrong. */
  retry: boolean;
  /** The previous answer was empty, and was not sent. */
  wasEmpty?: boolean;
}

/** The person at the keyboard. `signal` fires when an answer is no longer of use. */
export interface Operator {
  /** Undefined cancels the call. */
  askSecret(question: SecretQuestion, signal: AbortSignal): Promise<string | undefined>;
  confirm(question: string, signal: AbortSignal): Promise<boolean>;
  /** Such as a new host key. */
  notice(text: string): void;
}

export interface Call {
  operator: Operator;
  /** For the command or transfer itself. Queueing, logging in and typing a password do not count. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** Logs in anew first, so that a change to the account, such as a new group, takes effect. */
  fresh?: boolean;
}
