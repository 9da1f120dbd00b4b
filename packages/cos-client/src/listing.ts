/** `unclear` is wording that this driver does not know. It is shown, never interpreted. */
export type Holds = "nothing" | "objects" | "unclear";

const RULE = /^[\s-]*---[\s-]*$/;
const HEADING = /^[a-z ]*\b(?:type|objects?|errors?|changes)\b[a-z :]*$/i;
const FLAGGED = /^\s*(?:[-+*!o] +\w|error:)/i;
const NOTHING = /^\s*(?:none|[a-z .]*\b(?:no|0) (?:\w+ ){0,2}(?:changes|errors)\b[a-z ]*)\.?$/i;

/** A listing without its headings and rules. Spacing is evened out, because column widths follow the other rows. */
export function rowsOf(output: string): string[] {
  const lines = output.split("\n").filter(Boolean);
  const isFrame = (line: string, index: number): boolean =>
    RULE.test(line) || (HEADING.test(line) && RULE.test(lines[index + 1] ?? ""));
  return lines.filter((line, index) => !isFrame(line, index)).map((line) => line.trim().replace(/ +/g, " "));
}

export function judgeListing(output: string): Holds {
  const rows = rowsOf(output);
  if (rows.some((row) => FLAGGED.test(row))) return "objects";
  if (rows.every((row) => NOTHING.test(row))) return "nothing";
  const hasColumns = /^ *-{3,} +-{3,}/m.test(output);
  return hasColumns ? "objects" : "unclear";
}
