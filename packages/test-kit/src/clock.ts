import { setImmediate as nextTurn } from "node:timers/promises";

interface Timer {
  at: number;
  fire(): void;
  real?: NodeJS.Timeout;
}

/**
 * Time for a client and its simulator. It runs at the real pace, and skips ahead when the client sleeps. A skip takes
 * time from all who share the clock, so clients that work side by side each need their own.
 */
export class TestClock {
  #skippedMs = 0;
  readonly #timers = new Set<Timer>();

  now(): number {
    return Date.now() + this.#skippedMs;
  }

  monotonic(): number {
    return performance.now() + this.#skippedMs;
  }

  /** Runs `action` once this much time has passed or been skipped. Returns a function that cancels it. */
  after(ms: number, action: () => void): () => void {
    const cancel = (): void => {
      clearTimeout(timer.real);
      this.#timers.delete(timer);
    };
    const timer: Timer = {
      at: this.now() + ms,
      fire(): void {
        cancel();
        action();
      },
    };
    this.#timers.add(timer);
    this.#arm(timer);
    return cancel;
  }

  timeout(ms: number): AbortSignal {
    const controller = new AbortController();
    this.after(ms, () => controller.abort(new DOMException("The time is up.", "TimeoutError")));
    return controller.signal;
  }

  sleep(ms: number, signal: AbortSignal): Promise<void> {
    return this.advance(ms, signal);
  }

  /** Skips ahead, and fires the timers on the way in order. It stops there and rejects if one aborts the signal. */
  async advance(ms: number, signal?: AbortSignal): Promise<void> {
    const end = this.now() + ms;
    for (;;) {
      // The first turn sends what was written, and the second lets the other end read it.
      await nextTurn();
      await nextTurn();
      signal?.throwIfAborted();
      const [next] = [...this.#timers].filter(({ at }) => at <= end).sort((one, other) => one.at - other.at);
      this.#skippedMs += Math.max(0, Math.ceil((next?.at ?? end) - this.now()));
      for (const timer of this.#timers) this.#arm(timer);
      if (!next) return;
      next.fire();
    }
  }

  #arm(timer: Timer): void {
    clearTimeout(timer.real);
    timer.real = setTimeout(timer.fire, Math.max(0, timer.at - this.now())).unref();
  }
}
