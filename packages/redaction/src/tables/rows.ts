import { isHarmless } from "../exemptions.ts";
import { anyOf, sequence } from "../patterns.ts";
import { indentOf, PROMPT, REDACTED, type Span } from "../text.ts";
import { NARROWEST_WRAP } from "../wraps.ts";
import type { Header, Segment } from "./headers.ts";

/** `Total: 2`, `2 users listed in total.` */
const FOOTER = new RegExp(
  sequence(/^ */, anyOf(/total:? \d+/, /\d+ [a-z]+ (?:(?:listed|found|shown)(?: in total)?|in total)/), /\.?$/),
  "i",
);
const COLUMN_GAP = /\t| {2}/;
const ONE_RUN_OF_DASHES = /^[=-]{2,}$/;

/** How many of the columns, from the left, no text runs into. A flag may stand close before the first. */
function countAligned(line: string, { columns }: Segment, gap: number): number {
  const overrun = columns.findIndex(({ start }, index) =>
    line.slice(Math.max(0, start - (index === 0 ? 1 : gap)), start).trim(),
  );
  return overrun < 0 ? columns.length : overrun;
}

/** The segments whose columns the line keeps to. Nothing else tells which line of a wrapped row it is. */
export function segmentsFitting(line: string, { segments, gap }: Header): Segment[] {
  return segments.filter(
    (segment) =>
      countAligned(line, segment, gap) === segment.columns.length &&
      (segments.length === 1 || line.trimEnd().length <= segment.rule.length),
  );
}

function secretCells(line: string, segment: Segment, gap: number): Span[] {
  const aligned = countAligned(line, segment, gap);
  const spans: Span[] = [];
  for (const [index, { start, secret }] of segment.columns.entries()) {
    if (!secret) continue;
    const next = segment.columns[index + 1]?.start;
    const cell = line.slice(start, next);
    const overflows = index >= aligned || (next !== undefined && index + 1 === aligned);
    // A placeholder from an earlier redaction may have shifted the row.
    const placeholder = line.indexOf(REDACTED);
    if (placeholder >= 0 && (overflows ? placeholder <= start : placeholder < start && indentOf(cell) > 0)) continue;
    // Once a cell has overflowed, the secret may be anywhere.
    if (overflows) return [...spans, { start: index < aligned ? start : indentOf(line), end: line.length }];
    if (isHarmless(secret, cell.trim())) continue;
    const padded = next !== undefined && line.length > next;
    spans.push({ start, end: padded ? next - 1 : line.length, padded });
  }
  return spans;
}

export function hasColumnGap(line: string): boolean {
  return COLUMN_GAP.test(line.trimEnd());
}

/** A sentence or a log line cannot be a row where every row has two spaces between its cells. */
function isProse(line: string, { gap }: Header): boolean {
  return gap > 1 && /^\S+ \S/.test(line) && !hasColumnGap(line);
}

/**
 * What is secret in a line under a header. `cutAt` is the length of the line above if that ended in a secret, which may
 * go on here, and otherwise 0.
 */
export function secretsInRow(line: string, header: Header, cutAt: number): Span[] {
  const { segments, gap } = header;
  const [first] = segments;
  if (!first || !line.trim() || segments.some(({ rule }) => rule === line)) return [];
  const whole = [{ start: indentOf(line), end: line.length }];
  const fitting = segmentsFitting(line, header);
  const cells = fitting.flatMap((segment) => secretCells(line, segment, gap));
  if (cells.length > 0) return cells;

  const isOtherText = FOOTER.test(line) || ONE_RUN_OF_DASHES.test(line) || PROMPT.exec(line)?.[0] === line;
  if (isOtherText || (cutAt === 0 && isProse(line, header))) return [];
  if (segments.length > 1) return fitting.length > 0 || line.includes(REDACTED) ? [] : whole;
  if (fitting.length === 0) return secretCells(line, first, gap);
  // A short piece at the start of a line passes for a name, but may be the wrapped end of a secret.
  return cutAt >= NARROWEST_WRAP && !hasColumnGap(line) ? whole : [];
}
