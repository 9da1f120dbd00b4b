// An edit can arrive between the check of the standing rules and `activate`. So the whole pending configuration is read
// before that check and again before the commit, which another process may send, and must be the same.
import { createHash } from "node:crypto";
import { type Configuration, exportScript } from "@pi-clavister/cos-model";
import type { Fingerprint } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readSource } from "../reading/load.ts";
import type { Conflict } from "./evidence.ts";

/** An export has no secrets and no save stamps. */
export function digestOf(configuration: Configuration): string {
  return createHash("sha256").update(exportScript(configuration)).digest("base64");
}

export async function checkFingerprint(
  transaction: Transaction,
  { source, digest }: Fingerprint,
): Promise<Conflict | undefined> {
  return digestOf(await readSource(transaction, source)) === digest ? undefined : { kind: "edited-after-check" };
}
