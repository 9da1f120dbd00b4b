import {
  type Change,
  type Configuration,
  compareConfigurations,
  Finder,
  lastStep,
  markFormerNames,
  withScripted,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../../connection/transaction.ts";
import { loadLastBackup, type Snapshot } from "../../history/backups.ts";
import { isModel } from "../../safety/actor.ts";
import { toFault } from "../../safety/explain.ts";
import { fetchPackage, fetchScript } from "../fetch.ts";
import { hasXml, isSameSave, LIVE, toConfiguration } from "../load.ts";
import { findRenames } from "./renames.ts";
import { type PendingRow, parseRow } from "./rows.ts";
import { byShowing } from "./shown.ts";

/** Up to this many objects, reading each is quicker than having a script written. */
const FEW_OBJECTS = 25;
const MOST_OBJECTS = 2000;
const SAMPLE_SIZE = 3;

/** The two sides of the pending changes. */
export interface PendingView {
  /** The file that `committed` was read from. */
  snapshot: Snapshot;
  committed: Configuration;
  pending: Configuration;
  changes: Change[];
}

function parseRows(listed: string[]): PendingRow[] {
  return listed.flatMap((text) => parseRow(text) ?? []);
}

/** A source that the firewall refuses is only one source less. */
export function unlessRefused(error: unknown): undefined {
  const fault = toFault(error);
  if (fault.outcome !== "rejected" && !["transfer-failed", "bad-backup"].includes(fault.code)) throw fault;
}

/**
 * The pending configuration as each source gives it, the cheapest first. It is not known whether a script or
 * `config.bak` holds pending edits, so the caller takes the first that shows them.
 */
export async function* pendingConfigurations(
  transaction: Transaction,
  committed: Configuration,
  listed: string[],
): AsyncGenerator<Configuration> {
  const parsed = parseRows(listed);
  const { rows, vanished, isComplete } = await findRenames(transaction, committed, parsed);
  const areUnderstood = rows.length === listed.length;
  const deleted = vanished.filter(({ flag }) => flag === "-");
  const show = (): Promise<Configuration | undefined> =>
    byShowing(transaction, committed, rows, [...rows, ...vanished], deleted);
  const script = async (): Promise<Configuration> => {
    const scripted = toConfiguration(LIVE, { script: await fetchScript(transaction) }, transaction);
    return areUnderstood && committed.source === "xml"
      ? withScripted(committed, scripted, [...rows, ...vanished])
      : scripted;
  };
  const xml = async (): Promise<Configuration> =>
    toConfiguration(LIVE, { package: await fetchPackage(transaction) }, transaction);
  const sources = [
    areUnderstood && rows.length <= FEW_OBJECTS && show,
    // A script is a file on the firewall, and a model's question writes nothing.
    isComplete && !isModel(transaction.actor) && script,
    committed.source === "xml" && xml,
    areUnderstood && rows.length > FEW_OBJECTS && rows.length <= MOST_OBJECTS && show,
  ];
  for (const source of sources) {
    const configuration = source && (await source().catch(unlessRefused));
    if (configuration) yield markFormerNames(configuration, rows);
  }
}

async function firstThatDiffers(
  transaction: Transaction,
  snapshot: Snapshot,
  committed: Configuration,
  listed: string[],
): Promise<PendingView | undefined> {
  for await (const pending of pendingConfigurations(transaction, committed, listed)) {
    const changes = compareConfigurations(committed, pending);
    if (changes.length > 0) return { snapshot, committed, pending, changes };
  }
  return undefined;
}

/** Whether a few of the pending objects differ from the file, which shows that the file holds the committed ones. */
export async function isCommitted(transaction: Transaction, file: Configuration, listed: string[]): Promise<boolean> {
  const rows = parseRows(listed);
  const named = rows.filter(({ path }) => lastStep(path).name);
  for (const row of (named.length > 0 ? named : rows).slice(0, SAMPLE_SIZE)) {
    // A file that held the edits would know a renamed object by its new name.
    if (row.flag === "*" && lastStep(row.path).name && !new Finder(file).objectAt(row.path)) return true;
    const overlaid = await byShowing(transaction, file, [row], rows);
    if (overlaid && compareConfigurations(file, overlaid).length > 0) return true;
  }
  return false;
}

/**
 * Old and new values for the rows of the pending list, or undefined if no source shows both. `known` is the
 * configuration from before the edits, for a caller that has it.
 */
export async function readPendingView(
  transaction: Transaction,
  listed: string[],
  known?: Snapshot,
): Promise<PendingView | undefined> {
  const snapshot = known ?? { package: await fetchPackage(transaction).catch(unlessRefused) };
  if (!known && !hasXml(snapshot)) return undefined;
  const file = toConfiguration(LIVE, snapshot, transaction);
  if (known || (await isCommitted(transaction, file, listed)))
    return firstThatDiffers(transaction, snapshot, file, listed);

  // The file holds the edits already. A backup that bears the same save stamps has the old values.
  const backup = await loadLastBackup(transaction.settings, "any").catch(() => undefined);
  const committed =
    backup && hasXml(backup.snapshot) ? toConfiguration(backup.name, backup.snapshot, transaction) : undefined;
  if (!backup || !committed || !isSameSave(file, committed)) return undefined;
  const { rows } = await findRenames(transaction, committed, parseRows(listed));
  const changes = compareConfigurations(committed, markFormerNames(file, rows));
  return changes.length > 0 ? { snapshot: backup.snapshot, committed, pending: file, changes } : undefined;
}
