import {
  type Change,
  type Configuration,
  compareConfigurations,
  describeChange,
  deviationsFrom,
} from "@pi-clavister/cos-model";
import { readStamps } from "../commit/evidence.ts";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { judgeListing, readPending } from "../reading/pending/list.ts";
import { formatRow, unexplainedRows } from "../reading/pending/rows.ts";
import { pendingConfigurations } from "../reading/pending/view.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";

const SHOWN_DIFFERENCES = 10;

/** What should be pending. */
export interface Staged {
  base: Configuration;
  result: Configuration;
  changes: Change[];
  /** Rows of the pending list in whose objects no difference could be seen. */
  unseen?: string[];
}

export function describeDeviations(deviations: Change[]): string {
  const lines = deviations.slice(0, SHOWN_DIFFERENCES).map(describeChange);
  return [`From what was planned to what was found (${deviations.length}):`, ...lines].join("\n");
}

/** For a read before `activate`: however it fails, it has changed nothing. */
export function notActivated(error: unknown): never {
  const fault = toFault(error);
  throw fault.restated({ outcome: "not sent", reason: `Nothing was activated. ${fault.reason}` });
}

export async function hasBeenActivated(transaction: Transaction, since: number | undefined): Promise<boolean> {
  return since !== undefined && (await readStamps(transaction)).version !== since;
}

/** Whether the next activation would not be the first after the one with this number. */
export function followsAnother({ configVersion }: Baseline, version: number | undefined): boolean {
  return version !== undefined && configVersion !== undefined && configVersion !== version + 1;
}

/** How the objects of the `rows` differ from what should be pending, if they do. */
export async function findStagedMismatch(
  transaction: Transaction,
  { base, result, changes }: Staged,
  rows: string[],
): Promise<string | undefined> {
  let first: string | undefined;
  for await (const { pending } of pendingConfigurations(transaction, base, rows)) {
    const deviations = deviationsFrom(result, changes, pending);
    // A source that shows no change at all may not hold pending edits, so it cannot overrule another.
    if (deviations.length > 0) first ??= describeDeviations(deviations);
    else if (first === undefined || compareConfigurations(base, pending).length > 0) {
      const isSameList = (await readPending(transaction))?.join("\n") === rows.join("\n");
      return isSameList ? undefined : "Someone has edited the configuration meanwhile.";
    }
  }
  return first ?? "The staged objects could not be read back.";
}

/** Throws unless the pending list and its objects are the plan and nothing else. */
export async function confirmStaged(
  transaction: Transaction,
  staged: Staged,
  baseline: Baseline,
  version: number | undefined,
): Promise<void> {
  const refuse = (output: string): never => {
    throw new Fault("not sent", "plan-mismatch", "What is pending is not what was planned, so nothing was activated.", {
      output,
    });
  };
  if (followsAnother(baseline, version)) refuse("Someone has activated meanwhile.");
  const rows = baseline.pending ?? refuse("The pending list could not be understood.");
  const foreign = unexplainedRows(rows, staged.changes);
  if (foreign.length > 0) refuse(`Not ours: ${foreign.slice(0, SHOWN_DIFFERENCES).map(formatRow).join(", ")}`);
  const { output } = await transaction.send({ command: "show -errors" });
  if (judgeListing(output) === "objects")
    throw new Fault("not sent", "config-errors", "The configuration would have errors, so nothing was activated.", {
      output,
    });
  const mismatch = await findStagedMismatch(transaction, staged, rows);
  if (mismatch) refuse(mismatch);
}
