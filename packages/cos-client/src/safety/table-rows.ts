import { isRule, readTable } from "@pi-clavister/cos-cli-framing/syntax";
import { isSecretName, REDACTED } from "@pi-clavister/redaction";

export type Rows = Record<string, string>[];

/**
 * Cuts the firewall's own text into rows, since a placeholder can shift the columns. A cell is kept only if it still
 * stands in its line of the redacted text, so the rows hide all that the text hides.
 */
export function redactedRows(raw: string, redacted: string, redact: (text: string) => string): Rows | undefined {
  const table = readTable(raw);
  if (!table) return undefined;
  if (raw === redacted) return table.map(({ cells }) => cells);
  const [rawLines, shownLines] = [raw.split("\n"), redacted.split("\n")];
  return table.map(({ line, cells }) => {
    const shown = shownLines[line] ?? "";
    if (shown === rawLines[line]) return cells;
    const mask = ([title, cell]: [string, string]): [string, string] => {
      const isSecret =
        isSecretName(title === "Value" ? (cells.Property ?? "") : title) && cell !== "" && cell !== "<empty>";
      const masked = redact(cell);
      return [title, isSecret || !shown.includes(masked) ? REDACTED : masked];
    };
    return Object.fromEntries(Object.entries(cells).map(mask));
  });
}

/** Keeps the lines that hold `match`, in any case, each under its table's header, and says how many were left out. */
export function keepMatching<Result extends { output: string; notes: string[]; rows?: Rows }>(
  result: Result,
  match: string | undefined,
): Result {
  if (!match) return result;
  const wanted = match.toLowerCase();
  const lines = result.output ? result.output.split("\n") : [];
  const kept: string[] = [];
  let header: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (isRule(line)) header = lines.slice(Math.max(0, at - 1), at + 1);
    else if (line.toLowerCase().includes(wanted) && !isRule(lines[at + 1] ?? "")) kept.push(...header.splice(0), line);
  }
  const rows = result.rows?.filter((cells) => Object.values(cells).join(" ").toLowerCase().includes(wanted));
  const note = `match left out ${lines.length - kept.length} of ${lines.length} lines.`;
  return { ...result, output: kept.join("\n"), rows, notes: [note, ...result.notes] };
}
