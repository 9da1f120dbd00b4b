import { columnsOf, isRule } from "./table.ts";
import type { Span } from "./words.ts";

export interface ListedProperty {
  name: string;
  /** As shown, so an unset one is `<empty>`. A value that was folded keeps its line breaks. */
  value: string;
  remarks?: string;
}

const LABEL = /^ *(\w+) *:(?: +|$)/;
const KNOWN_REMARK = /(?<= {2})Read-only$/;

/** Where a row's remarks start, or its length if it has none. `columns` is empty if the listing has no rule. */
function remarksStart(row: string, valueStart: number, columns: readonly Span[]): number {
  if (columns.length === 2) return row.length;
  const start = columns[2]?.start;
  if (start !== undefined && /^ {2}\S/.test(row.slice(start - 2))) return start;
  // With no rule, or after a value that is wider than its column, only the wording tells a remark from the value.
  const index = row.search(KNOWN_REMARK);
  return index > (start ?? valueStart) ? index : row.length;
}

/** The `Name:  value` rows in which `show` lists one object. The header, its rule and the remarks are optional. */
export function readProperties(output: string): ListedProperty[] {
  const properties: ListedProperty[] = [];
  let columns: Span[] = [];
  // A line that is indented this far continues the value above it.
  let foldIndent = Number.POSITIVE_INFINITY;
  for (const row of output.split("\n").map((line) => line.trimEnd())) {
    const [label = "", name] = LABEL.exec(row) ?? [];
    const above = properties.at(-1);
    const indent = row.search(/\S/);
    if (above && indent >= foldIndent) {
      const rest = row.slice(0, remarksStart(row, indent, columns)).trim();
      if (rest) above.value += `\n${rest}`;
    } else if (name) {
      const valueEnd = remarksStart(row, label.length, columns);
      const value = row.slice(label.length, valueEnd).trimEnd();
      const remarks = row.slice(valueEnd);
      properties.push(remarks ? { name, value, remarks } : { name, value });
      foldIndent = label.trimEnd().length;
    } else {
      if (isRule(row)) columns = columnsOf(row);
      foldIndent = Number.POSITIVE_INFINITY;
    }
  }
  return properties;
}
