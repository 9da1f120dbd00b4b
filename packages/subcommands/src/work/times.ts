import { UsageError } from "../definition.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** A local time, unless it names its zone. A date alone means its midnight. */
function parseDate(text: string): Date | undefined {
  const [, day, time = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${time}`);
  // A Date takes 31 February for a day in March.
  return !Number.isNaN(date.getTime()) && new Date(`${day}`).toISOString().startsWith(`${day}`) ? date : undefined;
}

export function parseSince(text: string): Date {
  const [, count, unit = ""] = /^(\d{1,4}) ?([smhdw])$/i.exec(text) ?? [];
  const since = count ? new Date(Date.now() - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0)) : parseDate(text);
  if (!since) throw new UsageError("--since takes a time such as 30m, 12h or 7d, or a date such as 2027-01-31.");
  return since;
}

export function parseAt(text: string): Date {
  const at = text.toLowerCase() === "now" ? new Date() : parseDate(text);
  if (!at) throw new UsageError("--at takes now, or a time by the firewall's clock such as 2027-01-31T09:30.");
  return at;
}
