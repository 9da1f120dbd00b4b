import { Standing } from "../commit/standing.ts";
import { type Holds, judgeListing } from "../listing.ts";
import { type CommandResult, formatReport } from "../report.ts";
import type { Transaction } from "../transaction.ts";

export interface Listing {
  holds: Holds;
  result: CommandResult;
}

export interface Changes {
  /** `show -changes`, which includes other administrators' edits. */
  pending: Listing;
  /** `show -errors`. */
  errors: Listing;
}

export async function listChanges(transaction: Transaction): Promise<Changes> {
  const standing = new Standing(transaction);
  const pending = await standing.around(async () => {
    await standing.lookBack();
    return transaction.send({ command: "show -changes" });
  });
  const errors = await transaction.send({ command: "show -errors" });
  return {
    pending: { holds: judgeListing(pending.output), result: { ...pending, lateOutput: "" } },
    errors: { holds: judgeListing(errors.output), result: transaction.toResult(errors) },
  };
}

export function formatChanges({ pending, errors }: Changes): string {
  const { alert, ...listed } = pending.result;
  const sections = [
    `Pending changes, from all administrators:\n${formatReport(listed)}`,
    `Configuration errors:\n${formatReport(errors.result)}`,
  ];
  return [alert, ...sections].filter(Boolean).join("\n\n");
}
