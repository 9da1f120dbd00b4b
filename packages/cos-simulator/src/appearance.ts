import type { Quirks } from "./quirks.ts";

/** The line editor ignores the PTY's width, as a driver must assume that it may. */
const MARGIN = 80;

export const ERASE_LINE = "\r\x1b[K";

/** Text, and pauses in milliseconds. */
export const BANNERS: Record<Quirks["banner"], (string | number)[]> = {
  none: [],
  plain: ["Welcome. Authorised use only.\r\n\r\n"],
  logo: ["##########\r\n#  ####  #\r\n#  #     #", 20, "\r\n#  ####  # >\r\n##########\r\n"],
  "example-prompt": ["The prompt looks like this:\r\nDevice:/> ", 30, "\r\nAuthorised use only.\r\n"],
  glued: ["ALL ACCESS IS LOGGED!"],
};

export const PAGER_MARKERS: Record<Quirks["pagerMarker"], (page: number, pages: number) => string> = {
  numbered: (page, pages) => `--- More (${page}/${pages}) ---`,
  dashes: () => "--More--",
  brackets: () => "[More]",
  "press-space": () => "Press Space to continue",
  "press-enter": () => "Press Enter for next page",
};

export const PAGER_ERASERS: Record<Quirks["pagerErase"], (width: number) => string> = {
  "erase-line": () => ERASE_LINE,
  backspaces: (width) => "\b".repeat(width) + " ".repeat(width) + "\b".repeat(width),
  spaces: (width) => `\r${" ".repeat(width)}\r`,
  newline: () => "\r\n",
};

/** The echo of one typed character that lands in `column`, counted from 0. */
export const ECHOES: Record<Quirks["echo"], (character: string, column: number) => string> = {
  plain: (character) => character,
  wrapped: (character, column) => ((column + 1) % MARGIN === 0 ? `${character} \r` : character),
  "hard-wrapped": (character, column) => (column > 0 && column % MARGIN === 0 ? `\r\n${character}` : character),
  // The shell repaints the whole line on Enter.
  redrawn: (character) => character,
  clipped: (character, column) => (column < MARGIN - 1 ? character : column === MARGIN - 1 ? "$" : ""),
  padded: (character) => (character === " " ? "    \b\b\b" : character),
};

const PROMPT_PADDINGS: Record<Quirks["promptPadding"], [before: string, after: string]> = {
  space: ["", " "],
  none: ["", ""],
  surrounded: ["  ", "  "],
  "blank-line": ["", " \r\n"],
};

export function paint(quirks: Quirks, code: string, text: string): string {
  return quirks.colours ? `\x1b[${code}m${text}\x1b[0m` : text;
}

export function formatPrompt(quirks: Quirks, name: string, path: string): string {
  const [before, after] = PROMPT_PADDINGS[quirks.promptPadding];
  return `${before}${paint(quirks, "1;32", name)}:/${paint(quirks, "34", path)}>${after}`;
}

/** Colour starts inside the last word, so that it splits values such as secrets. */
export function formatLines(quirks: Quirks, lines: string[]): string {
  const painted = quirks.colours
    ? lines.map((line) => line.replace(/\w{1,4}$/, (tail) => paint(quirks, "36", tail)))
    : lines;
  return lines.length > 0 ? `${painted.join("\r\n")}\r\n` : "";
}
