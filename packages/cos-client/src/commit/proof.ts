import { setTimeout as sleep } from "node:timers/promises";
import { cancelled, type ErrorCode, FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import { type Baseline, type Conflict, checkObjects, compareLists, readPending } from "./evidence.ts";
import type { Schedule } from "./schedule.ts";
import { secondsUntil } from "./wording.ts";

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

export interface ProofSteps {
  schedule: Schedule;
  /** Absent if nothing here recorded the activation. */
  baseline: Baseline | undefined;
  /** The same turn, with the settings that the new login uses. */
  afterwards: Operation;
  onStage(describe: () => string): void;
}

/** What a new login found after the hold. */
export interface Proof {
  listed: string[] | undefined;
  conflict: Conflict | undefined;
}

export async function waitUntil(at: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.max(0, at - Date.now()), undefined, { signal }).catch(() => Promise.reject(cancelled()));
}

function until(operation: Operation, at: number): Operation {
  const deadline = AbortSignal.timeout(Math.max(0, Math.ceil(at - Date.now())));
  return operation.under(AbortSignal.any([operation.signal, deadline]));
}

/** The objects are checked after the hold in any case, so a list that cannot be read in time stops nothing. */
async function listDuringHold(operation: Operation, listAt: number, schedule: Schedule): Promise<string[] | undefined> {
  await waitUntil(listAt, operation.signal);
  const stopAt = Math.max(schedule.logInAt, schedule.giveUpAt - 3 * schedule.attemptMs);
  return readPending(until(operation, stopAt)).catch((error: unknown) =>
    error instanceof FirewallError ? undefined : Promise.reject(error),
  );
}

/** Repeats `attempt` on a new connection while time remains. One silent attempt may use only half of that time. */
async function onNewLogin<Result>(
  operation: Operation,
  { logInAt, giveUpAt, attemptMs }: Schedule,
  attempt: (operation: Operation) => Promise<Result>,
): Promise<Result> {
  const pauseMs = Math.min(LONGEST_RETRY_PAUSE_MS, (giveUpAt - logInAt) / RETRIES_IN_RESERVE);
  let failure = new FirewallError("not sent", "timeout", "No new login succeeded before the deadline.");
  while (Date.now() < giveUpAt) {
    operation.logOut();
    const patienceMs = Math.max((giveUpAt - Date.now()) / 2, 5 * attemptMs);
    try {
      return await attempt(until(operation, Math.min(giveUpAt, Date.now() + patienceMs)));
    } catch (error) {
      if (!(error instanceof FirewallError)) throw error;
      if (operation.signal.aborted) throw cancelled();
      if (error.code !== "cancelled") failure = error.restated({ reason: `The new login failed. ${error.reason}` });
      if (!PASSING_FAILURES.includes(error.code)) break;
    }
    if (Date.now() + pauseMs + attemptMs >= giveUpAt) break;
    await waitUntil(Date.now() + pauseMs, operation.signal);
  }
  throw failure;
}

/** Waits until the new rules must be in force, logs in under them, and checks that our change is what waits. */
export async function proveAccess(operation: Operation, steps: ProofSteps): Promise<Proof> {
  const { schedule, baseline, afterwards, onStage } = steps;
  const { listAt, logInAt } = schedule;
  // A firewall has few session slots, and this session proves nothing.
  operation.logOut();
  onStage(() => `Waiting ${secondsUntil(logInAt)} s for the new rules`);
  const listedEarly = listAt === undefined ? undefined : await listDuringHold(operation, listAt, schedule);
  await waitUntil(logInAt, operation.signal);

  onStage(() => "Logging in again");
  return onNewLogin(afterwards, schedule, async (attempt) => {
    await attempt.enter();
    const listed = listAt === undefined ? await readPending(attempt) : listedEarly;
    const conflict = baseline && (compareLists(baseline.pending, listed) ?? (await checkObjects(attempt, baseline)));
    return { listed, conflict };
  });
}
