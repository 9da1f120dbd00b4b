import {
  type Change,
  type Configuration,
  compareConfigurations,
  describeChange,
  type Step,
  verifyChanges,
  wireOf,
} from "@pi-clavister/cos-model";
import { removeLeftovers } from "../backups/fetch.ts";
import { recordCommit, recordResult } from "../backups/history.ts";
import type { Claim } from "../backups/leftovers.ts";
import { type Snapshot, saveBackup } from "../backups/store.ts";
import { activate, answerIfSilent } from "../commit/activate.ts";
import { commit, type OnStage } from "../commit/commit.ts";
import { readPending } from "../commit/evidence.ts";
import { awaitRollback } from "../commit/standing.ts";
import { toFault } from "../explain.ts";
import { Fault } from "../fault.ts";
import { judgeListing } from "../listing.ts";
import { fetchCurrent } from "../model/load.ts";
import { unexplainedRows } from "../pending/rows.ts";
import { pendingConfigurations } from "../pending/view.ts";
import type { Transaction } from "../transaction.ts";
import { type CommitCheck, refuseBadChecks, runChecks, timeChecks } from "./checks.ts";
import type { ExpectedFlow } from "./plan.ts";
import { type Plan, type Proposal, toPlan } from "./proposal.ts";
import { readAgreeingPeer, refuseBlockers, refusePending } from "./readiness.ts";
import { stage } from "./stage.ts";
import { withdraw } from "./withdraw.ts";

const CLEAN_UP_TIMEOUT_MS = 300_000;
const SHOWN_DIFFERENCES = 10;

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

function describeDifferences(planned: Change[], found: Change[]): string | undefined {
  const { missing, unexpected } = verifyChanges(planned, found, true);
  const section = (title: string, changes: Change[]): string[] =>
    changes.length > 0
      ? [`${title} (${changes.length}):`, ...changes.slice(0, SHOWN_DIFFERENCES).map(describeChange)]
      : [];
  return (
    [...section("Planned, and not found", missing), ...section("Found, and not planned", unexpected)].join("\n") ||
    undefined
  );
}

/** Returns the rows of the pending list, once they are seen to be the plan and nothing else. */
async function readBack(transaction: Transaction, current: Configuration, planned: Change[]): Promise<string[]> {
  const refuse = (output: string | undefined): never => {
    throw new Fault("not sent", "plan-mismatch", "What is pending is not what was planned, so nothing was activated.", {
      output,
    });
  };
  const rows = (await readPending(transaction)) ?? refuse("The pending list could not be understood.");
  const foreign = unexplainedRows(rows, planned);
  if (foreign.length > 0) refuse(`Not ours: ${foreign.slice(0, SHOWN_DIFFERENCES).join(", ")}`);
  const errors = (await transaction.send({ command: "show -errors" })).output;
  if (judgeListing(errors) === "objects") {
    throw new Fault("not sent", "config-errors", "The configuration would have errors, so nothing was activated.", {
      output: errors,
    });
  }
  let first: string | undefined;
  for await (const pending of pendingConfigurations(transaction, current, rows)) {
    const found = compareConfigurations(current, pending);
    // A source that shows no change at all may not hold pending edits. It can vouch only for changes that leave no trace.
    const differences = describeDifferences(planned, found);
    if (!differences && (found.length > 0 || first === undefined)) return rows;
    first ??= differences;
  }
  return refuse(first ?? "The staged objects could not be read back.");
}

/** Takes back what is ours, waiting for the rollback first if it was activated, and says how that went. */
async function cleanUp(
  transaction: Transaction,
  fault: Fault,
  claim: Claim,
  staged: Change[],
  before: Snapshot,
  onStage?: OnStage,
): Promise<Fault> {
  try {
    await awaitRollback(transaction, onStage);
    onStage?.(() => "Rejecting what was staged.");
    const left = await withdraw(transaction.under(AbortSignal.timeout(CLEAN_UP_TIMEOUT_MS)), staged, before);
    await claim.settle();
    if (left.length === 0) return fault.restated({ notes: ["Nothing of ours is pending now."] });
    return fault.restated({
      notes: [`Left pending, for you to look at: ${left.join("; ")}`],
      details: { leftPending: left },
    });
  } catch (error) {
    return fault.restated({
      notes: [`What was staged may still be pending (${toFault(error).code}). The next deploy offers to remove it.`],
    });
  }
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
  await stage(transaction, steps, onStage);
  onStage?.(() => "Reading back.");
  const rows = await readBack(transaction, current, planned);
  const inspect = async (pending: string[] | undefined): Promise<void> => {
    if (pending?.join("\n") === rows.join("\n")) return;
    throw new Fault(
      "not sent",
      "plan-mismatch",
      "Someone has edited the configuration meanwhile, so nothing was activated.",
    );
  };
  await activate(transaction, { command: "activate" }, { inspect, checkMs }).catch(answerIfSilent);
  await commit(transaction, { command: "commit" }, { onStage, verify: (attempt) => runChecks(attempt, checks) });
}

/** Reads the committed configuration of each node again, and compares it with the plan. */
async function confirmResult(
  transaction: Transaction,
  before: Configuration,
  planned: Change[],
  backup?: string,
): Promise<void> {
  const mismatch = (reason: string, output?: string): Fault =>
    new Fault("outcome unknown", "plan-mismatch", `Committed, but ${reason}`, { output });
  const { snapshot, configuration } = await fetchCurrent(transaction).catch((error: unknown) => {
    throw mismatch(`the result could not be read from ${transaction.name}. ${toFault(error).reason}`);
  });
  // Without this file, an undo asks for the backup by name.
  if (backup) await recordResult(backup, snapshot).catch(() => {});
  const differences = describeDifferences(planned, compareConfigurations(before, configuration));
  if (differences) throw mismatch(`the configuration of ${transaction.name} is not what was planned.`, differences);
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
  const claim = await leftovers.claim({ kind: "edits", changes: plan.changes });
  try {
    await stageAndCommit(transaction, current, steps, plan.changes, options);
    await claim.settle();
  } catch (error) {
    throw await cleanUp(transaction, toFault(error), claim, plan.changes, snapshot, onStage);
  } finally {
    claim.release();
  }
  await recordCommit(backup, { purpose, scriptDigest: proposal.scriptDigest, changes: plan.changes }).catch(
    (error: Error) =>
      warnings.push(`The commit could not be recorded (${error.message}), so to undo it, name the backup.`),
  );
  onStage?.(() => "Comparing the result with the plan.");
  await confirmResult(transaction, current, plan.changes, backup);
  if (peerBefore) await transaction.onPeer((peer) => confirmResult(peer, peerBefore, plan.changes));
  return { status: "committed", plan, backup, warnings };
}
