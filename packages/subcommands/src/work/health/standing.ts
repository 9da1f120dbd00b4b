import { type Health, type HealthStatus, worstOf } from "@pi-clavister/cos-client";
import type { Failure } from "../../result.ts";

/** One firewall's health, or the fault on this side that kept it from being checked. */
export type Checked = { name: string } & ({ health: Health; failure?: never } | { health?: never; failure: Failure });

/** Worst first. `unknown` has no fault, but checks that could not be read. `failed` was not checked at all. */
export const STANDINGS = ["critical", "warning", "failed", "unknown", "ok"] as const;

export type Standing = (typeof STANDINGS)[number];

export function standingOf({ health }: Checked): Standing {
  return health ? worstOf(health.checks.map(({ status }) => status)) : "failed";
}

export function isDown({ checks }: Health): boolean {
  return checks.some(({ name, status }) => name === "login" && status === "critical");
}

export function countOf(fleet: Checked[], standing: Standing): number {
  return fleet.filter((checked) => standingOf(checked) === standing).length;
}

export function statusOf({ health }: Checked): HealthStatus {
  return health?.status ?? "unknown";
}

export function worstFirst(fleet: Checked[]): Checked[] {
  const rank = (checked: Checked): number => STANDINGS.indexOf(standingOf(checked));
  return fleet.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en", { numeric: true }));
}
