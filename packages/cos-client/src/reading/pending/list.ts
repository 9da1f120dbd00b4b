import { listedRows } from "@pi-clavister/cos-cli-framing/syntax";
import type { Transaction } from "../../connection/transaction.ts";

/** `unclear` is wording that this driver does not know. It is shown, never interpreted. */
export type Holds = "nothing" | "objects" | "unclear";

const FLAGGED = /^\s*(?:[-+*!o] +\w|error:)/i;
const NOTHING = /^\s*(?:none|[a-z .]*\b(?:no|0) (?:\w+ ){0,2}(?:changes|errors)\b[a-z ]*)\.?$/i;

export function judgeListing(output: string): Holds {
  const rows = listedRows(output);
  if (rows.some((row) => FLAGGED.test(row))) return "objects";
  if (rows.every((row) => NOTHING.test(row))) return "nothing";
  const hasColumns = /^ *-{3,} +-{3,}/m.test(output);
  return hasColumns ? "objects" : "unclear";
}

/** Undefined if the firewall refuses the list, or words it in an unknown way. */
export async function readPending(transaction: Transaction): Promise<string[] | undefined> {
  const output = await transaction.read({ command: "show -changes" });
  if (output === undefined) return undefined;
  return { nothing: [], objects: listedRows(output), unclear: undefined }[judgeListing(output)];
}
