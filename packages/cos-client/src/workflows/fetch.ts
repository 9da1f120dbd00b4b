import { randomInt } from "node:crypto";
import { Fault } from "../fault.ts";
import type { Transaction } from "../transaction.ts";
import { MAX_FILE_BYTES, PACKAGE_FILE } from "./backup-store.ts";

const SLOW_TIMEOUT_MS = 120_000;
const CLEAN_UP_TIMEOUT_MS = 10_000;

function slowTimeout({ settings }: Transaction): number {
  return Math.max(settings.commandTimeoutMs, SLOW_TIMEOUT_MS);
}

function download(transaction: Transaction, path: string): Promise<Buffer> {
  return transaction.download(path, { maxBytes: MAX_FILE_BYTES, timeoutMs: slowTimeout(transaction) });
}

export async function fetchPackage(transaction: Transaction): Promise<Buffer> {
  const bytes = await download(transaction, PACKAGE_FILE);
  if (bytes.length > 0) return bytes;
  throw new Fault("rejected", "bad-backup", `The firewall sent an empty ${PACKAGE_FILE}. Try again.`);
}

/** The firewall allows 16 characters and overwrites without asking. 51 random bits miss every existing name. */
function unusedScriptName(): string {
  return `pi${Array.from({ length: 10 }, () => randomInt(36).toString(36)).join("")}.sgs`;
}

/** Has the firewall write its configuration as a script, fetches that, and removes it whatever happened. */
export async function fetchScript(transaction: Transaction): Promise<Buffer> {
  const name = unusedScriptName();
  const remove = async (): Promise<void> => {
    const cleanUp = transaction.under(AbortSignal.timeout(CLEAN_UP_TIMEOUT_MS));
    // The listing decides, because a refusal may come in unknown wording.
    await cleanUp.send({ command: `script -remove -name=${name}` }).catch(() => undefined);
    const isGone = await cleanUp.send({ command: "script" }).then(
      ({ output }) => !output.includes(name),
      () => false,
    );
    if (!isGone)
      transaction.warnings.push(
        `The script ${name}, which holds secrets, may be left on the firewall. Run: script -remove -name=${name}`,
      );
  };
  await transaction
    .send({ command: `script -create -name=${name}`, timeoutMs: slowTimeout(transaction) })
    .catch(async (error: Fault) => {
      if (error.outcome === "outcome unknown") await remove();
      throw error;
    });
  try {
    return await download(transaction, `script/${name}`);
  } finally {
    await remove();
  }
}
