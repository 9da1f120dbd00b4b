// What the history adds to a backup folder. A folder holds all of its own versions, so others can be deleted.

import { link } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Change } from "@pi-clavister/cos-model";
import { writePrivateFile } from "@pi-clavister/private-files";
import { redactText } from "../safety/secrets.ts";
import { readStateFile } from "../state-file.ts";
import type { Purpose, Snapshot } from "./backups.ts";
import { PACKAGE_FILE, readIfPresent, SCRIPT_FILE } from "./backups.ts";
import { AFTER_FILE } from "./change-records.ts";
import { inspectPackage } from "./package.ts";

const NOTES_FILE = "versions.json";
const FORMAT_VERSION = 1;
/** For a change that was made elsewhere: the configuration that was known before this backup. */
export const BEFORE_FILE = "before.bak";

/** A backup may find a change that was made elsewhere, and may be followed by one of ours. */
export type Slot = "found" | "made";

/** One commit, or all that one backup found. */
export interface Version {
  number: number;
  time: string;
  by: string;
  message: string | null;
  /** How it was made. */
  how: Purpose | "elsewhere";
  /** Why its two sides may not be just this change. */
  uncertain?: string;
  /** How many times the firewall was saved between its sides, if that is more than once. */
  saves?: number;
  /** The objects whose edits were someone else's, and were pending when it was committed. */
  others?: string[];
  /** The version that it undoes. */
  reverts?: number;
  counts: Partial<Record<Change["kind"], number>>;
  /** What it did to traffic, once that has been worked out: the first line, and how many there are. */
  traffic?: { first?: string; lines: number };
}

export interface StoredVersion extends Version {
  /** The name and the path of its backup folder. */
  backup: string;
  folder: string;
  slot: Slot;
}

export type Notes = Partial<Record<Slot, Version>>;

export function readNotes(folder: string): Notes | undefined {
  return readStateFile<{ notes: Notes }>(join(folder, NOTES_FILE), FORMAT_VERSION)?.notes;
}

export function writeNotes(folder: string, notes: Notes): Promise<void> {
  return writePrivateFile(join(folder, NOTES_FILE), JSON.stringify({ version: FORMAT_VERSION, notes }));
}

/** A comment may hold a key. */
function maskValues(field: string, value: unknown): unknown {
  return (field === "from" || field === "to") && typeof value === "string" && /[\s:=]/.test(value)
    ? redactText(value)
    : value;
}

/** They are kept apart, since every backup reads all the notes. */
export function writeChanges(folder: string, slot: Slot, changes: Change[]): Promise<void> {
  return writePrivateFile(
    join(folder, `${slot}.changes.json`),
    JSON.stringify({ version: FORMAT_VERSION, changes }, maskValues),
  );
}

export function readStoredChanges({ folder, slot }: StoredVersion): Change[] | undefined {
  return readStateFile<{ changes: Change[] }>(join(folder, `${slot}.changes.json`), FORMAT_VERSION)?.changes;
}

/** The file that holds a folder's own configuration: the XML if there is any, and else the script. */
export async function configurationFileIn(folder: string): Promise<Sighting | undefined> {
  return (await sightingOf(join(folder, PACKAGE_FILE))) ?? sightingOf(join(folder, SCRIPT_FILE));
}

/** A configuration in a file. */
export interface Sighting {
  path: string;
  snapshot: Snapshot;
  /** What two equal configurations have in common. */
  content: Buffer;
}

/** Undefined if the file is missing, or holds neither XML nor a script. */
export async function sightingOf(path: string): Promise<Sighting | undefined> {
  const bytes = await readIfPresent(path);
  const found = bytes && inspectPackage(bytes);
  if (found?.kind === "xml") return { path, snapshot: { package: bytes }, content: found.xml };
  return bytes && found?.kind === "text" && basename(path) !== PACKAGE_FILE
    ? { path, snapshot: { script: bytes }, content: bytes }
    : undefined;
}

export function sideOf(
  { folder, slot }: Pick<StoredVersion, "folder" | "slot">,
  side: "before" | "after",
): Promise<Sighting | undefined> {
  if ((slot === "found") === (side === "after")) return configurationFileIn(folder);
  return sightingOf(join(folder, slot === "found" ? BEFORE_FILE : AFTER_FILE));
}

/** As a link where the disk has them, so that it takes no space. */
export async function keepAs(path: string, { path: source, snapshot }: Sighting): Promise<void> {
  await link(source, path).catch(() => writePrivateFile(path, snapshot.package ?? snapshot.script ?? ""));
}
