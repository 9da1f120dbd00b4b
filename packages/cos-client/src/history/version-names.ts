// `@13` is the configuration after version 13, `@0` the first that is known, and `@2027-01-03` that at the end of a day.

import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { Fault } from "../safety/fault.ts";
import type { StoredBackup } from "./backups.ts";
import { listOwnFolders } from "./backups.ts";
import { timeOfBackup } from "./numbering.ts";
import type { StoredVersion } from "./version-files.ts";
import { configurationFileIn, sideOf } from "./version-files.ts";
import { listVersions } from "./versions.ts";

const VERSION_NAME = /^@(?:(\d{1,9})|(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d(?::\d\d)?))?)$/;

export function isVersionName(text: string): boolean {
  return VERSION_NAME.test(text);
}

export function versionNumbered(versions: StoredVersion[], number: number): StoredVersion {
  const version = versions.find((each) => each.number === number);
  if (version) return version;
  const last = versions.at(-1)?.number;
  throw new Fault(
    "not sent",
    "no-backup",
    `There is no version ${number}. ${last ? `The newest is ${last}: see history.` : "No change is on record yet."}`,
  );
}

/** The last moment that a name with a date stands for, by this computer's clock. */
function endOf(reference: string, day: string, time = "23:59:59.999"): string {
  const end = new Date(`${day}T${time}`).toJSON();
  if (end && new Date(day).toISOString().startsWith(day)) return end;
  throw new Fault("not sent", "no-backup", `${reference} is not a date. Write @2027-01-31 or @2027-01-31T09:30.`);
}

/** `since` is the name of the first backup whose change it does not hold. */
export type StoredState = StoredBackup & { version: number; since: string };

export async function loadVersion(
  settings: Settings,
  reference: string,
  warn: (text: string) => void,
): Promise<StoredState> {
  const [, number, day = "", time] = VERSION_NAME.exec(reference) ?? [];
  const [versions, folders] = [await listVersions(settings), await listOwnFolders(settings)];
  const end = number === undefined ? endOf(reference, day, time) : undefined;
  const version = end
    ? versions.findLast((each) => each.time <= end)
    : Number(number) > 0
      ? versionNumbered(versions, Number(number))
      : undefined;
  const first = folders.at(-1);
  if (!first || (!version && (end ? timeOfBackup(first.name) > end : (versions[0]?.number ?? 1) > 1))) {
    const start = first
      ? `It starts at ${timeOfBackup(first.name)}.`
      : "A person can start it with the backup subcommand.";
    throw new Fault("not sent", "no-backup", `The history does not go back to ${reference}. ${start}`);
  }
  const [earliest] = versions;
  const sighting = await (version
    ? sideOf(version, "after")
    : earliest
      ? sideOf(earliest, "before")
      : configurationFileIn(join(settings.backupDirectory, first.name)));
  if (!sighting)
    throw new Fault("not sent", "no-backup", `The configuration of ${reference} was not saved. Name another version.`);
  if (version?.uncertain) warn(`Version ${version.number} is uncertain. ${version.uncertain}`);
  const backup = version?.backup ?? first.name;
  const at = folders.findIndex(({ name }) => name === backup);
  const since = version?.slot === "made" ? (folders[at - 1]?.name ?? "later") : backup;
  return {
    name: reference,
    snapshot: sighting.snapshot,
    hostKeys: folders[at]?.label?.hostKeys,
    version: version?.number ?? 0,
    since,
  };
}

/** The number of the last version that a backup holds. */
export async function versionIn(
  settings: Settings,
  versions: StoredVersion[],
  backup: string,
): Promise<number | undefined> {
  const names = (await listOwnFolders(settings)).map(({ name }) => name);
  if (!names.includes(backup)) return undefined;
  const older = new Set(names.slice(names.indexOf(backup) + 1));
  return (
    versions.findLast((each) => older.has(each.backup) || (each.backup === backup && each.slot === "found"))?.number ??
    0
  );
}
