// An export may hold the firewall's text as one field among others, with its host or time behind it.
// Such a record is rewritten as a plain line: the other fields first, and the text last.

import { MESSAGE_START } from "./message.ts";

/** What journald, rsyslog, syslog-ng, Graylog, Logstash and their like call these fields. The surest come first. */
const HOST_KEYS = "hostname _hostname host.hostname host.name host fromhost fromhost-ip source host.ip ip".split(" ");
const TIME_KEYS = "timereported timestamp @timestamp isodate time _time date __realtime_timestamp".split(" ");
const DEEPEST = 3;

function fieldsIn(value: unknown, path: string[] = []): [key: string, text: string][] {
  if (typeof value !== "object" || value === null) return [[path.join(".").toLowerCase(), String(value)]];
  return path.length < DEEPEST ? Object.entries(value).flatMap(([key, each]) => fieldsIn(each, [...path, key])) : [];
}

/** A number counts seconds since 1970, or thousandths or millionths of them. */
function timeOf(text: string): string {
  return /^\d{10}[\d.]*$/.test(text) ? new Date(Number(text.slice(0, 10)) * 1000).toISOString() : text;
}

function fromJson(record: string): string | undefined {
  let fields: Map<string, string>;
  try {
    fields = new Map(fieldsIn(JSON.parse(record)));
  } catch {
    return undefined;
  }
  const first = (keys: string[]): string => fields.get(keys.find((key) => fields.has(key)) ?? "") ?? "";
  const message = [...fields.values()].find((text) => MESSAGE_START.test(text));
  return message && `${timeOf(first(TIME_KEYS))} ${first(HOST_KEYS)} ${message}`.replace(/[\r\n]/g, " ");
}

/** `start` is where the firewall's text begins. Further columns go first, since the host is looked for from the end. */
function fromColumns(record: string, start: number): string | undefined {
  const before = record.slice(0, start);
  const isQuoted = before.split('"').length % 2 === 0;
  const columns = isQuoted ? /^((?:[^"]|"")*)"(.*)$/s : /^((?:[^",;|\t]|"[^"]*")*)[,;|\t]([^=]*)$/;
  const [, message, after = ""] = columns.exec(record.slice(start)) ?? [];
  if (message === undefined || !(after.trim() || (isQuoted && message.includes('""')))) return undefined;
  const text = isQuoted ? message.replaceAll('""', '"') : message;
  return `${after} ${before}`.replace(/["\r]/g, " ") + text;
}

/** Undefined for a line that is plain already. */
export function unwrap(record: string): string | undefined {
  const start = record.search(MESSAGE_START);
  if (start < 0) return undefined;
  // `\s` also matches a byte order mark.
  return /^\s*\{/.test(record) ? fromJson(record.trim().replace(/,$/, "")) : fromColumns(record, start);
}
