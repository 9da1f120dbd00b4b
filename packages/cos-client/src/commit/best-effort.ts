import type { Transaction } from "../connection/transaction.ts";
import { Fault } from "../safety/fault.ts";

const PATIENCE_MS = 30_000;

/** A step of recording typed edits. It ends in time, and however it fails, the change gets one warning and goes on. */
export async function tryToRecord<Result>(
  transaction: Transaction,
  work: (hurried: Transaction) => Promise<Result>,
): Promise<Result | undefined> {
  const { editNotes, settings, signal, warnings } = transaction;
  const deadline = AbortSignal.timeout(Math.min(PATIENCE_MS, settings.commandTimeoutMs));
  try {
    return await work(transaction.under(AbortSignal.any([signal, deadline])));
  } catch (error) {
    if (editNotes.find(settings)?.hasWarned) return undefined;
    const reason = error instanceof Fault ? error.reason : (error as Error).message;
    const cause = deadline.aborted ? "The firewall took too long to hand out its configuration." : reason;
    warnings.push(`The history may lack this change, or be unable to revert it. ${cause}`);
    await editNotes.amend(settings, { hasWarned: true });
    return undefined;
  }
}
