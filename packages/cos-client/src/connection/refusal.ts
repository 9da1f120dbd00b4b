import type { Credentials } from "@pi-clavister/config";
import { SshError } from "@pi-clavister/ssh-transport";
import type { Clock } from "../clock.ts";
import { Fault } from "../safety/fault.ts";

const PAUSE_MS = 30_000;

/** Remembers the password of a failed login for a while, so that a batch of calls or a model's retries cannot lock the account. */
export class Refusal {
  #last: { password: string; failure: string; until: number; clock: Clock } | undefined;
  readonly #included = new Set<Refusal>();

  /**
   * Notes a login that failed after the password had left, and returns the error to throw for any failure.
   * The password may work again at `rollbackAt`, if an activation is what changed it.
   */
  note(credentials: Credentials, error: SshError, clock: Clock, rollbackAt = 0): SshError {
    if (credentials.type !== "password" || !error.passwordSent) return error;
    const leftMs = rollbackAt - clock.now();
    const pauseMs = leftMs > 0 ? Math.min(PAUSE_MS, leftMs) : PAUSE_MS;
    this.#last = { password: credentials.password, failure: error.message, until: clock.monotonic() + pauseMs, clock };
    // Some servers answer a wrong password by hanging up or by stalling, so any such failure counts as a refusal.
    return error.code === "cancelled" ? error : new SshError("login-refused", error.message, error);
  }

  /** Forgetting this refusal then forgets that one too. */
  include(other: Refusal): void {
    this.#included.add(other);
  }

  forget(): void {
    this.#last = undefined;
    for (const other of this.#included) other.forget();
  }

  check(credentials: Credentials): void {
    if (credentials.type !== "password" || credentials.password !== this.#last?.password) return;
    const seconds = Math.ceil((this.#last.until - this.#last.clock.monotonic()) / 1000);
    if (seconds <= 0) return;
    const reason = `A login with this password just failed, so it is not tried again for ${seconds} s, to keep the account from being locked. That failure: ${this.#last.failure}`;
    throw new Fault("not sent", "login-refused", reason);
  }
}
