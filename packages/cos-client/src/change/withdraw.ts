import { contextCommands } from "@pi-clavister/cos-cli-framing/syntax";
import { type Change, formatPath, identityOf, lastStep, verifyChanges } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Transaction } from "../connection/transaction.ts";
import type { Snapshot } from "../history/backups.ts";
import { readPending } from "../reading/pending/list.ts";
import {
  formatRow,
  identitiesOf,
  type PendingRow,
  parseRow,
  requestFor,
  unexplainedRows,
} from "../reading/pending/rows.ts";
import { readPendingView } from "../reading/pending/view.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { fitsInScript, uploadAndRun, WORTH_UPLOADING } from "./upload.ts";

/** The rows of the pending list that these changes explain. */
export function rowsOf(listed: string[], changes: Change[]): string[] {
  const foreign = new Set(unexplainedRows(listed, changes));
  return listed.filter((row) => !foreign.has(row));
}

async function listRows(transaction: Transaction): Promise<string[]> {
  const rows = await readPending(transaction);
  if (rows) return rows;
  throw new Fault("not sent", "changes-moved", "The pending list could not be understood.");
}

/** From the inside out and the bottom up, so that no rejection renumbers an object that is still to come. */
function inSafeOrder(rows: PendingRow[]): PendingRow[] {
  const sign = ({ flag }: PendingRow): number => (flag === "-" ? 1 : -1);
  const index = (row: PendingRow): number => sign(row) * (lastStep(row.path).index ?? 0);
  return rows.toSorted((a, b) => sign(a) - sign(b) || sign(a) * (a.path.length - b.path.length) || index(a) - index(b));
}

/** Some firmware may take only edits in a script. There, a new object is deleted if its name is surely its own. */
function requestsFor(rows: PendingRow[], inScript: boolean): CommandRequest[] {
  const namesakes = Map.groupBy(rows, ({ path }) => identityOf(path));
  return inSafeOrder(rows).map((row) => {
    if (inScript && row.flag === "+" && row.path.every(({ name, index }) => name && !index)) {
      const { command, context } = requestFor("delete", row, "name");
      return { command: `${command} -force`, context };
    }
    const byName = row.flag !== "+" && namesakes.get(identityOf(row.path))?.length === 1;
    return requestFor("reject", row, byName ? "name" : "number");
  });
}

/** A line that the firewall refuses ends the script, and the rest is left for the next round. */
async function rejectByUpload(transaction: Transaction, rows: PendingRow[]): Promise<void> {
  const lines = requestsFor(rows, true).flatMap(({ command, context = "" }, at, all) =>
    context === (all[at - 1]?.context ?? "") ? [command] : ["cc /", ...contextCommands(context), command],
  );
  if (!lines.every((line) => fitsInScript(line, transaction))) return;
  await uploadAndRun(transaction, lines).catch((error: unknown) => {
    if (toFault(error).code !== "device-error") throw error;
  });
}

/** Tells the rows whose objects, or whose content if they are new, someone else has edited. */
function alteredRows(altered: Change[]): (row: PendingRow) => boolean {
  const own = Map.groupBy(
    altered.flatMap((change) => identitiesOf(change).map((identity) => ({ identity, change }))),
    ({ identity }) => identity,
  );
  const parents = new Set(
    altered.flatMap(({ path }) => path.slice(1).map((_, depth) => identityOf(path.slice(0, depth + 1)))),
  );
  return ({ flag, path }) =>
    (flag === "+" && parents.has(identityOf(path))) ||
    (own.get(identityOf(path))?.some(({ change }) => change.name !== null || change.index === lastStep(path).index) ??
      false);
}

/**
 * Rejects the pending objects that still hold what `staged` gave them, each by itself, and never with `reject -all`.
 * Returns those of ours that remain: someone else has edited them, or the firewall would not let go.
 */
export async function withdraw(transaction: Transaction, staged: Change[], before?: Snapshot): Promise<string[]> {
  const listed = await listRows(transaction);
  let ours = rowsOf(listed, staged);
  if (ours.length === 0) return [];
  const view = await readPendingView(transaction, listed, { known: before });
  // Without old values, nothing shows that the objects still hold only our edits.
  if (!view?.changes.length && !before) return ours.map(formatRow);
  const altered = verifyChanges(staged, view?.changes ?? [], false, view?.pending).unexpected;
  const isAltered = alteredRows(altered);
  // Each round reads the list again, because rejecting one object can renumber others.
  for (let mayUpload = true, hasTyped = false; ; ) {
    const rows = ours.flatMap((text) => parseRow(text) ?? []).filter((row) => !isAltered(row));
    // An object without a name is known only by a number, which the first round may have changed.
    const hasUnnamed = altered.some(({ name }) => name === null);
    if (rows.length === 0 || (hasTyped && hasUnnamed)) break;
    const uploads: boolean = mayUpload && !hasUnnamed && rows.length >= WORTH_UPLOADING;
    if (uploads) await rejectByUpload(transaction, rows);
    else for (const request of requestsFor(rows, false)) await transaction.read(request);
    hasTyped ||= !uploads;
    const count = ours.length;
    ours = rowsOf(await listRows(transaction), staged);
    if (ours.length >= count && !uploads) break;
    mayUpload &&= ours.length < count;
  }
  return ours.map((text) => {
    const row = parseRow(text);
    return row && isAltered(row) ? `${formatPath(row.path)}, which no longer holds what we staged` : formatRow(text);
  });
}
