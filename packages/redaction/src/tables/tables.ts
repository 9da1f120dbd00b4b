import type { SecretName } from "../names.ts";
import { crossOut, lineAfter, lineEnd, lineStart, PROMPT, type Span } from "../text.ts";
import { isUsualMargin } from "../wraps.ts";
import { findHeaders, type Header, hasSecretColumn, opensParagraph, readsAsTitles } from "./headers.ts";
import { hasColumnGap, secretsInRow, segmentsFitting } from "./rows.ts";

/** A table with a secret column. */
interface Table {
  header: Header;
  /** Where its rows end. */
  end: number;
}

const USUAL_FIRST_TITLES = new Set(["Name", "#", "Property"]);
/** The type's name between blank lines, which `show` prints over each table. */
const HEADING = /\n\n[A-Z]\w{0,80}:?\n\n$/;
const LONGEST_HEADING = 90;

/** Whether `next` is a header for certain, and not a row of the open table that has dashes under it. */
function startsAnotherTable(text: string, next: Header, open: Header): boolean {
  const titles = text.slice(next.start, lineEnd(text, next.start));
  const standsApart = opensParagraph(text, next.start);
  const [first] = next.segments;
  const [column] = first?.columns ?? [];
  if (!first?.rule || !column || !(next.matchesRule || (standsApart && readsAsTitles(titles)))) return false;
  if (segmentsFitting(titles, open).length === 0) return true;
  const isUsual = USUAL_FIRST_TITLES.has(column.title) || column.title === open.segments[0]?.columns[0]?.title;
  return isUsual && (standsApart || hasSecretColumn(next));
}

/** Whether the line is a prompt with the next command. A prompt alone proves nothing, since rows may come after it. */
function startsNextCommand(line: string, above: string, header: Header): boolean {
  const prompt = PROMPT.exec(line)?.[0];
  if (!prompt || prompt === line || hasColumnGap(line) || isUsualMargin(above.length)) return false;
  return segmentsFitting(line, header).length === 0;
}

/** Adds the secrets in the lines between a header and `limit`, and returns where they end. */
function addRows(text: string, header: Header, limit: number, spans: Span[]): number {
  let end = header.end;
  for (let above = "", cutAt = 0; end < limit; ) {
    const line = lineAfter(text, end);
    if (startsNextCommand(line, above, header)) break;
    const found = secretsInRow(line, header, cutAt);
    for (const span of found) spans.push({ ...span, start: end + 1 + span.start, end: end + 1 + span.end });
    cutAt = found.some((span) => span.end === line.length) ? line.length : 0;
    above = line;
    end += 1 + line.length;
  }
  return end;
}

/** Where the text above a header ends, leaving out that table's heading. */
function endBefore(text: string, { start }: Header): number {
  return start - (HEADING.exec(text.slice(Math.max(0, start - LONGEST_HEADING), start))?.[0].length ?? 1);
}

/**
 * A table ends only at the header of another table or at the next command. Blank lines, footers and log lines may all
 * have more rows after them.
 */
function readTables(text: string, names: SecretName[]): { spans: Span[]; last: Table | undefined } {
  const headers = findHeaders(text, names);
  const spans: Span[] = [];
  let last: Table | undefined;
  // The first header that may end the table. It only moves forward, which keeps the time linear.
  let ahead = 0;
  for (const header of headers) {
    if (header.start < (last?.end ?? 0) || !hasSecretColumn(header)) continue;
    let next = headers[ahead];
    while (next && (next.start < header.end || !startsAnotherTable(text, next, header))) next = headers[++ahead];
    last = { header, end: addRows(text, header, next ? endBefore(text, next) : text.length, spans) };
  }
  return { spans, last };
}

/** Cells in table columns that are headed by a secret name. A folded cell is just one more row. */
export function findColumns(text: string, names: SecretName[]): Span[] {
  return readTables(text, names).spans;
}

/** The header of a table that has not ended, and a blanked last row if the text ends in a secret cell. */
export function standInForTable(text: string, names: SecretName[]): string {
  const { spans, last } = readTables(text, names);
  if (last?.end !== text.length) return "";
  const header = text.slice(last.header.start, last.header.end);
  if (spans.at(-1)?.end !== text.length) return header;
  return `${header}\n${crossOut(text.slice(lineStart(text, text.length)))}`;
}
