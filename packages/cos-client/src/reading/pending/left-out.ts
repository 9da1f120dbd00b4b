import type { Transaction } from "../../connection/transaction.ts";
import type { Snapshot } from "../../history/backups.ts";
import { inspectPackage } from "../../history/package.ts";
import { readPending } from "./list.ts";

/** Whether a `config.bak` that was just fetched is known to hold none of these edits. Only an edit loads the model. */
export async function leavesOut(transaction: Transaction, snapshot: Snapshot, listed: string[]): Promise<boolean> {
  if (listed.length === 0) return true;
  if (!snapshot.package || inspectPackage(snapshot.package).kind !== "xml") return false;
  const [{ isCommitted }, { LIVE, toConfiguration }] = await Promise.all([import("./view.ts"), import("../load.ts")]);
  return isCommitted(transaction, toConfiguration(LIVE, snapshot, transaction), listed, false);
}

/** The same, for whatever is pending now. */
export async function leavesOutPending(transaction: Transaction, snapshot: Snapshot): Promise<boolean> {
  const listed = await readPending(transaction);
  return listed !== undefined && leavesOut(transaction, snapshot, listed);
}
