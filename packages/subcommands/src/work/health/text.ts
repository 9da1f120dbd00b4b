import type { Health, HealthStatus } from "@pi-clavister/cos-client";
import { type Checked, countOf, standingOf } from "./standing.ts";

const STATUS_WIDTH = "critical".length;
const NAME_WIDTH = "certificates".length;

function describeFaults({ checks, status }: Health): string {
  const having = (wanted: HealthStatus): Health["checks"] => checks.filter((check) => check.status === wanted);
  const details = (...statuses: HealthStatus[]): string =>
    statuses.flatMap((each) => having(each).map(({ detail }) => detail)).join("; ");
  if (status === "ok") return details("unknown");
  const isDown = having("critical").some(({ name }) => name === "login");
  const unread = isDown ? [] : having("unknown").map(({ name }) => name);
  return details("critical", "warning") + (unread.length > 0 ? ` (unknown: ${unread.join(", ")})` : "");
}

/** One line, which is empty for a firewall that is well. */
export function describe({ health, failure }: Checked): string {
  return health ? describeFaults(health) : `not checked (${failure.code}): ${failure.reason.replace(/\s+/g, " ")}`;
}

/** A line for each firewall that is not well. With `full`, each firewall and each of its checks. */
export function listFirewalls(fleet: Checked[], full: boolean): string[] {
  const listed = fleet.filter((checked) => full || standingOf(checked) !== "ok");
  const width = listed.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return listed.flatMap((checked) => {
    const start = `${checked.name.padEnd(width)}  ${standingOf(checked).padEnd(STATUS_WIDTH)}`;
    if (!full || !checked.health) return `${start}  ${describe(checked)}`;
    const checks = checked.health.checks.map(
      ({ name, status, detail }) => `  ${name.padEnd(NAME_WIDTH)}  ${status.padEnd(STATUS_WIDTH)}  ${detail}`,
    );
    return [start.trimEnd(), ...checks];
  });
}

export function describeRest(fleet: Checked[]): string {
  const [well, partly] = [countOf(fleet, "ok"), countOf(fleet, "unknown")];
  const subject = (count: number, one: string, many: string): string =>
    count === 1 ? `1 firewall ${one}` : `${count} firewalls ${many}`;
  return [
    ...(well > 0 || partly === 0 ? [`${subject(well, "is", "are")} well.`] : []),
    ...(partly > 0 ? [`${subject(partly, "shows", "show")} no fault, but could not be fully checked.`] : []),
  ].join(" ");
}

export function formatText(fleet: Checked[], full: boolean): string {
  return [...listFirewalls(fleet, full), describeRest(fleet)].join("\n");
}
