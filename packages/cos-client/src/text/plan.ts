import { type Change, describeChange, labelOf } from "@pi-clavister/cos-model";
import type { Changes } from "../change/pending-changes.ts";
import type { Effects } from "../change/plan.ts";
import type { Plan } from "../change/proposal.ts";
import { formatAsides, formatReport } from "../safety/report.ts";
import { counted, shorten } from "../shorten.ts";

const FINDING_TITLES: Record<string, string> = {
  missing: "Broken reference",
  unrouted: "Newly without traffic",
  undecided: "Not decided",
};

/** Such as `3 changes (2 added, 1 moved)`. */
export function summariseChanges(changes: Change[]): string {
  const counts = [...Map.groupBy(changes, ({ kind }) => kind)].map(([kind, { length }]) => `${length} ${kind}`);
  if (changes.length === 1) return "1 change";
  return `${counted(changes.length, "change")} (${counts.join(", ")})`;
}

function describeEffects(
  { opens, closes, unknown, complete, findings, risks, misses }: Effects,
  full: boolean,
): string[] {
  const traffic = [opens, closes, unknown].flatMap((list) =>
    shorten(
      list.map(({ text }) => `  ${text}`),
      { full, length: 15 },
    ),
  );
  const warnings = [
    ...risks.map((risk) => `Risk to management access: ${risk}`),
    ...findings.map(
      (finding) => `${FINDING_TITLES[finding.kind] ?? "Newly shadowed"}: ${labelOf(finding)}: ${finding.detail}`,
    ),
    ...misses.map(({ flow, expected, verdict }) => `Not as expected: ${flow} would be ${verdict}, not ${expected}`),
  ];
  if (!complete) traffic.push("  unknown: the change is too large to work out in full, so there may be more");
  return [
    traffic.length > 0 ? "Traffic:" : "Traffic: nothing opens or closes.",
    ...traffic,
    ...shorten(warnings, { full }),
  ];
}

export function formatPlan(plan: Plan, full = false): string {
  const { changes, cannotRebuild, notes, misses } = plan;
  const listed =
    changes.length > 0
      ? [`${summariseChanges(changes)}:`, ...shorten(changes.map(describeChange), { full })]
      : ["Nothing would change."];
  const effects = changes.length + misses.length > 0 ? describeEffects(plan, full) : [];
  return [...listed, ...effects, ...cannotRebuild.map((text) => `Cannot be rebuilt: ${text}`), ...notes].join("\n");
}

/** The pending changes that this computer's log does not account for. */
export function describeForeign({ effects }: Changes): string[] {
  const foreign = effects?.changes.filter(({ ours }) => !ours).map(labelOf) ?? [];
  return foreign.length > 0
    ? [`Not ours, by this computer's log: ${shorten(foreign, { full: false, length: 10 }).join(", ")}`]
    : [];
}

export function formatChanges(changes: Changes, full = false): string {
  const { pending, errors, effects } = changes;
  const { alert, ...listed } = pending.result;
  const explained = effects && [
    ...shorten(
      [
        ...effects.changes.map(describeChange),
        ...effects.unexplained.map((row) => `${row} (no difference can be seen)`),
      ],
      { full },
    ),
    ...describeEffects(effects, full),
    ...describeForeign(changes),
    formatAsides(listed),
  ];
  const sections = [
    `Pending changes, from all administrators:\n${explained?.join("\n").trimEnd() ?? formatReport(listed)}`,
    `Configuration errors:\n${formatReport(errors.result)}`,
  ];
  return [alert, ...sections].filter(Boolean).join("\n\n");
}
