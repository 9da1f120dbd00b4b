// The record of a commit that was typed. It starts before `activate`, and the activation carries it to whichever
// process sees the end.

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Activation, Baseline, RecordedChange } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { authorOf, storable } from "../history/authorship.ts";
import { listOwnFolders, readFolder, type Snapshot, saveBackup } from "../history/backups.ts";
import {
  amendRecord,
  type ChangeEntry,
  readRecord,
  recordEnd,
  recordResult,
  recordStart,
} from "../history/change-records.ts";
import { saveNumberOf } from "../history/package.ts";
import { fetchPackage } from "../reading/fetch.ts";
import { leavesOutPending } from "../reading/pending/left-out.ts";
import { shorten } from "../shorten.ts";
import { tryToRecord } from "./best-effort.ts";
import { findUndone } from "./witness.ts";

/** What is read ahead of the last checks, so that only the disk stands between those and `activate`. */
export interface Draft {
  entry: ChangeEntry;
  /** The change of an open activation, which this one continues. */
  continues?: RecordedChange;
  /** Empty if it is uncertain. */
  before?: Snapshot;
  /** The folder that the first edit made for it. */
  folder?: string;
  peerBefore?: Snapshot;
}

function startedFolders(recorded: RecordedChange | undefined): string[] {
  return [recorded?.folder, recorded?.peerFolder].flatMap((folder) =>
    folder && readRecord(folder)?.state === "started" ? folder : [],
  );
}

/** It never fails: a record that stays as it is only says that nobody knows. */
export async function dropRecord(recorded: RecordedChange | undefined, how: "withdrawn" | "needless"): Promise<void> {
  await Promise.allSettled(startedFolders(recorded).map((folder) => recordEnd(folder, how)));
}

async function describe(transaction: Transaction, { pending = [] }: Baseline): Promise<ChangeEntry> {
  const { message, described } = transaction.editNotes.find(transaction.settings) ?? {};
  const staged = described?.rows.every((row) => pending.includes(row)) ? described : undefined;
  const isRevert =
    staged?.reverts !== undefined &&
    isDeepStrictEqual(staged.rows, pending) &&
    (await tryToRecord(transaction, async (hurried) => !(await findUndone(hurried, staged.witnesses))));
  return {
    purpose: "commit",
    rollout: randomUUID(),
    by: authorOf(transaction.actor),
    message: storable(transaction.message ?? message ?? staged?.message),
    reverts: isRevert ? staged.reverts : undefined,
    secretsChanged: [],
  };
}

async function findBefore(
  transaction: Transaction,
  { pending, follows }: Baseline,
): Promise<Pick<Draft, "before" | "folder">> {
  const { before: noted } = transaction.editNotes.find(transaction.settings) ?? {};
  const isCurrent = noted && follows !== undefined && noted.stamp === follows;
  const saved = isCurrent ? (await readFolder(noted.folder)).package : undefined;
  if (noted && saved) return { before: { package: saved }, folder: noted.isOwn ? noted.folder : undefined };
  if (!pending) return {};
  const { readPendingView } = await import("../reading/pending/view.ts");
  return { before: { package: (await readPendingView(transaction, pending))?.snapshot?.package } };
}

/** Empty if it may hold someone's edits. */
async function fetchCommitted(node: Transaction): Promise<Snapshot> {
  await node.enter();
  const snapshot = { package: await fetchPackage(node) };
  return (await leavesOutPending(node, snapshot)) ? snapshot : {};
}

/** Undefined if there is nothing to record. It may move the context or close the shell, and never fails. */
export async function draftRecord(transaction: Transaction, baseline: Baseline): Promise<Draft | undefined> {
  const { activations, settings, clock } = transaction;
  const earlier = activations.find(settings);
  const [folder] = startedFolders(earlier?.recorded);
  if (earlier && folder) {
    const isLatest = (baseline.configVersion ?? 0) <= (earlier.baseline.configVersion ?? 0) + 1;
    const first = readRecord(folder);
    if (first && isLatest && earlier.rollbackAt > clock.now()) {
      const now = await describe(transaction, baseline);
      const reverts = baseline.pending?.length === 0 ? first.reverts : now.reverts;
      return { entry: { ...first, reverts, message: now.message ?? first.message }, continues: earlier.recorded };
    }
    if (baseline.follows !== undefined && baseline.follows === earlier.recorded?.follows)
      await dropRecord(earlier.recorded, "withdrawn");
  }
  if (baseline.pending?.length === 0) return undefined;
  return {
    entry: await describe(transaction, baseline),
    ...(await tryToRecord(transaction, (hurried) => findBefore(hurried, baseline))),
    peerBefore: await tryToRecord(transaction, (hurried) => hurried.onPeer(fetchCommitted)),
  };
}

/** A change's folder must be the newest, since the folders give the order of the history. */
async function startIn(node: Transaction, entry: ChangeEntry, before: Snapshot = {}, own?: string): Promise<string> {
  const { settings, leftovers } = node;
  const isFree = own && !readRecord(own) && (await listOwnFolders(settings))[0]?.name === basename(own);
  const folder = isFree ? own : await saveBackup(settings, leftovers, before, { purpose: "commit" });
  await recordStart(folder, entry);
  return folder;
}

/** It asks the firewall nothing, and never fails. */
export async function startRecord(
  transaction: Transaction,
  { entry, continues, before, folder: own, peerBefore }: Draft,
  { follows }: Baseline,
): Promise<RecordedChange | undefined> {
  // From here on the edits may be committed or rolled back without this computer seeing it.
  await transaction.editNotes.doubt(transaction.settings);
  if (continues) {
    await tryToRecord(transaction, () =>
      Promise.all(startedFolders(continues).map((each) => recordStart(each, entry))),
    );
    return continues;
  }
  const folder = await tryToRecord(transaction, () => startIn(transaction, entry, before, own));
  if (!folder) return undefined;
  const peerFolder = await tryToRecord(transaction, (hurried) =>
    hurried.onPeer((peer) => startIn(peer, entry, peerBefore)),
  );
  return { settingsPath: transaction.settings.path, folder, peerFolder, follows };
}

async function saveResult(
  node: Transaction,
  folder: string,
  { configVersion }: Baseline,
  editor: Transaction,
): Promise<void> {
  const snapshot = await fetchCommitted(node);
  if (!snapshot.package) return;
  const isOvertaken = (saveNumberOf(snapshot.package) ?? 0) > (configVersion ?? Number.POSITIVE_INFINITY);
  if (isOvertaken) return;
  const { findOthersEdits } = await import("./others-edits.ts");
  const others = await findOthersEdits(editor, await readFolder(folder), snapshot);
  if (others.length > 0) await amendRecord(folder, { others });
  if (others.length > 0 && node === editor)
    editor.warnings.push(
      `Also committed, and not ours by this computer's log: ${shorten(others, { full: false, length: 10 }).join(", ")}`,
    );
  await recordResult(node.settings, folder, snapshot);
  await (await import("../history/versions.ts")).noteVersions(node.settings);
}

/** For a commit that is confirmed. It never fails. */
export async function recordCommit(transaction: Transaction, activation: Activation | undefined): Promise<void> {
  const folders = startedFolders(activation?.recorded);
  if (activation?.recorded && folders.length > 0) {
    const { recorded, baseline } = activation;
    const { folder, peerFolder, settingsPath } = recorded;
    const [here, there] = settingsPath === transaction.peerPath ? [peerFolder, folder] : [folder, peerFolder];
    await tryToRecord(transaction, async (hurried) => {
      const message = storable(transaction.message);
      for (const each of folders) {
        const entry = readRecord(each);
        if (message && entry) await recordStart(each, { ...entry, message });
        await recordEnd(each, "committed");
      }
      if (here && folders.includes(here)) await saveResult(hurried, here, baseline, hurried);
      if (there && folders.includes(there)) await hurried.onPeer((peer) => saveResult(peer, there, baseline, hurried));
    });
  }
  await transaction.editNotes.end(transaction.settings);
}
