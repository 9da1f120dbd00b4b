import { type Change, formatPath } from "@pi-clavister/cos-model";
import { type Blocker, describeBlocker, isQuestion } from "../change/blockers.ts";
import { blockersOfPending, type Changes } from "../change/pending-changes.ts";
import type { Plan } from "../change/prepare.ts";
import type { KeyUse } from "../change/script-keys.ts";
import { formatAsides, formatReport } from "../safety/report.ts";
import { counted, shorten } from "../shorten.ts";
import { describeChanges } from "./change-lines.ts";
import { describeEffects } from "./effects.ts";
import { describeReplay } from "./replay.ts";

/** Such as `3 changes (2 added, 1 moved)`. */
export function summariseChanges(changes: Change[]): string {
  const counts = [...Map.groupBy(changes, ({ kind }) => kind)].map(([kind, { length }]) => `${length} ${kind}`);
  if (changes.length === 1) return "1 change";
  return `${counted(changes.length, "change")} (${counts.join(", ")})`;
}

function describeKey({ name, state, holders }: KeyUse): string {
  const what = {
    new: "is a new key. It is kept, for the far end too.",
    rotated: "is rotated: it is a new key, which its far end needs too.",
    shared: `is the key that was written to ${holders.join(", ")}.`,
    "not-rotated": `is not rotated: it is the key that was written to ${holders.join(", ")}. For a new one, add --new-key ${name}.`,
  };
  return `{{random:${name}}} ${what[state]}`;
}

/** What a reader must know beside the changes and their effects. */
export function describeNotes({ keys, notes, shortfalls }: Plan): string[] {
  return [...keys.map(describeKey), ...notes, ...shortfalls];
}

const SHOWN_BY_EFFECTS: Blocker["kind"][] = ["unexpected-flows", "broken-references", "cannot-write"];

export function describeBlockers(
  blockers: Blocker[],
  full: boolean,
  except: Blocker["kind"][] = SHOWN_BY_EFFECTS,
): string[] {
  const unshown = blockers.filter(({ kind }) => !except.includes(kind));
  return unshown.flatMap((blocker) => {
    const { reason, lines = [] } = describeBlocker(blocker);
    const details = blocker.kind === "partial" ? [] : shorten(lines.filter(Boolean), { full, length: 10 });
    return [
      `${isQuestion(blocker) ? "Needs your own yes" : "Blocked"}: ${reason}`,
      ...details.map((line) => `  ${line}`),
    ];
  });
}

/** What the CLI cannot do, or undo. */
export function describeLimits({ cannotRebuild, cannotUndo }: Plan, full: boolean): string[] {
  return [
    ...cannotRebuild.map((text) => `Cannot be rebuilt: ${text}`),
    ...shorten(
      cannotUndo.map((text) => `A rollback will be incomplete: ${text}`),
      { full },
    ),
  ];
}

/** How many of the first lines fit into some characters. One always does. */
function countWithin(lines: string[], room: number): number {
  let used = 0;
  const over = lines.findIndex(({ length }) => {
    used += length;
    return used > room;
  });
  return over < 0 ? lines.length : Math.max(1, over);
}

/** `room` limits the characters of the list of changes. */
export function formatPlan(plan: Plan, full = false, room?: number): string {
  const { changes, blockers, misses } = plan;
  const lines = describeChanges(changes, full);
  const length = room === undefined ? undefined : countWithin(lines, room);
  const listed =
    changes.length > 0
      ? [`${summariseChanges(changes)}:`, ...shorten(lines, { full, length })]
      : ["Nothing would change."];
  const effects = changes.length + misses.length > 0 ? describeEffects(plan, full) : [];
  return [
    ...listed,
    ...effects,
    ...describeReplay(plan.replay, full),
    ...describeLimits(plan, full),
    ...describeNotes(plan),
    ...describeBlockers(blockers, full),
  ].join("\n");
}

/** The pending changes that this computer's log does not account for. */
export function describeForeign({ effects }: Changes): string[] {
  const foreign = effects?.changes.filter(({ ours }) => !ours).map(({ path }) => formatPath(path)) ?? [];
  return foreign.length > 0
    ? [`Not ours, by this computer's log: ${shorten(foreign, { full: false, length: 10 }).join(", ")}`]
    : [];
}

export function formatChanges(changes: Changes, full = false): string {
  const { pending, errors, effects } = changes;
  const { alert, ...listed } = pending.result;
  const blockers = describeBlockers(blockersOfPending(changes), full);
  const explained = effects && [
    ...shorten(
      [
        ...describeChanges(effects.changes, full),
        ...effects.unexplained.map((row) => `${row} (no difference can be seen)`),
      ],
      { full },
    ),
    ...describeEffects(effects, full),
    ...describeReplay(effects.replay, full),
    ...describeForeign(changes),
    ...blockers,
    formatAsides(listed),
  ];
  const sections = [
    `Pending changes, from all administrators:\n${explained?.join("\n").trimEnd() ?? [formatReport(listed), ...blockers].join("\n")}`,
    `Configuration errors:\n${formatReport(errors.result)}`,
  ];
  return [alert, ...sections].filter(Boolean).join("\n\n");
}
