import type { Settings } from "@pi-clavister/config";
import {
  type Configuration,
  compareConfigurations,
  compareTraffic,
  describeChange,
  ModelError,
} from "@pi-clavister/cos-model";
import { listOwnFolders } from "../../history/backups.ts";
import { creditFrom, timeOfBackup } from "../../history/numbering.ts";
import { readSnapshot } from "../../history/snapshot.ts";
import type { StoredVersion } from "../../history/version-files.ts";
import { changesOf, configurationsOf, listVersions, storedConfigurations } from "../../history/versions.ts";
import type { Review, ReviewedVersion } from "./types.ts";

function trafficBetween(before: Configuration, after: Configuration, now: Date): string[] | null {
  try {
    const { lines, complete } = compareTraffic(before, after, { now });
    const told = lines.map(({ text, aside }) => (aside ? `${text} [${aside}]` : text));
    return complete ? told : [...told, "unknown: the change is too large to work out in full, so there may be more"];
  } catch (error) {
    if (error instanceof ModelError) return null;
    throw error;
  }
}

async function trafficOf(settings: Settings, version: StoredVersion): Promise<string[] | null> {
  // The history has noted the first line, which is often all.
  if (version.traffic && version.traffic.lines <= 1) return [version.traffic.first ?? []].flat();
  const { before, after } = await configurationsOf(settings, version);
  return before && after ? trafficBetween(before, after, new Date(version.time)) : null;
}

/** What was changed after the last backup has no version yet. */
async function findUnrecorded(settings: Settings, current: Configuration, now: Date): Promise<ReviewedVersion[]> {
  const { value: stored } = await storedConfigurations(settings).next();
  const newest = stored && readSnapshot(stored.name, stored.snapshot, settings);
  const changes = newest?.source === current.source ? compareConfigurations(newest, current, { ofFiles: true }) : [];
  if (!newest || changes.length === 0) return [];
  return [
    {
      number: null,
      time: now.toISOString(),
      by: creditFrom(current.stamps),
      message: null,
      how: "elsewhere",
      uncertain: "It was found now, and was made at some time after the last backup, in one save or several.",
      edits: changes.map(describeChange),
      traffic: trafficBetween(newest, current, now),
    },
  ];
}

/** `current` is what the firewall runs now, if that was read. */
export async function reviewChanges(
  settings: Settings | undefined,
  current: Configuration | undefined,
  since: Date | undefined,
): Promise<Review["changes"]> {
  const changes: Review["changes"] = { since: since?.toISOString() ?? null, recordedFrom: null, versions: [] };
  const first = settings && (await listOwnFolders(settings)).at(-1);
  if (!settings || !first) return changes;
  changes.recordedFrom = timeOfBackup(first.name);
  if (current) changes.versions.push(...(await findUnrecorded(settings, current, new Date())));
  for (const version of (await listVersions(settings)).filter(({ time }) => time >= (changes.since ?? "")).reverse()) {
    const { number, time, by, message, how, uncertain, saves, others } = version;
    const edits = (await changesOf(settings, version)).map(describeChange);
    changes.versions.push({
      number,
      time,
      by,
      message,
      how,
      uncertain,
      saves,
      others,
      edits,
      traffic: await trafficOf(settings, version),
    });
  }
  return changes;
}
