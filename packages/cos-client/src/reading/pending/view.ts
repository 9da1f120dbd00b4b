import {
  type Change,
  type Configuration,
  compareConfigurations,
  Finder,
  hasWithheldSecret,
  lastStep,
  markFormerNames,
  withScripted,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../../connection/transaction.ts";
import { loadLastBackup, type Snapshot } from "../../history/backups.ts";
import { hasXml, isSameSave } from "../../history/snapshot.ts";
import { isModel } from "../../safety/actor.ts";
import { toFault } from "../../safety/explain.ts";
import { fetchPackage, fetchScript } from "../fetch.ts";
import { LIVE, toConfiguration } from "../load.ts";
import { mayBearOnTraffic, rowsThatMayHideTraffic } from "./bearing.ts";
import { findRenames } from "./renames.ts";
import { type PendingRow, parseRow, requestFor, unexplainedRows } from "./rows.ts";
import { byShowing, show as readShown } from "./shown.ts";

/** Up to this many objects, reading each is quicker than having a script written. */
const FEW_OBJECTS = 25;
const MOST_OBJECTS = 2000;
const SAMPLE_SIZE = 3;

/** The two sides of the pending changes. */
export interface PendingView {
  /** The file that `committed` was read from, unless it may hold a masked edit already. */
  snapshot?: Snapshot;
  committed: Configuration;
  pending: Configuration;
  changes: Change[];
  /** `changes` leave out the secrets that a file withholds. */
  skipsWithheld?: boolean;
  /** `pending` is this firewall's `config.bak`. */
  isInFile?: boolean;
}

function parseRows(listed: string[]): PendingRow[] {
  return listed.flatMap((text) => parseRow(text) ?? []);
}

/** A source that the firewall refuses is only one source less. */
export function unlessRefused(error: unknown): undefined {
  const fault = toFault(error);
  if (fault.outcome !== "rejected" && !["transfer-failed", "bad-backup"].includes(fault.code)) throw fault;
}

/** A script is a file on the firewall, and a model's question writes nothing. Its `activate` is no question. */
function mayWriteScript({ actor }: Transaction, inFull: boolean): boolean {
  return inFull || !isModel(actor);
}

/** The list does not say whether such a rule was edited in its place, or was moved there from another. */
function isKnownOnlyByNumber({ flag, path, formerName }: PendingRow, committed: Finder): boolean {
  const { type, index, name } = lastStep(path);
  if (flag === "+" || !index) return false;
  return !name || !committed.objectAt(path.with(-1, { type, name: formerName ?? name }));
}

/** Whether a file has all the edits. Once it shows one to a numbered object, it may only number the others differently. */
function showsAll(listed: string[], changes: Change[]): boolean {
  const numbered = changes.filter(({ index }) => index);
  const holdsEdits = unexplainedRows(listed, numbered).length < listed.length;
  return parseRows(rowsThatMayHideTraffic(listed, changes)).every(({ path }) => holdsEdits && lastStep(path).index);
}

/**
 * The pending configuration as each source gives it, the cheapest first. It is not known whether a script or
 * `config.bak` holds pending edits, so the caller takes the first that shows them.
 */
export async function* pendingConfigurations(
  transaction: Transaction,
  committed: Configuration,
  listed: string[],
  inFull = false,
): AsyncGenerator<{ pending: Configuration; isShown: boolean }> {
  const parsed = parseRows(listed);
  const { rows, vanished, isComplete } = await findRenames(transaction, committed, parsed);
  const areUnderstood = rows.length === listed.length;
  const finder = inFull ? new Finder(committed) : undefined;
  const canShow = areUnderstood && !(finder && rows.some((row) => isKnownOnlyByNumber(row, finder)));
  const deleted = vanished.filter(({ flag }) => flag === "-");
  const show = (): Promise<Configuration | undefined> =>
    byShowing(transaction, committed, rows, { wholeList: [...rows, ...vanished], deleted, inFull });
  const script = async (): Promise<Configuration> => {
    const scripted = toConfiguration(LIVE, { script: await fetchScript(transaction) }, transaction);
    return areUnderstood && committed.source === "xml"
      ? withScripted(committed, scripted, [...rows, ...vanished])
      : scripted;
  };
  const xml = async (): Promise<Configuration> =>
    toConfiguration(LIVE, { package: await fetchPackage(transaction) }, transaction);
  const sources = [
    canShow && rows.length <= FEW_OBJECTS && show,
    isComplete && mayWriteScript(transaction, inFull) && script,
    committed.source === "xml" && xml,
    canShow && rows.length > FEW_OBJECTS && rows.length <= MOST_OBJECTS && show,
  ];
  for (const source of sources) {
    const configuration = source && (await source().catch(unlessRefused));
    if (configuration) yield { pending: markFormerNames(configuration, rows), isShown: source === show };
  }
}

async function viewFrom(
  transaction: Transaction,
  snapshot: Snapshot,
  committed: Configuration,
  listed: string[],
  inFull: boolean,
): Promise<PendingView | undefined> {
  let unchanged: PendingView | undefined;
  for await (const { pending, isShown } of pendingConfigurations(transaction, committed, listed, inFull)) {
    const changes = compareConfigurations(committed, pending);
    const view = { snapshot, committed, pending, changes };
    if (inFull ? isShown || showsAll(listed, changes) : changes.length > 0) return view;
    // Only `show` is known to give pending values, so only it can say that there is no difference.
    if (isShown) unchanged = view;
  }
  return unchanged;
}

/** An object without a name is known by its number, and a file that lacks it already has another object there. */
function provesLittle({ flag, path }: PendingRow): boolean {
  return flag === "-" && !lastStep(path).name;
}

/** Whether the row's list ends earlier on the firewall than in the file, which then still has what was deleted. */
async function isShorterThanFile(transaction: Transaction, file: Configuration, row: PendingRow): Promise<boolean> {
  const list = new Finder(file).childrenAt(row.path.slice(0, -1))?.list(lastStep(row.path).type) ?? [];
  for (const type of new Set([lastStep(row.path).type, ...list.map((object) => object.type)])) {
    const last = { ...row, path: row.path.with(-1, { type, index: list.length }) };
    if (list.length === 0 || (await readShown(transaction, requestFor("show", last, "number")))) return false;
  }
  return true;
}

/** Whether a few of the pending objects differ from the file, which shows that the file holds the committed ones. */
export async function isCommitted(
  transaction: Transaction,
  file: Configuration,
  listed: string[],
  inFull: boolean,
): Promise<boolean> {
  const rows = parseRows(listed);
  const telling = rows.filter((row) => !provesLittle(row));
  const named = telling.filter(({ path }) => lastStep(path).name);
  const sample = inFull
    ? [...new Set([...named, ...telling])].slice(0, FEW_OBJECTS)
    : (named.length > 0 ? named : telling).slice(0, SAMPLE_SIZE);
  for (const row of sample) {
    // A file that held the edits would know a renamed object by its new name.
    if (row.flag === "*" && lastStep(row.path).name && !new Finder(file).objectAt(row.path)) return true;
    const overlaid = await byShowing(transaction, file, [row], { wholeList: rows, inPlace: true });
    // A secret that only the file masks is no difference.
    if (overlaid && compareConfigurations(file, overlaid, { ofFiles: true }).length > 0) return true;
  }
  const deletion = rows.find(provesLittle);
  if (!deletion) return false;
  if (!inFull && (await isShorterThanFile(transaction, file, deletion))) return true;
  if (!mayWriteScript(transaction, inFull)) return false;
  const script = await fetchScript(transaction).catch(unlessRefused);
  const scripted = script && withScripted(file, toConfiguration(LIVE, { script }, transaction), rows);
  const removed = scripted ? compareConfigurations(file, scripted).filter(({ kind }) => kind === "removed") : [];
  return unexplainedRows(listed, removed).length < listed.length;
}

/**
 * For rows that look just as they do in the file. Either the file holds the edits, or they change nothing that can be
 * seen. It is the latter if each row has another spelling of a value, or is a masked key with no bearing on traffic.
 */
async function viewOfUnseenEdits(
  transaction: Transaction,
  snapshot: Snapshot,
  file: Configuration,
  listed: string[],
  inFull: boolean,
): Promise<PendingView | undefined> {
  const rows = parseRows(listed);
  if (rows.length < listed.length || rows.length > FEW_OBJECTS || rows.some(({ flag }) => flag !== "*"))
    return undefined;
  const pending = await byShowing(transaction, file, rows, { inFull, inPlace: true });
  if (!pending) return undefined;
  const [saved, shown] = [new Finder(file), new Finder(pending)];
  const kinds = rows.map(({ path }) => {
    const [before, after] = [saved.objectAt(path), shown.objectAt(path)];
    if (!before || !after) return undefined;
    const isRespelt = Object.entries(before.properties).some(
      ([name, value]) => typeof value === "string" && name in after.properties && after.properties[name] !== value,
    );
    if (isRespelt) return "respelt";
    return [before, after].some(hasWithheldSecret) && !mayBearOnTraffic(after.type) ? "masked" : undefined;
  });
  if (kinds.includes(undefined)) return undefined;
  const changes = compareConfigurations(file, pending, { ofFiles: true });
  return {
    snapshot: kinds.includes("respelt") ? snapshot : undefined,
    committed: file,
    pending,
    changes,
    skipsWithheld: true,
  };
}

/** For a file that holds the edits already. A backup that bears the same save stamps has the old values. */
async function viewFromBackup(
  transaction: Transaction,
  file: Configuration,
  listed: string[],
  inFull: boolean,
): Promise<PendingView | undefined> {
  const backup = await loadLastBackup(transaction.settings, "committed").catch(() => undefined);
  const committed =
    backup && hasXml(backup.snapshot) ? toConfiguration(backup.name, backup.snapshot, transaction) : undefined;
  if (!backup || !committed || !isSameSave(file, committed)) return undefined;
  const { rows } = await findRenames(transaction, committed, parseRows(listed));
  const changes = compareConfigurations(committed, markFormerNames(file, rows));
  // An older release did not mark a backup that was made while some of the edits were pending.
  if (changes.length === 0 || (inFull && rowsThatMayHideTraffic(listed, changes).length > 0)) return undefined;
  return { snapshot: backup.snapshot, committed, pending: file, changes, isInFile: true };
}

export interface ViewOptions {
  /** The configuration from before the edits, for a caller that has it. */
  known?: Snapshot;
  /** For a check that must miss nothing: there is no view unless it shows all that could bear on traffic. */
  inFull?: boolean;
}

/** Old and new values for the rows of the pending list, or undefined if no source shows both. */
export async function readPendingView(
  transaction: Transaction,
  listed: string[],
  { known, inFull = false }: ViewOptions = {},
): Promise<PendingView | undefined> {
  const snapshot = known ?? { package: await fetchPackage(transaction).catch(unlessRefused) };
  if (!known && !hasXml(snapshot)) return undefined;
  const file = toConfiguration(LIVE, snapshot, transaction);
  if (listed.length === 0) return { snapshot, committed: file, pending: file, changes: [] };
  if (known || (await isCommitted(transaction, file, listed, inFull)))
    return viewFrom(transaction, snapshot, file, listed, inFull);
  return (
    (await viewFromBackup(transaction, file, listed, inFull)) ??
    viewOfUnseenEdits(transaction, snapshot, file, listed, inFull)
  );
}
