import type { Measures } from "@pi-clavister/cos-client";
import { PLUGIN_CODES } from "../../nagios.ts";
import { type Checked, isDown, statusOf } from "./standing.ts";

type Sample = [labels: Record<string, string>, value: number];

const CODES = "0 is ok, 1 warning, 2 critical and 3 unknown.";

const GAUGES: Record<keyof Measures, [name: string, help: string, divisor?: number]> = {
  uptimeSeconds: ["uptime_seconds", "Time since the last restart."],
  cpuPercent: ["cpu_load_ratio", "CPU load, from 0 to 1.", 100],
  connections: ["connections", "Open connections."],
  connectionLimit: ["connections_limit", "The most connections that the firewall takes."],
  clockOffsetSeconds: ["clock_offset_seconds", "How far its clock is ahead of this computer's."],
  pendingEdits: ["pending_edits", "Edits that are not committed."],
  certificateSecondsLeft: ["certificate_remaining_seconds", "Time until the first certificate expires."],
  licenceSecondsLeft: ["licence_remaining_seconds", "Time until the licence expires."],
  backupAgeSeconds: ["backup_age_seconds", "Age of the last backup."],
  changesElsewhere: ["changes_elsewhere", "Objects that were changed elsewhere since the last backup."],
};

function formatSample(name: string, [labels, value]: Sample): string {
  const escaped = (text: string): string => text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  return `${name}{${Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`)}} ${value}`;
}

/** The text format, as node_exporter's textfile collector takes it. What could not be read has no sample. */
export function formatPrometheus(fleet: Checked[]): string {
  const family = (suffix: string, help: string, samplesOf: (checked: Checked) => Sample[]): string[] => {
    const name = `clavister_${suffix}`;
    const lines = fleet.flatMap((checked) =>
      samplesOf(checked).map(([labels, value]) => formatSample(name, [{ firewall: checked.name, ...labels }, value])),
    );
    return lines.length > 0 ? [`# HELP ${name} ${help}`, `# TYPE ${name} gauge`, ...lines] : [];
  };
  return [
    ...family("up", "1 if the login worked.", ({ health }) => (health ? [[{}, Number(!isDown(health))]] : [])),
    ...family("health_status", `The firewall's status: ${CODES}`, (checked) => [[{}, PLUGIN_CODES[statusOf(checked)]]]),
    ...family("check_status", `Each check's status: ${CODES}`, ({ health }) =>
      (health?.checks ?? []).map(({ name, status }) => [{ check: name }, PLUGIN_CODES[status]]),
    ),
    ...Object.entries(GAUGES).flatMap(([measure, [name, help, divisor = 1]]) =>
      family(name, help, ({ health }) => {
        const value = health?.measures[measure as keyof Measures];
        return value === undefined ? [] : [[{}, value / divisor]];
      }),
    ),
  ].join("\n");
}
