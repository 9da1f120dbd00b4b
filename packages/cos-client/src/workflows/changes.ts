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
const HEADING = /^[a-z ]*\b(?:type|objects?|errors?|changes)\b[a-z :]*$/i;
const FLAGGED = /^\s*(?:[-+*!o] +\w|error:)/i;
const NOTHING = /^\s*(?:none|[a-z .]*\b(?:no|0) (?:\w+ ){0,2}(?:changes|errors)\b[a-z ]*)\.?$/i;

/** A listing without its headings and rules. Spacing is evened out, because column widths follow the other rows. */
export function rowsOf(output: string): string[] {
  const lines = output.split("\n").filter(Boolean);
  const isFrame = (line: string, index: number): boolean =>
    RULE.test(line) || (HEADING.test(line) && RULE.test(lines[index + 1] ?? ""));
  return lines.filter((line, index) => !isFrame(line, index)).map((line) => line.trim().replace(/ +/g, " "));
}

function judge(output: string): Listing["holds"] {
  const rows = rowsOf(output);
  if (rows.some((row) => FLAGGED.test(row))) return "objects";
  if (rows.every((row) => NOTHING.test(row))) return "nothing";
  const hasColumns = /^ *-{3,} +-{3,}/m.test(output);
  return hasColumns ? "objects" : "unclear";
}

function toListing(result: CommandResult): Listing {
  return { holds: judge(result.output), result };
}

export async function listChanges(operation: Operation): Promise<Changes> {
  const pending = toListing(await operation.runUnseen({ command: "show -changes" }));
  return { pending, errors: toListing(await operation.run({ command: "show -errors" })) };
}

/** Reads the pending changes and the configuration errors. */
export function readChanges(firewall: Firewall, signal?: AbortSignal): Promise<Changes> {
  return firewall.operate(listChanges, signal);
}

export function formatChanges({ pending, errors }: Changes): string {
  return `Pending changes, from all administrators:\n${formatReport(pending.result)}\n\nConfiguration errors:\n${formatReport(errors.result)}`;
}
