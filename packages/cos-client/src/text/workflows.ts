import type { Backup } from "../operate/backup.ts";
import type { Check } from "../operate/doctor/check.ts";
import type { ConfigDiff } from "../operate/questions.ts";

const MARKS: Record<Exclude<Check["status"], "noted">, string> = {
  ok: "[ ok ]",
  warning: "[warn]",
  failed: "[FAIL]",
  skipped: "[ -- ]",
};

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

export function formatChecks(checks: Check[], productVersion: string): string {
  return [
    ...checks.flatMap(({ name, status, detail }) => (status === "noted" ? [] : `${MARKS[status]} ${name}: ${detail}`)),
    "",
    "Report, safe to paste into a bug report (no host, user, device name, fingerprint or configuration):",
    `Client: pi-clavister ${productVersion}, Node ${process.versions.node} on ${process.platform}`,
    ...checks.map(
      ({ name, status, shareable }) =>
        `${name}: ${status === "noted" ? "" : `${status}, `}${shareable.replaceAll("\n", "\n    ")}`,
    ),
  ].join("\n");
}
