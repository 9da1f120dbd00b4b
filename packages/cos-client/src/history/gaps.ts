// A deleted backup folder takes its versions with it, and then the history does not lead from one side to the next.

import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { type Configuration, compareConfigurations } from "@pi-clavister/cos-model";
import { Fault } from "../safety/fault.ts";
import { listOwnFolders } from "./backups.ts";
import { readSnapshot } from "./snapshot.ts";
import { configurationFileIn, type Sighting, type StoredVersion, sideOf } from "./version-files.ts";
import { newestStored } from "./versions.ts";

interface Gap<Side> {
  /** The place in `versions` of the one that follows it, or their number if none does. */
  next: number;
  before: Side;
  after: Side;
}

/** What reads a damaged backup for its own sake says so. */
function passOverFault(error: unknown): undefined {
  if (!(error instanceof Fault)) throw error;
}

async function oldestStored(settings: Settings): Promise<Sighting | undefined> {
  const folder = (await listOwnFolders(settings)).at(-1);
  return folder && configurationFileIn(join(settings.backupDirectory, folder.name));
}

/** Where two stored files differ, if only in their stamps, and no version is between. `versions` are all, oldest first. */
export async function findUnlinkedFiles(settings: Settings, versions: StoredVersion[]): Promise<Gap<Sighting>[]> {
  const gaps: Gap<Sighting>[] = [];
  for (const [next, version] of [...versions, undefined].entries()) {
    const previous = versions[next - 1];
    if (version?.number === (previous?.number ?? 0) + 1) continue;
    const before = await (previous ? sideOf(previous, "after") : oldestStored(settings)).catch(passOverFault);
    const after = await (version ? sideOf(version, "before") : newestStored(settings)).catch(passOverFault);
    if (before && after && !before.content.equals(after.content)) gaps.push({ next, before, after });
  }
  return gaps;
}

/** Where the configuration has changed, and no version tells how. */
export async function findGaps(settings: Settings, versions: StoredVersion[]): Promise<Gap<Configuration>[]> {
  const read = ({ path, snapshot }: Sighting): Configuration => readSnapshot(path, snapshot, settings);
  return (await findUnlinkedFiles(settings, versions)).flatMap((files) => {
    try {
      const [before, after] = [read(files.before), read(files.after)];
      return compareConfigurations(before, after, { ofFiles: true }).length > 0 ? { ...files, before, after } : [];
    } catch (error) {
      return passOverFault(error) ?? [];
    }
  });
}
