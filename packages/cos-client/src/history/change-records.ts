// What a workflow adds to the backup that it made. A record finds the way back, and never says that a script holds.
import { rename } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import type { ObjectPath } from "@pi-clavister/cos-model";
import { removeWhenFree, whenFree, writePrivateFile } from "@pi-clavister/private-files";
import { readStateFile } from "../state-file.ts";
import {
  AFTER_FILE,
  listOwnFolders,
  type Purpose,
  readFolder,
  readIfPresent,
  type Snapshot,
  storedOnce,
} from "./backups.ts";

export { AFTER_FILE };

/** A record is named after its state. It is `started` from before anything is sent until its end has been seen. */
const STATES = ["committed", "started", "withdrawn"] as const;
const FORMAT_VERSION = 1;

/** What the firewall showed for properties that were at their defaults, before the change set them. */
export interface KeptDefaults {
  version: number;
  /** Of the configuration. Other firmware may have other defaults. */
  schemaVersion?: string;
  /** By `Type.Property`. */
  values: Record<string, string>;
}

export interface ChangeEntry {
  purpose: Purpose;
  /** The same on each firewall of one run. */
  rollout: string;
  /** `model`, `mcp`, or the name of this computer's user. Older records lack this. */
  by?: string;
  message?: string;
  /** The objects whose pending edits came along, and that this computer's log does not account for. */
  others?: string[];
  /** When it was started, in ISO form. A folder may be older, by the time that the typing took. Older records lack this. */
  time?: string;
  /** For a revert, the number of the version that it undoes. */
  reverts?: number;
  /** For a deploy of an export, what tells that file from others. */
  desiredFile?: string;
  scriptDigest?: string;
  /** For a rollback, the name of the backup that it went back to. */
  restores?: string;
  /** What it changes. Older records lack this. */
  objects?: ObjectPath[];
  /** Those that its script deletes by number. */
  deletedByNumber?: ObjectPath[];
  /** The names of the kept keys that it gives this firewall. */
  keys?: string[];
  defaults?: KeptDefaults;
  /** As `PSK name: PSKAscii`. */
  secretsChanged: string[];
}

export interface ChangeRecord extends ChangeEntry {
  /** Of the backup from before the change. */
  name: string;
  folder: string;
  hostKeys: string[];
  state: (typeof STATES)[number];
  /** A later rollback went back to before it. */
  isUndone: boolean;
}

export function recordStart(folder: string, entry: ChangeEntry): Promise<void> {
  // An entry that was read back has a state, which only the file's name may tell.
  const stored = { version: FORMAT_VERSION, time: new Date().toISOString(), ...entry, state: undefined };
  return writePrivateFile(join(folder, "started.json"), JSON.stringify(stored));
}

/** `needless` is for a change that turned out to hold already. */
export function recordEnd(folder: string, end: "committed" | "withdrawn" | "needless"): Promise<void> {
  const path = join(folder, "started.json");
  return end === "needless" ? removeWhenFree(path) : whenFree(() => rename(path, join(folder, `${end}.json`)));
}

/** Only for a configuration that is known to hold no pending edits. */
export async function recordResult(settings: Settings, folder: string, snapshot: Snapshot): Promise<void> {
  const kind = snapshot.script ? "script" : "package";
  const bytes = snapshot[kind];
  if (!bytes) return;
  const content = await storedOnce(settings, await listOwnFolders(settings), kind, bytes);
  await writePrivateFile(join(folder, AFTER_FILE), content);
}

/** A folder's record, whatever its purpose. */
export function readRecord(folder: string): (ChangeEntry & Pick<ChangeRecord, "state">) | undefined {
  for (const state of STATES) {
    const entry = readStateFile<ChangeEntry>(join(folder, `${state}.json`), FORMAT_VERSION);
    if (entry) return { ...entry, state };
  }
  return undefined;
}

/** This firewall's deploys, applies and reverts, newest first. A bare rollback undoes one of these. */
export async function listChangeRecords(settings: Settings): Promise<ChangeRecord[]> {
  const folders = await listOwnFolders(settings);
  const records: ChangeRecord[] = [];
  let undoneUpTo = -1;
  for (const [position, { name, label }] of folders.entries()) {
    const folder = join(settings.backupDirectory, name);
    const entry = readRecord(folder);
    const record = entry && {
      ...entry,
      name,
      folder,
      hostKeys: label?.hostKeys ?? [],
      isUndone: position <= undoneUpTo,
    };
    if (record?.state === "committed" && record.restores)
      undoneUpTo = Math.max(
        undoneUpTo,
        folders.findIndex((each) => each.name === record.restores),
      );
    if (record && record.purpose !== "rollback" && record.purpose !== "commit") records.push(record);
  }
  return records;
}

/** The configurations on either side of a change. Each is absent if it could not be read at the time. */
export async function readSides({ folder }: ChangeRecord): Promise<{ before?: Snapshot; after?: Snapshot }> {
  const [before, after] = [await readFolder(folder), await readIfPresent(join(folder, AFTER_FILE))];
  return {
    before: before.package || before.script ? before : undefined,
    after: after && { package: after, script: after },
  };
}

/** Splits the records of several firewalls into the runs that made them, newest first. */
export function runsOf<Firewall>(histories: Map<Firewall, ChangeRecord[]>): Map<Firewall, ChangeRecord>[] {
  const left = new Map([...histories].map(([firewall, records]) => [firewall, records.toReversed()]));
  const runs: Map<Firewall, ChangeRecord>[] = [];
  for (;;) {
    const heads = [...left].flatMap(([firewall, records]) =>
      records.slice(-1).map((record) => [firewall, record] as const),
    );
    const [, newest] = heads.toSorted(([, a], [, b]) => a.name.localeCompare(b.name)).at(-1) ?? [];
    if (!newest) return runs;
    const run = new Map(heads.filter(([, { rollout }]) => rollout === newest.rollout));
    for (const firewall of run.keys()) left.get(firewall)?.pop();
    runs.push(run);
  }
}

/** It was not taken back, by its own run or by a rollback. */
export function mayStand({ state, isUndone }: ChangeRecord): boolean {
  return state !== "withdrawn" && !isUndone;
}

export async function amendRecord(folder: string, more: Partial<ChangeEntry>): Promise<void> {
  const { state, ...entry } = readRecord(folder) ?? {};
  if (state)
    await writePrivateFile(
      join(folder, `${state}.json`),
      JSON.stringify({ version: FORMAT_VERSION, ...entry, ...more }),
    );
}
