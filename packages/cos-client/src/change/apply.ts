import { randomUUID } from "node:crypto";
import { loadSettings } from "@pi-clavister/config";
import { listedRows } from "@pi-clavister/cos-cli-framing/syntax";
import { compareConfigurations, type ExpectedFlow, effectsOf, formatPath } from "@pi-clavister/cos-model";
import { readStamps } from "../commit/evidence.ts";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { hasXml } from "../history/snapshot.ts";
import { fetchPackage } from "../reading/fetch.ts";
import { fetchCurrent, LIVE, toConfiguration } from "../reading/load.ts";
import { unexplainedRows } from "../reading/pending/rows.ts";
import { type PendingView, unlessRefused } from "../reading/pending/view.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import type { Answer, CommandResult } from "../safety/report.ts";
import { refuse } from "./blockers.ts";
import { refuseBadChecks, requireChecks } from "./checks.ts";
import { activateAndCommit, type CommitSteps, confirmResult } from "./finish.ts";
import { blockersOfPending, type Changes, listChanges } from "./pending-changes.ts";
import type { PrepareOptions } from "./prepare.ts";
import { findStagedMismatch, followsAnother, type Staged } from "./read-back.ts";
import { findUnlistedActivation, readNodes } from "./readiness.ts";
import { startRecording } from "./recording.ts";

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

export interface ApplySteps extends PrepareOptions, Pick<CommitSteps, "checks" | "onStage"> {
  confirm(changes: Changes): Promise<boolean>;
  /** A person reads the changes and answers, which answers their questions too. `--yes` is not that. */
  attended?: boolean;
  /** The path of settings to prove access with, for a change of the port, address or password. */
  newSettings?: string;
}

/** Shows what is pending, asks, backs up, activates, commits if a new login works, and compares the result. */
export async function apply(given: Transaction, steps: ApplySteps): Promise<Applied> {
  const { confirm, onStage, newSettings, expect, attended, checks = [] } = steps;
  refuseBadChecks(given, checks);
  const { changes, view } = await listChanges(given, steps);
  refuseErrors(changes);
  refuse(blockersOfPending(changes), attended);
  await refuseMisses(given, changes, expect);
  if (changes.pending.holds === "nothing") {
    await requireChecks(given, checks);
    return { status: "nothing-pending", changes };
  }
  const rows = listedRows(changes.pending.result.output);
  const { version } = await readStamps(given);
  const staged = await readStaged(given, view, rows);
  if (staged && !listsOwnActivation(given, rows)) refuse(findUnlistedActivation(staged.base, version));
  const nodes = await readNodes(given, view?.committed, steps.withoutPeer);
  refuse(nodes.blockers);
  const { transaction } = nodes;
  const afterwards = newSettings ? await withNewSettings(transaction, newSettings) : undefined;
  if (!(await confirm(changes))) return { status: "declined" };

  onStage?.(() => "Activating.");
  if (!view?.snapshot) transaction.warnings.push("No backup was made, so this cannot be undone with rollback.");
  // Without the old values the folder stays empty. It is still made, so that an undo cannot reach past this apply.
  const recording = await startRecording(nodes, view?.snapshot ?? {}, view?.changes ?? [], {
    purpose: "apply",
    others: changes.effects?.changes.flatMap(({ ours, path }) => (ours ? [] : formatPath(path))),
    rollout: randomUUID(),
  });
  const readBack = (baseline: Baseline): Promise<void> =>
    confirmAsShown(transaction, changes, staged, baseline, version);
  try {
    const { activated, committed } = await activateAndCommit(transaction, staged, {
      readBack,
      review: { agreed: attended ? changes.effects?.narrowedNames : [], looksAgain: !!staged?.changes.length },
      checks,
      onStage,
      afterwards,
    }).catch(async (error: unknown) => {
      if (toFault(error).outcome !== "outcome unknown") await recording.end("withdrawn");
      throw error;
    });
    await confirmResult(afterwards ?? transaction, staged, recording, onStage);
    const paths = { newSettings: afterwards?.settings.path, backup: view?.snapshot && recording.folder };
    return { status: "committed", changes, activated, committed: transaction.toResult(committed), ...paths };
  } finally {
    afterwards?.logOut();
  }
}

/** Without old values, `config.bak` holds the edits already or cannot show them. Either way it must stay as it is. */
async function readStaged(
  transaction: Transaction,
  view: PendingView | undefined,
  rows: string[],
): Promise<Staged | undefined> {
  if (view)
    return {
      base: view.committed,
      result: view.pending,
      changes: view.changes,
      unseen: unexplainedRows(rows, view.changes),
    };
  const snapshot = { package: await fetchPackage(transaction).catch(unlessRefused) };
  const file = hasXml(snapshot) ? toConfiguration(LIVE, snapshot, transaction) : undefined;
  return file && { base: file, result: file, changes: [], unseen: rows };
}

/** An activation from this computer may be made again, as long as the list shows all of it. */
function listsOwnActivation({ activations, settings }: Transaction, rows: string[]): boolean {
  const listed = new Set(rows);
  return activations.find(settings)?.baseline.pending?.every((row) => listed.has(row)) ?? false;
}

/** Checked before anything is activated: a mistake found afterwards would cost the change. */
async function withNewSettings(transaction: Transaction, path: string): Promise<Transaction> {
  const { settings } = transaction;
  const loaded = await loadSettings(path);
  if (settings.expect && loaded.expect !== settings.expect)
    transaction.warnings.push(
      `${loaded.path} does not name the standing rules in ${settings.expect}. Copy "expect" too.`,
    );
  // Without the same key, the login could prove access to another firewall, and commit there.
  const hostKeySha256 = loaded.hostKeySha256.filter((key) => settings.hostKeySha256.includes(key));
  if (hostKeySha256.length > 0) return transaction.through({ ...loaded, hostKeySha256 });
  const reason = `${loaded.path} pins none of this firewall's host keys, so it may name another firewall. Copy hostKeySha256 from ${settings.path}.`;
  throw new Fault("not sent", "bad-config", reason);
}

async function confirmAsShown(
  transaction: Transaction,
  shown: Changes,
  staged: Staged | undefined,
  baseline: Baseline,
  version: number | undefined,
): Promise<void> {
  const moved = (output: string | undefined): never => {
    const reason = "The pending changes are no longer the ones that were shown, so nothing was activated. Apply again.";
    throw new Fault("not sent", "changes-moved", reason, { output });
  };
  const { pending } = baseline;
  const shownList = shown.pending.result.output;
  const list = pending?.join("\n") ?? (await transaction.read({ command: "show -changes" }));
  if (list !== (pending ? listedRows(shownList).join("\n") : shownList)) moved(list);
  if (followsAnother(baseline, version)) moved("Someone has activated meanwhile.");
  // The list names objects, so a second edit to one of them shows only in its values.
  if (staged?.changes.length === 0) {
    if (compareConfigurations(staged.result, (await fetchCurrent(transaction)).configuration).length > 0) moved(list);
  } else if (staged) {
    const mismatch = await findStagedMismatch(transaction, staged, listedRows(shownList));
    if (mismatch) moved(mismatch);
  }
}

async function refuseMisses(
  transaction: Transaction,
  { pending, effects }: Changes,
  expect: ExpectedFlow[] | undefined,
): Promise<void> {
  if (!expect) return;
  const running = pending.holds === "nothing" && (await fetchCurrent(transaction)).configuration;
  const misses = (running ? effectsOf(running, running, { expect, now: new Date() }) : effects)?.misses;
  if (misses) return refuse(misses.length > 0 ? [{ kind: "unexpected-flows", misses }] : []);
  const reason = "The pending values could not be read, so the flows cannot be checked. Nothing was activated.";
  throw new Fault("not sent", "plan-refused", reason);
}

function refuseErrors({ errors }: Changes): void {
  if (errors.holds !== "objects") return;
  const reason = "The configuration has errors, so nothing was activated. Fix or reject the objects listed.";
  throw new Fault("not sent", "config-errors", reason, { output: errors.result.output });
}
