import { type Change, compareConfigurations, formatPath } from "@pi-clavister/cos-model";
import type { OnStage } from "../commit/commit.ts";
import { awaitRollback } from "../commit/watch.ts";
import type { Claim } from "../connection/leftovers.ts";
import type { Transaction } from "../connection/transaction.ts";
import { type Current, fetchCurrent } from "../reading/load.ts";
import { identitiesOf } from "../reading/pending/rows.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { shorten } from "../shorten.ts";
import { hasBeenActivated } from "./read-back.ts";
import type { Start } from "./readiness.ts";
import type { Recording } from "./recording.ts";
import { patiently } from "./upload.ts";
import { withdraw } from "./withdraw.ts";

/** What a change has under way. */
interface Work {
  changes: Change[];
  claim: Claim;
  recording: Recording;
}

/** An empty list does not show that our edits are gone: someone may have committed them. */
async function findLanded(transaction: Transaction, staged: Change[], before: Current): Promise<string[]> {
  const ours = new Set(staged.flatMap(identitiesOf));
  const { configuration } = await fetchCurrent(transaction);
  return compareConfigurations(before.configuration, configuration)
    .filter((change) => identitiesOf(change).some((identity) => ours.has(identity)))
    .map(({ path }) => formatPath(path));
}

async function takeBack(
  { transaction, current, version }: Start,
  fault: Fault,
  { changes, claim, recording }: Work,
): Promise<Fault> {
  const patient = patiently(transaction);
  const unknown = (note: string): Fault => fault.restated({ outcome: "outcome unknown", notes: [note] });
  const wasActivated = fault.details.rollbackAt !== undefined;
  const left = await withdraw(patient, changes, current.snapshot);
  const mayStillLand = fault.outcome === "outcome unknown" && !wasActivated;
  if (!mayStillLand) await claim.settle();
  if (left.length > 0) {
    const note = `Left pending, for you to look at: ${shorten(left, { full: false }).join("; ")}`;
    return fault.restated({ notes: [note], details: { leftPending: left } });
  }
  const landed = shorten(await findLanded(patient, changes, current), { full: false, length: 10 });
  if (landed.length > 0)
    return unknown(
      `Nothing of ours is pending, but these objects of the plan are committed all the same: ${landed.join(", ")}`,
    );
  if (!wasActivated && (await hasBeenActivated(patient, version)))
    return unknown(
      "Someone else has activated meanwhile, perhaps with what was staged. Compare with diff once that has ended.",
    );
  if (fault.details.commit !== "unconfirmed") await recording.end("withdrawn");
  if (mayStillLand)
    return unknown(
      "What was seen of ours is rejected, but the command without an answer may still take effect. Look with changes. The next deploy offers to remove it.",
    );
  await patient.keys.giveBack();
  // The notes of a failed commit count down to a rollback, which has now been seen.
  const { outcome, code, reason, alert, output, details } = fault;
  const notes = [
    ...(wasActivated ? ["The firewall has rolled back."] : fault.notes),
    "Nothing of ours is pending now.",
  ];
  return new Fault(outcome, code, reason, { alert, output, details, notes });
}

/** Takes back what is ours, however long that takes, and says how it went. An activation must roll back first. */
export async function cleanUp(start: Start, fault: Fault, work: Work, onStage?: OnStage): Promise<Fault> {
  try {
    await awaitRollback(start.transaction, onStage);
    onStage?.(() => "Rejecting what was staged.");
    return await takeBack(start, fault, work);
  } catch (error) {
    const note = `What was staged may still be pending (${toFault(error).code}). The next deploy offers to remove it.`;
    return fault.restated({ notes: [note] });
  }
}
