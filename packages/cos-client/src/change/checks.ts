import { isKnownRead } from "@pi-clavister/cos-cli-framing";
import type { Conflict } from "../commit/evidence.ts";
import type { Transaction } from "../connection/transaction.ts";
import { Fault } from "../safety/fault.ts";

/** A read whose answer must hold this text on the new login, or the commit is withheld. */
export interface CommitCheck {
  command: string;
  text: string;
}

export function refuseBadChecks(transaction: Transaction, checks: CommitCheck[]): void {
  for (const { command } of checks) {
    transaction.check({ command });
    if (!isKnownRead(command))
      throw new Fault("not sent", "bad-command", `The check "${command}" is not a known read. Write a read in full.`);
  }
}

export async function runChecks(transaction: Transaction, checks: CommitCheck[]): Promise<Conflict | undefined> {
  for (const { command, text } of checks) {
    const output = await transaction.read({ command });
    if (!output?.replace(/ +/g, " ").includes(text.replace(/ +/g, " "))) return { kind: "check-failed", command, text };
  }
  return undefined;
}

/** How long the checks take, so that the hold leaves time for them. */
export async function timeChecks(transaction: Transaction, checks: CommitCheck[]): Promise<number> {
  const startedAt = performance.now();
  for (const check of checks) await runChecks(transaction, [check]);
  return performance.now() - startedAt;
}
