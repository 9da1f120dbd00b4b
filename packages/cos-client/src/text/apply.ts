import type { Applied } from "../change/apply.ts";
import type { Firewall } from "../operate/firewall.ts";
import { type ApplyOptions, applyPending } from "../operate/workflows.ts";
import { formatReport } from "../safety/report.ts";
import { describeForeign, formatChanges } from "./plan.ts";

export type ApplyResult = Applied & { text: string };

/** The firewall's answer to `activate` is left out: it advises a commit, which has been made. */
function formatApplied(applied: Applied, settingsPath: string): string {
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

/** Shows what is pending, asks, activates, and commits if a new login works. The result comes with its text. */
export async function applyChanges(firewall: Firewall, options: ApplyOptions): Promise<ApplyResult> {
  const applied = await applyPending(firewall, options);
  return { ...applied, text: formatApplied(applied, firewall.settingsPath) };
}
