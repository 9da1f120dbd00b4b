import type { Health, HealthStatus } from "@pi-clavister/cos-client";
import { type Checked, countOf, isDown, standingOf } from "./standing.ts";

const STATUS_WIDTH = "critical".length;
const NAME_WIDTH = "certificates".length;
const MOST_NAMED = 5;
/** What is unknown on this many firewalls is said once, so that it does not bury the faults. */
const FEWEST_SHARING = 3;

/** The details of unknown checks, each with the names of the firewalls that share it. */
type Shared = Map<string, string[]>;

export function nameSome(names: string[]): string {
  return [...names.slice(0, MOST_NAMED), ...(names.length > MOST_NAMED ? ["..."] : [])].join(", ");
}

/** Without a login everything is unknown, which goes without saying. */
function checksWith(health: Health | undefined, wanted: HealthStatus): Health["checks"] {
  if (!health || (wanted === "unknown" && isDown(health))) return [];
  return health.checks.filter(({ status }) => status === wanted);
}

function findShared(fleet: Checked[]): Shared {
  const unread = fleet.flatMap(({ name, health }) =>
    checksWith(health, "unknown").map(({ detail }) => ({ name, detail })),
  );
  const groups = [...Map.groupBy(unread, ({ detail }) => detail)].filter(([, group]) => group.length >= FEWEST_SHARING);
  return new Map(groups.map(([detail, group]) => [detail, group.map(({ name }) => name)]));
}

function listShared(shared: Shared, fleetSize: number): string[] {
  return [...Map.groupBy(shared, ([, names]) => names.join("\n")).values()].map((group) => {
    const names = group[0]?.[1] ?? [];
    const where = names.length === fleetSize ? "every firewall" : `${names.length} firewalls (${nameSome(names)})`;
    return `unknown on ${where}: ${group.map(([detail]) => detail).join("; ")}`;
  });
}

/** One line, which is empty for a firewall that has nothing of its own to tell. */
export function describe({ health, failure }: Checked, shared?: Shared): string {
  if (!health) return `not checked (${failure.code}): ${failure.reason.replace(/\s+/g, " ")}`;
  const faults = [...checksWith(health, "critical"), ...checksWith(health, "warning")];
  const unread = checksWith(health, "unknown").filter(({ detail }) => !shared?.has(detail));
  const details = (faults.length > 0 ? faults : unread).map(({ detail }) => detail).join("; ");
  if (faults.length === 0 || unread.length === 0) return details;
  return `${details} (unknown: ${unread.map(({ name }) => name).join(", ")})`;
}

/** A line for each firewall that is not well. With `full`, each firewall and each of its checks. */
export function listFirewalls(fleet: Checked[], full: boolean): string[] {
  const shared: Shared = full ? new Map() : findShared(fleet);
  const listed = fleet.filter((checked) => full || describe(checked, shared) !== "");
  const width = listed.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const lines = listed.flatMap((checked) => {
    const start = `${checked.name.padEnd(width)}  ${standingOf(checked).padEnd(STATUS_WIDTH)}`;
    if (!full || !checked.health) return `${start}  ${describe(checked, shared)}`;
    const checks = checked.health.checks.map(
      ({ name, status, detail }) => `  ${name.padEnd(NAME_WIDTH)}  ${status.padEnd(STATUS_WIDTH)}  ${detail}`,
    );
    return [start.trimEnd(), ...checks];
  });
  return [...lines, ...listShared(shared, fleet.length)];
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
