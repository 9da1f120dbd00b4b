import { type Change, compareConfigurations, labelOf } from "@pi-clavister/cos-model";
import type { OnStage } from "../commit/commit.ts";
import { awaitRollback } from "../commit/watch.ts";
import type { Claim } from "../connection/leftovers.ts";
import type { Transaction } from "../connection/transaction.ts";
import { type Current, fetchCurrent } from "../reading/load.ts";
import { identitiesOf } from "../reading/pending/rows.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { shorten } from "../shorten.ts";
import { withdraw } from "./withdraw.ts";

const CLEAN_UP_TIMEOUT_MS = 300_000;

/** An empty list does not show that our edits are gone: someone may have committed them. */
async function findLanded(transaction: Transaction, staged: Change[], before: Current): Promise<string[]> {
  const ours = new Set(staged.flatMap(identitiesOf));
  const { configuration } = await fetchCurrent(transaction);
  return compareConfigurations(before.configuration, configuration)
    .filter((change) => identitiesOf(change).some((key) => ours.has(key)))
    .map(labelOf);
}

/** Takes back what is ours, waiting for the rollback first if it was activated, and says how that went. */
export async function cleanUp(
  transaction: Transaction,
  fault: Fault,
  claim: Claim,
  staged: Change[],
  before: Current,
  onStage?: OnStage,
): Promise<Fault> {
  try {
    await awaitRollback(transaction, onStage);
    onStage?.(() => "Rejecting what was staged.");
    const patient = transaction.under(AbortSignal.timeout(CLEAN_UP_TIMEOUT_MS));
    const left = await withdraw(patient, staged, before.snapshot);
    await claim.settle();
    if (left.length > 0) {
      const note = `Left pending, for you to look at: ${left.join("; ")}`;
      return fault.restated({ notes: [note], details: { leftPending: left } });
    }
    const landed = shorten(await findLanded(patient, staged, before), { full: false, length: 10 });
    if (landed.length > 0) {
      const note = `Nothing of ours is pending, but these objects of the plan are committed all the same: ${landed.join(", ")}`;
      return fault.restated({ outcome: "outcome unknown", notes: [note] });
    }
    // The notes of a failed commit count down to a rollback, which has now been seen.
    const { outcome, code, reason, alert, output, details } = fault;
    const notes = details.commit ? ["The firewall has rolled back."] : fault.notes;
    return new Fault(outcome, code, reason, {
      alert,
      output,
      details,
      notes: [...notes, "Nothing of ours is pending now."],
    });
  } catch (error) {
    return fault.restated({
      notes: [`What was staged may still be pending (${toFault(error).code}). The next deploy offers to remove it.`],
    });
  }
}
