import { stripVTControlCharacters } from "node:util";

export type SshErrorCode =
  | "name-lookup"
  | "refused"
  | "unreachable"
  | "connect-timeout"
  | "not-ssh"
  | "no-common-algorithm"
  | "host-key-mismatch"
  | "login-refused"
  | "unreadable-key"
  | "agent-unavailable"
  | "shell-refused"
  | "link-lost"
  | "transfer-failed"
  | "cancelled";

/** The message names the cause and the next step, and is safe to print. */
export class SshError extends Error {
  override readonly name = "SshError";
  readonly code: SshErrorCode;
  /** For `no-common-algorithm`: the server's names for the kind of algorithm that had no match. Safe to print. */
  readonly offered?: string[] | undefined;
  /** The login failed after the password had left. Whatever the code, the server may have counted a wrong attempt. */
  readonly passwordSent: boolean;

  constructor(
    code: SshErrorCode,
    message: string,
    { offered, passwordSent = false }: Partial<Pick<SshError, "offered" | "passwordSent">> = {},
  ) {
    super(message);
    this.code = code;
    this.offered = offered;
    this.passwordSent = passwordSent;
  }
}

const MAX_SHOWN = 400;
/** How much of a peer's text is worth keeping for `printable`. */
export const MAX_KEPT = 4096;

/** A peer's text as one short line that cannot drive a terminal. */
export function printable(text: string): string {
  const line = stripVTControlCharacters(text.slice(0, MAX_KEPT))
    .replace(/[\p{C}\s]+/gu, " ")
    .trim();
  return line.length > MAX_SHOWN ? `${line.slice(0, MAX_SHOWN).toWellFormed()}…` : line;
}

export function quote(text: string): string {
  return `"${printable(text)}"`;
}

/** A sentence to append to a message, or nothing if the server was silent. */
export function serverSaid(text: string): string {
  return printable(text) ? ` The server said ${quote(text)}.` : "";
}
