import { AsyncLocalStorage } from "node:async_hooks";
import type { EventEmitter } from "node:events";
import type { Prompt } from "@pi-clavister/cos-cli-framing";
import { Connection, type Route, type SessionEvents } from "./connection.ts";
import { SessionError } from "./errors.ts";
import { Queue } from "./queue.ts";
import { SessionTransaction } from "./transaction.ts";

/** A turn that a transaction has lent to other code, and the queue within it. */
interface Loan {
  queue: Queue;
  signal: AbortSignal;
  hasEnded: boolean;
}

/** The loans that the running code holds. */
const loans = new AsyncLocalStorage<Map<FirewallSession, Loan>>();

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

  /**
   * Waits for the transactions before it, then has the connection to itself until `work` settles. If a login has gone
   * unanswered since `queuedSince`, a time of `performance.now()`, its own logins fail at once with that error.
   */
  transact<Result>(
    work: (transaction: SessionTransaction) => Promise<Result>,
    signal?: AbortSignal,
    queuedSince: number = Number.POSITIVE_INFINITY,
  ): Promise<Result> {
    if (this.#closed || loans.getStore()?.get(this)?.signal.aborted)
      return Promise.reject(new SessionError("cancelled"));
    return this.#currentQueue().run(async (turnSignal) => {
      const route = typeof this.#route === "function" ? await this.#route() : this.#route;
      const silence = this.#connection.silenceSince(queuedSince);
      const usable: Route = silence ? { ...route, dial: () => Promise.reject(silence) } : route;
      return work(new SessionTransaction(this.#connection, usable, turnSignal));
    }, signal);
  }

  /** For a transaction that calls other code: what `borrower` starts runs within that turn, instead of waiting for it. */
  async lend<Result>({ signal }: SessionTransaction, borrower: () => Promise<Result>): Promise<Result> {
    const loan: Loan = { queue: new Queue(), signal, hasEnded: false };
    const cancelled = Promise.withResolvers<never>();
    const cancel = (): void => {
      void loan.queue.cancelAll();
      cancelled.reject(new SessionError("cancelled"));
    };
    if (signal.aborted) throw new SessionError("cancelled");
    signal.addEventListener("abort", cancel);
    try {
      return await Promise.race([
        cancelled.promise,
        loans.run(new Map(loans.getStore()).set(this, loan), async () => borrower()),
      ]);
    } finally {
      loan.hasEnded = true;
      await loan.queue.idle();
      signal.removeEventListener("abort", cancel);
    }
  }

  /** Closes the connection once the transactions before it have ended. */
  release(): Promise<void> {
    return this.#releaseAfter(this.#currentQueue());
  }

  /** Cancels all running and queued work, and closes the connection. A later transaction connects again. */
  async disconnect(): Promise<void> {
    // Cancelled work may reconnect to clean up, so the closing takes its turn after it.
    const isLent = this.#currentQueue() !== this.#queue;
    const closed = Promise.all([this.#queue.cancelAll(), this.#releaseAfter(this.#queue)]);
    // Code in a lent turn would be waiting for its own end.
    if (!isLent) await closed;
  }

  /** Disconnects for good: later transactions are cancelled. */
  close(): Promise<void> {
    this.#closed = true;
    return this.disconnect();
  }

  /** Only a disconnect can cancel this turn, and it closes the connection itself. */
  #releaseAfter(queue: Queue): Promise<void> {
    return queue.run(async () => this.#connection.driver?.close()).catch(() => {});
  }

  #currentQueue(): Queue {
    const loan = loans.getStore()?.get(this);
    return loan && !loan.hasEnded ? loan.queue : this.#queue;
  }
}
