import type { Actor } from "../actor.ts";
import { Standing } from "../commit/standing.ts";
import type { Firewall } from "../firewall.ts";
import { type Holds, judgeListing } from "../listing.ts";
import type { Operation } from "../operation.ts";
import { type CommandResult, formatReport } from "../report.ts";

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

function toListing(result: CommandResult): Listing {
  return { holds: judgeListing(result.output), result };
}

export async function listChanges(operation: Operation, standing?: Standing): Promise<Changes> {
  const list = async (): Promise<CommandResult> => {
    await standing?.lookBack();
    return operation.runUnseen({ command: "show -changes" });
  };
  const pending = toListing(await (standing ? standing.around(list) : list()));
  return { pending, errors: toListing(await operation.run({ command: "show -errors" })) };
}

/** Reads the pending changes and the configuration errors. */
export function readChanges(firewall: Firewall, signal?: AbortSignal, actor?: Actor): Promise<Changes> {
  return firewall.operate((operation) => listChanges(operation, new Standing(operation, actor)), signal);
}

export function formatChanges({ pending, errors }: Changes): string {
  const { alert, ...listed } = pending.result;
  const sections = [
    `Pending changes, from all administrators:\n${formatReport(listed)}`,
    `Configuration errors:\n${formatReport(errors.result)}`,
  ];
  return [alert, ...sections].filter(Boolean).join("\n\n");
}
