// Access that the firewall ends by itself.

import type { Model } from "../../policy/model/model.ts";
import { type Moment, momentOf } from "../../policy/model/schedules.ts";
import type { Found } from "../../policy/reach/explorer.ts";
import { quoted } from "../../policy/words.ts";
import { WEEKDAYS } from "../../schema/types/objects.ts";
import { ModelError, sameValue } from "../../tree/tree.ts";
import type { Draft } from "../draft.ts";

/** The last second of a day such as `2027-01-15`. */
export function endOfDay(day: string, now?: Date): string {
  const [, year = 0, month = 0, date = 0] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(day) ?? []).map(Number);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [0, 31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month] ?? 0;
  if (date < 1 || date > days) throw new ModelError(`${quoted(day)} is not a date. Write it as in 2027-01-31.`);
  const end = `${day} 23:59:59`;
  if (now && end < momentOf(now, false).time) throw new ModelError(`${day} is over. Give today or a later day.`);
  return end;
}

export const justAfter = (end: string): Moment => ({ time: `${end}+` });

export function isLaterThan(end: string, { when }: Found): boolean {
  const [, word, time = ""] = /^(\w+) (.*)$/.exec(when) ?? [];
  return word === "after" ? time >= end : time > end;
}

/** A schedule without hours is never on, so it has all seven days. */
export function scheduleUntil(draft: Draft, { catalogue }: Model, EndDate: string): string {
  const properties: Record<string, string> = { ...Object.fromEntries(WEEKDAYS.map((day) => [day, "0-24"])), EndDate };
  const same = catalogue.enabled("ScheduleProfile").find(({ object: { properties: given } }) => {
    const names = Object.keys({ ...given, ...properties }).filter((name) => name !== "Name" && name !== "Comments");
    return names.every((name) => sameValue(given[name], properties[name]));
  });
  return same?.name ?? draft.add("ScheduleProfile", `until_${EndDate.slice(0, 10)}`, properties);
}
