import { type Change, type Configuration, compareConfigurations, type Step, wireOf } from "@pi-clavister/cos-model";
import { activate, answerIfSilent } from "../commit/activate.ts";
import { commit, type OnStage } from "../commit/commit.ts";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { saveBackup } from "../history/backups.ts";
import { recordCommit } from "../history/change-records.ts";
import { removeLeftovers } from "../reading/fetch.ts";
import { fetchCurrent } from "../reading/load.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { type CommitCheck, refuseBadChecks, runChecks, timeChecks } from "./checks.ts";
import { cleanUp } from "./clean-up.ts";
import type { ExpectedFlow } from "./plan.ts";
import { type Plan, type Proposal, toPlan } from "./proposal.ts";
import { confirmPending, confirmResult } from "./read-back.ts";
import { readAgreeingPeer, refuseBlockers, refusePending } from "./readiness.ts";
import { stage } from "./stage.ts";

export interface DeploySteps {
  purpose: "deploy" | "rollback";
  propose(current: Configuration): Promise<Proposal>;
  /** Absent to stop at the plan. */
  confirm?(plan: Plan): Promise<boolean>;
  /** Asks whether to reject what a killed run had staged. */
  confirmLeftovers?(rows: string[]): Promise<boolean>;
  expect?: ExpectedFlow[];
  checks?: CommitCheck[];
  onStage?: OnStage;
}

export interface Deployed {
  status: "committed" | "unchanged" | "declined" | "planned";
  plan: Plan;
  /** The folder that holds the configuration from before. */
  backup?: string;
  warnings: string[];
}

async function stageAndCommit(
  transaction: Transaction,
  current: Configuration,
  steps: Step[],
  planned: Change[],
  options: DeploySteps,
): Promise<void> {
  const { checks = [], onStage } = options;
  const checkMs = await timeChecks(transaction, checks);
  await stage(transaction, steps, planned, onStage);
  onStage?.(() => "Reading back.");
  // This comes last before `activate`, so that the least time is left for someone else's edit.
  const inspect = ({ pending: listed }: Baseline): Promise<void> =>
    confirmPending(transaction, current, planned, listed);
  await activate(transaction, { command: "activate" }, { inspect, checkMs }).catch(answerIfSilent);
  await commit(transaction, { command: "commit" }, { onStage, verify: (attempt) => runChecks(attempt, checks) });
}

/** Plans a change, asks, and makes all of it or none. */
export async function deploy(transaction: Transaction, options: DeploySteps): Promise<Deployed> {
  const { settings, warnings, leftovers } = transaction;
  const { purpose, confirm, onStage } = options;
  refuseBadChecks(transaction, options.checks ?? []);
  await refusePending(transaction, options.confirmLeftovers);
  const { snapshot, configuration: current } = await fetchCurrent(transaction);
  const peerBefore = await readAgreeingPeer(transaction, current);
  const proposal = await options.propose(current);
  const { plan, steps } = toPlan(current, proposal, settings.username, options.expect);
  for (const step of steps) transaction.check({ command: wireOf(step) });
  if (!confirm) return { status: "planned", plan, warnings };
  refuseBlockers(plan, purpose);
  if (steps.length === 0) return { status: "unchanged", plan, warnings };
  if (!(await confirm(plan))) return { status: "declined", plan, warnings };

  await refusePending(transaction);
  const latest = await fetchCurrent(transaction);
  if (compareConfigurations(current, latest.configuration).length > 0) {
    throw new Fault(
      "not sent",
      "changes-moved",
      "The configuration has changed since the plan was made, so nothing was sent. Run it again.",
    );
  }
  await removeLeftovers(transaction);
  const backup = await saveBackup(settings, leftovers, snapshot, purpose);
  // Either node can then undo the change, and knows that the script has run.
  const peerBackup =
    peerBefore &&
    (await transaction.onPeer((peer) => saveBackup(peer.settings, peer.leftovers, peerBefore.snapshot, purpose)));
  const record = async (verified: boolean): Promise<void> => {
    const outcome = { purpose, scriptDigest: proposal.scriptDigest, changes: plan.changes, verified };
    await Promise.all([backup, peerBackup].map((folder) => folder && recordCommit(folder, outcome))).catch(
      (error: Error) =>
        verified ||
        warnings.push(`The commit could not be recorded (${error.message}), so to undo it, name the backup.`),
    );
  };
  const claim = await leftovers.claim({ kind: "edits", changes: plan.changes });
  try {
    await stageAndCommit(transaction, current, steps, plan.changes, options);
    await claim.settle();
  } catch (error) {
    const fault = toFault(error);
    if (fault.details.commit === "unconfirmed") await record(false);
    throw await cleanUp(transaction, fault, claim, plan.changes, latest, onStage);
  } finally {
    claim.release();
  }
  await record(false);
  onStage?.(() => "Comparing the result with the plan.");
  await confirmResult(transaction, current, plan.changes, backup);
  if (peerBefore)
    await transaction.onPeer((peer) => confirmResult(peer, peerBefore.configuration, plan.changes, peerBackup));
  await record(true);
  return { status: "committed", plan, backup, warnings };
}
