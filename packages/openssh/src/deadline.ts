import { SshError } from "./error.ts";

/** Resolves with `work`, or with undefined as soon as `signal` fires. */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  if (signal?.aborted) return undefined;
  const aborted = Promise.withResolvers<undefined>();
  const onAbort = (): void => aborted.resolve(undefined);
  signal?.addEventListener("abort", onAbort);
  try {
    return await Promise.race([work, aborted.promise]);
  } finally {
    signal?.removeEventListener("abort", onAbort);
  }
}

/** A time limit joined with the caller's signal. It does not keep the process alive. */
export class Deadline {
  readonly signal: AbortSignal;
  readonly #ms: number;
  readonly #expiry = new AbortController();
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, callerSignal: AbortSignal | undefined) {
    this.#ms = ms;
    this.signal = AbortSignal.any([this.#expiry.signal, ...(callerSignal ? [callerSignal] : [])]);
    this.#start();
  }

  #start(): void {
    this.#timer = setTimeout(() => this.#expiry.abort(), this.#ms).unref();
  }

  /** Stops the clock while `work` waits for a person, then starts it from zero. */
  async pausedFor<T>(work: Promise<T>): Promise<T> {
    this.clear();
    try {
      return await work;
    } finally {
      this.#start();
    }
  }

  clear(): void {
    clearTimeout(this.#timer);
  }

  /** The error for a wait that was cut short, followed by what that means for the caller. */
  error(consequence: string): SshError {
    return this.#expiry.signal.aborted
      ? new SshError("timed-out", `Timed out after ${this.#ms / 1000} s. ${consequence}`)
      : new SshError("cancelled", `Cancelled. ${consequence}`);
  }
}
