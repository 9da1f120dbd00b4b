// A deleted backup folder takes its versions with it, and then the history does not lead from one side to the next.

import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { type Configuration, compareConfigurations } from "@pi-clavister/cos-model";
import { Fault } from "../safety/fault.ts";
import { listOwnFolders } from "./backups.ts";
import { readSnapshot } from "./snapshot.ts";
import { configurationFileIn, type Sighting, type StoredVersion, sideOf } from "./version-files.ts";
import { storedConfigurations } from "./versions.ts";

export interface Gap {
  /** The place in `versions` of the one that follows it, or their number if none does. */
  next: number;
  before: Configuration;
  after: Configuration;
}

/** Where two stored configurations differ, and no version tells how. `versions` are all, oldest first. */
export async function findGaps(settings: Settings, versions: StoredVersion[]): Promise<Gap[]> {
  const oldest = async (): Promise<Sighting | undefined> => {
    const folder = (await listOwnFolders(settings)).at(-1);
    return folder && configurationFileIn(join(settings.backupDirectory, folder.name));
  };
  const read = ({ path, snapshot }: Sighting): Configuration => readSnapshot(path, snapshot, settings);
  const gaps: Gap[] = [];
  for (const [next, version] of [...versions, undefined].entries()) {
    const previous = versions[next - 1];
    if (version?.number === (previous?.number ?? 0) + 1) continue;
    try {
      const earlier = await (previous ? sideOf(previous, "after") : oldest());
      const later = version ? await sideOf(version, "before") : (await storedConfigurations(settings).next()).value;
      if (!earlier || !later || earlier.content.equals(later.content)) continue;
      const [before, after] = [read(earlier), read(later)];
      if (compareConfigurations(before, after, { ofFiles: true }).length > 0) gaps.push({ next, before, after });
    } catch (error) {
      // What reads a damaged backup says so.
      if (!(error instanceof Fault)) throw error;
    }
  }
  return gaps;
}
