import type { Firewall } from "../firewall.ts";
import type { Operation } from "../operation.ts";
import { type CommandResult, formatReport } from "../report.ts";

export interface Listing {
  /** `unclear` is wording that this driver does not know. It is shown, never interpreted. */
  holds: "nothing" | "objects" | "unclear";
  result: CommandResult;
}

export interface Changes {
  /** `show -changes`, which includes other administrators' edits. */
  pending: Listing;
  /** `show -errors`. */
  errors: Listing;
}

const RULE = /^[\s-]*---[\s-]*$/;
const FLAGGED = /^\s*(?:[-+*!o] +\w|error\b)/i;
const NOTHING = /^[\w ]*\b(?:no|0) (?:\w+ ){0,2}(?:changes|errors)\b[\w ]*\.?$/i;

function judge(output: string): Listing["holds"] {
  const lines = output.split("\n").filter(Boolean);
  const rule = lines.findIndex((line) => RULE.test(line));
  const rows = lines.slice(rule + 1);
  if (rows.every((row) => NOTHING.test(row))) return "nothing";
  return rule >= 0 || rows.some((row) => FLAGGED.test(row)) ? "objects" : "unclear";
}

export async function list(operation: Operation, what: "changes" | "errors"): Promise<Listing> {
  const result = await operation.run({ command: `show -${what}` });
  return { holds: judge(result.output), result };
}

export async function listChanges(operation: Operation): Promise<Changes> {
  return { pending: await list(operation, "changes"), errors: await list(operation, "errors") };
}

/** Reads the pending changes and the configuration errors. */
export function readChanges(firewall: Firewall, signal?: AbortSignal): Promise<Changes> {
  return firewall.operate(listChanges, signal);
}

export function formatChanges({ pending, errors }: Changes): string {
  return `Pending changes, from all administrators:\n${formatReport(pending.result)}\n\nConfiguration errors:\n${formatReport(errors.result)}`;
}
