import type { Configuration } from "@pi-clavister/cos-model";
import type { Transaction } from "../../connection/transaction.ts";
import { Fault } from "../../safety/fault.ts";
import { counted } from "../../shorten.ts";
import { loadConfiguration, type Reader } from "../load.ts";
import { readPending } from "./list.ts";
import { formatRow, unexplainedRows } from "./rows.ts";
import { readPendingView } from "./view.ts";

/** The firewall's configuration with its pending edits. It fails where they cannot be read. */
export async function loadPending(
  reader: Reader | Transaction,
  from: string | undefined,
): Promise<{ from: string; configuration: Configuration }> {
  if (from !== undefined)
    throw new Fault("not sent", "bad-command", "A backup has no pending edits. Leave out --pending or --from.");
  const transaction = reader as Transaction;
  await transaction.enter();
  const rows = await readPending(transaction);
  if (rows?.length === 0) return loadConfiguration(transaction, undefined);
  const view = rows && (await readPendingView(transaction, rows));
  if (!rows || !view)
    throw new Fault("not sent", "bad-backup", "The pending edits could not be read. Look at them with changes.");
  const unseen = unexplainedRows(rows, view.changes).map(formatRow);
  if (unseen.length > 0) reader.warnings.push(`No difference can be seen in: ${unseen.join(", ")}`);
  return { from: `the firewall with ${counted(rows.length, "pending change")}`, configuration: view.pending };
}
