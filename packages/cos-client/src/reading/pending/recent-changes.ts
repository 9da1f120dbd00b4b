import type { Transaction } from "../../connection/transaction.ts";
import { logDirectoryOf } from "../../safety/gate.ts";
import { type LogEntry, readEntries } from "../../safety/log-reader.ts";

const RECENT_MS = 31 * 86_400_000;

/** This firewall's changes in the log of the last month. */
export function readRecentChanges({ name, settings }: Transaction): Promise<LogEntry[]> {
  const filter = { since: new Date(Date.now() - RECENT_MS), firewall: name, changesOnly: true };
  return readEntries(logDirectoryOf(settings.path), filter).catch(() => []);
}
