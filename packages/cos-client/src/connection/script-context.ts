import { endedInPlace } from "@pi-clavister/cos-cli-framing";
import { Fault } from "../safety/fault.ts";
import type { Answer } from "../safety/report.ts";
import type { Transaction } from "./transaction.ts";

/** The context that a script has reached. `activate` and `commit` leave it, so it remembers the way back. */
export class ScriptContext {
  readonly #transaction: Transaction;
  #start: string | undefined;
  /** The script's own `cc` lines since the start or the root. */
  #trail: string[] = [];
  /** As the prompt showed it after the last line. */
  #context: string | undefined;
  #isThere = false;

  constructor(transaction: Transaction, start: string | undefined) {
    this.#transaction = transaction;
    this.#start = start;
  }

  /** A script whose starting context does not exist must fail before its first line, whatever that is. */
  async leave(): Promise<void> {
    if (this.#context === undefined && this.#start) await this.#transaction.enter(this.#start);
    this.#isThere = false;
  }

  /** Whatever the firewall printed, the prompt tells whether the next line would run where the script means it to. */
  async send(command: string, timeoutMs?: number): Promise<Answer> {
    const isFirst = this.#context === undefined;
    if (!isFirst && !this.#isThere) await this.#return();
    const answer = await (isFirst
      ? this.#transaction.send({ command, context: this.#start, timeoutMs })
      : this.#transaction.sendInPlace(command, timeoutMs));
    const { typedIn, context } = answer;
    if (!endedInPlace(command, typedIn, context)) {
      const reason = `It left the prompt at ${context}, which is not where the script goes on. Check a cc's type and name with "show".`;
      throw new Fault("rejected", "context-failed", reason, answer);
    }
    [this.#context, this.#isThere] = [context, true];
    if (context === "/") [this.#start, this.#trail] = [undefined, []];
    else if (context !== typedIn) this.#trail.push(command);
    return answer;
  }

  async #return(): Promise<void> {
    await this.#transaction.enter(this.#start);
    try {
      for (const step of this.#trail) await this.#transaction.sendInPlace(step);
    } catch (error) {
      if (!(error instanceof Fault) || error.code !== "device-error") throw error;
    }
    if (this.#transaction.prompt?.context === this.#context) return;
    throw new Fault("not sent", "context-failed", "The script's context could not be entered again.");
  }
}
