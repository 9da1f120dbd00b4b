import { counted } from "../shorten.ts";

/** Such as `2027-01-31 09:30`, in this computer's zone. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16).replace("T", " ") ?? time;
}

export function describeDays(days: number): string {
  return days === 0 ? "under a day" : counted(days, "day");
}
