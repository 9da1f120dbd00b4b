import type { Transaction } from "../connection/transaction.ts";
import { PACKAGE_FILE, SCRIPT_FILE, saveBackup } from "../history/backups.ts";
import { inspectPackage, saveNumberOf } from "../history/package.ts";
import { noteVersions } from "../history/versions.ts";
import { fetchPackage, fetchScript, removeLeftovers } from "../reading/fetch.ts";
import { leavesOut } from "../reading/pending/left-out.ts";
import { readPending } from "../reading/pending/list.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { counted } from "../shorten.ts";

export interface Backup {
  /** The dated folder. */
  path: string;
  files: { name: string; bytes: number }[];
  warnings: string[];
  alert?: string;
}

/** An account that gets no shell may still fetch `config.bak`, so only a failed login stops the backup here. */
async function warnOfPending(transaction: Transaction): Promise<string[] | undefined> {
  const pending = await transaction
    .enter()
    .then(() => readPending(transaction))
    .catch(toFault);
  if (pending instanceof Fault && (transaction.signal.aborted || !transaction.lastLogin.ssh)) throw pending;
  if (pending instanceof Fault) return undefined;
  if (!pending?.length) return pending;
  transaction.warnings.push(
    `With ${counted(pending.length, "change")} pending, ${PACKAGE_FILE} and ${SCRIPT_FILE} may hold different configurations: the committed one, and one with those changes.`,
  );
  return pending;
}

/** `listed` is from before the download. An edit may have come during it, and a list may leave out an activation. */
async function mayHoldPending(transaction: Transaction, bytes: Buffer, listed: string[] | undefined): Promise<boolean> {
  const { activations, settings, clock } = transaction;
  const open = activations.find(settings);
  const saveNumber = saveNumberOf(bytes) ?? Number.POSITIVE_INFINITY;
  if (open && open.rollbackAt > clock.now() && saveNumber >= (open.baseline.configVersion ?? 0)) return true;
  if (!listed) return false;
  const rows = listed.length > 0 ? listed : await readPending(transaction).catch(() => undefined);
  return !(await leavesOut(transaction, { package: bytes }, rows ?? []).catch(() => false));
}

/** The script is optional: a read-only account cannot create one, and a lost link must not cost the restorable file. */
async function tryScript(transaction: Transaction): Promise<Buffer | undefined> {
  const { warnings, signal } = transaction;
  try {
    const script = await fetchScript(transaction);
    if (script.length === 0) throw new Fault("rejected", "bad-backup", "The firewall sent an empty file.");
    return script;
  } catch (error) {
    const fault = toFault(error);
    if (signal.aborted) throw fault;
    warnings.push(`The readable script was not saved: ${fault.code === "device-error" ? fault.output : fault.reason}`);
    return undefined;
  }
}

/** Saves the restorable `config.bak` and a readable script. Their content goes to private files and nowhere else. */
export async function takeBackup(transaction: Transaction): Promise<Backup> {
  const { settings, leftovers, warnings } = transaction;
  const listed = await warnOfPending(transaction);
  const restorable = await fetchPackage(transaction);
  if (inspectPackage(restorable).kind === "opaque") {
    warnings.push(`No XML was found in ${PACKAGE_FILE}, so it could not be checked. It was saved as it came.`);
  }
  const marks = (await mayHoldPending(transaction, restorable, listed)) ? ({ mayHoldPending: true } as const) : {};
  await removeLeftovers(transaction);
  const script = await tryScript(transaction);
  const path = await saveBackup(settings, leftovers, { package: restorable, script }, marks);
  await noteVersions(settings);
  const files = [{ name: PACKAGE_FILE, bytes: restorable.length }];
  if (script) files.push({ name: SCRIPT_FILE, bytes: script.length });
  return { path, files, warnings };
}
