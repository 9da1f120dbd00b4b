import { SessionError } from "./errors.ts";

/** Runs tasks one at a time, in order. A cancelled task keeps its turn until it has really stopped. */
export class Queue {
  readonly #pending = new Set<AbortController>();
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(task: (signal: AbortSignal) => Promise<Result>, callerSignal?: AbortSignal): Promise<Result> {
    if (callerSignal?.aborted) return Promise.reject(new SessionError("cancelled"));
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const controller = new AbortController();
    const { signal } = controller;
    const cancel = (): void => controller.abort();
    const leaveQueue = (): void => reject(new SessionError("cancelled"));
    this.#pending.add(controller);
    callerSignal?.addEventListener("abort", cancel);
    signal.addEventListener("abort", leaveQueue);

    this.#last = this.#last.then(async () => {
      signal.removeEventListener("abort", leaveQueue);
      if (!signal.aborted) await task(signal).then(resolve, reject);
      callerSignal?.removeEventListener("abort", cancel);
      this.#pending.delete(controller);
    });
    return promise;
  }

  /** Cancels the running task and all that wait. Resolves when they have stopped. */
  async cancelAll(): Promise<void> {
    for (const controller of this.#pending) controller.abort();
    await this.idle();
  }

  /** Resolves when the tasks so far have ended. */
  async idle(): Promise<void> {
    await this.#last;
  }
}
