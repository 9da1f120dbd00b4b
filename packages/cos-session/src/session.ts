import { AsyncLocalStorage } from "node:async_hooks";
import type { EventEmitter } from "node:events";
import type { Prompt } from "@pi-clavister/cos-cli-framing";
import { Connection, type Route, type SessionEvents } from "./connection.ts";
import { SessionError } from "./errors.ts";
import { Queue } from "./queue.ts";
import { SessionTransaction } from "./transaction.ts";

/** For each session whose turn the running code has been lent, the queue within that turn. */
const loans = new AsyncLocalStorage<Map<FirewallSession, Queue>>();

/** One firewall's live CLI. It connects on first use, keeps the connection, and runs one transaction at a time. */
export class FirewallSession {
  readonly #route: Route | (() => Promise<Route>);
  readonly #connection = new Connection();
  readonly #queue = new Queue();
  #closed = false;

  /** A function is asked at the start of each transaction, for a caller whose settings load late or change. */
  constructor(route: Route | (() => Promise<Route>)) {
    this.#route = route;
  }

  get events(): EventEmitter<SessionEvents> {
    return this.#connection.events;
  }

  /** While connected. */
  get prompt(): Prompt | undefined {
    return this.#connection.driver?.prompt;
  }

  /** Waits for the transactions before it, then has the connection to itself until `work` settles. */
  transact<Result>(work: (transaction: SessionTransaction) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.#closed) return Promise.reject(new SessionError("cancelled"));
    return this.#currentQueue().run(async (turnSignal) => {
      const route = typeof this.#route === "function" ? await this.#route() : this.#route;
      return work(new SessionTransaction(this.#connection, route, turnSignal));
    }, signal);
  }

  /** For a transaction that calls other code: what `borrower` starts runs within that turn, instead of waiting for it. */
  async lend<Result>({ signal }: SessionTransaction, borrower: () => Promise<Result>): Promise<Result> {
    const queue = new Queue();
    const loan = new Map(loans.getStore()).set(this, queue);
    const cancel = (): void => void queue.cancelAll();
    signal.addEventListener("abort", cancel);
    try {
      return await loans.run(loan, borrower);
    } finally {
      loan.delete(this);
      await queue.run(async () => {}).catch(() => queue.cancelAll());
      signal.removeEventListener("abort", cancel);
    }
  }

  /** Closes the connection once the transactions before it have ended. */
  async release(): Promise<void> {
    // Only a disconnect can cancel this turn, and it closes the connection itself.
    await this.#currentQueue()
      .run(async () => this.#connection.driver?.close())
      .catch(() => {});
  }

  /** Cancels all running and queued work, and closes the connection. A later transaction connects again. */
  async disconnect(): Promise<void> {
    // Cancelled work may reconnect to clean up, so the closing takes its turn after it.
    await Promise.all([this.#currentQueue().cancelAll(), this.release()]);
  }

  /** Disconnects for good: later transactions are cancelled. */
  close(): Promise<void> {
    this.#closed = true;
    return this.disconnect();
  }

  #currentQueue(): Queue {
    return loans.getStore()?.get(this) ?? this.#queue;
  }
}
