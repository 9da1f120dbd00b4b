import type { Span } from "./words.ts";

const HEADING_CHARACTERS = /^[a-z :]*$/i;
const HEADING_WORD = /^[a-z ]*\b(?:type|objects?|errors?|changes)\b/i;

/** Whether the line is drawn with dashes or equals signs, as under a table's header. */
export function isRule(line: string): boolean {
  return /^[\s=-]*$/.test(line) && /--|==/.test(line);
}

/** Where each run of dashes in a rule stands. */
export function columnsOf(ruleLine: string): Span[] {
  return Array.from(ruleLine.matchAll(/\S+/g), ({ 0: dashes, index }) => ({
    start: index,
    end: index + dashes.length,
  }));
}

/** One trimmed cell for each column. A word that runs over into the next column stays in the cell it began in. */
export function cutRow(line: string, columns: readonly Span[]): string[] {
  let start = 0;
  return columns.map((_column, index) => {
    let end = Math.max(start, columns[index + 1]?.start ?? line.length);
    while (end < line.length && line[end - 1] !== " " && line[end] !== " ") end++;
    const cell = line.slice(start, end).trim();
    start = end;
    return cell;
  });
}

/**
 * The rows of a list of objects, such as `show -changes`, without headings and rules. Spacing is evened out, because
 * the width of a column depends on the other rows.
 */
export function listedRows(output: string): string[] {
  const lines = output.split(/\r?\n/).filter(Boolean);
  const isHeading = (line: string, index: number): boolean =>
    isRule(lines[index + 1] ?? "") && HEADING_CHARACTERS.test(line) && HEADING_WORD.test(line);
  return lines
    .filter((line, index) => !isRule(line) && !isHeading(line, index))
    .map((line) => line.trim().replace(/ +/g, " "));
}
