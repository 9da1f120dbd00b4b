import type { Settings } from "@pi-clavister/config";
import {
  type Configuration,
  compareConfigurations,
  compareTraffic,
  describeChange,
  ModelError,
} from "@pi-clavister/cos-model";
import { listOwnFolders } from "../../history/backups.ts";
import { findGaps } from "../../history/gaps.ts";
import { creditFrom, timeOfBackup } from "../../history/numbering.ts";
import { readSnapshot } from "../../history/snapshot.ts";
import type { StoredVersion } from "../../history/version-files.ts";
import { isVersionName, loadVersion, versionIn } from "../../history/version-names.ts";
import { changesOf, configurationsOf, listVersions, newestStored } from "../../history/versions.ts";
import { Fault } from "../../safety/fault.ts";
import { counted } from "../../shorten.ts";
import { isStoredName, type Reader } from "../load.ts";
import type { Review, ReviewedVersion, ReviewScope } from "./types.ts";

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

/** One damaged backup does not stop the review. */
async function unlessDamaged<Value>(read: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Fault && error.code === "bad-backup") return undefined;
    throw error;
  }
}

async function trafficOf(settings: Settings, version: StoredVersion): Promise<string[] | null> {
  // The history has noted the first line, which is often all.
  if (version.traffic && version.traffic.lines <= 1) return [version.traffic.first ?? []].flat();
  const { before, after } = (await unlessDamaged(() => configurationsOf(settings, version))) ?? {};
  return before && after ? trafficBetween(before, after, new Date(version.time)) : null;
}

/** What was changed after the last backup has no version yet. Undefined if that cannot be told. */
async function findUnrecorded(settings: Settings, current: Configuration): Promise<ReviewedVersion[] | undefined> {
  const newest = await unlessDamaged(async () => {
    const stored = await newestStored(settings);
    return stored && readSnapshot(stored.name, stored.snapshot, settings);
  });
  if (newest?.source !== current.source) return undefined;
  const changes = compareConfigurations(newest, current, { ofFiles: true });
  if (changes.length === 0) return [];
  const now = new Date();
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

async function reviewVersion(settings: Settings, version: StoredVersion): Promise<ReviewedVersion> {
  const { number, time, by, message, how, uncertain, saves, others } = version;
  const edits = ((await unlessDamaged(() => changesOf(settings, version))) ?? []).map(describeChange);
  return {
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
  };
}

/** The number of the last version that a backup or a version's name holds. Undefined for another firewall's. */
async function lastVersionIn(settings: Settings, all: StoredVersion[], from: string): Promise<number | undefined> {
  return isVersionName(from) ? (await loadVersion(settings, from, () => {})).version : versionIn(settings, all, from);
}

/** The numbers whose backups have been deleted from among those that are listed. */
function gapsBefore(listed: StoredVersion[], all: StoredVersion[]): number[] {
  const known = new Set(all.map(({ number }) => number));
  const [oldest, newest] = [listed[0]?.number ?? 0, listed.at(-1)?.number ?? 0];
  const start = all.findLast(({ number }) => number < oldest)?.number ?? oldest;
  return Array.from({ length: newest - start }, (_, at) => start + at).filter((number) => !known.has(number));
}

/** The changes that led to `reviewed`, which is the firewall's own configuration unless `from` names another. */
export async function reviewChanges(
  { settings, warnings }: Reader,
  reviewed: Configuration,
  { from, since }: ReviewScope,
): Promise<Review["changes"]> {
  const none = { since: since?.toISOString() ?? null, recordedFrom: null, versions: [] };
  const first =
    settings && (from === undefined || isStoredName(from)) ? (await listOwnFolders(settings)).at(-1) : undefined;
  if (!settings || !first) return none;
  const all = await listVersions(settings);
  const last = from === undefined ? Infinity : await lastVersionIn(settings, all, from);
  if (last === undefined) return none;

  const later = all.filter(({ number }) => number > last).length;
  if (later > 0) warnings.push(`This review leaves out the ${counted(later, "change")} on record after ${from}.`);
  const versions = from === undefined ? await findUnrecorded(settings, reviewed) : [];
  if (!versions)
    warnings.push("The last backup cannot be compared with the firewall, so changes after it are left out.");
  const listed = all.filter(({ number, time }) => number <= last && time >= (none.since ?? ""));
  const gaps = gapsBefore(listed, all);
  if (gaps.length > 0) warnings.push(`These versions are left out, since their backups are gone: ${gaps.join(", ")}.`);
  else if (listed.length === all.length && (await findGaps(settings, all)).length > 0)
    warnings.push("Some changes are left out, since their backups are gone.");

  const changes = { ...none, recordedFrom: timeOfBackup(first.name), versions: versions ?? [] };
  for (const version of listed.toReversed()) changes.versions.push(await reviewVersion(settings, version));
  return changes;
}
