import type { Transaction } from "../../connection/transaction.ts";

/** One run's logins. An HA node is read for itself and for its peer, but a password that fails is tried only once. */
export class HealthLogins {
  readonly #first = new Map<string, Promise<unknown>>();

  async enter(transaction: Transaction): Promise<void> {
    const { path } = transaction.settings;
    const first = this.#first.get(path);
    if (first) await first;
    const entering = transaction.enter();
    if (!first) this.#first.set(path, entering);
    await entering;
  }
}
