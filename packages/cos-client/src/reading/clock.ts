import type { Zone } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";

const MINUTE = 60_000;
const TIME = /(\d{4}-\d\d-\d\d)[ T]+(\d\d:\d\d:\d\d)(?:\.\d+)?(?: *\(?(?:UTC|GMT)? ?([+-]\d\d?(?::?\d\d)?)\b\)?)?/;
/** What may stand before the clock's own time. Any other is that of a log line, say, or of the last synchronisation. */
const OWN_LABEL =
  /^(?:\W*(?:the )?(?:(?:system|local|current) )*(?:date|time|clock)(?: and time| is)*\W*|\s*)(?:[a-z]{3} )?$/i;
/** A clock that is this close to a reading may be showing that one. */
const NEAR_MS = 15 * MINUTE;

export interface FirewallClock {
  /** As the firewall prints it. */
  text: string;
  /** A date whose local fields are the firewall's. */
  wallTime: Date;
  /** This computer's time when it was read, and the firewall's as if that were UTC. */
  readAt: number;
  shownAsUtc: number;
  /** Minutes east of UTC, if it prints them. Whether they include summer time is not documented. */
  printedMinutes: number | undefined;
  mentionsSummer: boolean;
}

export interface ClockError {
  aheadMs: number;
  /** It is ahead by just what summer time adds, and nothing tells whether that holds. */
  mayBeSummer: boolean;
}

interface Offsets {
  standard: number;
  current: number;
}

function minutesOf(offset: string): number {
  const [, sign, hours, minutes = 0] = /^([+-])(\d\d?):?(\d\d)?$/.exec(offset) ?? [];
  return (Number(hours) * 60 + Number(minutes)) * (sign === "-" ? -1 : 1);
}

export function clockIn(output: string, readAt: number = Date.now()): FirewallClock | undefined {
  const readings = output.split("\n").flatMap((line) => {
    const found = TIME.exec(line);
    return found && OWN_LABEL.test(line.slice(0, found.index)) ? [found] : [];
  });
  const [reading] = readings;
  if (!reading || readings.length > 1) return undefined;
  const [text, day, time, offset] = reading;
  const rest = reading.input.slice(reading.index + text.length);
  // A time of twelve hours would be read as half a day slow.
  if (/^ *[AP]M\b/i.test(rest)) return undefined;
  const shownAsUtc = Date.parse(`${day}T${time}Z`);
  if (Number.isNaN(shownAsUtc)) return undefined;
  return {
    text,
    wallTime: new Date(`${day}T${time}`),
    readAt,
    shownAsUtc,
    printedMinutes: offset ? minutesOf(offset) : /^(?:Z| *\(?UTC\)?)\s*$/.test(rest) ? 0 : undefined,
    mentionsSummer: /\bDST\b/.test(output),
  };
}

/** Undefined if its answer is not understood. */
export async function readClock(transaction: Transaction): Promise<FirewallClock | undefined> {
  return clockIn((await transaction.read({ command: "time" })) ?? "");
}

/** Undefined for a place that this computer does not know. */
function offsetsIn(timeZone: string, now: number): Offsets | undefined {
  try {
    const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    const at = (time: number): number => minutesOf(/[+-]\d\d:\d\d/.exec(format.format(time))?.[0] ?? "+0:00");
    const year = new Date(now).getUTCFullYear();
    return { standard: Math.min(at(Date.UTC(year, 0)), at(Date.UTC(year, 6))), current: at(now) };
  } catch {
    return undefined;
  }
}

/** Minutes east of UTC in winter, and what summer time adds now. */
function offsetsOf(
  zone: Zone | undefined,
  local: Offsets | undefined,
  now: number,
): { standard?: number; added?: number } {
  const standard = local?.standard ?? zone?.standardMinutes;
  if (!zone?.summer) return { standard, added: local && local.current === standard ? 0 : undefined };
  if (zone.summer === "never") return { standard, added: 0 };
  if (zone.summer === "by-place") return { standard, added: local && local.current - local.standard };
  const { from, until } = zone.summer;
  const date = new Date(now + (standard ?? 0) * MINUTE);
  const today = (date.getUTCMonth() + 1) * 100 + date.getUTCDate();
  // The hour of the change is not known.
  if (today === from || today === until) return { standard };
  const isSummer = from < until ? from < today && today < until : from < today || today < until;
  return { standard, added: isSummer ? zone.summerMinutes : 0 };
}

/** How far the clock is from this computer's. Undefined if neither it nor the configuration tells its zone. */
export function clockError(clock: FirewallClock, zone: Zone | undefined): ClockError | undefined {
  const { readAt, shownAsUtc, printedMinutes: printed, mentionsSummer } = clock;
  const local = zone?.place ? offsetsIn(zone.place, readAt) : undefined;
  const { standard, added } = offsetsOf(zone, local, readAt);
  const base = printed ?? standard;
  if (base === undefined) return undefined;
  const summer = zone?.summerMinutes ?? 60;
  const aheadOf = (minutes: number): number => shownAsUtc - minutes * MINUTE - readAt;
  const isSummerLeftOut = (standard === undefined || base === standard) && Math.abs(aheadOf(base + summer)) < NEAR_MS;
  const isSummer = mentionsSummer || (added === undefined && local?.current === base + summer);
  if (isSummerLeftOut && isSummer) return { aheadMs: aheadOf(base + summer), mayBeSummer: false };
  if (base === standard && added !== undefined) return { aheadMs: aheadOf(base + added), mayBeSummer: false };
  return { aheadMs: aheadOf(base), mayBeSummer: isSummerLeftOut };
}
