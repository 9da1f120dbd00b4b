import { WEEKDAYS } from "../../schema/types/objects.ts";
import { covers, has, type Ranges, unite } from "../../sets/ranges.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import type { ConfigObject } from "../../tree/tree.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";

/** A time by the firewall's clock. */
export interface Moment {
  /** As `2027-01-04 09:30:00`, so that times compare as text. */
  time: string;
  /** From Sunday 00:00. Without it, only dates are judged. */
  minuteOfWeek?: number;
}

export interface Schedule {
  doubt: Doubt;
  start: string;
  /** It is surely within its dates up to the first, and may be up to the second. */
  ends: readonly [sure: string, possible: string];
  /** The minutes of the week in which it is on. Undefined if they cannot be read. */
  minutes: Ranges | undefined;
}

const DAY = 24 * 60;
const WEEK: Ranges = [0, 7 * DAY];
const NEVER_ENDS = "9999";

export function momentOf(date: Date, withHours: boolean): Moment {
  const two = (...numbers: number[]): string[] => numbers.map((number) => `${number}`.padStart(2, "0"));
  const day = two(date.getFullYear(), date.getMonth() + 1, date.getDate()).join("-");
  const time = `${day} ${two(date.getHours(), date.getMinutes(), date.getSeconds()).join(":")}`;
  return withHours ? { time, minuteOfWeek: date.getDay() * DAY + date.getHours() * 60 + date.getMinutes() } : { time };
}

/** The first and the last second that a date may mean. Whether an end date's own day counts is not documented. */
function spanOf(text: string): [string, string] | undefined {
  const [, day, minute, second = ":00"] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?$/.exec(text) ?? [];
  if (!day) return undefined;
  return minute ? [`${day} ${minute}${second}`, `${day} ${minute}${second}`] : [`${day} 00:00:00`, `${day} 23:59:59`];
}

/** `8-17` ends as hour 17 begins. */
function minutesOf(object: ConfigObject): Ranges | undefined {
  const spans = WEEKDAYS.flatMap((day, at) =>
    itemsOf(object, day).map((item) => {
      const [, from, fromMinute = 0, to, toMinute = 0] = /^(\d+)(?::(\d\d))? ?- ?(\d+)(?::(\d\d))?$/.exec(item) ?? [];
      const [start, end] = [Number(from) * 60 + Number(fromMinute), Number(to) * 60 + Number(toMinute)];
      return start < end && end <= DAY ? [at * DAY + start, at * DAY + end] : undefined;
    }),
  );
  return spans.length > 0 && spans.every((span) => span !== undefined) ? unite(spans) : undefined;
}

export function scheduleOf({ object }: Entry, catalogue: Catalogue): Schedule | undefined {
  const name = textOf(object, "Schedule");
  if (name === undefined) return undefined;
  const entry = catalogue.find("schedule", name);
  const why = doubt("schedule", `the schedule ${name}`, entry && contentOf(entry.object));
  const unread: Schedule = {
    doubt: { ...why, unless: `the schedule ${name} is on` },
    start: "",
    ends: [NEVER_ENDS, NEVER_ENDS],
    minutes: undefined,
  };
  if (!entry || entry.off) return unread;
  const [start, end] = ["StartDate", "EndDate"].map((property) => textOf(entry.object, property));
  const [first, last] = [spanOf(start ?? ""), spanOf(end ?? "")];
  const isWhole = !start === !first && !end === !last && doubtsOf(entry).length === 0;
  return {
    ...unread,
    start: first?.[0] ?? "",
    ends: last ?? unread.ends,
    minutes: isWhole ? minutesOf(entry.object) : undefined,
  };
}

/** Whether it is on. Undefined if that cannot be told. */
export function isOnAt({ start, ends, minutes }: Schedule, { time, minuteOfWeek }: Moment): boolean | undefined {
  if (time < start || time > ends[1]) return false;
  if (!minutes) return undefined;
  if (minuteOfWeek !== undefined && !has(minutes, minuteOfWeek)) return false;
  return time <= ends[0] && (minuteOfWeek !== undefined || covers(minutes, WEEK)) ? true : undefined;
}

export function hasEnded({ ends }: Schedule, now: Moment | undefined): boolean {
  return now !== undefined && now.time > ends[1];
}

export function staysOn(schedule: Schedule, now: Moment | undefined): boolean {
  return now !== undefined && schedule.ends[0] === NEVER_ENDS && isOnAt(schedule, { time: now.time }) === true;
}

/** A stretch of time in which no schedule starts or ends. */
export interface Period extends Moment {
  /** Such as `from 2027-01-05 00:00:00`. Empty for the period that holds now. */
  words: string;
}

/** The periods from now on, in order. */
export function periodsOf(schedules: Iterable<Schedule>, now: Moment): Period[] {
  const later = new Map<string, string>();
  for (const { start, ends } of schedules) {
    later.set(start, `from ${start}`);
    // Any text after a time sorts just behind it.
    for (const end of ends) if (end !== NEVER_ENDS) later.set(`${end}+`, `after ${end}`);
  }
  const times = [...later.keys()].filter((time) => time > now.time).sort();
  return [{ time: now.time, words: "" }, ...times.map((time) => ({ time, words: later.get(time) as string }))];
}
