import { toFault } from "../explain.ts";
import type { Transaction } from "../transaction.ts";
import { PACKAGE_FILE, SCRIPT_FILE, saveBackup } from "./backup-store.ts";
import { fetchPackage, fetchScript } from "./fetch.ts";

export interface Backup {
  /** The dated folder. */
  path: string;
  files: { name: string; bytes: number }[];
  warnings: string[];
  alert?: string;
}

/** Saves the restorable `config.bak` and a readable script. Their content goes to private files and nowhere else. */
export async function takeBackup(transaction: Transaction): Promise<Backup> {
  const { settings, warnings } = transaction;
  const restorable = await fetchPackage(transaction);
  const script = await fetchScript(transaction).catch((error: unknown) => {
    const fault = toFault(error);
    // A read-only account cannot create a script, and that is no reason to lose the restorable file.
    if (fault.outcome !== "rejected" && fault.code !== "transfer-failed" && fault.code !== "timeout") throw fault;
    warnings.push(`The readable script was not saved: ${fault.code === "device-error" ? fault.output : fault.reason}`);
    return undefined;
  });
  const path = await saveBackup(settings.backupDirectory, { package: restorable, script });
  const files = [{ name: PACKAGE_FILE, bytes: restorable.length }];
  if (script) files.push({ name: SCRIPT_FILE, bytes: script.length });
  return { path, files, warnings };
}
