import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readPending } from "../reading/pending/list.ts";
import type { ErrorCode } from "../safety/errors.ts";
import { cancelled, Fault } from "../safety/fault.ts";
import { type Conflict, checkObjects, compareLists, readBaseline } from "./evidence.ts";
import type { Schedule } from "./schedule.ts";
import { findUndone } from "./witness.ts";

/** Failures that the next login may not have. A refused password is not among them. */
const PASSING_FAILURES: ErrorCode[] = [
  "name-lookup",
  "refused",
  "unreachable",
  "connect-timeout",
  "not-ssh",
  "link-lost",
  "shell-refused",
  "session-refused",
  "not-cos-core",
  "not-at-prompt",
  "timeout",
  "cancelled",
];
const LONGEST_RETRY_PAUSE_MS = 1000;
const RETRIES_IN_RESERVE = 10;

export type Stage = "holding" | "logging-in";

export interface ProofSteps {
  schedule: Schedule;
  /** Absent if nothing here recorded the activation. */
  baseline: Baseline | undefined;
  /** The same turn, with the settings that the new login uses. */
  afterwards: Transaction;
  onStage(stage: Stage): void;
  /** More that must hold on the new login. */
  verify?(attempt: Transaction): Promise<Conflict | undefined>;
}

/** What a new login found after the hold. */
export interface Proof {
  listed: string[] | undefined;
  conflict: Conflict | undefined;
}

export async function waitUntil(at: number, { clock, signal }: Transaction): Promise<void> {
  await clock.sleep(Math.max(0, at - clock.now()), signal).catch(() => Promise.reject(cancelled()));
}

function ignoreFault(error: unknown): undefined {
  if (!(error instanceof Fault)) throw error;
}

function until(transaction: Transaction, at: number): Transaction {
  const { clock } = transaction;
  const deadline = clock.timeout(Math.max(0, Math.ceil(at - clock.now())));
  return transaction.under(AbortSignal.any([transaction.signal, deadline]));
}

/** The objects are checked after the hold in any case, so a list that cannot be read in time stops nothing. */
async function listDuringHold(
  transaction: Transaction,
  listAt: number,
  schedule: Schedule,
): Promise<string[] | undefined> {
  await waitUntil(listAt, transaction);
  const stopAt = Math.max(schedule.logInAt, schedule.giveUpAt - 3 * schedule.attemptMs);
  return readPending(until(transaction, stopAt)).catch(ignoreFault);
}

/** Repeats `attempt` on a new connection while time remains. One silent attempt may use only half of that time. */
async function onNewLogin<Result>(
  transaction: Transaction,
  { logInAt, giveUpAt, attemptMs }: Schedule,
  attempt: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const { clock } = transaction;
  const pauseMs = Math.min(LONGEST_RETRY_PAUSE_MS, (giveUpAt - logInAt) / RETRIES_IN_RESERVE);
  let failure = new Fault("not sent", "timeout", "No new login succeeded before the deadline.");
  while (clock.now() < giveUpAt) {
    transaction.logOut();
    const patienceMs = Math.max((giveUpAt - clock.now()) / 2, 5 * attemptMs);
    try {
      return await attempt(until(transaction, Math.min(giveUpAt, clock.now() + patienceMs)));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      if (transaction.signal.aborted) throw cancelled();
      if (error.code !== "cancelled") failure = error.restated({ reason: `The new login failed. ${error.reason}` });
      if (!PASSING_FAILURES.includes(error.code)) break;
    }
    if (clock.now() + pauseMs + attemptMs >= giveUpAt) break;
    await waitUntil(clock.now() + pauseMs, transaction);
  }
  throw failure;
}

/** Waits until the new rules must be in force, logs in under them, and checks that our change is what waits. */
export async function proveAccess(transaction: Transaction, steps: ProofSteps): Promise<Proof> {
  const { schedule, afterwards, onStage } = steps;
  const { listAt, logInAt } = schedule;
  onStage("holding");
  // With no record, it is what waits now that must still be waiting after the hold.
  const baseline = steps.baseline ?? (await readBaseline(until(transaction, logInAt), "last").catch(ignoreFault));
  // A firewall has few session slots, and this session proves nothing.
  transaction.logOut();
  const listedEarly = listAt === undefined ? undefined : await listDuringHold(transaction, listAt, schedule);
  await waitUntil(logInAt, transaction);

  onStage("logging-in");
  return onNewLogin(afterwards, schedule, async (attempt): Promise<Proof> => {
    await attempt.enter();
    const listed = listAt === undefined ? await readPending(attempt) : listedEarly;
    const conflict = baseline && (compareLists(baseline.pending, listed) ?? (await checkObjects(attempt, baseline)));
    if (conflict) return { listed, conflict };
    const label = await attempt.onPeer(async (peer) => {
      await peer.enter();
      return findUndone(peer, baseline?.witnesses ?? []);
    });
    return { listed, conflict: label ? { kind: "not-on-peer", label } : await steps.verify?.(attempt) };
  });
}
