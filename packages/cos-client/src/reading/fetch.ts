import { randomInt } from "node:crypto";
import { removeWhenFree } from "@pi-clavister/private-files";
import type { Claim } from "../connection/leftovers.ts";
import type { Transaction } from "../connection/transaction.ts";
import { MAX_FILE_BYTES, PACKAGE_FILE } from "../history/backups.ts";
import { describeDamage, inspectPackage } from "../history/package.ts";
import { noteSecretsOfFile } from "../safety/configured-secrets.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";

const SLOW_TIMEOUT_MS = 120_000;
const CLEAN_UP_TIMEOUT_MS = 10_000;

export function slowTimeout({ settings }: Transaction): number {
  return Math.max(settings.commandTimeoutMs, SLOW_TIMEOUT_MS);
}

async function download(transaction: Transaction, path: string): Promise<Buffer> {
  const file = await transaction.download(path, { maxBytes: MAX_FILE_BYTES, timeoutMs: slowTimeout(transaction) });
  noteSecretsOfFile(file, transaction.settings.encoding);
  return file;
}

export async function fetchPackage(transaction: Transaction): Promise<Buffer> {
  const bytes = await download(transaction, PACKAGE_FILE);
  const damage = describeDamage(inspectPackage(bytes));
  if (!damage) return bytes;
  throw new Fault(
    "rejected",
    "bad-backup",
    `The ${PACKAGE_FILE} that the firewall sent ${damage}. Nothing was saved. Try again.`,
  );
}

/** The firewall allows 16 characters and overwrites without asking. 51 random bits miss every existing name. */
function unusedScriptName(): string {
  return `pi${Array.from({ length: 10 }, () => randomInt(36).toString(36)).join("")}.sgs`;
}

/** It runs under a deadline of its own, so that a cancelled transaction still cleans up. */
async function removeScript(transaction: Transaction, name: string, claim: Claim): Promise<void> {
  const cleanUp = transaction.under(AbortSignal.timeout(CLEAN_UP_TIMEOUT_MS));
  await cleanUp.send({ command: `script -remove -name=${name}`, housekeeping: true }).catch(toFault);
  // The listing decides, because a refusal may come in unknown wording.
  const listing = await cleanUp.send({ command: "script" }).catch(toFault);
  if (!(listing instanceof Fault) && !listing.output.includes(name)) return claim.settle();
  transaction.warnings.push(
    `The script ${name}, which holds secrets, may be left on the firewall. Run: script -remove -name=${name}`,
  );
}

/** Gives `make` an unused script name, then runs `use`, and removes the script whatever happened. */
export async function withScript<Result>(
  transaction: Transaction,
  make: (name: string) => Promise<unknown>,
  use: (name: string) => Promise<Result>,
): Promise<Result> {
  const name = unusedScriptName();
  const claim = await transaction.leftovers.claim({ kind: "script", name });
  let mayExist = true;
  try {
    await make(name).catch((error: unknown) => {
      // A transfer that fails may have left a part of its file.
      const { outcome, code } = toFault(error);
      mayExist = outcome === "outcome unknown" || ["transfer-failed", "link-lost", "cancelled"].includes(code);
      throw error;
    });
    return await use(name);
  } finally {
    await (mayExist ? removeScript(transaction, name, claim) : claim.settle());
    claim.release();
  }
}

/** Has the firewall write its configuration as a script, and fetches that. */
export function fetchScript(transaction: Transaction): Promise<Buffer> {
  return withScript(
    transaction,
    (name) =>
      transaction.send({
        command: `script -create -name=${name}`,
        housekeeping: true,
        timeoutMs: slowTimeout(transaction),
      }),
    (name) => download(transaction, `script/${name}`),
  );
}

/** Removes the scripts and half-written folders that a killed process had recorded. */
export async function removeLeftovers(transaction: Transaction): Promise<void> {
  for (const claim of await transaction.leftovers.orphans()) {
    const { thing } = claim;
    if (thing.kind === "script") await removeScript(transaction, thing.name, claim);
    else if (thing.kind === "folder")
      await removeWhenFree(thing.path, { recursive: true }).then(claim.settle, () => {});
  }
}
