// What should hold, what was changed, and what could not be judged.

import { counted, type ReviewedVersion } from "@pi-clavister/cos-client";
import type { Reviewed } from "../chapter.ts";
import { badge, type Content, detail, html, list, type Row, table } from "../markup.ts";
import { startOf, utc } from "../words.ts";

const TONES = { holds: "good", broken: "high", unknown: "medium" } as const;
const MOST_SHOWN_AT_ONCE = 6;

export function standing({ standingRules }: Reviewed): Content {
  if (standingRules.length === 0) return html`<p>No standing rule was given to check.</p>`;
  const rows = standingRules.map(({ rule, status, reason }) => ({
    cells: [html`<code>${rule}</code>`, [badge(TONES[status], status), detail(reason)]],
  }));
  return table("standing", "Standing rules", ["Rule", "Result"], rows);
}

function folded(lines: string[], noun: string): Content {
  if (lines.length <= MOST_SHOWN_AT_ONCE) return list(lines);
  return html`<details><summary>${counted(lines.length, noun)}</summary>${list(lines)}</details>`;
}

function rowOf({ number, time, by, how, message, uncertain, saves, others, edits, traffic }: ReviewedVersion): Row {
  const remarks = [
    how === "elsewhere" ? "Made elsewhere." : `With ${how}.`,
    saves && `It holds ${saves} saves, and only the last is known to be theirs.`,
    others && `With others' edits of ${others.join(", ")}.`,
    uncertain,
  ];
  return {
    cells: [
      [utc(time), detail(number !== null && `version ${number}`)],
      [by, detail(remarks.filter(Boolean).join(" "))],
      message ?? detail("No reason was given."),
      folded(edits, "edit") || "Not known.",
      traffic ? folded(traffic, "effect") || "No effect on traffic." : "Not known.",
    ],
  };
}

export function changes(review: Reviewed): Content {
  const { since, versions } = review.changes;
  const time = startOf(review.changes);
  if (!time) return html`<p>No history is on record, so the changes are not known.</p>`;
  const start = time === since ? utc(time) : `the record began, ${utc(time)}`;
  return html`<p>${versions.length > 0 ? counted(versions.length, "change") : "No change"} on record since ${start}.</p>
${table("changes", "Changes", ["When", "Who", "Why", "Edits", "Effect"], versions.map(rowOf))}`;
}

export function limits({ notJudged }: Reviewed): Content {
  return list(notJudged);
}
