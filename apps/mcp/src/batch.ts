import type { CallResult, FailedCalls, ModelCall } from "@pi-clavister/subcommands";

/**
 * MCP has no batches, so calls that overlap count as one. They run in the order in which they came on each firewall,
 * and each learns which of those before it have failed.
 */
export class Batch {
  readonly #last = new Map<string, Promise<unknown>>();
  #failed: FailedCalls = [];
  #running = 0;

  async run(call: ModelCall, work: (failedBefore: FailedCalls) => Promise<CallResult>): Promise<CallResult> {
    const firewall = call.firewall || "default";
    const turn = (this.#last.get(firewall) ?? Promise.resolve()).then(async () => {
      const result = await work(this.#failed);
      if (result.failed && !result.excused) this.#failed.push(call);
      return result;
    });
    this.#last.set(
      firewall,
      turn.catch(() => {}),
    );
    this.#running++;
    try {
      return await turn;
    } finally {
      if (--this.#running === 0) {
        this.#failed = [];
        this.#last.clear();
      }
    }
  }
}
