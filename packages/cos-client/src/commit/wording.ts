import { Fault } from "../safety/fault.ts";
import type { Conflict, Doubt, RollbackState } from "./evidence.ts";
import type { Stage } from "./proof.ts";

export const COMMITTED = "Committed from a new login.";

const ROWS_NAMED = 5;

function clockTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}

function secondsUntil(at: number, now: number): number {
  return Math.max(0, Math.ceil((at - now) / 1000));
}

export function describeRollback(at: number, now: number = Date.now()): string {
  return at > now
    ? `will roll back in about ${secondsUntil(at, now)} s, at ${clockTime(at)}`
    : `should have rolled back at about ${clockTime(at)}`;
}

export function describeOwedCommit(rollbackAt: number, now: number = Date.now()): string {
  return `A commit is owed: ${secondsUntil(rollbackAt, now)} s left before the firewall rolls back. Send commit now; it waits until a new login has worked.`;
}

export function describeLostAccess(rollbackAt: number, now: number): string {
  return `The activation is the likely cause. Access should return when it is rolled back in ${secondsUntil(rollbackAt, now)} s, at ${clockTime(rollbackAt)}.`;
}

export function describeRollbackState(state: RollbackState, rollbackAt: number): string {
  const missed = `the last activation got no commit from here by its deadline, ${clockTime(rollbackAt)}`;
  return {
    unread: `rolled back, unless someone else committed it: ${missed}. Check the objects before you rely on them.`,
    gone: `rolled back: ${missed}, and its changes are gone. To try again, repeat them, then activate and commit together.`,
    pending: `rolled back, unless the firewall's timeout is longer than assumed: ${missed}. Its changes are still pending.`,
    "in-place": `unconfirmed: ${missed}, yet its changes are still there. Someone else committed them, or the firewall's timeout is longer than assumed.`,
  }[state];
}

function someOf(rows: string[]): string {
  const more = rows.length - ROWS_NAMED;
  return rows.slice(0, ROWS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function describeConflict(conflict: Conflict): string {
  switch (conflict.kind) {
    case "foreign-edits":
      return `The pending list now holds changes that we did not activate: ${someOf(conflict.rows)}.`;
    case "missing-edits":
      return `The pending list has lost some of the changes that we activated: ${someOf(conflict.rows)}.`;
    case "undone":
      return `${conflict.label} no longer holds what we activated: someone cancelled the activation or edited it.`;
    case "activated-again":
      return "Someone has activated again since we did, so what waits for a commit is not only ours.";
    case "edited-meanwhile":
      return `Someone edited ${someOf(conflict.labels)} after it was read back, so what waits for a commit is not only ours.`;
    case "edited-after-check":
      return "The configuration was edited after the standing rules were checked.";
    case "never-checked":
      return "No activation that has passed the standing rules waits for a commit. Send activate first.";
    case "check-failed":
      return `The answer to "${conflict.command}" does not hold "${conflict.text}".`;
    case "not-on-peer":
      return `${conflict.label} is not as activated on the HA peer. Check that the nodes synchronise.`;
    case "settled-elsewhere":
      return "Another process has committed, cancelled or replaced this activation.";
  }
}

export function describeStage(stage: Stage, logInAt: number, rollbackAt: number | undefined, now: number): string {
  const doing =
    stage === "holding" ? `Waiting ${secondsUntil(logInAt, now)} s for the new rules.` : "Logging in again.";
  return rollbackAt ? `${doing} Rollback in ${secondsUntil(rollbackAt, now)} s unless committed.` : doing;
}

function expectRollback(condition: string, rollbackAt: number | undefined, now: number): string {
  return rollbackAt
    ? `${condition}, the firewall ${describeRollback(rollbackAt, now)}.`
    : `${condition}, an activation is rolled back at the firewall's own deadline.`;
}

export function withheld(why: Fault | string, rollbackAt?: number, now: number = Date.now()): Fault {
  const cause = typeof why === "string" ? new Fault("not sent", "not-committed", why) : why;
  return cause.restated({
    outcome: "not sent",
    code: "not-committed",
    reason: `Commit withheld. ${cause.reason}`,
    notes: [`No commit was sent. ${expectRollback("Unless someone else commits", rollbackAt, now)}`],
    details: { commit: "withheld", rollbackAt },
  });
}

export function rolledBack(rollbackAt: number): Fault {
  return new Fault("not sent", "not-committed", "There is nothing of ours left to commit.", {
    alert: describeRollbackState("gone", rollbackAt),
    details: { commit: "rolled back", rollbackAt },
  });
}

export function refused(refusal: Fault, rollbackAt: number, now: number): Fault {
  return refusal.restated({
    code: "not-committed",
    reason: "Not committed: the firewall refused the commit.",
    notes: [expectRollback("Unless someone else has committed", rollbackAt, now)],
    details: { commit: "refused", rollbackAt },
  });
}

const DOUBTS: Record<Doubt, string> = {
  "still-pending": "changes that were activated are still pending",
  undone: "an object no longer holds what was activated",
  "no-sign": "nothing in the answers shows that it took effect",
  "not-on-peer": "the HA peer does not hold it",
  unread: "its effect could not be read back",
};

export function unconfirmed(doubt: Doubt, output: string, rollbackAt: number | undefined, now: number): Fault {
  const reason = `Commit unconfirmed. It was sent, but ${DOUBTS[doubt]}. Check the objects after the deadline.`;
  return new Fault("outcome unknown", "commit-unconfirmed", reason, {
    output,
    notes: [expectRollback("Unless it took effect", rollbackAt, now)],
    details: { commit: "unconfirmed", rollbackAt },
  });
}

export function leftUncommitted(cause: Fault, rollbackAt: number, now: number = Date.now()): Fault {
  return cause.restated({
    reason: `At activate: ${cause.reason}`,
    notes: [`No commit was sent. ${expectRollback("If the activation started", rollbackAt, now)}`],
    details: { rollbackAt },
  });
}
