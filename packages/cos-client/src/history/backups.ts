import { randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { refuseVariableIn, resolvePath, type Settings } from "@pi-clavister/config";
import { type LinkedFile, writePrivateFolder } from "@pi-clavister/private-files";
import type { Leftovers } from "../connection/leftovers.ts";
import { Fault } from "../safety/fault.ts";
import { redactText } from "../safety/secrets.ts";
import { readStateFile } from "../state-file.ts";
import { isSameConfiguration, linkedIfEqual } from "./equal-files.ts";
import { describeDamage, inspectPackage } from "./package.ts";

export const PACKAGE_FILE = "config.bak";
export const SCRIPT_FILE = "config.sgs";
export const AFTER_FILE = "after.bak";
export const MAX_FILE_BYTES: number = 64 * 1024 * 1024;
const LABEL_FILE = "backup.json";
/** Version 1 had no label file. */
const FORMAT_VERSION = 2;
const BACKUP_NAME = /^\d{4}-\d\d-\d\dT[\d.-]+Z$/;

/** A configuration as the firewall hands it out. It is not redacted. */
export interface Snapshot {
  /** The restorable `config.bak`. */
  package?: Buffer;
  /** The readable script. */
  script?: Buffer;
}

/** `commit` is for edits that were typed, by a model or a person. */
export type Purpose = "apply" | "deploy" | "rollback" | "revert" | "commit";

/** Whose backup it is, and its place in the order, which a wrong clock cannot upset. */
export interface BackupLabel {
  sequence: number;
  host: string;
  port: number;
  hostKeys: string[];
  settingsPath: string;
  /** Set if a workflow made it for itself. It is then never the last backup, or drift before it would vanish. */
  purpose?: Purpose;
  /** Edits were pending, and nothing showed that its files leave them out. */
  mayHoldPending?: true;
}

export interface StoredBackup {
  name: string;
  snapshot: Snapshot;
  /** Its label shows that it was taken from another firewall. */
  isForeign?: boolean;
  /** The host keys that were pinned when it was taken, if it has a label. */
  hostKeys?: string[];
  /** It is one file, not a backup folder. */
  isFile?: boolean;
}

export interface Folder {
  name: string;
  label: BackupLabel | undefined;
}

export function isBackupName(text: string): boolean {
  return BACKUP_NAME.test(text);
}

function nameForNow(laterMs = 0): string {
  return new Date(Date.now() + laterMs).toISOString().replaceAll(":", "-");
}

function unreadable(error: unknown): never {
  throw new Fault("not sent", "bad-backup", `A backup could not be read: ${(error as Error).message}`);
}

function ifMissing<Value>(value: Value): (error: NodeJS.ErrnoException) => Value {
  return (error) => (error.code === "ENOENT" || error.code === "ENOTDIR" ? value : unreadable(error));
}

function labelOf(folder: string): BackupLabel | undefined {
  return readStateFile<BackupLabel>(join(folder, LABEL_FILE), FORMAT_VERSION);
}

/** A settings file keeps its backups when either its key or its address is replaced. Only the key vouches for a restore. */
function isOf(settings: Settings, label: BackupLabel): boolean {
  const sameKey = label.hostKeys.some((key) => settings.hostKeySha256.includes(key));
  const sameAddress = label.host === settings.host && label.port === settings.port;
  return label.settingsPath === settings.path ? sameKey || sameAddress : sameKey && sameAddress;
}

/** Newest first. Folders without a label are older than any with one, and those dated in the future come last. */
async function listFolders(directory: string): Promise<Folder[]> {
  const names = (await readdir(directory).catch(ifMissing([]))).filter((name) => BACKUP_NAME.test(name));
  const now = nameForNow();
  const rank = ({ name, label }: Folder): number => label?.sequence ?? (name > now ? -1 : 0);
  const folders = names.map((name) => ({ name, label: labelOf(join(directory, name)) }));
  return folders.sort((a, b) => rank(b) - rank(a) || b.name.localeCompare(a.name));
}

/** This firewall's own. Where firewalls share a directory, a folder without a label could be anyone's. */
export async function listOwnFolders(settings: Settings): Promise<Folder[]> {
  return ownAmong(await listFolders(settings.backupDirectory), settings);
}

function ownAmong(folders: Folder[], settings: Settings): Folder[] {
  const isShared = folders.some(({ label }) => label && !isOf(settings, label));
  return folders.filter(({ label }) => (label ? isOf(settings, label) : !isShared));
}

/** What to write for a file: a link, if one of these folders has its equal. */
export function storedOnce(
  { backupDirectory }: Settings,
  folders: Folder[],
  kind: keyof Snapshot,
  bytes: Buffer,
): Promise<Buffer | LinkedFile> {
  const files = kind === "package" ? [AFTER_FILE, PACKAGE_FILE] : [SCRIPT_FILE];
  return linkedIfEqual(
    bytes,
    folders.flatMap(({ name }) => files.map((file) => join(backupDirectory, name, file))),
  );
}

/** The name of the newest folder, if it is known to hold this committed configuration. */
export async function findInNewestFolder(settings: Settings, bytes: Buffer): Promise<string | undefined> {
  const [newest] = await listOwnFolders(settings);
  if (!newest?.label || newest.label.mayHoldPending) return undefined;
  const held = await readIfPresent(join(settings.backupDirectory, newest.name, PACKAGE_FILE));
  return held && isSameConfiguration(held, bytes) ? newest.name : undefined;
}

/** Saves a dated, private folder. It appears whole or not at all, and no earlier backup is touched. */
export async function saveBackup(
  settings: Settings,
  leftovers: Leftovers,
  snapshot: Snapshot,
  marks: Pick<BackupLabel, "purpose" | "mayHoldPending"> = {},
): Promise<string> {
  const { backupDirectory, host, port, hostKeySha256: hostKeys, path: settingsPath } = settings;
  const folders = await listFolders(backupDirectory);
  const own = ownAmong(folders, settings);
  const label: BackupLabel = {
    sequence: (folders[0]?.label?.sequence ?? 0) + 1,
    host,
    port,
    hostKeys,
    settingsPath,
    ...marks,
  };
  const files = {
    ...(snapshot.package && { [PACKAGE_FILE]: await storedOnce(settings, own, "package", snapshot.package) }),
    ...(snapshot.script && { [SCRIPT_FILE]: await storedOnce(settings, own, "script", snapshot.script) }),
    [LABEL_FILE]: `${JSON.stringify({ version: FORMAT_VERSION, ...label }, null, 2)}\n`,
  };
  const partial = join(backupDirectory, `.partial-${randomUUID()}`);
  const claim = await leftovers.claim({ kind: "folder", path: partial });
  try {
    for (let attempt = 0; ; attempt++) {
      const path = join(backupDirectory, nameForNow(attempt));
      try {
        await writePrivateFolder(path, files, partial);
        return path;
      } catch (error) {
        // Another process may have taken the name of this millisecond.
        if (!existsSync(path)) throw error;
      }
    }
  } catch (error) {
    const reason = `The backup could not be saved: ${(error as Error).message}. Free some space, or set backupDirectory to a folder that you can write.`;
    throw new Fault("not sent", "save-failed", reason);
  } finally {
    await claim.settle();
    claim.release();
  }
}

export async function readIfPresent(path: string): Promise<Buffer | undefined> {
  const stats = await stat(path).catch(ifMissing(undefined));
  if (!stats) return undefined;
  const refuseIfLarge = (size: number): void => {
    if (size > MAX_FILE_BYTES) unreadable(new Error(`${path} is larger than the limit of 64 MiB.`));
  };
  refuseIfLarge(stats.size);
  // A pipe or a device has no size, and may never end.
  const reading = stats.isFile() ? readFile(path) : buffer(createReadStream(path, { end: MAX_FILE_BYTES }));
  const bytes = await reading.catch(unreadable);
  refuseIfLarge(bytes.length);
  return bytes;
}

export async function readFolder(path: string): Promise<Snapshot> {
  return {
    package: await readIfPresent(join(path, PACKAGE_FILE)),
    script: await readIfPresent(join(path, SCRIPT_FILE)),
  };
}

/** The newest of this firewall's backups that is whole: made by `backup`, by anything, or known to be `committed`. */
export async function loadLastBackup(
  settings: Settings,
  which: "backup" | "any" | "committed" = "backup",
): Promise<StoredBackup> {
  const folders = await listOwnFolders(settings);
  for (const { name, label } of folders) {
    if ((which === "backup" && label?.purpose) || (which === "committed" && label?.mayHoldPending)) continue;
    const snapshot = await readFolder(join(settings.backupDirectory, name));
    if (snapshot.package && !describeDamage(inspectPackage(snapshot.package)))
      return { name, snapshot, hostKeys: label?.hostKeys };
  }
  const reason = `There is no whole backup of this firewall in ${settings.backupDirectory} yet. A person can make one with the backup subcommand.`;
  const skipped = folders.find(({ label }) => label?.purpose);
  const notes = skipped && [`One that was made ahead of a change counts only if you name it, as in ${skipped.name}.`];
  throw new Fault("not sent", "no-backup", reason, { notes });
}

/** `reference` is a backup's name, or the path of a backup folder or file. */
export async function loadBackup(settings: Settings | undefined, reference: string): Promise<StoredBackup> {
  refuseVariableIn(reference, "A backup's path");
  const path =
    settings && isBackupName(reference) ? join(settings.backupDirectory, reference) : resolvePath(".", reference);
  const stats = await stat(path).catch(() => undefined);
  if (!stats) {
    const names = settings ? (await listOwnFolders(settings)).slice(0, 5).map(({ name }) => name) : [];
    const latest =
      names.length > 0
        ? `The latest are: ${names.join(", ")}.`
        : "Check it. A person can make a backup with the backup subcommand.";
    throw new Fault(
      "not sent",
      "no-backup",
      `${JSON.stringify(redactText(reference))} is neither a backup's name nor a path. ${latest}`,
    );
  }
  if (!stats.isDirectory()) {
    // The content says which it is, whatever the file is called.
    const bytes = await readIfPresent(path);
    const { hostKeys } = labelOf(dirname(path)) ?? {};
    return { name: reference, snapshot: { package: bytes, script: bytes }, isFile: true, hostKeys };
  }
  const label = labelOf(path);
  return {
    name: basename(path),
    snapshot: await readFolder(path),
    isForeign: settings && label && !isOf(settings, label),
    hostKeys: label?.hostKeys,
  };
}
