import type { Condition } from "./condition.ts";
import { childrenOf } from "./configuration.ts";
import type { ConfigObject } from "./tree.ts";

const MINUTE = 60_000;
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** What the device's clock shows. */
export interface LocalTime {
  text: string;
  day: string;
  hour: number;
  /** Minutes east of UTC without summer time, and what that adds now. */
  standard: number;
  summer: number;
}

/** The time by the device's clock, in milliseconds since the epoch. */
export function timeOf({ clockStandsAt, clockOffsetMs }: Condition): number {
  return (clockStandsAt ?? Date.now()) + clockOffsetMs;
}

export function formatTime(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replace("T", " ");
}

function offsetIn(timeZone: string, time: number): number {
  try {
    const shown = new Date(time).toLocaleString("sv-SE", { timeZone });
    return Math.round((Date.parse(`${shown}Z`) - time) / MINUTE);
  } catch {
    // A place that does not exist keeps UTC.
    return 0;
  }
}

function zoneOf(root: ConfigObject, time: number): Pick<LocalTime, "standard" | "summer"> {
  const properties = childrenOf(root, "DateTime")[0]?.properties ?? {};
  const { Location, Timezone = "", DSTEnabled, DSTMode, DSTOffset = "60" } = properties;
  const year = new Date(time).getUTCFullYear();
  const [, sign, hours = 0] = /^GMT(plus|minus)(\d+)$/.exec(Timezone) ?? [];
  const standard = Location
    ? Math.min(...[0, 6].map((month) => offsetIn(Location, Date.UTC(year, month))))
    : Number(hours) * (sign === "minus" ? -60 : 60);
  if (DSTEnabled !== "Yes") return { standard, summer: 0 };
  if (Location && DSTMode !== "Manual") return { standard, summer: offsetIn(Location, time) - standard };
  const { DSTStartMonth = "March", DSTStartDay = 1, DSTEndMonth = "October", DSTEndDay = 1 } = properties;
  const hasCome = (month: string, day: string | number): boolean =>
    time + standard * MINUTE >= Date.UTC(year, MONTHS.indexOf(month), Number(day));
  const [started, ended] = [hasCome(DSTStartMonth, DSTStartDay), hasCome(DSTEndMonth, DSTEndDay)];
  const isSouthern = MONTHS.indexOf(DSTStartMonth) > MONTHS.indexOf(DSTEndMonth);
  return { standard, summer: (isSouthern ? started || !ended : started && !ended) ? Number(DSTOffset) : 0 };
}

/** In the zone of this configuration. */
export function localTime(root: ConfigObject, time: number): LocalTime {
  const zone = zoneOf(root, time);
  const shown = new Date(time + (zone.standard + zone.summer) * MINUTE);
  return {
    text: formatTime(shown.getTime()),
    day: shown.toUTCString().slice(0, 3),
    hour: shown.getUTCHours(),
    ...zone,
  };
}
