import type { Settings } from "@pi-clavister/config";
import type { Activation } from "../connection/activation.ts";

/** Nothing tells when a reconfiguration has ended. The only public log of one shows 5 to 12 s. */
const HOLD_MS = 25_000;
/** For an activation that someone else may just have sent. */
const UNRECORDED_HOLD_MS = 12_000;
/** The shares of the window that the hold takes at most and at least. At the default of 30 s: 25 s and 21 s. */
const LONGEST_HOLD = 5 / 6;
const SHORTEST_HOLD = 0.7;
/** A list that takes longer than this share of the window is read during the hold. At 30 s: 1 s. */
const SLOW_LIST = 1 / 30;

/** When each step of a commit happens, in milliseconds since the epoch. */
export interface Schedule {
  /** When to read a list that is too slow to read after the hold. */
  listAt?: number;
  logInAt: number;
  /** No login is started or waited for after this. */
  giveUpAt: number;
  /** What one login and its checks should take. */
  attemptMs: number;
}

export function defaultHoldMs(windowMs: number, attemptMs = 0): number {
  const leavingTwoAttempts = Math.max(windowMs - 2 * attemptMs, windowMs * SHORTEST_HOLD);
  return Math.min(HOLD_MS, windowMs * LONGEST_HOLD, leavingTwoAttempts);
}

export function scheduleCommit(activation: Activation | undefined, settings: Settings, now: number): Schedule {
  const { reconfigureWaitMs, validationTimeoutMs, connectTimeoutMs } = settings;
  const unrecordedHoldMs = reconfigureWaitMs ?? Math.min(UNRECORDED_HOLD_MS, defaultHoldMs(validationTimeoutMs));
  if (!activation)
    return {
      logInAt: now + unrecordedHoldMs,
      giveUpAt: now + Math.max(validationTimeoutMs, 2 * unrecordedHoldMs),
      attemptMs: 0,
    };
  const { activatedAt, delayMs = 0, rollbackAt, loginMs, baseline } = activation;
  const windowMs = rollbackAt - activatedAt;
  const listIsSlow = baseline.listMs > windowMs * SLOW_LIST;
  const attemptMs = loginMs + baseline.checkMs + (listIsSlow ? 0 : baseline.listMs);
  const holdMs = reconfigureWaitMs ?? defaultHoldMs(windowMs, attemptMs);
  // The reconfiguration starts when the command arrives. A late echo alone must not use up the window.
  const delayedMs = Math.min(holdMs + delayMs, Math.max(holdMs, windowMs * LONGEST_HOLD));
  // The minimum covers a clock that was set back.
  const holdEndsAt = Math.min(activatedAt, now) + delayedMs;
  // After the deadline, what waits may be the same change, activated again a moment ago from elsewhere.
  const logInAt = now < rollbackAt ? holdEndsAt : now + unrecordedHoldMs;
  // A commit that was asked for too late gets its login all the same, since the real window may be longer.
  const giveUpAt =
    now + attemptMs < rollbackAt ? rollbackAt : Math.max(now, logInAt) + connectTimeoutMs + 3 * attemptMs;
  const listAt = listIsSlow ? logInAt - 1.5 * (loginMs + baseline.listMs) : undefined;
  return { listAt, logInAt, giveUpAt, attemptMs };
}
