import { loadSettings } from "@pi-clavister/config";
import { listedRows } from "@pi-clavister/cos-cli-framing/syntax";
import { compareConfigurations } from "@pi-clavister/cos-model";
import { activate, answerIfSilent } from "../commit/activate.ts";
import { commit, type OnStage } from "../commit/commit.ts";
import { leftUncommitted } from "../commit/wording.ts";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { saveBackup } from "../history/backups.ts";
import { recordCommit, recordResult } from "../history/change-records.ts";
import { fetchCurrent } from "../reading/load.ts";
import { type PendingView, readPendingView } from "../reading/pending/view.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import type { Answer, CommandResult } from "../safety/report.ts";
import { type CommitCheck, refuseBadChecks, runChecks, timeChecks } from "./checks.ts";
import { type Changes, listChanges } from "./pending-changes.ts";
import type { ExpectedFlow } from "./plan.ts";
import { readAgreeingPeer, refuseMisses } from "./readiness.ts";

export type Applied =
  | { status: "declined" }
  | { status: "nothing-pending"; changes: Changes }
  | {
      status: "committed";
      changes: Changes;
      activated: Answer;
      committed: CommandResult;
      newSettings?: string;
      backup?: string;
    };

export interface ApplySteps {
  confirm(changes: Changes): Promise<boolean>;
  onStage?: OnStage;
  /** The path of settings to prove access with, for a change of the port, address or password. */
  newSettings?: string;
  /** Flows that must get their verdict from the pending configuration. */
  expect?: ExpectedFlow[];
  checks?: CommitCheck[];
}

/** Shows what is pending, asks, backs up, activates, and commits if a new login works. */
export async function apply(transaction: Transaction, steps: ApplySteps): Promise<Applied> {
  const { confirm, onStage, newSettings, expect, checks = [] } = steps;
  refuseBadChecks(transaction, checks);
  const afterwards = newSettings ? await withNewSettings(transaction, newSettings) : undefined;
  const { changes, view } = await listChanges(transaction, expect);
  refuseErrors(changes);
  if (changes.pending.holds === "nothing") return { status: "nothing-pending", changes };
  if (expect && !changes.effects)
    throw new Fault(
      "not sent",
      "plan-refused",
      "The pending values could not be read, so the flows cannot be checked. Nothing was activated.",
    );
  if (changes.effects) refuseMisses(changes.effects);
  // An activation overwrites the other node's configuration.
  if (view) await readAgreeingPeer(transaction, view.committed);
  if (!(await confirm(changes))) return { status: "declined" };

  onStage?.(() => "Activating.");
  const folder = await backUpFirst(transaction, view);
  const activated = await activateAsShown(transaction, changes, view, await timeChecks(transaction, checks));
  try {
    const verify = (attempt: Transaction): ReturnType<typeof runChecks> => runChecks(attempt, checks);
    const committed = await commit(transaction, { command: "commit" }, { onStage, afterwards, verify });
    if (folder) await rememberForUndo(afterwards ?? transaction, folder, view);
    const paths = { newSettings: afterwards?.settings.path, backup: view && folder };
    return { status: "committed", changes, activated, committed: transaction.toResult(committed), ...paths };
  } finally {
    afterwards?.logOut();
  }
}

/** Without the old values the folder stays empty. It is still made, so that an undo cannot reach past this apply. */
async function backUpFirst(
  { settings, leftovers, warnings }: Transaction,
  view: PendingView | undefined,
): Promise<string | undefined> {
  if (!view) warnings.push("No backup was made, so this cannot be undone with rollback.");
  return saveBackup(settings, leftovers, view?.snapshot ?? {}, "apply").catch(
    (error: unknown) => void warnings.push(toFault(error).reason),
  );
}

async function rememberForUndo(transaction: Transaction, folder: string, view: PendingView | undefined): Promise<void> {
  try {
    await recordCommit(folder, { purpose: "apply", changes: view?.changes ?? [] });
    if (view) await recordResult(folder, (await fetchCurrent(transaction)).snapshot);
  } catch {
    transaction.warnings.push("The result could not be saved, so to undo this, name the backup.");
  }
}

/** Checked before anything is activated: a mistake found afterwards would cost the change. */
async function withNewSettings(transaction: Transaction, path: string): Promise<Transaction> {
  const { settings } = transaction;
  const loaded = await loadSettings(path);
  // Without the same key, the login could prove access to another firewall, and commit there.
  const hostKeySha256 = loaded.hostKeySha256.filter((key) => settings.hostKeySha256.includes(key));
  if (hostKeySha256.length > 0) return transaction.through({ ...loaded, hostKeySha256 });
  const reason = `${loaded.path} pins none of this firewall's host keys, so it may name another firewall. Copy hostKeySha256 from ${settings.path}.`;
  throw new Fault("not sent", "bad-config", reason);
}

async function activateAsShown(
  transaction: Transaction,
  shown: Changes,
  view: PendingView | undefined,
  checkMs: number,
): Promise<Answer> {
  const shownList = shown.pending.result.output;
  const rows = listedRows(shownList);
  const moved = (output: string | undefined): Fault => {
    const reason = "The pending changes are no longer the ones that were shown, so nothing was activated. Apply again.";
    return new Fault("not sent", "changes-moved", reason, { output });
  };
  // The list names objects, so a second edit to one of them shows only in its values.
  const latest = view && (await readPendingView(transaction, rows, view.snapshot));
  if (view && (!latest || compareConfigurations(view.pending, latest.pending).length > 0)) {
    throw moved(await transaction.read({ command: "show -changes" }));
  }
  const inspect = async ({ pending }: Baseline): Promise<void> => {
    const list = pending?.join("\n") ?? (await transaction.read({ command: "show -changes" }));
    if (list !== (pending ? rows.join("\n") : shownList)) throw moved(list);
  };
  try {
    return await activate(transaction, { command: "activate" }, { inspect, checkMs }).catch(answerIfSilent);
  } catch (error) {
    const fault = toFault(error);
    const activation = fault.outcome === "outcome unknown" && transaction.activations.find(transaction.settings);
    throw activation ? leftUncommitted(fault, activation.rollbackAt) : fault;
  }
}

function refuseErrors({ errors }: Changes): void {
  if (errors.holds !== "objects") return;
  const reason = "The configuration has errors, so nothing was activated. Fix or reject the objects listed.";
  throw new Fault("not sent", "config-errors", reason, { output: errors.result.output });
}
