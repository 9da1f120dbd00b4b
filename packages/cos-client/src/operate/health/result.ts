import { CERTIFICATE_NOTICE_MS } from "@pi-clavister/cos-model";
import { counted } from "../../shorten.ts";

export const DAY = 86_400;

/** Where a check turns to a warning, and where to critical. Times are in seconds. */
export const LIMITS = {
  uptime: { warning: DAY },
  percentUsed: { warning: 80, critical: 95 },
  clockOffset: { warning: 120, critical: DAY },
  timeLeft: { warning: (CERTIFICATE_NOTICE_MS / 1000) as number, critical: (7 * DAY) as number },
  backupAge: { warning: (7 * DAY) as number },
} as const;

const WORST_FIRST = ["critical", "warning", "unknown", "ok"] as const;
const MOST_NAMED = 5;

export type HealthStatus = (typeof WORST_FIRST)[number];

/** The numbers behind the checks. What could not be read is absent. */
export interface Measures {
  uptimeSeconds?: number;
  cpuPercent?: number;
  connections?: number;
  connectionLimit?: number;
  /** Negative if the clock is slow. */
  clockOffsetSeconds?: number;
  pendingEdits?: number;
  /** Of the certificate that ends first. */
  certificateSecondsLeft?: number;
  licenceSecondsLeft?: number;
  backupAgeSeconds?: number;
  changesElsewhere?: number;
}

export interface Result {
  status: HealthStatus;
  /** A clause that names its subject, so that it can stand in a list of others. */
  detail: string;
  measures?: Measures;
}

const resultOf =
  (status: HealthStatus) =>
  (detail: string): Result => ({ status, detail });

export const ok: (detail: string) => Result = resultOf("ok");
export const unknown: (detail: string) => Result = resultOf("unknown");
export const warning: (detail: string) => Result = resultOf("warning");
export const critical: (detail: string) => Result = resultOf("critical");

export function worstOf(statuses: HealthStatus[]): HealthStatus {
  return WORST_FIRST.find((status) => statuses.includes(status)) ?? "ok";
}

/** One result for several things. It tells of all that are not well, worst first, or else of those that are. */
export function combine(results: Result[]): Result {
  const status = worstOf(results.map((result) => result.status));
  const told = WORST_FIRST.filter((each) => each !== "ok" || status === "ok").flatMap((each) =>
    results.filter((result) => result.status === each),
  );
  return { status, detail: told.map(({ detail }) => detail).join("; ") };
}

export function statusAt(value: number, limits: { warning: number; critical?: number }): HealthStatus {
  if (value >= (limits.critical ?? Number.POSITIVE_INFINITY)) return "critical";
  return value >= limits.warning ? "warning" : "ok";
}

/** In its largest unit, which it fills at least twice. */
export function describeSpan(seconds: number): string {
  const length = Math.abs(seconds);
  const units = [
    ["day", DAY],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, size] = units.find(([, each]) => length >= 2 * each) ?? ["second", 1];
  return counted(Math.round(length / size), unit);
}

export function judgeEnd(subject: string, secondsLeft: number): Result {
  const span = describeSpan(secondsLeft);
  if (secondsLeft < 0) return critical(`${subject} expired ${span} ago`);
  const { timeLeft } = LIMITS;
  const status = secondsLeft <= timeLeft.critical ? "critical" : secondsLeft <= timeLeft.warning ? "warning" : "ok";
  return { status, detail: `${subject} expires in ${span}` };
}

export function listNames(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return more > 1 ? `${names.slice(0, MOST_NAMED).join(", ")} and ${more} more` : names.join(", ");
}

/** Such as `1 edit is` or `2 edits are`. */
export function countedAre(count: number, noun: string): string {
  return `${counted(count, noun)} ${count === 1 ? "is" : "are"}`;
}
