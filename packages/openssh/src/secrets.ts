import type { Operator, SecretQuestion } from "./call.ts";
import { NOT_RUN, SshError } from "./error.ts";

const MAX_TRIES = 3;
/** A shorter answer that was never accepted is a slip or a menu choice, and masking it would only garble output. */
const MIN_UNPROVEN_SECRET_LENGTH = 6;

/** What was typed for one account on one machine. It lives in memory only. */
export class Secrets {
  readonly accepted = new Map<string, string>();
  /** What must never be shown. */
  readonly sensitive = new Set<string>();

  forget(): void {
    this.accepted.clear();
    this.sensitive.clear();
  }
}

/** The questions of one login or one sudo. A question that comes again means that its answer was wrong. */
export class Attempt {
  readonly #secrets: Secrets;
  readonly #operator: Operator;
  readonly #given = new Map<string, { answer: string; tries: number }>();

  constructor(secrets: Secrets, operator: Operator) {
    this.#secrets = secrets;
    this.#operator = operator;
  }

  /** `slot` names the secret. Without one, as for a one-time code, the answer is never used again. */
  async answer(
    question: Omit<SecretQuestion, "retry">,
    slot: string | undefined,
    signal: AbortSignal,
  ): Promise<string> {
    const tries = slot ? (this.#given.get(slot)?.tries ?? 0) : 0;
    if (slot && tries > 0) this.#secrets.accepted.delete(slot);
    if (tries >= MAX_TRIES) {
      const [code, secret] =
        question.kind === "sudo"
          ? (["sudo-failed", "sudo password"] as const)
          : (["login-failed", question.kind] as const);
      throw new SshError(code, `The ${secret} was refused ${MAX_TRIES} times. ${NOT_RUN}`);
    }
    const cached = slot ? this.#secrets.accepted.get(slot) : undefined;
    const answer = cached ?? (await this.#ask({ ...question, retry: tries > 0 }, signal));
    if (/[\r\n\0]/.test(answer)) throw new SshError("invalid-input", `A password must be one line. ${NOT_RUN}`);
    if (answer.length >= MIN_UNPROVEN_SECRET_LENGTH) this.#secrets.sensitive.add(answer);
    if (slot) this.#given.set(slot, { answer, tries: tries + 1 });
    return answer;
  }

  /** An empty password would only use up a try. An empty passphrase skips the key, and other prompts may expect it. */
  async #ask(question: SecretQuestion, signal: AbortSignal): Promise<string> {
    const mayBeEmpty = question.kind === "passphrase" || question.kind === "other";
    for (let asked = 0; asked < MAX_TRIES; asked++) {
      const answer = await this.#operator.askSecret({ ...question, wasEmpty: asked > 0 }, signal);
      if (answer === undefined) break;
      if (answer || mayBeEmpty) return answer;
    }
    throw new SshError("cancelled", `The password prompt was not answered. ${NOT_RUN}`);
  }

  /** Keeps the answers that are known to have worked. */
  accept(worked: (slot: string) => boolean): void {
    for (const [slot, { answer }] of this.#given) {
      if (!worked(slot)) continue;
      this.#given.delete(slot);
      this.#secrets.accepted.set(slot, answer);
      if (answer) this.#secrets.sensitive.add(answer);
    }
  }

  /** Keeps the answers if they worked, and drops them otherwise. */
  finish(succeeded: boolean): void {
    this.accept(() => succeeded);
    for (const slot of this.#given.keys()) this.#secrets.accepted.delete(slot);
  }
}
