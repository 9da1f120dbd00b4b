import type { AskpassRequest } from "./askpass.ts";
import type { Operator, SecretQuestion } from "./call.ts";
import type { Deadline } from "./deadline.ts";
import { NOT_RUN, SshError } from "./error.ts";
import { Attempt, type Secrets } from "./secrets.ts";
import type { Target } from "./target.ts";

export const LOGIN_TIMEOUT_MS = 30_000;

// ssh starts every prompt that a server wrote with "(user@host)", so a server cannot pass for the anchored ones.
const NEW_HOST_KEY =
  /^The authenticity of host '([^' ]+)[^']*' can't be established\.\r?\n(\S+) key fingerprint is:? (\S+?)\.?\r?\n/;
const YES_OR_NO = /^[^(].*\(yes\/no[^)]*\)\?$/s;
const PASSPHRASE = /^Enter passphrase for /;
const PASSWORD = /^[^(\s]\S*'s password:$|^\(\S+\) Password(?: for \S+)?:$/;
/** As sshd and sudo word it. */
const EXPIRED = /^(?:Password change required but no TTY|sudo: (?:Account or password is|Password) expired)/m;
const TARGET = "target";

function kindOf(prompt: string): SecretQuestion["kind"] {
  if (PASSPHRASE.test(prompt)) return "passphrase";
  return PASSWORD.test(prompt) ? "password" : "other";
}

/** Reports the keys that ssh added without asking. `reported` are hosts whose key the operator has heard of. */
export function reportAddedKeys(sshLog: string, operator: Operator, reported: string[] = []): void {
  for (const [, host = "", type] of sshLog.matchAll(/^Warning: Permanently added '([^']+)' \((\S+)\)/gm)) {
    if (!reported.includes(host)) operator.notice(`Accepted a new ${type} host key for ${host}.`);
  }
}

export function loginFailure(target: Target, sshLog: string): SshError {
  const advice = sshLog.includes("Host key verification failed")
    ? "\nThe host key is changed or not trusted. Only the user can check it and update known_hosts."
    : "";
  return new SshError("login-failed", `Could not log in to ${target.address}. ${NOT_RUN}\n${sshLog.trim()}${advice}`);
}

export function loginUnfinished(target: Target, deadline: Deadline): SshError {
  return deadline.error(`The login to ${target.address} did not finish. ${NOT_RUN}`);
}

/** `stderr` is what a session wrote before anything of ours had started. */
export function saysExpired(stderr: string): boolean {
  return EXPIRED.test(stderr);
}

export function assertNotExpired({ address }: Target, stderr: string): void {
  if (!saysExpired(stderr)) return;
  const advice = "The user must change it, by logging in with ssh from a terminal.";
  throw new SshError("password-expired", `The password of ${address} has expired. ${advice} ${NOT_RUN}`);
}

/** Answers what ssh asks during one login. */
export class Login {
  readonly #target: Target;
  readonly #operator: Operator;
  readonly #attempt: Attempt;
  readonly #reportedHosts: string[] = [];
  #withoutKeys = false;

  constructor(target: Target, secrets: Secrets, operator: Operator) {
    this.#target = target;
    this.#operator = operator;
    this.#attempt = new Attempt(secrets, operator);
  }

  async answer(request: AskpassRequest, forJumpHost: boolean, signal: AbortSignal): Promise<string> {
    const { prompt, hint, askerCommandLine } = request;
    if (hint === "none") {
      this.#operator.notice(prompt);
      return "";
    }
    if (hint === "confirm" || YES_OR_NO.test(prompt)) {
      return (await this.#agrees(prompt, forJumpHost, signal)) ? "yes" : "no";
    }
    const kind = kindOf(prompt);
    // A jump host is known by its ssh's command line: a prompt names no port.
    const asker = forJumpHost ? askerCommandLine : TARGET;
    const slot = asker && kind !== "other" ? `${asker}\n${kind === "password" ? kind : prompt}` : undefined;
    return this.#attempt.answer({ kind, forJumpHost, prompt }, slot, signal);
  }

  async #agrees(prompt: string, forJumpHost: boolean, signal: AbortSignal): Promise<boolean> {
    const [, host, type, fingerprint] = NEW_HOST_KEY.exec(prompt) ?? [];
    if (!host) return this.#operator.confirm(prompt, signal);
    const { ofTarget, ofJumpHosts } = this.#target.asksAboutKeys;
    if ((forJumpHost ? ofJumpHosts : ofTarget) && !(await this.#operator.confirm(prompt, signal))) return false;
    this.#reportedHosts.push(host);
    this.#operator.notice(`Accepted a new ${type} host key for ${host}: ${fingerprint}`);
    return true;
  }

  /** The jump hosts will ask again, although they accepted their answers. */
  startOverWithoutKeys(): void {
    this.#withoutKeys = true;
    this.#attempt.accept((slot) => !slot.startsWith(`${TARGET}\n`));
  }

  failure(sshLog: string): SshError {
    const keys = "The host hung up after too many keys. If it knows one of yours, set IdentityFile and IdentitiesOnly.";
    return loginFailure(this.#target, this.#withoutKeys ? `${keys} Without keys:\n${sshLog}` : sshLog);
  }

  reportAddedKeys(sshLog: string): void {
    reportAddedKeys(sshLog, this.#operator, this.#reportedHosts);
  }

  finish(loggedIn: boolean): void {
    this.#attempt.finish(loggedIn);
  }
}
