// The second half of every change, where `apply` joins: read back, activate, commit, compare and record.

import { randomUUID } from "node:crypto";
import { type Change, deviationsFrom } from "@pi-clavister/cos-model";
import { activate, answerIfSilent } from "../commit/activate.ts";
import { commit, type OnStage } from "../commit/commit.ts";
import type { Conflict } from "../commit/evidence.ts";
import { beginLook, timeAfterHold } from "../commit/second-look.ts";
import type { Review } from "../commit/standing-check.ts";
import { leftUncommitted } from "../commit/wording.ts";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { recordResult } from "../history/change-records.ts";
import { noteVersions } from "../history/versions.ts";
import { fetchCurrent } from "../reading/load.ts";
import { leavesOutPending } from "../reading/pending/left-out.ts";
import { unexplainedRows } from "../reading/pending/rows.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import type { Answer } from "../safety/report.ts";
import { type CommitCheck, runChecks, timeChecks } from "./checks.ts";
import { pinPending } from "./pin.ts";
import { describeDeviations, notActivated, type Staged } from "./read-back.ts";
import { isOnBothNodes } from "./readiness.ts";
import type { Recording } from "./recording.ts";

export interface CommitSteps {
  /** Runs last before `activate`, so that the least time is left for someone else's edit. It throws to stop it. */
  readBack(baseline: Baseline): Promise<void>;
  review: Review;
  checks?: CommitCheck[];
  onStage?: OnStage;
  /** The same turn with the settings that the new login uses. */
  afterwards?: Transaction;
}

/** Activates what is pending, and commits that activation and no other. `staged` is absent if no file can be read. */
export async function activateAndCommit(
  transaction: Transaction,
  staged: Staged | undefined,
  { readBack, review, checks = [], onStage, afterwards }: CommitSteps,
): Promise<{ activated: Answer; committed: Answer }> {
  const pin = staged && (await pinPending(transaction, staged).catch(notActivated));
  const checkMs = (await timeChecks(transaction, checks).catch(notActivated)) + timeAfterHold(pin);
  const id = randomUUID();
  const activated = await activate(transaction, { command: "activate" }, { inspect: readBack, review, id, checkMs })
    .catch(answerIfSilent)
    .catch((error: unknown) => {
      const open = transaction.activations.find(transaction.settings);
      throw open?.id === id ? leftUncommitted(toFault(error), open.rollbackAt, transaction.clock.now()) : error;
    });
  const look = pin && (await beginLook(transaction, pin));
  const verify = async (attempt: Transaction): Promise<Conflict | undefined> =>
    (await look?.(attempt)) ?? runChecks(attempt, checks);
  return {
    activated,
    committed: await commit(transaction, { command: "commit" }, { onStage, afterwards, verify, own: id }),
  };
}

/** Reads the result, keeps it in `folder`, and returns how it differs from the plan. */
async function readResult(node: Transaction, staged: Staged, folder: string | undefined): Promise<Change[]> {
  const { snapshot, configuration } = await fetchCurrent(node).catch((error: unknown) => {
    throw new Fault("outcome unknown", "plan-mismatch", `The result could not be read. ${toFault(error).reason}`);
  });
  // Without this file, an undo asks for the backup by name.
  if (folder && (await leavesOutPending(node, snapshot).catch(() => false)))
    await recordResult(node.settings, folder, snapshot).catch(() => {});
  return deviationsFrom(staged.result, staged.changes, configuration);
}

async function compareNode(
  node: Transaction,
  staged: Staged,
  folder: string | undefined,
  counts: (change: Change) => boolean,
): Promise<void> {
  const found = await readResult(node, staged, folder);
  // The history reads both sides for itself, so the copy above is let go first.
  await noteVersions(node.settings);
  const { unseen = [] } = staged;
  const isUnseen = (deviation: Change): boolean => unexplainedRows(unseen, [deviation]).length < unseen.length;
  const deviations = found.filter((each) => counts(each) && !isUnseen(each));
  if (deviations.length === 0) return;
  const output = describeDeviations(deviations);
  throw new Fault("outcome unknown", "plan-mismatch", "The configuration is not what was planned.", { output });
}

/** Records a commit, then reads the configuration of each node again and compares it with the plan. */
export async function confirmResult(
  transaction: Transaction,
  staged: Staged | undefined,
  recording: Recording,
  onStage?: OnStage,
): Promise<void> {
  const { folder, peerFolder } = recording;
  await recording.end("committed");
  if (!staged) return;
  onStage?.(() => "Comparing the result with the plan.");
  try {
    await compareNode(transaction, staged, folder, () => true);
    if (peerFolder) await transaction.onPeer((peer) => compareNode(peer, staged, peerFolder, isOnBothNodes));
  } catch (error) {
    const fault = toFault(error);
    throw fault.restated({ outcome: "outcome unknown", reason: `Committed, but not confirmed. ${fault.reason}` });
  }
}
