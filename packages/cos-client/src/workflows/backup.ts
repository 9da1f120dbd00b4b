import { toFirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import { PACKAGE_FILE, SCRIPT_FILE, saveBackup } from "./backup-store.ts";
import { fetchPackage, fetchScript, withWarnings } from "./fetch.ts";

export interface Backup {
  /** The dated folder. */
  path: string;
  files: { name: string; bytes: number }[];
  warnings: string[];
}

/** Saves the restorable `config.bak` and a readable script. Their content goes to private files and nowhere else. */
export function backUp(firewall: Firewall, signal?: AbortSignal): Promise<Backup> {
  return withWarnings((warn) =>
    firewall.operate(async (operation) => {
      const restorable = await fetchPackage(operation);
      const script = await fetchScript(operation, warn).catch((thrown: unknown) => {
        const error = toFirewallError(thrown, operation.link.secrets.redact);
        // A read-only account cannot create a script, and that is no reason to lose the restorable file.
        if (error.outcome !== "rejected" && error.code !== "transfer-failed" && error.code !== "timeout") throw error;
        warn(
          `The readable script was not saved: ${error.code === "device-error" ? error.report.output : error.reason}`,
        );
        return undefined;
      });
      const path = await saveBackup(operation.settings.backupDirectory, { package: restorable, script });
      const files = [{ name: PACKAGE_FILE, bytes: restorable.length }];
      if (script) files.push({ name: SCRIPT_FILE, bytes: script.length });
      return { path, files };
    }, signal),
  );
}

export function formatBackup({ path, files, warnings }: Backup): string {
  const list = files.map(({ name, bytes }) => `${name} (${bytes} bytes)`).join(" and ");
  return [`Saved ${list} in ${path}`, ...warnings].join("\n");
}
