import { SshError } from "./errors.ts";
import type { Deadline } from "./types.ts";

// Node treats any longer delay as 1 ms.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Runs `work` with a signal whose reason is an SshError. `work` must reject with that reason when it aborts.
 * Steps that share one deadline give the `performance.now()` at which the first `startedAt`.
 */
export async function withDeadline<T>(
  { timeoutMs, signal, startedAt }: Deadline & { startedAt?: number },
  timedOut: () => SshError,
  work: (stop: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const cancel = (): void => stop.abort(new SshError("cancelled", "Cancelled."));
  if (signal?.aborted) cancel();
  stop.signal.throwIfAborted();

  const leftMs = startedAt === undefined ? timeoutMs : Math.max(1, startedAt + timeoutMs - performance.now());
  const timer = setTimeout(() => stop.abort(timedOut()), Math.min(leftMs, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", cancel);
  try {
    return await work(stop.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}
