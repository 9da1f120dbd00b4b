import { endedInPlace } from "@pi-clavister/cos-cli-framing";
import { FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import type { CommandResult } from "../report.ts";

/** The context that a script has reached. `activate` and `commit` leave it, so it remembers the way back. */
export class Place {
  readonly #operation: Operation;
  #start: string | undefined;
  /** The script's own `cc` lines since the start or the root. */
  #trail: string[] = [];
  /** As the prompt showed it, once it has been entered. */
  #context: string | undefined;
  #isThere = false;

  constructor(operation: Operation, start: string | undefined) {
    this.#operation = operation;
    this.#start = start;
  }

  /** A script whose starting context does not exist must fail before its first line, whatever that is. */
  async leave(): Promise<void> {
    if (this.#context === undefined && this.#start) await this.#enter();
    this.#isThere = false;
  }

  /** Whatever the firewall printed, the prompt tells whether the next line would run where the script means it to. */
  async run(command: string, timeoutMs?: number): Promise<CommandResult> {
    if (!this.#isThere) await this.#enter();
    const before = this.#shown();
    const result = await this.#operation.runInPlace(command, timeoutMs);
    this.#context = this.#shown(result.context);
    if (!endedInPlace(command, before, this.#context)) {
      const reason = `It left the prompt at ${result.context}, which is not where the script goes on. Check a cc's type and name with "show".`;
      throw new FirewallError("rejected", "context-failed", reason, result);
    }
    if (this.#context === "/") [this.#start, this.#trail] = [undefined, []];
    else if (this.#context !== before) this.#trail.push(command);
    return result;
  }

  async #enter(): Promise<void> {
    await this.#operation.enter(this.#start);
    for (const step of this.#trail) this.#operation.link.keepLate((await this.#operation.runInPlace(step)).lateOutput);
    if (this.#shown() !== (this.#context ?? this.#shown())) {
      throw new FirewallError("not sent", "context-failed", "The script's context could not be entered again.");
    }
    this.#context = this.#shown();
    this.#isThere = true;
  }

  #shown(otherwise = "/"): string {
    return this.#operation.link.shell?.session.prompt?.context ?? otherwise;
  }
}
