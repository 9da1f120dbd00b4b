// The first part of a change alone, for a caller that sends `activate` and `commit` itself.

import type { Change, Configuration } from "@pi-clavister/cos-model";
import { afterSteps, compareConfigurations, formatPath, identityOf, stepsBetween } from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import type { OnStage } from "../commit/commit.ts";
import { noteFirstEdit } from "../commit/first-edit.ts";
import type { Transaction } from "../connection/transaction.ts";
import type { Snapshot } from "../history/backups.ts";
import { rowsThatMayHideTraffic } from "../reading/pending/bearing.ts";
import { readPending } from "../reading/pending/list.ts";
import { ownershipFrom } from "../reading/pending/ours.ts";
import { readRecentChanges } from "../reading/pending/recent-changes.ts";
import { formatRow, identitiesOf } from "../reading/pending/rows.ts";
import { readPendingView } from "../reading/pending/view.ts";
import { isModel } from "../safety/actor.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { modelMayOnlyRead } from "../safety/gate.ts";
import { shorten } from "../shorten.ts";
import type { Blocker } from "./blockers.ts";
import { refuse } from "./blockers.ts";
import type { Plan } from "./prepare.ts";
import { prepareOn } from "./prepare.ts";
import { findStagedMismatch } from "./read-back.ts";
import { readStart } from "./readiness.ts";
import { stage } from "./stage.ts";
import { patiently } from "./upload.ts";
import type { Wanted } from "./wanted.ts";
import { rowsOf, withdraw } from "./withdraw.ts";

interface StageSteps {
  isDryRun?: boolean;
  message?: string | undefined;
  onStage?: OnStage;
  /** Runs once the edits are pending. If it fails, they are taken back. */
  lastStep?(): Promise<void>;
}

/** The configuration to build on: the committed one, with whatever this computer has made pending. */
export interface Ground {
  base: Configuration;
  committed: Configuration;
  snapshot?: Snapshot;
  rows: string[];
  blockers: Blocker[];
}

export async function readGround(transaction: Transaction): Promise<Ground> {
  const { current, blockers } = await readStart(transaction);
  const clear = {
    base: current.configuration,
    committed: current.configuration,
    snapshot: current.snapshot,
    rows: [],
    blockers,
  };
  const [rows] = blockers.flatMap((blocker) => (blocker.kind === "pending" && blocker.rows ? [blocker.rows] : []));
  const view = rows && (await readPendingView(transaction, rows));
  if (!rows || !view) return clear;
  const isOurs = ownershipFrom(await readRecentChanges(transaction), view.pending);
  const foreign = new Set(
    rowsOf(
      rows,
      view.changes.filter((change) => !isOurs(change)),
    ),
  );
  const others = blockers.filter(({ kind }) => kind !== "pending");
  for (const row of rowsThatMayHideTraffic(rows, view.changes)) foreign.add(row);
  if (foreign.size > 0)
    return { ...clear, blockers: [{ kind: "pending", firewall: transaction.name, rows: [...foreign] }, ...others] };
  return { base: view.pending, committed: view.committed, snapshot: view.snapshot, rows, blockers: others };
}

/** How what is pending differs from `wanted`, if it does. Nobody else's edit may be among it. */
async function findMismatch(
  transaction: Transaction,
  { committed }: Ground,
  wanted: Configuration,
  touched: Change[],
): Promise<string | undefined> {
  const rows = await readPending(transaction);
  if (!rows) return "The pending list could not be understood.";
  const changes = compareConfigurations(committed, wanted);
  const foreign = rowsThatMayHideTraffic(rows, [...changes, ...touched]);
  if (foreign.length > 0) return `Not ours: ${shorten(foreign.map(formatRow), { full: false, length: 10 }).join(", ")}`;
  return findStagedMismatch(transaction, { base: committed, result: wanted, changes }, rows);
}

/** `reject` would also drop our earlier edits of the same objects, so on top of those the edits are written back. */
async function takeBack(transaction: Transaction, ground: Ground, changes: Change[]): Promise<string[]> {
  const earlier = compareConfigurations(ground.committed, ground.base);
  const shared = new Set(earlier.flatMap(identitiesOf));
  const { own = [], both = [] } = Object.groupBy(changes, (change) =>
    identitiesOf(change).some((each) => shared.has(each)) ? "both" : "own",
  );
  const left = await withdraw(transaction, own, ground.snapshot);
  if (both.length === 0) return left;
  const view = await readPendingView(transaction, (await readPending(transaction)) ?? [], { known: ground.snapshot });
  const ours = new Set(both.flatMap(identitiesOf));
  const isOnlyOurs =
    view && compareConfigurations(view.pending, ground.base).every(({ path }) => ours.has(identityOf(path)));
  if (isOnlyOurs)
    await stage(transaction, stepsBetween(view.pending, ground.base, { isUndo: true }).steps, [], undefined);
  const isBack = isOnlyOurs && !(await findMismatch(transaction, ground, ground.base, changes));
  return isBack ? left : [...left, ...both.map(({ path }) => formatPath(path))];
}

async function failureAfter(transaction: Transaction, fault: Fault, ground: Ground, changes: Change[]): Promise<Fault> {
  const left = await takeBack(patiently(transaction), ground, changes).catch((error: unknown) => void toFault(error));
  if (left?.length === 0 && fault.outcome !== "outcome unknown") {
    await transaction.keys.giveBack();
    return fault.restated({ notes: ["None of it is pending."] });
  }
  const what = left?.length
    ? `Left pending: ${shorten(left, { full: false }).join("; ")}.`
    : "A part of it may be pending.";
  return fault.restated({
    outcome: "outcome unknown",
    notes: [`${what} Read the pending changes before you activate.`],
    details: { leftPending: left },
  });
}

export function onlyPlansOn({ settings, actor, env }: Transaction): boolean {
  return isModel(actor) && modelMayOnlyRead(settings, env);
}

export async function stageWanted(
  transaction: Transaction,
  want: (current: Configuration) => Promise<Wanted>,
  { isDryRun, message, onStage, lastStep }: StageSteps,
): Promise<{ status: "staged" | "unchanged" | "planned"; plan: Plan }> {
  const sendsNothing = isDryRun || onlyPlansOn(transaction);
  const ground = await readGround(transaction);
  const { plan, steps, references, offers, entry, defaults } = await prepareOn(
    transaction,
    { ...ground, configuration: ground.base },
    want,
    {},
  );
  if (sendsNothing) return { status: "planned", plan };
  refuse(plan.blockers);
  if (steps.length === 0) return { status: "unchanged", plan };

  const result = afterSteps({ ...ground.base, defaults }, { steps, references }, isSecretName);
  await noteFirstEdit(transaction);
  try {
    for (const offer of offers) await transaction.keys.take(offer, { agreed: false });
    await stage(transaction, steps, plan.changes, onStage);
    const mismatch = await findMismatch(transaction, ground, result, plan.changes);
    if (mismatch)
      throw new Fault("not sent", "plan-mismatch", "What became pending is not what was planned.", {
        output: mismatch,
      });
    await lastStep?.();
  } catch (error) {
    throw await failureAfter(transaction, toFault(error), ground, plan.changes);
  }
  await transaction.describeNextCommit({ message: message ?? entry.message, reverts: entry.reverts });
  return { status: "staged", plan };
}
