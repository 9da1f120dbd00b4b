import { describeForeign, formatChanges } from "./format-plan.ts";
import type { ConfigDiff } from "./questions.ts";
import { formatReport } from "./report.ts";
import type { Applied } from "./workflows/apply.ts";
import type { Backup } from "./workflows/backup.ts";
import type { Check } from "./workflows/probes.ts";

const MARKS: Record<Check["status"], string> = { ok: "[ ok ]", warning: "[warn]", failed: "[FAIL]", skipped: "[ -- ]" };

/** The firewall's answer to `activate` is left out: it advises a commit, which has been made. */
export function formatApplied(applied: Applied, settingsPath: string): string {
  if (applied.status === "declined") return "Nothing was activated.";
  if (applied.status === "nothing-pending") return `Nothing to apply.\n${formatChanges(applied.changes)}`;
  const { activated, committed, newSettings } = applied;
  const warnings = activated.output.split("\n").filter((line) => /\bwarn/i.test(line));
  const next = newSettings ? [`Now replace ${settingsPath} with ${newSettings}.`] : [];
  return formatReport({
    ...committed,
    notes: [...describeForeign(applied.changes), ...warnings, ...committed.notes, ...next],
  });
}

export function formatBackup({ path, files, warnings, alert }: Backup): string {
  const list = files.map(({ name, bytes }) => `${name} (${bytes} bytes)`).join(" and ");
  return [alert, `Saved ${list} in ${path}`, ...warnings].filter(Boolean).join("\n");
}

export function describeSaves({ saved, from, to }: ConfigDiff): string[] {
  const sides = [
    [from, saved.from],
    [to, saved.to],
  ] as const;
  return sides.flatMap(([side, { ConfigUser, ConfigDate }]) =>
    ConfigUser || ConfigDate
      ? `Saved${ConfigUser ? ` by ${ConfigUser}` : ""}${ConfigDate ? ` at ${ConfigDate}` : ""}: ${side}`
      : [],
  );
}

export function formatDiff(compared: ConfigDiff): string {
  const { from, to, diff, warnings, alert } = compared;
  const body = diff ? [...describeSaves(compared), diff] : [`No difference between ${from} and ${to}.`];
  return [alert, ...body, ...warnings].filter(Boolean).join("\n");
}

export function formatChecks(checks: Check[], productVersion: string): string {
  return [
    ...checks.map(({ name, status, detail }) => `${MARKS[status]} ${name}: ${detail}`),
    "",
    "Report, safe to paste into a bug report (no host, user, device name, fingerprint or configuration):",
    `Client: pi-clavister ${productVersion}, Node ${process.versions.node} on ${process.platform}`,
    ...checks.map(({ name, status, shareable }) => `${name}: ${status}, ${shareable}`),
  ].join("\n");
}
