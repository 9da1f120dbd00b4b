import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { whenFreeSync } from "@pi-clavister/private-files";
import type { Actor } from "./actor.ts";
import type { ErrorCode, Outcome } from "./errors.ts";

export const FORMAT_VERSION = 1;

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
  /** It only makes or removes a temporary script of ours. */
  housekeeping?: true;
  outcome: "ok" | Outcome;
  code?: ErrorCode;
}

export type LogSubject = Omit<LogEntry, "time" | "outcome" | "code">;
export type LogEnding = Pick<LogEntry, "outcome" | "code">;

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
