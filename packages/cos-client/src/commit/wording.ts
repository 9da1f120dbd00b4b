import type { Conflict } from "./evidence.ts";

const ROWS_NAMED = 5;

/** What could be read back after an activation's deadline. */
export type Fate = "unread" | "gone" | "pending" | "in-place";

export function clockTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}

export function secondsUntil(at: number): number {
  return Math.max(0, Math.ceil((at - Date.now()) / 1000));
}

export function describeRollback(at: number): string {
  return at > Date.now()
    ? `will roll back in about ${secondsUntil(at)} s, at ${clockTime(at)}`
    : `should have rolled back at about ${clockTime(at)}`;
}

export function describeOwedCommit(rollbackAt: number): string {
  return `A commit is owed: ${secondsUntil(rollbackAt)} s left before the firewall rolls back. Send commit now; it waits until a new login has worked.`;
}

export function describeLostAccess(rollbackAt: number): string {
  return `The activation is the likely cause. Access should return when it is rolled back in ${secondsUntil(rollbackAt)} s, at ${clockTime(rollbackAt)}.`;
}

export function describeFate(fate: Fate, rollbackAt: number): string {
  const missed = `the last activation got no commit from here by its deadline, ${clockTime(rollbackAt)}`;
  return {
    unread: `rolled back, unless someone else committed it: ${missed}. Check the objects before you rely on them.`,
    gone: `rolled back: ${missed}, and its changes are gone. To try again, repeat them, then activate and commit together.`,
    pending: `rolled back, unless the firewall's timeout is longer than assumed: ${missed}. Its changes are still pending.`,
    "in-place": `unconfirmed: ${missed}, yet its changes are still there. Someone else committed them, or the firewall's timeout is longer than assumed.`,
  }[fate];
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
    case "settled-elsewhere":
      return "Another process has committed, cancelled or replaced this activation.";
  }
}
