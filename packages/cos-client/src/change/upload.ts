import type { Transaction } from "../connection/transaction.ts";
import { slowTimeout, withScript } from "../reading/fetch.ts";
import { toFault } from "../safety/explain.ts";

/** An upload, its run and its removal cost about as many round trips as this. */
export const WORTH_UPLOADING = 15;

/** The same turn, deaf to a cancel. A command that is abandoned on its way may take effect after its clean-up. */
export function patiently(transaction: Transaction): Transaction {
  return transaction.under(new AbortController().signal);
}

/** Nobody knows in which encoding a Latin-1 firewall reads a script. */
export function fitsInScript(line: string, { settings }: Transaction): boolean {
  return settings.encoding === "utf-8" || /^\p{ASCII}*$/u.test(line);
}

/** Runs lines as a script on the firewall, from the root. False if it takes no upload. Then nothing has run. */
export async function uploadAndRun(transaction: Transaction, lines: string[]): Promise<boolean> {
  const timeoutMs = slowTimeout(transaction);
  const bytes = Buffer.from(`${lines.join("\r\n")}\r\n`, transaction.settings.encoding);
  let isUploaded = false;
  try {
    await withScript(
      transaction,
      (name) => transaction.upload(`script/${name}`, bytes, timeoutMs),
      (name) => {
        isUploaded = true;
        const command = `script -execute -name=${name}`;
        return transaction.recordingLines(lines, () => patiently(transaction).send({ command, timeoutMs }));
      },
    );
    return true;
  } catch (error) {
    if (!isUploaded && toFault(error).code === "transfer-failed") return false;
    throw error;
  }
}
