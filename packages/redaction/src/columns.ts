import { columnsOf, isRule } from "@pi-clavister/cos-cli-framing/syntax";
import { isHarmless } from "./exemptions.ts";
import type { SecretName } from "./names.ts";
import { anyOf, sequence } from "./patterns.ts";
import { indentOf, lineAfter, lineEnd, lineStart, PROMPT, REDACTED, type Span } from "./text.ts";

interface Column {
  start: number;
  /** Where the next column starts. */
  next: number;
  name: SecretName;
}

/** `Name  Shared Secret`. Titles have no underscore, and the first does not end in a digit as the name `T1` does. */
const TITLES = /^(?! *[A-Za-z]+\d)[A-Za-z\d #/()-]+$/;
const LOWER_CASE_WORD = /(?:^| )[a-z-]/;
/** Words with single spaces between them, such as `Shared Secret`. */
const TITLE = /\S+(?: \S+)*/g;
/** `Total: 2`, `2 users listed` */
const FOOTER = new RegExp(
  sequence(/^ */, anyOf(/total:? \d/, sequence(/\d+ \w+ /, anyOf("listed", "found", "shown", "in total"), /\b/))),
  "i",
);
const LONGEST_HEADER = 2048;

function columnStarts(header: string, below: string, opensParagraph: boolean): number[] {
  const ruled = isRule(below);
  const columns = ruled ? columnsOf(below) : [];
  if (columns.length > 1) return columns.map(({ start }) => start);
  // Without a rule, only a line of titles at the top of a paragraph passes for a header.
  if (!ruled && !(opensParagraph && TITLES.test(header) && !LOWER_CASE_WORD.test(header))) return [];
  return Array.from(header.matchAll(TITLE), ({ index }) => index);
}

function secretColumns(text: string, first: number, end: number, names: SecretName[]): Column[] {
  const header = text.slice(first, end);
  const below = lineAfter(text, end);
  const starts = columnStarts(header, below, first < 2 || text[first - 2] === "\n");
  if (starts.length < 2) return [];
  return starts.flatMap((start, index) => {
    const next = starts[index + 1] ?? Number.POSITIVE_INFINITY;
    const titleEnd = first + start + header.slice(start, next).trimEnd().length;
    const name = names.find((each) => each.end === titleEnd);
    // The first column is not secret in a `Key  Value` table, nor with no rule, as in help's `Password  Required`.
    return name && !(index === 0 && (name.word === "key" || !isRule(below))) ? [{ start, next, name }] : [];
  });
}

function addCells(row: string, offset: number, columns: Column[], spans: Span[]): void {
  const placeholder = row.indexOf(REDACTED);
  for (const { start, next, name } of columns) {
    if (start >= row.length) return;
    const cell = row.slice(start, next);
    const startsClean = start === 0 || row[start - 1] === " ";
    const fits = startsClean && (row.length < next || cell.endsWith(" "));
    // A placeholder from an earlier redaction may have shifted the row.
    const shifted = placeholder >= 0 && placeholder < start && !(fits && indentOf(cell) === 0);
    if (shifted || cell.includes("[RED") || isHarmless(name, cell.trim())) continue;
    if (!fits) {
      // A cell has overflowed, so the secret may be anywhere from here on.
      spans.push({ start: offset + row.lastIndexOf(" ", start) + 1, end: offset + row.length });
      return;
    }
    const padded = row.length > next;
    spans.push({ start: offset + start, end: offset + (padded ? next - 1 : row.length), padded });
  }
}

/** Adds the cells of the rows under a header, and returns where the table ends. */
function addRows(text: string, headerEnd: number, columns: Column[], spans: Span[]): number {
  // A blank line ends the table, unless the next line has a cell just where the last secret column starts.
  const start = columns.at(-1)?.start ?? 0;
  const linesUp = (row: string): boolean => start > 1 && /^ {2}\S/.test(row.slice(start - 2));
  let end = headerEnd;
  for (let row = lineAfter(text, end); end < text.length; ) {
    const rowEnd = Math.min(end + 1 + row.length, text.length);
    const below = lineAfter(text, rowEnd);
    const headsNextTable = isRule(below) && lineAfter(text, rowEnd + 1 + below.length) !== "";
    if (headsNextTable || PROMPT.test(row) || FOOTER.test(row) || (!row.trim() && !linesUp(below))) break;
    if (!isRule(row)) addCells(row, end + 1, columns, spans);
    end = rowEnd;
    row = below;
  }
  return end;
}

/** Cells in table columns that are headed by a secret name. A folded cell is just one more row. */
export function findColumns(text: string, names: SecretName[]): Span[] {
  const spans: Span[] = [];
  let covered = 0;
  for (const [index, name] of names.entries()) {
    if (name.start < covered || !/\s/.test(text.charAt(name.end))) continue;
    const first = lineStart(text, name.start);
    covered = lineEnd(text, name.end);
    if (covered - first > LONGEST_HEADER) continue;
    let last = index;
    while ((names[last]?.start ?? covered) < covered) last++;
    const columns = secretColumns(text, first, covered, names.slice(index, last));
    if (columns.length > 0) covered = addRows(text, covered, columns, spans);
  }
  return spans;
}
