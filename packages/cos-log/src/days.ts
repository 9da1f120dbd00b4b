const DAY = 86_400_000;
const MOST_DAYS = 100_000;
const LONGEST_QUIET_DAYS = 7;

export interface Period {
  from: number;
  to: number;
  /** Its whole days, without the gaps of over a week in which nothing was logged. */
  days: number;
  /** The dates within it, in UTC, that have no line. */
  emptyDays: number;
}

/** The first and the last time on each day. */
export type Days = Map<number, { from: number; to: number }>;

export function noteTime(days: Days, time: number): void {
  const number = Math.floor(time / DAY) | 0;
  const day = days.get(number);
  if (!day) return void (days.size < MOST_DAYS && days.set(number, { from: time, to: time }));
  if (time < day.from) day.from = time;
  if (time > day.to) day.to = time;
}

/** What all of these cover together, from some time on. */
export function periodOf(each: readonly Days[], start: number): Period | undefined {
  const merged: Days = new Map();
  for (const { from, to } of each.flatMap((days) => [...days.values()]))
    for (const time of [from, to]) noteTime(merged, time);
  const days = [...merged.values()].filter(({ to }) => to >= start).sort((a, b) => a.from - b.from);
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return undefined;
  const gaps = days.map(({ from }, at) => from - (days[at - 1]?.to ?? from));
  const quiet = gaps.reduce((sum, gap) => sum + (gap > LONGEST_QUIET_DAYS * DAY ? gap : 0), 0);
  const from = Math.max(first.from, start);
  const dates = Math.floor(last.to / DAY) - Math.floor(from / DAY) + 1;
  return { from, to: last.to, days: Math.floor((last.to - from - quiet) / DAY), emptyDays: dates - days.length };
}
