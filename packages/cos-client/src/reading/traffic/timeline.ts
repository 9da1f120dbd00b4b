// Which configuration a firewall had at each time, as far as its history tells.

import type { Settings } from "@pi-clavister/config";
import { type Configuration, LogJudge } from "@pi-clavister/cos-model";
import { listOwnFolders } from "../../history/backups.ts";
import { findGaps } from "../../history/gaps.ts";
import { timeOfBackup } from "../../history/numbering.ts";
import { isSameSave, readSnapshot } from "../../history/snapshot.ts";
import { sideOf } from "../../history/version-files.ts";
import { listVersions, newestStored } from "../../history/versions.ts";

/** A change holds from its activate, which comes before the commit's time, and two clocks differ a little. */
const SLACK = 120_000;
const MOST_LOADED = 5;

/** A change took place between `from` and `to`, and probably at `time`. */
interface Boundary {
  from: number;
  time: number;
  to: number;
  /** Configurations that are not stored may have held in that time. */
  mayHideOthers: boolean;
}

interface Era {
  name: string | undefined;
  /** Undefined if it is not stored. */
  read(): Promise<Configuration | undefined>;
}

/** When a configuration says that it was saved, by the firewall's clock. NaN if it does not say. */
export function savedAt({ stamps }: Configuration): number {
  return Date.parse(stamps.ConfigDate?.replace(" ", "T") ?? "");
}

export class Timeline {
  /** When the first backup was taken. Nothing is known of the time before. */
  readonly start: number;
  readonly #subject: LogJudge;
  /** There is one more era than there are boundaries. */
  readonly #boundaries: Boundary[];
  readonly #eras: Era[];
  readonly #edges: number[];
  readonly #loaded = new Map<number, LogJudge | undefined>();

  constructor(subject: LogJudge, start = Infinity, boundaries: Boundary[] = [], eras: Era[] = []) {
    this.start = start;
    this.#subject = subject;
    this.#boundaries = boundaries;
    this.#eras = eras;
    this.#edges = boundaries.flatMap(({ from, time, to }) => [from, time, to]).sort((a, b) => a - b);
  }

  /** Equal for times at which the same configurations may have held. */
  classOf(time: number): number {
    return countUpTo(this.#edges.length, (at) => (this.#edges[at] as number) <= time);
  }

  eraAt(time: number): number {
    return countUpTo(this.#boundaries.length, (at) => (this.#boundaries[at] as Boundary).time <= time);
  }

  endOf(era: number): number {
    return this.#boundaries[era]?.time ?? Infinity;
  }

  nameOf(era: number): string | undefined {
    return this.#eras[era]?.name;
  }

  /** The eras that may have held at some time between two, and whether others may have that are not stored. */
  between(first: number, last: number): { eras: number[]; mayHideOthers: boolean } {
    const near = [...this.#boundaries.entries()].filter(([, { from, to }]) => from <= last && first <= to);
    const eras = [...new Set(near.flatMap(([at]) => [at, at + 1]))];
    return { eras, mayHideOthers: near.some(([, { mayHideOthers }]) => mayHideOthers) };
  }

  /** Undefined if its configuration is not stored. */
  async load(era: number): Promise<LogJudge | undefined> {
    const stored = this.#eras[era];
    if (!stored) return this.#subject;
    const configuration = this.#loaded.has(era) ? undefined : await stored.read();
    const judge = configuration ? new LogJudge(this.#subject.policy.successor(configuration)) : this.#loaded.get(era);
    this.#loaded.delete(era);
    this.#loaded.set(era, judge);
    if (this.#loaded.size > MOST_LOADED) this.#loaded.delete(this.#loaded.keys().next().value as number);
    return judge;
  }
}

/** How many of the first items pass a test that all others fail. */
function countUpTo(length: number, passes: (at: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `isCurrent` says that the subject is what the firewall runs now, and not a backup. */
export async function readTimeline(settings: Settings, subject: LogJudge, isCurrent: boolean): Promise<Timeline> {
  const backups = (await listOwnFolders(settings)).map(({ name }) => Date.parse(timeOfBackup(name))).reverse();
  const stored = await newestStored(settings);
  if (!stored) return new Timeline(subject);
  const versions = await listVersions(settings);
  const boundaries = versions.map(({ time, how, backup, saves, uncertain }): Boundary => {
    const [at, found] = [Date.parse(time), Date.parse(timeOfBackup(backup))];
    const [from, to] = how === "elsewhere" ? [backups.findLast((each) => each < found) ?? at, found] : [at, at];
    return { from: from - SLACK, time: at, to: to + SLACK, mayHideOthers: Boolean(saves ?? uncertain) };
  });
  const eras = versions.map((version, at): Era => {
    const previous = versions[at - 1];
    return {
      name: previous ? `version ${previous.number}` : `the configuration before version ${version.number}`,
      async read(): Promise<Configuration | undefined> {
        const side = (await sideOf(version, "before")) ?? (previous && (await sideOf(previous, "after")));
        return side && readSnapshot(`version ${version.number}`, side.snapshot, settings);
      },
    };
  });
  for (const { next, before, after } of (await findGaps(settings, versions)).toReversed()) {
    const from = boundaries[next - 1]?.time ?? backups[0] ?? 0;
    const latest = Math.max(from, boundaries[next]?.time ?? backups.at(-1) ?? 0);
    const time = from <= savedAt(after) && savedAt(after) <= latest ? savedAt(after) : latest;
    boundaries.splice(next, 0, { from, time, to: time + SLACK, mayHideOthers: true });
    eras.splice(next, 0, { name: "an earlier backup", read: () => Promise.resolve(before) });
  }
  const { configuration } = subject.policy;
  const newest = readSnapshot(stored.name, stored.snapshot, settings);
  if (!isSameSave(newest, configuration)) {
    eras.push({ name: `the backup ${stored.name}`, read: () => Promise.resolve(newest) });
    const [from, to] = [Math.max(backups.at(-1) ?? 0, boundaries.at(-1)?.time ?? 0), Date.now()];
    const saved = savedAt(configuration);
    const saves = Number(configuration.stamps.LocalCfgVersion) - Number(newest.stamps.LocalCfgVersion);
    const time = from <= saved && saved <= to ? saved : to;
    if (isCurrent) boundaries.push({ from: from - SLACK, time, to: to + SLACK, mayHideOthers: saves > 1 });
  }
  return new Timeline(subject, backups[0], boundaries, eras);
}
