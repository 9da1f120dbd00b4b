import type { CliOptions } from "./options.ts";
import type { Silence } from "./phase.ts";

/** How long renewals can keep a phase going. */
const MAX_RENEWED_MS = 600_000;

/** The times of one phase: its deadline, and when each wait will be over. */
export class PhaseClock {
  readonly startedAt: number;
  deadline: number;
  /** When the last byte came or went. */
  lastActivityAt: number;
  readonly #options: CliOptions;
  #firstWriteAt: number | undefined;
  #roundTripMs: number | undefined;

  constructor(options: CliOptions, now: number, timeoutMs: number, lastActivityAt: number = now) {
    this.#options = options;
    this.startedAt = now;
    this.lastActivityAt = lastActivityAt;
    this.deadline = now + timeoutMs;
  }

  /** Allows `timeoutMs` again from now. It never shortens the time. */
  renew(now: number, timeoutMs: number): void {
    this.deadline = Math.max(this.deadline, Math.min(now + timeoutMs, this.startedAt + MAX_RENEWED_MS));
  }

  wrote(now: number): void {
    this.#firstWriteAt ??= now;
    this.lastActivityAt = now;
  }

  received(now: number): void {
    if (this.#firstWriteAt !== undefined) this.#roundTripMs ??= now - this.#firstWriteAt;
    this.lastActivityAt = now;
  }

  /** When the silence will have lasted long enough. */
  dueAt(silence: Silence): number {
    const { briefQuietMs, quietMs, longQuietMs } = this.#options;
    // TCP itself pauses for a round trip in the middle of a long reply.
    const short = Math.max(quietMs, Math.min(2 * (this.#roundTripMs ?? 0), longQuietMs));
    return (
      this.lastActivityAt + { none: 0, brief: briefQuietMs, short, long: longQuietMs, double: 2 * longQuietMs }[silence]
    );
  }
}
