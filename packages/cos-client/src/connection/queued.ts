import { AsyncLocalStorage } from "node:async_hooks";

/** What a caller that keeps a queue of its own knows about the call that it now makes. */
export interface Queued {
  /** When it was asked for, by `performance.now()`. If a login has gone unanswered since, it fails in the same way. */
  since?: number;
  /** A `commit` or `cancel` for this firewall is on its way, so no result asks for one. */
  isEndingQueued(firewall: string): boolean;
}

const current = new AsyncLocalStorage<Queued>();

/** Holds for every command and workflow that `work` starts. */
export function asQueued<Result>(queued: Queued, work: () => Promise<Result>): Promise<Result> {
  return current.run(queued, work);
}

export function queuedAs(): Queued | undefined {
  return current.getStore();
}
