import type { Credentials } from "@pi-clavister/config";
import { Fault } from "./fault.ts";

const PAUSE_MS = 30_000;

/** Remembers the password of a failed login for a while, so that a batch of calls or a model's retries cannot lock the account. */
export class Refusal {
  #last: { password: string; failure: string; until: number } | undefined;

  /** The password may work again at `rollbackAt`, if an activation is what changed it. */
  note(credentials: Credentials, failure: string, rollbackAt = 0): void {
    const pauseMs = rollbackAt > Date.now() ? Math.min(PAUSE_MS, rollbackAt - Date.now()) : PAUSE_MS;
    if (credentials.type === "password")
      this.#last = { password: credentials.password, failure, until: performance.now() + pauseMs };
  }

  forget(): void {
    this.#last = undefined;
  }

  check(credentials: Credentials): void {
    if (credentials.type !== "password" || credentials.password !== this.#last?.password) return;
    const seconds = Math.ceil((this.#last.until - performance.now()) / 1000);
    if (seconds <= 0) return;
    const reason = `A login with this password just failed, so it is not tried again for ${seconds} s, to keep the account from being locked. That failure: ${this.#last.failure}`;
    throw new Fault("not sent", "login-refused", reason);
  }
}
