import { access, constants } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { withFolderLock } from "@pi-clavister/config";
import type { Change, Configuration } from "@pi-clavister/cos-model";
import { compareConfigurations, compareTraffic, ModelError } from "@pi-clavister/cos-model";
import { Fault } from "../safety/fault.ts";
import { listOwnFolders } from "./backups.ts";
import { AFTER_FILE } from "./change-records.ts";
import type { NotedFolder } from "./numbering.ts";
import { Numbering } from "./numbering.ts";
import { readSnapshot } from "./snapshot.ts";
import type { Sighting, StoredVersion, Version } from "./version-files.ts";
import {
  BEFORE_FILE,
  configurationFileIn,
  readNotes,
  readStoredChanges,
  sideOf,
  sightingOf,
  writeNotes,
} from "./version-files.ts";

/** The traffic of a larger change is worked out when someone asks for it, and not after its commit. */
const MOST_CHANGES_SUMMED_AT_ONCE = 1000;

async function listNotedFolders(settings: Settings): Promise<NotedFolder[]> {
  return (await listOwnFolders(settings)).toReversed().map((folder) => {
    const path = join(settings.backupDirectory, folder.name);
    return { ...folder, path, notes: readNotes(path) };
  });
}

function isWritable(path: string): Promise<boolean> {
  return access(path, constants.W_OK).then(
    () => true,
    () => false,
  );
}

/** All versions, oldest first. What has come since the last look is numbered now. */
export async function listVersions(settings: Settings): Promise<StoredVersion[]> {
  const saves = await isWritable(settings.backupDirectory);
  const list = async (): Promise<StoredVersion[]> => {
    const folders = await listNotedFolders(settings);
    await new Numbering(settings, folders, saves).catchUp();
    const versions = folders.flatMap(({ name, path, notes }) =>
      (["found", "made"] as const).flatMap((slot) =>
        notes?.[slot] ? { ...notes[slot], backup: name, folder: path, slot } : [],
      ),
    );
    return versions.sort((a, b) => a.number - b.number);
  };
  return (saves ? withFolderLock(settings.backupDirectory, list) : list()).catch((error: unknown) => {
    if (error instanceof Fault) throw error;
    throw new Fault(
      "not sent",
      "save-failed",
      `The history could not be brought up to date: ${(error as Error).message}.`,
    );
  });
}

/** A version's two sides. Each is absent if it could not be read, or has been deleted. */
export async function configurationsOf(
  settings: Settings,
  version: StoredVersion,
): Promise<{ before?: Configuration; after?: Configuration }> {
  const read = async (side: "before" | "after"): Promise<Configuration | undefined> => {
    const sighting = await sideOf(version, side);
    return sighting && readSnapshot(`version ${version.number}`, sighting.snapshot, settings);
  };
  return { before: await read("before"), after: await read("after") };
}

export async function changesOf(settings: Settings, version: StoredVersion): Promise<Change[]> {
  const stored = readStoredChanges(version);
  if (stored) return stored;
  const { before, after } = await configurationsOf(settings, version);
  return before && after ? compareConfigurations(before, after, { ofFiles: true }) : [];
}

/** Works out what these versions did to traffic, where that is not noted yet. */
export async function addTraffic(settings: Settings, versions: StoredVersion[]): Promise<void> {
  for (const version of versions.filter(({ traffic, uncertain }) => !traffic && !uncertain)) {
    const { folder, slot, time } = version;
    try {
      const { before, after } = await configurationsOf(settings, version);
      if (!before || !after) continue;
      const { lines, complete } = compareTraffic(before, after, { now: new Date(time) });
      const told = lines.filter(({ aside }) => !aside);
      if (told.length === 0 && (!complete || lines.length > 0)) continue;
      version.traffic = { first: told[0]?.text, lines: told.length };
    } catch (error) {
      if (error instanceof ModelError || error instanceof Fault) continue;
      throw error;
    }
    const save = async (): Promise<void> => {
      const notes = readNotes(folder);
      if (notes?.[slot]) await writeNotes(folder, { ...notes, [slot]: { ...notes[slot], traffic: version.traffic } });
    };
    await withFolderLock(settings.backupDirectory, save).catch(() => {});
  }
}

/** Brings the history up to date after a backup or a commit. It never fails: the next look does what is left. */
export async function noteVersions(settings: Settings): Promise<void> {
  try {
    const newest = (await listVersions(settings)).slice(-2);
    const isSmall = ({ counts }: Version): boolean =>
      Object.values(counts).reduce((sum, count) => sum + count, 0) <= MOST_CHANGES_SUMMED_AT_ONCE;
    await addTraffic(settings, newest.filter(isSmall));
  } catch {
    // `history` meets the same failure, and reports it.
  }
}

/** Every configuration that is stored for this firewall, newest first, and each once. */
export async function* storedConfigurations(settings: Settings): AsyncGenerator<Sighting & { name: string }> {
  let last: Buffer | undefined;
  for (const { name } of await listOwnFolders(settings)) {
    const folder = join(settings.backupDirectory, name);
    for (const sighting of [
      await sightingOf(join(folder, AFTER_FILE)),
      await configurationFileIn(folder),
      await sightingOf(join(folder, BEFORE_FILE)),
    ]) {
      if (!sighting || last?.equals(sighting.content)) continue;
      last = sighting.content;
      yield { ...sighting, name };
    }
  }
}

/** The configuration that this firewall was last seen to have. Undefined if none is stored. */
export async function newestStored(settings: Settings): Promise<(Sighting & { name: string }) | undefined> {
  return (await storedConfigurations(settings).next()).value;
}
