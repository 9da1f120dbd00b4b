// A month's file is not in order: a line is written when its command ends, and a change has two. So it is read twice.
// The first pass keeps three numbers for each wanted entry, and the second fetches the entries in order of time.
import { readSync } from "node:fs";
import { type FileHandle, open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { FirewallError } from "./errors.ts";
import { FORMAT_VERSION, type LogEntry } from "./log.ts";
import { redactIfKnown } from "./secrets.ts";

export type { LogEntry };

export interface LogFilter {
  since?: Date;
  firewall?: string;
  /** Leaves out the reads and the housekeeping. */
  changesOnly?: boolean;
}

interface Index {
  /** Places in `starts` and `lengths`, oldest entry first. */
  order: Uint32Array;
  starts: Float64Array;
  lengths: Uint32Array;
}

const LINE_START = '{"version":';
const NOT_ASCII = /[\x80-\xff]/;
const FILE_NAME = /^\d{4}-\d\d\.jsonl$/;
/** No entry is shorter. Room that is set aside and never used takes no memory. */
const MIN_LINE_BYTES = 40;
const BATCH_LENGTH = 200;
const SCRIPT_STEP = /^(?:script -(create|remove) -name=|\(download\) script\/)(pi[\da-z]{10}\.sgs)$/;

/** A crash can tear a line, and the next one then follows it without a line break. */
function parseLine(line: string): { id?: string; entry: LogEntry } | undefined {
  try {
    const { version, id, ...entry } = JSON.parse(line.slice(line.lastIndexOf(LINE_START)));
    return version === FORMAT_VERSION ? { id, entry } : undefined;
  } catch {
    return undefined;
  }
}

/** As `readline`, which does not tell at which byte a line starts. */
async function forEachLine(
  file: FileHandle,
  size: number,
  signal: AbortSignal | undefined,
  visit: (line: string, start: number, length: number) => void,
): Promise<void> {
  let [rest, offset] = ["", 0];
  // In Latin-1 a character is a byte.
  for await (const chunk of file.createReadStream({ encoding: "latin1", end: size, autoClose: false })) {
    signal?.throwIfAborted();
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      visit(NOT_ASCII.test(line) ? Buffer.from(line, "latin1").toString() : line, offset, line.length);
      offset += line.length + 1;
    }
  }
  visit(Buffer.from(rest, "latin1").toString(), offset, rest.length);
}

/**
 * An older release did not mark its housekeeping. A person's script may have a name like ours, but only a backup
 * downloads one. The returned function takes each entry in turn, and calls `drop` with the places of a backup's.
 */
function unmarkedBackups(drop: (place: number) => void): (entry: LogEntry, place: number | undefined) => void {
  const created = new Map<string, number>();
  const downloaded = new Set<string>();
  return ({ command, outcome }, place) => {
    const [, step = "download", name] = SCRIPT_STEP.exec(command) ?? [];
    if (!name) return;
    const creation = created.get(name);
    if (step === "download" && creation !== undefined) {
      drop(creation);
      created.delete(name);
      downloaded.add(name);
    }
    if (place === undefined) return;
    if (step === "create") created.set(name, place);
    if (step === "remove" && downloaded.has(name)) drop(place);
    if (step === "remove" && outcome === "ok") downloaded.delete(name);
  };
}

async function indexOf(file: FileHandle, filter: LogFilter, signal: AbortSignal | undefined): Promise<Index> {
  const { since, firewall, changesOnly } = filter;
  const { size } = await file.stat();
  const room = Math.ceil(size / MIN_LINE_BYTES);
  const [times, starts, lengths] = [new Float64Array(room), new Float64Array(room), new Uint32Array(room)];
  const order = new Uint32Array(room);
  const unfinished = new Map<string | undefined, number>();
  const dropBackups = unmarkedBackups((place) => lengths.fill(0, place, place + 1));
  let count = 0;
  await forEachLine(file, size, signal, (line, start, length) => {
    const { id, entry } = parseLine(line) ?? {};
    if (!entry || entry.firewall !== (firewall ?? entry.firewall)) return;
    const time = Date.parse(entry.time);
    const isWanted = time >= (since?.getTime() ?? 0) && (!changesOnly || (entry.change && !entry.housekeeping));
    const place = isWanted ? (unfinished.get(id) ?? count++) : undefined;
    if (place !== undefined) {
      if (id && !unfinished.delete(id) && entry.outcome === "outcome unknown") unfinished.set(id, place);
      times[place] = time;
      starts[place] = start;
      lengths[place] = length;
    }
    if (changesOnly) dropBackups(entry, place);
  });
  let kept = 0;
  for (let place = 0; place < count; place++) if (lengths[place]) order[kept++] = place;
  const byTime = (one: number, other: number): number => (times[one] ?? 0) - (times[other] ?? 0);
  return { order: order.subarray(0, kept).sort(byTime), starts, lengths };
}

async function* streamFile(path: string, filter: LogFilter, signal?: AbortSignal): AsyncGenerator<LogEntry[]> {
  const file = await open(path);
  try {
    const { order, starts, lengths } = await indexOf(file, filter, signal);
    const entryAt = (place: number): LogEntry | [] => {
      const bytes = Buffer.allocUnsafe(lengths[place] ?? 0);
      const length = readSync(file.fd, bytes, 0, bytes.length, starts[place] ?? 0);
      const entry = parseLine(bytes.toString("utf8", 0, length))?.entry;
      // A comment may repeat a key that was not known when it was logged.
      if (entry?.change) entry.command = redactIfKnown(entry.command);
      return entry ?? [];
    };
    for (let at = 0; at < order.length; at += BATCH_LENGTH) {
      // The reads are synchronous, which is many times faster, so other work gets its turn here.
      await setImmediate(undefined, { signal });
      const batch = [...order.subarray(at, at + BATCH_LENGTH)].flatMap(entryAt);
      if (batch.length > 0) yield batch;
    }
  } finally {
    await file.close();
  }
}

/** The entries, oldest first, in batches that are never empty. */
export async function* streamEntries(
  directory: string,
  filter: LogFilter = {},
  signal?: AbortSignal,
): AsyncGenerator<LogEntry[]> {
  const firstMonth = filter.since?.toISOString().slice(0, 7) ?? "";
  try {
    const files = (await readdir(directory)).filter((name) => FILE_NAME.test(name) && name >= firstMonth);
    for (const name of files.sort()) yield* streamFile(join(directory, name), filter, signal);
  } catch (error) {
    if (signal?.aborted) throw new FirewallError("not sent", "cancelled", "Cancelled before the end of the log.");
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") throw new FirewallError("not sent", "bad-config", `The log cannot be read: ${message}`);
  }
}

/** All the entries at once, oldest first. */
export async function readEntries(directory: string, filter?: LogFilter): Promise<LogEntry[]> {
  const entries: LogEntry[] = [];
  for await (const batch of streamEntries(directory, filter)) entries.push(...batch);
  return entries;
}
