import { setTimeout as sleep } from "node:timers/promises";
import { cancelled, FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import { formatReport } from "../report.ts";
import { rowsOf } from "./changes.ts";

/** The share of the validation timeout that is left unused, for `commit` to travel in. */
const COMMIT_MARGIN = 0.1;
/** New rules can cut the link in silence, so `activate` may use only this share of the validation timeout. */
const ACTIVATE_SHARE = 1 / 3;

const SAYS_COMMITTED = /^(?!.*\b(?:no|not|nothing)\b).*\bcommitted\b/im;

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
    const { path, reconfigureWaitMs, validationTimeoutMs } = operation.settings;
    if (reconfigureWaitMs < validationTimeoutMs * (1 - COMMIT_MARGIN)) return;
    const reason = `reconfigureWaitMs in ${path} leaves no time to log in and commit. Keep it under nine tenths of validationTimeoutMs.`;
    throw new FirewallError("not sent", "bad-config", reason);
  }

  /** Returns what the firewall answered, if it was seen to commit the rows that were pending. */
  async run(pending: string[]): Promise<string> {
    await this.#operation.enter();
    // Counted from before the write, so the real deadline is never earlier.
    this.#rollbackAt = Date.now() + this.#operation.settings.validationTimeoutMs;
    const ticker = setInterval(() => this.#report(), 1000);
    try {
      await this.#activate();
      const { listedBefore, answer } = await this.#commit().catch((error: FirewallError) => {
        throw this.#uncommitted(error, "commit");
      });
      // A refusal in unknown wording looks like any other answer, and a rollback empties the list just as a commit does.
      const ours = new Set(pending);
      const holdsOurs = (rows: string[]): boolean => rows.some((row) => ours.has(row));
      const listedAfter = await this.#listPending(this.#operation);
      if (!listedAfter) throw this.#unconfirmed("the pending changes could not be read afterwards.");
      if (holdsOurs(listedAfter)) throw this.#unconfirmed("changes that were activated are still pending.");
      if (!holdsOurs(listedBefore ?? []) && !SAYS_COMMITTED.test(answer)) {
        throw this.#unconfirmed("nothing in the answers shows that it took effect. Check that the changes are there.");
      }
      const lateOutput = this.#operation.link.takeLate();
      return formatReport({
        headline: "Committed from a new login.",
        output: this.#transcript.join("\n"),
        lateOutput,
        notes: [],
      });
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
      link.keepLate([error.report.lateOutput, error.report.output].filter(Boolean).join("\n"));
      this.#transcript.push("> activate\n(no prompt came back, which is normal while the firewall reconfigures)");
    }
    link.shell?.close();
  }

  async #commit(): Promise<{ listedBefore?: string[]; answer: string }> {
    const { settings, signal } = this.#operation;
    const commitBy = this.#rollbackAt - settings.validationTimeoutMs * COMMIT_MARGIN;
    const readyAt = Date.now() + settings.reconfigureWaitMs;
    const tooLate = new FirewallError("not sent", "timeout", "No new login succeeded before the deadline.");
    if (readyAt >= commitBy) throw tooLate;

    this.#enterStage(() => `Waiting ${Math.max(0, Math.ceil((readyAt - Date.now()) / 1000))} s for the new rules`);
    await sleep(settings.reconfigureWaitMs, undefined, { signal }).catch(() => Promise.reject(cancelled()));

    this.#enterStage(() => "Logging in again");
    const deadline = AbortSignal.timeout(Math.max(0, Math.floor(commitBy - Date.now())));
    const beforeDeadline = this.#operation.under(AbortSignal.any([signal, deadline]));
    const loginFailed = (error: FirewallError): never => {
      throw deadline.aborted ? tooLate : error.restated({ reason: `The new login failed. ${error.reason}` });
    };
    await beforeDeadline.enter().catch(loginFailed);
    const listedBefore = await this.#listPending(beforeDeadline);

    this.#enterStage(() => "Committing");
    const timeLeft = commitBy - Date.now();
    if (timeLeft < 1) throw tooLate;
    // A command is never typed after its timeout, so this bounds the write as well.
    return { listedBefore, answer: await this.#send("commit", Math.min(timeLeft, settings.commandTimeoutMs)) };
  }

  async #send(command: string, timeoutMs: number): Promise<string> {
    const { output, lateOutput } = await this.#operation.runInPlace(command, timeoutMs);
    this.#operation.link.keepLate(lateOutput);
    this.#transcript.push(`> ${command}\n${output}`.trimEnd());
    return output;
  }

  /** Evidence only. If the link fails here, the commit that follows is not sent. */
  #listPending(operation: Operation): Promise<string[] | undefined> {
    return operation.runUnseen({ command: "show -changes" }).then(
      ({ output }) => rowsOf(output),
      () => undefined,
    );
  }

  #unconfirmed(why: string): FirewallError {
    const { link } = this.#operation;
    link.commitDueAt = this.#rollbackAt;
    const error = new FirewallError("outcome unknown", "commit-unconfirmed", `It was sent in time, but ${why}`, {
      lateOutput: link.takeLate(),
    });
    return this.#uncommitted(error, "commit");
  }

  #uncommitted(error: FirewallError, step: "activate" | "commit"): FirewallError {
    const commitWasSent = step === "commit" && error.outcome !== "not sent";
    const condition = commitWasSent
      ? "Unless that commit took effect"
      : "No commit was sent. If the activation started";
    const note = [...this.#transcript, `${condition}, the firewall ${describeRollback(this.#rollbackAt)}.`].join("\n");
    const code = step === "commit" && error.outcome !== "outcome unknown" ? "not-committed" : error.code;
    const lead = step === "commit" && !commitWasSent ? "Activated, but commit was withheld." : `At ${step}:`;
    return error.restated({ code, reason: `${lead} ${error.reason}`, note });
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
