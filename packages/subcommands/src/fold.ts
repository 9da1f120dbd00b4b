// A terminal breaks a long line anywhere and goes on at the margin, which makes a table or a list unreadable.

/** A last column with less room than this is not worth lining up. */
const NARROWEST_COLUMN = 24;
const STEP = 2;
const BETWEEN_CELLS = / {2,}/;

function wordsOf(text: string): string[] {
  return text.split(" ");
}

/** Adds words to the last line, and goes on at `margin`. The first word is always added. */
function fill(lines: string[], [first = "", ...words]: string[], margin: number, width: number): void {
  let line = (lines.pop() ?? "") + first;
  for (const word of words) {
    if (line.length + 1 + word.length <= width) line += ` ${word}`;
    else {
      lines.push(line);
      line = " ".repeat(Math.max(0, Math.min(margin, width - word.length))) + word;
    }
  }
  lines.push(line);
}

function foldLine(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const cells = line.trim().split(BETWEEN_CELLS);
  const last = cells.at(-1) ?? "";
  const column = line.trimEnd().length - last.length;
  const room = width - column;
  if (cells.length > 1 && room >= NARROWEST_COLUMN && wordsOf(last).every(({ length }) => length <= room)) {
    const lines = [line.slice(0, column)];
    fill(lines, wordsOf(last), column, width);
    return lines;
  }

  // The columns are given up, and a cell that does not fit starts a new line.
  const indent = Math.min(line.length - line.trimStart().length, Math.floor(width / 2));
  const margin = indent + STEP;
  const lines = [" ".repeat(indent)];
  for (const [at, cell] of cells.entries()) {
    if (at > 0) {
      const joined = `${lines.at(-1)}  `;
      if (joined.length + cell.length <= width) lines[lines.length - 1] = joined;
      else lines.push(" ".repeat(margin));
    }
    fill(lines, wordsOf(cell), margin, width);
  }
  return lines;
}

/**
 * Breaks long lines between words. A row goes on below its last column, and any other line a step further in.
 * A word is never broken, so that a path or a fingerprint can still be copied.
 */
export function fold(text: string, width: number): string {
  return text
    .split("\n")
    .flatMap((line) => foldLine(line, width))
    .join("\n");
}
