import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { writePrivateFolder } from "@pi-clavister/private-files";
import { Fault } from "../fault.ts";

/** A configuration as the firewall hands it out. It is not redacted. */
export interface Snapshot {
  /** The restorable `config.bak`. */
  package?: Buffer;
  /** The readable script. */
  script?: Buffer;
}

export const PACKAGE_FILE = "config.bak";
export const SCRIPT_FILE = "config.sgs";
export const MAX_FILE_BYTES: number = 64 * 1024 * 1024;
const BACKUP_NAME = /^\d{4}-\d\d-\d\dT[\d.-]+Z$/;

function isMissing(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ENOENT";
}

/** Saves a dated, private folder. It appears whole or not at all, and no earlier backup is touched. */
export async function saveBackup(directory: string, snapshot: Snapshot): Promise<string> {
  const path = join(directory, new Date().toISOString().replaceAll(":", "-"));
  try {
    await writePrivateFolder(path, {
      ...(snapshot.package && { [PACKAGE_FILE]: snapshot.package }),
      ...(snapshot.script && { [SCRIPT_FILE]: snapshot.script }),
    });
    return path;
  } catch (error) {
    const reason = `The backup could not be saved: ${(error as Error).message}. Free some space, or set backupDirectory to a folder that you can write.`;
    throw new Fault("not sent", "save-failed", reason);
  }
}

function unreadable(error: unknown): never {
  throw new Fault("not sent", "bad-backup", `A backup could not be read: ${(error as Error).message}`);
}

/** Oldest first. */
async function listBackups(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch((error: unknown) => (isMissing(error) ? [] : unreadable(error)));
  return names.filter((name) => BACKUP_NAME.test(name)).sort();
}

async function readIfPresent(path: string): Promise<Buffer | undefined> {
  const stats = await stat(path).catch((error: unknown) => (isMissing(error) ? undefined : unreadable(error)));
  if (!stats) return undefined;
  if (stats.size > MAX_FILE_BYTES) unreadable(new Error(`${path} is larger than the limit of 64 MiB.`));
  return readFile(path).catch(unreadable);
}

/** `reference` is a backup's name, or the path of a backup folder or file. Without one, the last backup is read. */
export async function loadBackup(
  directory: string,
  reference?: string,
): Promise<{ label: string; snapshot: Snapshot }> {
  const names = await listBackups(directory);
  const wanted = reference ?? names.at(-1);
  if (wanted === undefined)
    throw new Fault("not sent", "no-backup", `There is no backup in ${directory} yet. Run backup first.`);
  const path = names.includes(wanted) ? join(directory, wanted) : resolve(wanted);
  const stats = await stat(path).catch(() => undefined);
  if (!stats) {
    const latest = names.length > 0 ? `The latest are: ${names.slice(-5).join(", ")}.` : `${directory} has none.`;
    throw new Fault(
      "not sent",
      "no-backup",
      `${JSON.stringify(wanted)} is neither a backup's name nor a path. ${latest}`,
    );
  }
  const snapshot = stats.isDirectory()
    ? { package: await readIfPresent(join(path, PACKAGE_FILE)), script: await readIfPresent(join(path, SCRIPT_FILE)) }
    : { [/\.sgs$/i.test(path) ? "script" : "package"]: await readIfPresent(path) };
  return { label: stats.isDirectory() ? basename(path) : wanted, snapshot };
}
