import { type Change, identityOf, labelOf, lastStep, verifyChanges } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import type { Snapshot } from "../history/backups.ts";
import { readPending } from "../reading/pending/list.ts";
import { identitiesOf, type PendingRow, parseRow, requestFor, unexplainedRows } from "../reading/pending/rows.ts";
import { readPendingView } from "../reading/pending/view.ts";
import { Fault } from "../safety/fault.ts";

/** Each round reads the list again, because rejecting one object can renumber others. */
const MAX_ROUNDS = 6;

async function listRows(transaction: Transaction): Promise<string[]> {
  const rows = await readPending(transaction);
  if (rows) return rows;
  throw new Fault("not sent", "changes-moved", "The pending list could not be understood.");
}

/** From the inside out and the bottom up, so that no rejection renumbers an object that is still to come. */
function inSafeOrder(rows: PendingRow[]): PendingRow[] {
  const index = ({ flag, path }: PendingRow): number => (flag === "-" ? 1 : -1) * (lastStep(path).index ?? 0);
  const rank = ({ flag }: PendingRow): number => (flag === "-" ? 1 : 0);
  return rows.toSorted(
    (a, b) => rank(a) - rank(b) || (a.flag === "-" ? 1 : -1) * (a.path.length - b.path.length) || index(a) - index(b),
  );
}

/**
 * Rejects the pending objects that still hold what `staged` gave them, one by one, and never with `reject -all`.
 * Returns those of ours that remain: someone else has edited them, or the firewall would not let go.
 */
export async function withdraw(transaction: Transaction, staged: Change[], before?: Snapshot): Promise<string[]> {
  const ourRows = (rows: string[]): string[] => {
    const foreign = new Set(unexplainedRows(rows, staged));
    return rows.filter((row) => !foreign.has(row));
  };
  let listed = await listRows(transaction);
  if (ourRows(listed).length === 0) return [];
  const view = await readPendingView(transaction, listed, before);
  // Without old values, nothing shows that the objects still hold only our edits.
  if (!view && !before) return ourRows(listed);
  const altered = verifyChanges(staged, view?.changes ?? [], false).unexpected;
  const isAltered = (row: PendingRow): boolean =>
    altered.some((change) => {
      const isSameObject =
        identitiesOf(change).includes(identityOf(row.path)) &&
        (change.name !== null || change.index === lastStep(row.path).index);
      // Rejecting a new folder would take another's object inside it along.
      const isInside = row.flag === "+" && change.parent.split("/").includes(lastStep(row.path).name ?? "/");
      return isSameObject || isInside;
    });
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const rows = ourRows(listed)
      .flatMap((text) => parseRow(text) ?? [])
      .filter((row) => !isAltered(row));
    // An object without a name is known only by a number, which the first round may have changed.
    if (rows.length === 0 || (round > 0 && altered.some(({ name }) => name === null))) break;
    const namesakes = Map.groupBy(rows, ({ path }) => identityOf(path));
    for (const row of inSafeOrder(rows)) {
      const byName = row.flag !== "+" && namesakes.get(identityOf(row.path))?.length === 1;
      await transaction.read(requestFor("reject", row, byName ? "name" : "number"));
    }
    listed = await listRows(transaction);
  }
  return ourRows(listed).map((text) => {
    const change = altered.find((each) => unexplainedRows([text], [each]).length === 0);
    return change ? `${labelOf(change)}, which no longer holds what we staged` : text;
  });
}
