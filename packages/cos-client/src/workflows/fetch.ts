import { randomInt } from "node:crypto";
import { FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import { MAX_FILE_BYTES, PACKAGE_FILE } from "./backup-store.ts";

const SLOW_TIMEOUT_MS = 120_000;
const CLEAN_UP_TIMEOUT_MS = 10_000;

function slowTimeout({ settings }: Operation): number {
  return Math.max(settings.commandTimeoutMs, SLOW_TIMEOUT_MS);
}

/** Each file gets a connection of its own: firmware may allow only one channel on each. */
async function download(operation: Operation, path: string): Promise<Buffer> {
  const { link, settings, signal } = operation;
  // A firewall has few session slots.
  link.shell?.close();
  const connection = await link.connectSsh(settings, signal);
  try {
    return await connection.download(path, { maxBytes: MAX_FILE_BYTES, timeoutMs: slowTimeout(operation), signal });
  } finally {
    connection.close();
  }
}

export async function fetchPackage(operation: Operation): Promise<Buffer> {
  const bytes = await download(operation, PACKAGE_FILE);
  if (bytes.length > 0) return bytes;
  throw new FirewallError("rejected", "bad-backup", `The firewall sent an empty ${PACKAGE_FILE}. Try again.`);
}

/** The firewall allows 16 characters and overwrites without asking. 51 random bits miss every existing name. */
function unusedScriptName(): string {
  return `pi${Array.from({ length: 10 }, () => randomInt(36).toString(36)).join("")}.sgs`;
}

/** Has the firewall write its configuration as a script, fetches that, and removes it whatever happened. */
export async function fetchScript(operation: Operation, warn: (text: string) => void): Promise<Buffer> {
  const name = unusedScriptName();
  const remove = async (): Promise<void> => {
    const cleanUp = operation.under(AbortSignal.timeout(CLEAN_UP_TIMEOUT_MS));
    // The listing decides, because a refusal may come in unknown wording.
    await cleanUp.runUnseen({ command: `script -remove -name=${name}` }).catch(() => undefined);
    const isGone = await cleanUp.runUnseen({ command: "script" }).then(
      ({ output }) => !output.includes(name),
      () => false,
    );
    if (!isGone)
      warn(`The script ${name}, which holds secrets, may be left on the firewall. Run: script -remove -name=${name}`);
  };
  await operation
    .runUnseen({ command: `script -create -name=${name}`, timeoutMs: slowTimeout(operation) })
    .catch(async (error: FirewallError) => {
      if (error.outcome === "outcome unknown") await remove();
      throw error;
    });
  try {
    return await download(operation, `script/${name}`);
  } finally {
    await remove();
  }
}

/** Runs a workflow that can leave warnings, and puts them on its failure too. */
export async function withWarnings<Result>(
  work: (warn: (text: string) => void) => Promise<Result>,
): Promise<Result & { warnings: string[] }> {
  const warnings: string[] = [];
  try {
    return { ...(await work((text) => warnings.push(text))), warnings };
  } catch (error) {
    throw error instanceof FirewallError ? error.restated({ note: warnings.join("\n") }) : error;
  }
}
