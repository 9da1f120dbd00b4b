import { REDACTED } from "@pi-clavister/redaction";
import { type StructuredPatchHunk, structuredPatch } from "diff";

export interface Document {
  label: string;
  lines: string[];
}

const CONTEXT_LINES = 3;
/** The search is quadratic in the number of changed lines. Past this, everything is shown as replaced. */
const MAX_CHANGED_LINES = 2000;
const CHANGED = "[REDACTED, changed]";

function findHunks(before: string[], after: string[]): StructuredPatchHunk[] {
  const [oldText = "", newText = ""] = [before, after].map((lines) => `${lines.join("\n")}\n`);
  const patch = structuredPatch("", "", oldText, newText, "", "", {
    context: CONTEXT_LINES,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (patch) return patch.hunks;
  const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return [{ oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines }];
}

/** What the placeholders of a redacted line stand for. The values are only ever compared. */
function hiddenValues(original: string, redacted: string): string[] {
  const [first = "", ...rest] = redacted.split(REDACTED);
  let start = first.length;
  return rest.map((kept, index) => {
    const end = index === rest.length - 1 ? original.length - kept.length : original.indexOf(kept, start);
    const value = original.slice(start, end);
    start = end + kept.length;
    return value;
  });
}

function printHunk(hunk: StructuredPatchHunk, oldShown: string[], newShown: string[]): string[] {
  let oldAt = hunk.oldStart - 1;
  let newAt = hunk.newStart - 1;
  const removedValues = new Set<string>();
  const body = hunk.lines.map((line) => {
    const mark = line.charAt(0);
    const shown = (mark === "-" ? oldShown[oldAt] : newShown[newAt]) ?? "";
    if (mark !== "+") oldAt++;
    if (mark !== "-") newAt++;
    const values = hiddenValues(line.slice(1), shown);
    if (mark === " ") removedValues.clear();
    if (mark === "-") for (const value of values) removedValues.add(value);
    if (mark !== "+" || removedValues.size === 0) return mark + shown;
    return mark + shown.replaceAll(REDACTED, () => (removedValues.has(values.shift() ?? "") ? REDACTED : CHANGED));
  });
  return [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...body];
}

/**
 * A unified diff, or "" for equal documents. The originals are compared, so that a changed secret is a change.
 * Lines are printed from copies that were redacted whole, because a hunk may not show what marks a line as secret.
 */
export function redactedDiff(before: Document, after: Document, redact: (text: string) => string): string {
  const hunks = findHunks(before.lines, after.lines);
  if (hunks.length === 0) return "";
  const [oldShown = [], newShown = []] = [before, after].map(({ lines }) => redact(lines.join("\n")).split("\n"));
  const text = [
    `--- ${before.label}`,
    `+++ ${after.label}`,
    ...hunks.flatMap((hunk) => printHunk(hunk, oldShown, newShown)),
  ];
  return text.join("\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}
