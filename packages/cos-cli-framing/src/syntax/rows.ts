import { columnsOf, isRule } from "./table.ts";

/** One row of a table, by the titles of its columns. */
export interface TableRow {
  /** Its line in the text, from 0. */
  line: number;
  cells: Record<string, string>;
}

/** A title or a total may stand above and below a table. More text than this means that it is not just a table. */
const MAX_OTHER_LINES = 3;
/** What stands left of the first column, such as the `+` of a new object. */
const FLAGS = "Flags";

/**
 * The rows of output that is clearly one table: a header, a rule with a run of dashes for each column, and rows that
 * keep to those columns. The listing of one object is such a table too. Anything else gives undefined, never a guess.
 */
export function readTable(output: string): TableRow[] | undefined {
  if (!/--|==/.test(output)) return undefined;
  const lines = output.split("\n");
  const ruleAt = lines.findIndex(isRule);
  const columns = columnsOf(lines[ruleAt] ?? "");
  if (ruleAt < 1 || columns.length < 2) return undefined;
  const blankAt = lines.indexOf("", ruleAt);
  const end = blankAt < 0 ? lines.length : blankAt;
  const others = [...lines.slice(0, ruleAt - 1), ...lines.slice(end)].filter(Boolean);
  if (others.length > MAX_OTHER_LINES || others.some(isRule)) return undefined;

  const starts = [0, ...columns.map(({ start }) => start)];
  const cut = (line: string): string[] | undefined => {
    const keepsToColumns = starts.every((start) => start === 0 || start >= line.length || line[start - 1] === " ");
    return keepsToColumns ? starts.map((start, at) => line.slice(start, starts[at + 1]).trim()) : undefined;
  };
  const [beforeFirst, ...titles] = cut(lines[ruleAt - 1] ?? "") ?? [];
  if (beforeFirst !== "" || titles.includes("") || new Set(titles).size !== titles.length) return undefined;

  const rows: TableRow[] = [];
  const isListing = titles[0] === "Property";
  for (let line = ruleAt + 1; line < end; line++) {
    const [flags, ...values] = cut(lines[line] ?? "") ?? [];
    // A line that fills one cell alone is a folded value, a total or a log line, and nothing says which.
    const isRow =
      flags !== undefined &&
      (isListing ? values[0]?.endsWith(":") : values.filter(Boolean).length > 1 || (flags !== "" && values[0] !== ""));
    if (!isRow || isRule(lines[line] ?? "")) return undefined;
    const cells = Object.fromEntries(
      titles.map((title, at) => [title, isListing && at === 0 ? (values[0]?.slice(0, -1) ?? "") : (values[at] ?? "")]),
    );
    rows.push({ line, cells: flags && !(FLAGS in cells) ? { [FLAGS]: flags, ...cells } : cells });
  }
  return rows;
}
