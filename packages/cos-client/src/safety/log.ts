import { randomUUID } from "node:crypto";
import { appendFileSync, createReadStream, mkdirSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { whenFreeSync } from "@pi-clavister/private-files";
import type { Actor } from "./actor.ts";
import { type ErrorCode, FirewallError, type Outcome } from "./errors.ts";

const FORMAT_VERSION = 1;
const LINE_START = '{"version":';
const FILE_NAME = /^\d{4}-\d\d\.jsonl$/;

/** One command or transfer. It holds no output, and its command is redacted. */
export interface LogEntry {
  time: string;
  firewall: string;
  /** `user@host:port`. */
  account: string;
  actor: Actor;
  context: string;
  command: string;
  /** It is not a known read. */
  change: boolean;
  outcome: "ok" | Outcome;
  code?: ErrorCode;
}

export type LogSubject = Omit<LogEntry, "time" | "outcome" | "code">;
export type LogEnding = Pick<LogEntry, "outcome" | "code">;

export interface LogFilter {
  since?: Date;
  firewall?: string;
  changesOnly?: boolean;
}

const warnedAbout = new Set<string>();

/** A line is appended in one write, which is what lets several processes share the file. */
function append(directory: string, entry: LogEntry & { id?: string }, warn: (text: string) => void): void {
  const path = join(directory, `${entry.time.slice(0, 7)}.jsonl`);
  const write = (): void =>
    appendFileSync(path, `${JSON.stringify({ version: FORMAT_VERSION, ...entry })}\n`, { mode: 0o600 });
  try {
    try {
      write();
    } catch {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      whenFreeSync(write);
    }
  } catch (error) {
    if (warnedAbout.has(directory)) return;
    warnedAbout.add(directory);
    warn(`Commands are not being logged: ${directory} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/**
 * Starts the record of a command, and returns the function that ends it. A change is written at once with an unknown
 * outcome, so that a crash cannot hide it, and again under the same id when its outcome is known.
 */
export function beginEntry(
  directory: string,
  subject: LogSubject,
  warn: (text: string) => void,
): (ending: LogEnding) => void {
  const entry = { time: new Date().toISOString(), ...subject, id: subject.change ? randomUUID() : undefined };
  if (subject.change) append(directory, { ...entry, outcome: "outcome unknown" }, warn);
  return (ending) => append(directory, { ...entry, ...ending }, warn);
}

/** A crash can tear a line, and the next one then follows it without a line break. */
function parseLine(line: string): (LogEntry & { version: number; id?: string }) | undefined {
  try {
    return JSON.parse(line.slice(line.lastIndexOf(LINE_START)));
  } catch {
    return undefined;
  }
}

/** The entries, oldest first. */
export async function readEntries(
  directory: string,
  { since, firewall, changesOnly }: LogFilter = {},
): Promise<LogEntry[]> {
  const earliest = since?.toISOString() ?? "";
  const entries = new Map<string | number, LogEntry>();
  try {
    const files = (await readdir(directory)).filter((name) => FILE_NAME.test(name) && name >= earliest.slice(0, 7));
    for (const name of files.sort()) {
      for await (const line of createInterface({ input: createReadStream(join(directory, name)) })) {
        const parsed = parseLine(line);
        if (parsed?.version !== FORMAT_VERSION) continue;
        const { version: _, id, ...entry } = parsed;
        const isWanted =
          entry.time >= earliest && (entry.change || !changesOnly) && entry.firewall === (firewall ?? entry.firewall);
        if (isWanted) entries.set(id ?? entries.size, entry);
      }
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") throw new FirewallError("not sent", "bad-config", `The log cannot be read: ${message}`);
  }
  return [...entries.values()].sort((a, b) => (a.time < b.time ? -1 : Number(a.time > b.time)));
}
