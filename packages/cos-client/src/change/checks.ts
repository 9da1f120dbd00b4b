import { isForgedProbe, isKnownRead } from "@pi-clavister/cos-cli-framing";
import type { Conflict } from "../commit/evidence.ts";
import { describeConflict } from "../commit/wording.ts";
import type { Transaction } from "../connection/transaction.ts";
import { Fault } from "../safety/fault.ts";

/** A read whose answer must hold these whole words on the new login, or the commit is withheld. */
export interface CommitCheck {
  command: string;
  text: string;
}

export function refuseBadChecks(transaction: Transaction, checks: CommitCheck[]): void {
  for (const { command } of checks) {
    transaction.check({ command });
    if (!isKnownRead(command) && !isForgedProbe(command))
      throw new Fault("not sent", "bad-command", `The check "${command}" is not a known read. Write a read in full.`);
  }
}

/** `10.0.0.1` is not in `10.0.0.10` or `10.0.0.1/24`. A colon joins only the parts of an address or a time. */
function holdsWords(output: string, text: string): boolean {
  const [letter, joiner] = ["[\\p{L}\\p{N}_]", /:.*:/.test(text) ? "[-./:]+" : "[-./]"];
  const words = text
    .trim()
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replace(/ +/g, " +");
  const start = new RegExp(`^${letter}`, "u").test(words) ? `(?<!${letter}(?:${joiner})?)` : "";
  const end = new RegExp(`${letter}$`, "u").test(words) ? `(?!(?:${joiner})?${letter})` : "";
  return new RegExp(start + words + end, "u").test(output);
}

export async function runChecks(transaction: Transaction, checks: CommitCheck[]): Promise<Conflict | undefined> {
  for (const { command, text } of checks) {
    const output = await transaction.read({ command });
    if (output === undefined || !holdsWords(output, text)) return { kind: "check-failed", command, text };
  }
  return undefined;
}

/** For a change that turns out to be needless: its checks must hold all the same. */
export async function requireChecks(transaction: Transaction, checks: CommitCheck[]): Promise<void> {
  const conflict = await runChecks(transaction, checks);
  if (conflict)
    throw new Fault(
      "not sent",
      "check-failed",
      `There is nothing to change, but a check fails. ${describeConflict(conflict)}`,
    );
}

/** How long the checks take, so that the hold leaves time for them. */
export async function timeChecks(transaction: Transaction, checks: CommitCheck[]): Promise<number> {
  const startedAt = performance.now();
  for (const check of checks) await runChecks(transaction, [check]);
  return performance.now() - startedAt;
}
