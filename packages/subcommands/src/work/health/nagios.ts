import { HEALTH_LIMITS, type Measures, worstOf } from "@pi-clavister/cos-client";
import { pluginLine, withoutBars } from "../../nagios.ts";
import { type Checked, countOf, STANDINGS, standingOf, statusOf } from "./standing.ts";
import { describe, describeRest, listFirewalls, nameSome } from "./text.ts";

/** `label=value;warning;critical;min;max`. A plain threshold alarms above it, and one that ends in a colon below. */
function performanceOf(measures: Measures): string[] {
  const { uptime, percentUsed, clockOffset, timeLeft, backupAge } = HEALTH_LIMITS;
  const limit = measures.connectionLimit ?? 0;
  const share = (percent: number): number => Math.ceil((limit * percent) / 100);
  const around = (seconds: number): string => `-${seconds}:${seconds}`;
  const left = `s;${timeLeft.warning}:;${timeLeft.critical}:`;
  const rows: [label: string, value: number | undefined, rest: string][] = [
    ["uptime", measures.uptimeSeconds, `s;${uptime.warning}:;;0`],
    ["cpu", measures.cpuPercent, `%;${percentUsed.warning};${percentUsed.critical};0;100`],
    ["connections", measures.connections, `;${share(percentUsed.warning)};${share(percentUsed.critical)};0;${limit}`],
    ["clock_offset", measures.clockOffsetSeconds, `s;${around(clockOffset.warning)};${around(clockOffset.critical)}`],
    ["pending_edits", measures.pendingEdits, ";0;;0"],
    ["certificate_left", measures.certificateSecondsLeft, left],
    ["licence_left", measures.licenceSecondsLeft, left],
    ["backup_age", measures.backupAgeSeconds, `s;${backupAge.warning};;0`],
    ["changes_elsewhere", measures.changesElsewhere, ";0;;0"],
  ];
  return rows.flatMap(([label, value, rest]) => (value === undefined ? [] : `${label}=${value}${rest}`));
}

function summariseOne(checked: Checked): string {
  const standing = standingOf(checked);
  if (standing === "ok") return `${checked.name} is well`;
  return `${checked.name}${standing === "unknown" ? " shows no fault, but" : ":"} ${describe(checked)}`;
}

function summariseMany(fleet: Checked[]): string {
  const faults = (["critical", "warning", "failed"] as const).flatMap((standing) => {
    const names = fleet.filter((checked) => standingOf(checked) === standing).map(({ name }) => name);
    return names.length > 0 ? `${names.length} ${standing} (${nameSome(names)}).` : [];
  });
  return [...faults, describeRest(fleet)].join(" ");
}

export function formatNagios(fleet: Checked[], full: boolean): string {
  const status = worstOf(fleet.map(statusOf));
  const [only] = fleet.length === 1 ? fleet : [];
  const counts = STANDINGS.map((standing) => `${standing}=${countOf(fleet, standing)};;;0;${fleet.length}`);
  const first = only
    ? pluginLine(status, summariseOne(only), performanceOf(only.health?.measures ?? {}))
    : pluginLine(status, summariseMany(fleet), counts);
  return [first, ...(only && !full ? [] : listFirewalls(fleet, full).map(withoutBars))].join("\n");
}
