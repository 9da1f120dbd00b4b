import { statSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { noteSecretsOfFile } from "../safety/configured-secrets.ts";
import { AFTER_FILE, loadLastBackup, readIfPresent } from "./backups.ts";

/** For each settings file, the state of its backup directory when that was last read. */
const readings = new Map<string, { stamp: string; done: Promise<void> }>();

async function read(settings: Settings): Promise<void> {
  const { name, snapshot } = await loadLastBackup(settings, "any");
  for (const file of [snapshot.package, snapshot.script]) if (file) noteSecretsOfFile(file, settings.encoding);
  const after = await readIfPresent(join(settings.backupDirectory, name, AFTER_FILE));
  if (after) noteSecretsOfFile(after, settings.encoding);
}

/** Makes the secrets in the newest backup known values. It reads again only when a backup has come or gone. */
export async function noteSecretsOfLastBackup(settings: Settings): Promise<void> {
  const { path, backupDirectory } = settings;
  try {
    const status = statSync(backupDirectory, { throwIfNoEntry: false });
    if (!status) return;
    const stamp = `${backupDirectory} ${status.mtimeMs}`;
    if (readings.get(path)?.stamp !== stamp) readings.set(path, { stamp, done: read(settings) });
    await readings.get(path)?.done;
  } catch {
    // A missing or unreadable backup must not stop a command.
  }
}
