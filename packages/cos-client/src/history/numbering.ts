// Turns the backup folders into numbered versions. It goes on from the last folder that has notes, and any process
// may do so at any time, so a kill loses nothing.

import { statSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import type { Change, Configuration, SaveStamps } from "@pi-clavister/cos-model";
import { compareConfigurations, identityOf } from "@pi-clavister/cos-model";
import { Fault } from "../safety/fault.ts";
import type { Folder } from "./backups.ts";
import { PACKAGE_FILE } from "./backups.ts";
import type { ChangeEntry } from "./change-records.ts";
import { AFTER_FILE, readRecord } from "./change-records.ts";
import { isSameSave, readSnapshot } from "./snapshot.ts";
import type { Notes, Sighting, Slot, Version } from "./version-files.ts";
import { BEFORE_FILE, configurationFileIn, keepAs, sightingOf, writeChanges, writeNotes } from "./version-files.ts";

const NOT_READ_BEFORE = "The configuration from before it could not be read for certain.";
const NOT_READ_AFTER = "The configuration after it could not be read for certain.";
const MAY_HOLD_OURS = "It may also hold a change from this computer whose end was not seen.";
const MAY_HOLD_MORE = "It may hold edits that were only pending, or a part of the version before it.";

/** A configuration that the firewall had at some time. */
interface State extends Sighting {
  seenAt: string;
  isUncertain: boolean;
  parsed?: Configuration;
}

export interface NotedFolder extends Folder {
  path: string;
  notes: Notes | undefined;
}

/** A folder is named after its time. */
export function timeOfBackup(name: string): string {
  const date = new Date(name.replace(/T(\d\d)-(\d\d)-(\d\d)/, "T$1:$2:$3"));
  return Number.isNaN(date.getTime()) ? name : date.toISOString();
}

function countsOf(changes: Change[]): Version["counts"] {
  return Object.fromEntries([...Map.groupBy(changes, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length]));
}

export function creditFrom({ ConfigUser = "unknown", ConfigSession }: SaveStamps): string {
  return ConfigSession ? `${ConfigUser} (${ConfigSession})` : ConfigUser;
}

function savesBetween(before: Configuration, after: Configuration): number {
  return Number(after.stamps.LocalCfgVersion) - Number(before.stamps.LocalCfgVersion);
}

export class Numbering {
  readonly #settings: Settings;
  readonly #folders: NotedFolder[];
  /** False where the folders cannot be written. The numbers come out the same each time. */
  readonly #saves: boolean;
  #last: number;
  #head: State | undefined;
  /** The one before the head. A backup that ran beside a commit may still hold it. */
  #previous: State | undefined;
  /** Our changes since the head whose end was not seen. */
  #unfinished: ChangeEntry[] = [];

  /** `folders` are oldest first. */
  constructor(settings: Settings, folders: NotedFolder[], saves: boolean) {
    this.#settings = settings;
    this.#folders = folders;
    this.#saves = saves;
    this.#last = folders.reduce(
      (last, { notes }) => Math.max(last, notes?.found?.number ?? 0, notes?.made?.number ?? 0),
      0,
    );
  }

  async catchUp(): Promise<void> {
    const folders = this.#folders;
    const start = folders.findLastIndex(({ notes }) => notes);
    let seen: bigint | undefined;
    for (const [at, folder] of folders.entries()) {
      const record = readRecord(folder.path);
      const isOwed = record?.state === "committed" && !folder.notes?.made;
      if (at < start && !isOwed) continue;
      const identity = statSync(join(folder.path, PACKAGE_FILE), { bigint: true, throwIfNoEntry: false })?.ino;
      if (identity && identity === seen && !record && this.#head && !this.#head.isUncertain) {
        this.#head.seenAt = timeOfBackup(folder.name);
        continue;
      }
      const state = await this.#stateOf(configurationFileIn(folder.path), folder);
      if (state && at >= start) await this.#see(folder, state);
      seen = record ? undefined : identity;
      if (record && record.state !== "withdrawn") await this.#noteOwn(folder, record, state, at);
    }
  }

  async #stateOf(reading: Promise<Sighting | undefined>, { name, label }: Folder): Promise<State | undefined> {
    const sighting = await reading.catch(() => undefined);
    return sighting && { ...sighting, seenAt: timeOfBackup(name), isUncertain: label?.mayHoldPending === true };
  }

  /** Undefined for a damaged file, which the history then passes over. */
  #read(state: State | undefined): Configuration | undefined {
    try {
      if (state) state.parsed ??= readSnapshot(state.path, state.snapshot, this.#settings);
      return state?.parsed;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return undefined;
    }
  }

  #advance(state: State): void {
    [this.#previous, this.#head] = [this.#head, state];
  }

  /** Notes what a backup found, if the firewall has changed since it was last seen. */
  async #see(folder: NotedFolder, state: State): Promise<void> {
    const head = this.#head;
    if (head?.content.equals(state.content)) {
      Object.assign(head, { seenAt: state.seenAt, isUncertain: head.isUncertain && state.isUncertain });
      return;
    }
    if (!head || folder.notes) return this.#advance(state);
    const [before, after] = [this.#read(head), this.#read(state)];
    if (!after) return;
    const isSameStamp = before !== undefined && isSameSave(before, after);
    const earlier = this.#previous?.content.equals(state.content) && this.#read(this.#previous);
    if (isSameStamp ? state.isUncertain : earlier && isSameSave(earlier, after)) return;
    this.#advance(state);
    const unfinished = this.#unfinished.splice(0);
    const isComparable = before?.source === after.source && !(isSameStamp && head.isUncertain);
    const changes = isComparable ? compareConfigurations(before, after, { ofFiles: true }) : [];
    if (!before || changes.length === 0) return this.#note(folder, {});

    // The firewall's clock counts only where it agrees with ours.
    const stamped = new Date(after.stamps.ConfigDate?.replace(" ", "T") ?? "").toJSON() ?? "";
    const saves = savesBetween(before, after);
    const changed = new Set(changes.map(({ path }) => identityOf(path)));
    const mayHoldOurs = unfinished.some(({ objects }) =>
      objects ? objects.some((path) => changed.has(identityOf(path))) : saves > 1,
    );
    if (this.#saves) await keepAs(join(folder.path, BEFORE_FILE), head);
    const found: Version = {
      number: ++this.#last,
      time: head.seenAt <= stamped && stamped <= state.seenAt ? stamped : state.seenAt,
      by: isSameStamp ? "unknown" : creditFrom(after.stamps),
      message: null,
      how: "elsewhere",
      ...((head.isUncertain || state.isUncertain) && { uncertain: MAY_HOLD_MORE }),
      ...(mayHoldOurs && { uncertain: MAY_HOLD_OURS }),
      ...(saves > 1 && { saves }),
      counts: countsOf(changes),
    };
    await this.#note(folder, { found }, ["found", changes]);
  }

  /** For a change whose end was not seen: the next backup shows its result if nothing else was saved between. */
  async #resultFromNext(at: number, before: Configuration, { objects }: ChangeEntry): Promise<State | undefined> {
    for (const folder of this.#folders.slice(at + 1)) {
      const state = await this.#stateOf(configurationFileIn(folder.path), folder);
      const after = this.#read(state);
      if (!after || isSameSave(before, after)) {
        // A later attempt from the same configuration may be the one that landed.
        if (readRecord(folder.path)) return undefined;
        continue;
      }
      const own = objects && new Set(objects.map(identityOf));
      const isOurs = own
        ? compareConfigurations(before, after).every(({ path }) => own.has(identityOf(path)))
        : after.stamps.ConfigUser === this.#settings.username && (after.stamps.ConfigSession ?? "SSH") === "SSH";
      return isOurs && savesBetween(before, after) === 1 && !state?.isUncertain && !folder.notes?.found
        ? state
        : undefined;
    }
    return undefined;
  }

  async #noteOwn(
    folder: NotedFolder,
    record: ChangeEntry & { state: string },
    before: State | undefined,
    at: number,
  ): Promise<void> {
    const known = folder.notes?.made;
    const isLatest = !this.#folders.slice(at + 1).some(({ notes }) => notes);
    let after = await this.#stateOf(sightingOf(join(folder.path, AFTER_FILE)), { name: folder.name, label: undefined });
    const old = after && known && known.uncertain !== NOT_READ_AFTER ? undefined : this.#read(before ?? this.#head);
    if (!after && old && before) {
      after = await this.#resultFromNext(at, old, record);
      if (after && this.#saves) await keepAs(join(folder.path, AFTER_FILE), after);
    }
    if (!after && record.state !== "committed") return void this.#unfinished.push(record);
    if (after && isLatest) this.#advance(after);
    else if (this.#head && isLatest) this.#head.isUncertain = true;
    if (known && !(after && known.uncertain === NOT_READ_AFTER)) return;

    const current = this.#read(after);
    const changes = old && current ? compareConfigurations(old, current, { ofFiles: true }) : [];
    const uncertain = !current ? NOT_READ_AFTER : before && old && !before.isUncertain ? undefined : NOT_READ_BEFORE;
    const made: Version = {
      number: known?.number ?? ++this.#last,
      time: record.time ?? timeOfBackup(folder.name),
      by: record.by ?? current?.stamps.ConfigUser ?? "unknown",
      message: record.message ?? null,
      how: record.purpose,
      ...(uncertain && { uncertain }),
      ...(record.others?.length && { others: record.others }),
      ...(record.reverts !== undefined && { reverts: record.reverts }),
      counts: countsOf(changes),
    };
    await this.#note(folder, { made }, ["made", changes]);
  }

  async #note(folder: NotedFolder, notes: Notes, changes?: [Slot, Change[]]): Promise<void> {
    folder.notes = { ...folder.notes, ...notes };
    if (!this.#saves) return;
    if (changes) await writeChanges(folder.path, ...changes);
    await writeNotes(folder.path, folder.notes);
  }
}
