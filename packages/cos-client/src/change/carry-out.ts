import { afterSteps, compareConfigurations, deviationsFrom } from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { removeLeftovers } from "../reading/fetch.ts";
import { type Current, LIVE, toConfiguration } from "../reading/load.ts";
import { readPending } from "../reading/pending/list.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { refuse } from "./blockers.ts";
import { refuseBadChecks, requireChecks } from "./checks.ts";
import { cleanUp } from "./clean-up.ts";
import { readDefaults, toKept } from "./defaults.ts";
import { activateAndCommit, type CommitSteps, confirmResult } from "./finish.ts";
import { blockersOf, type Prepared } from "./prepare.ts";
import { confirmStaged, hasBeenActivated, notActivated, type Staged } from "./read-back.ts";
import { readStart, type Start } from "./readiness.ts";
import { startRecording } from "./recording.ts";
import { idOf } from "./run.ts";
import { stage } from "./stage.ts";

export interface CarryOutSteps extends Pick<CommitSteps, "checks" | "onStage"> {
  /** A person has read the plan and agreed to it, which answers its questions too. `--yes` is not that. */
  attended?: boolean;
}

export interface CarriedOut {
  status: "committed" | "unchanged";
  /** The folder that holds the configuration from before. */
  backup?: string;
}

function refuseMovedBase(transaction: Transaction, { base }: Prepared, { snapshot, configuration }: Current): void {
  const isSameFile = !base.script && base.package && snapshot.package?.equals(base.package);
  if (isSameFile || compareConfigurations(toConfiguration(LIVE, base, transaction), configuration).length === 0) return;
  const reason = "The configuration has changed since the plan was made, so nothing was sent. Run it again.";
  throw new Fault("not sent", "changes-moved", reason);
}

/** No file shows a masked secret or an unknown default. The firewall does, by listing no change once they are written. */
async function heldAlready({ transaction, version }: Start, { base, result, changes }: Staged): Promise<boolean> {
  if (changes.some(({ kind }) => kind !== "changed") || deviationsFrom(result, changes, base).length > 0) return false;
  return (await readPending(transaction))?.length === 0 && !(await hasBeenActivated(transaction, version));
}

/** Makes all of a plan or none of it, unless the firewall is no longer as the plan found it. */
export async function carryOutChange(
  given: Transaction,
  prepared: Prepared,
  options: CarryOutSteps,
): Promise<CarriedOut> {
  const { attended = false, checks = [], onStage } = options;
  const { steps, plan, offers, entry, run } = prepared;
  refuse(blockersOf(prepared), attended);
  refuseBadChecks(given, checks);
  const start = await readStart(given, plan.withoutPeer);
  const { transaction, current, version } = start;
  refuse(start.blockers);
  refuseMovedBase(transaction, prepared, current);
  const unchanged = (): Promise<CarriedOut> => requireChecks(transaction, checks).then(() => ({ status: "unchanged" }));
  if (steps.length === 0) return unchanged();

  const defaults = await readDefaults(transaction, current.configuration, prepared.defaultsToKeep).catch(notActivated);
  const base = { ...current.configuration, defaults: new Map([...(prepared.defaults ?? []), ...defaults]) };
  const staged: Staged = { base, result: afterSteps(base, prepared, isSecretName), changes: plan.changes };
  await removeLeftovers(transaction);
  const keys = offers.flatMap(({ name, isHere }) => (isHere ? [] : name));
  const recording = await startRecording(start, current.snapshot, plan.changes, {
    ...entry,
    keys,
    rollout: idOf(run),
    defaults: toKept(base, defaults),
  });
  const claim = await transaction.leftovers.claim({ kind: "edits", changes: plan.changes });
  let isNeeded: boolean;
  try {
    for (const offer of offers) await transaction.keys.take(offer, { agreed: attended });
    await stage(transaction, steps, plan.changes, onStage);
    onStage?.(() => "Reading back.");
    isNeeded = !(await heldAlready(start, staged).catch(notActivated));
    const readBack = (baseline: Baseline): Promise<void> => confirmStaged(transaction, staged, baseline, version);
    const agreed = attended ? plan.narrowedNames : [];
    const review = { passed: prepared.standing, agreed, withdraws: true, looksAgain: true };
    if (isNeeded) await activateAndCommit(transaction, staged, { readBack, review, checks, onStage });
    await claim.settle();
  } catch (error) {
    throw await cleanUp(start, toFault(error), { changes: plan.changes, claim, recording }, onStage);
  } finally {
    claim.release();
  }
  if (!isNeeded) return recording.end("needless").then(unchanged);
  await transaction.keys.disown(prepared.removedKeys ?? []);
  await confirmResult(transaction, staged, recording, onStage);
  return { status: "committed", backup: recording.folder };
}
