import {
  type Change,
  type Configuration,
  compareConfigurations,
  describeChange,
  verifyChanges,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { recordResult } from "../history/change-records.ts";
import { fetchCurrent } from "../reading/load.ts";
import { judgeListing, readPending } from "../reading/pending/list.ts";
import { unexplainedRows } from "../reading/pending/rows.ts";
import { pendingConfigurations } from "../reading/pending/view.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";

const SHOWN_DIFFERENCES = 10;

function describeDifferences(planned: Change[], found: Change[]): string | undefined {
  const { missing, unexpected } = verifyChanges(planned, found, true);
  const section = (title: string, changes: Change[]): string[] =>
    changes.length > 0
      ? [`${title} (${changes.length}):`, ...changes.slice(0, SHOWN_DIFFERENCES).map(describeChange)]
      : [];
  return (
    [...section("Planned, and not found", missing), ...section("Found, and not planned", unexpected)].join("\n") ||
    undefined
  );
}

/** Throws unless the pending list and its objects are the plan and nothing else. */
export async function confirmPending(
  transaction: Transaction,
  current: Configuration,
  planned: Change[],
  listed: string[] | undefined,
): Promise<void> {
  const refuse = (output: string | undefined): never => {
    throw new Fault("not sent", "plan-mismatch", "What is pending is not what was planned, so nothing was activated.", {
      output,
    });
  };
  const rows = listed ?? refuse("The pending list could not be understood.");
  const foreign = unexplainedRows(rows, planned);
  if (foreign.length > 0) refuse(`Not ours: ${foreign.slice(0, SHOWN_DIFFERENCES).join(", ")}`);
  const errors = (await transaction.send({ command: "show -errors" })).output;
  if (judgeListing(errors) === "objects") {
    throw new Fault("not sent", "config-errors", "The configuration would have errors, so nothing was activated.", {
      output: errors,
    });
  }
  let first: string | undefined;
  for await (const pending of pendingConfigurations(transaction, current, rows)) {
    const found = compareConfigurations(current, pending);
    // A source that shows no change at all may not hold pending edits. It can vouch only for changes that leave no trace.
    const differences = describeDifferences(planned, found);
    if (!differences && (found.length > 0 || first === undefined)) {
      if ((await readPending(transaction))?.join("\n") === rows.join("\n")) return;
      return refuse("Someone has edited the configuration meanwhile.");
    }
    first ??= differences;
  }
  return refuse(first ?? "The staged objects could not be read back.");
}

/** Reads the committed configuration of a node again, and compares it with the plan. */
export async function confirmResult(
  transaction: Transaction,
  before: Configuration,
  planned: Change[],
  backup?: string,
): Promise<void> {
  const mismatch = (reason: string, output?: string): Fault =>
    new Fault("outcome unknown", "plan-mismatch", `Committed, but ${reason}`, { output });
  const { snapshot, configuration } = await fetchCurrent(transaction).catch((error: unknown) => {
    throw mismatch(`the result could not be read from ${transaction.name}. ${toFault(error).reason}`);
  });
  // Without this file, an undo asks for the backup by name.
  if (backup) await recordResult(backup, snapshot).catch(() => {});
  const differences = describeDifferences(planned, compareConfigurations(before, configuration));
  if (differences) throw mismatch(`the configuration of ${transaction.name} is not what was planned.`, differences);
}
