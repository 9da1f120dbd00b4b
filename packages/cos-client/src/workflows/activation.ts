import { setTimeout as sleep } from "node:timers/promises";
import { cancelled, FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import { formatReport } from "../report.ts";

/** The share of the validation timeout that is left unused, for `commit` to travel in. */
const COMMIT_MARGIN = 0.1;
/** New rules can cut the link in silence, so `activate` may use only this share of the validation timeout. */
const ACTIVATE_SHARE = 1 / 3;

type OnProgress = (text: string) => void;

function describeRollback(at: number): string {
  const seconds = Math.ceil((at - Date.now()) / 1000);
  const clock = new Date(at).toTimeString().slice(0, 8);
  return seconds > 0
    ? `will roll back in about ${seconds} s, at ${clock}`
    : `should have rolled back at about ${clock}`;
}

/** From `activate` to `commit`, against the firewall's deadline. */
export class Activation {
  readonly #operation: Operation;
  readonly #onProgress: OnProgress | undefined;
  readonly #transcript: string[] = [];
  #rollbackAt = 0;
  #describeStage = (): string => "";

  constructor(operation: Operation, onProgress: OnProgress | undefined) {
    this.#operation = operation;
    this.#onProgress = onProgress;
  }

  /** Returns what the firewall answered. */
  async run(): Promise<string> {
    await this.#operation.enter();
    // Counted from before the write, so the real deadline is never earlier.
    this.#rollbackAt = Date.now() + this.#operation.settings.validationTimeoutMs;
    const ticker = setInterval(() => this.#report(), 1000);
    try {
      await this.#activate();
      await this.#commit().catch((error: FirewallError) => {
        throw this.#uncommitted(error, "commit");
      });
      return this.#transcript.join("\n");
    } finally {
      clearInterval(ticker);
    }
  }

  async #activate(): Promise<void> {
    const { settings, link } = this.#operation;
    this.#enterStage(() => "Activating");
    try {
      await this.#send("activate", Math.min(settings.commandTimeoutMs, settings.validationTimeoutMs * ACTIVATE_SHARE));
    } catch (error) {
      if (!(error instanceof FirewallError) || error.outcome === "not sent") throw error;
      if (error.code !== "link-lost" && error.code !== "timeout") throw this.#uncommitted(error, "activate");
      this.#transcript.push("> activate\n(no prompt came back, which is normal while the firewall reconfigures)");
    }
    link.shell?.close();
  }

  async #commit(): Promise<void> {
    const { settings, signal } = this.#operation;
    const commitBy = this.#rollbackAt - settings.validationTimeoutMs * COMMIT_MARGIN;
    const readyAt = Date.now() + settings.reconfigureWaitMs;
    const tooLate = new FirewallError("not sent", "timeout", "No new login succeeded before the deadline.");
    if (readyAt >= commitBy) throw tooLate;

    this.#enterStage(() => `Waiting ${Math.max(0, Math.ceil((readyAt - Date.now()) / 1000))} s for the new rules`);
    await sleep(settings.reconfigureWaitMs, undefined, { signal }).catch(() => Promise.reject(cancelled()));

    this.#enterStage(() => "Logging in again");
    const deadline = AbortSignal.timeout(Math.max(0, Math.floor(commitBy - Date.now())));
    await this.#operation
      .under(AbortSignal.any([signal, deadline]))
      .enter()
      .catch((error: FirewallError) => {
        throw deadline.aborted ? tooLate : error.restated({ reason: `The new login failed. ${error.reason}` });
      });

    this.#enterStage(() => "Committing");
    const timeLeft = commitBy - Date.now();
    if (timeLeft < 1) throw tooLate;
    // A command is never typed after its timeout, so this bounds the write as well.
    await this.#send("commit", Math.min(timeLeft, settings.commandTimeoutMs));
  }

  async #send(command: string, timeoutMs: number): Promise<void> {
    const result = await this.#operation.runInPlace(command, timeoutMs);
    this.#transcript.push(`> ${command}\n${formatReport({ ...result, notes: [] })}`);
  }

  #uncommitted(error: FirewallError, step: "activate" | "commit"): FirewallError {
    const commitWasSent = step === "commit" && error.outcome !== "not sent";
    const condition = commitWasSent
      ? "Unless that commit took effect"
      : "No commit was sent. If the activation started";
    const note = [...this.#transcript, `${condition}, the firewall ${describeRollback(this.#rollbackAt)}.`].join("\n");
    const code = step === "commit" && error.outcome !== "outcome unknown" ? "not-committed" : error.code;
    return error.restated({ code, reason: `At ${step}: ${error.reason}`, note });
  }

  #enterStage(describe: () => string): void {
    this.#describeStage = describe;
    this.#report();
  }

  #report(): void {
    const seconds = Math.max(0, Math.ceil((this.#rollbackAt - Date.now()) / 1000));
    this.#onProgress?.(`${this.#describeStage()}. Rollback in ${seconds} s unless committed.`);
  }
}
