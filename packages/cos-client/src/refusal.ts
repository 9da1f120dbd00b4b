import type { Credentials } from "@pi-clavister/config";
import { FirewallError } from "./errors.ts";

const PAUSE_MS = 30_000;

/** Remembers a refused password for a while, so that a batch of calls or a model's retries cannot lock the account. */
export class Refusal {
  #last: { password: string; until: number } | undefined;

  note(credentials: Credentials): void {
    if (credentials.type === "password")
      this.#last = { password: credentials.password, until: performance.now() + PAUSE_MS };
  }

  forget(): void {
    this.#last = undefined;
  }

  check(credentials: Credentials): void {
    if (credentials.type !== "password" || credentials.password !== this.#last?.password) return;
    const seconds = Math.ceil((this.#last.until - performance.now()) / 1000);
    if (seconds <= 0) return;
    const reason = `This password was just refused, and is not tried again for ${seconds} s so that the account is not locked. Correct it with /clavister logins, or try it now with /clavister connect.`;
    throw new FirewallError("not sent", "login-refused", reason);
  }
}
