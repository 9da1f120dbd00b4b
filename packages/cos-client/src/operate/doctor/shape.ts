import { isIP } from "node:net";
import { isRule } from "@pi-clavister/cos-cli-framing/syntax";
import { isCommonWord } from "./vocabulary.ts";

const MAX_LINES_READ = 200;
const MAX_CHARACTERS_READ = 2000;
const MAX_LINE_LENGTH = 200;
const MAX_SHAPES = 30;
const MAX_ROW_SHAPES = 4;

/** Punctuation that is kept. Any other character belongs to a word, and makes it an unknown one. */
const MARKS = String.raw`\s:=/,;()[\]{}<>%#*+!|"'`;
const PIECE = new RegExp(
  [
    String.raw`(?<date>\d{4}-\d\d-\d\d(?![\d-]))`,
    String.raw`(?<time>\d\d?:\d\d:\d\d(?!:?\w))`,
    String.raw`(?<colons>(?:[\da-f]{0,4}:){2,7}[\da-f]{0,4}(?![\w.]))`,
    `(?<word>[^${MARKS}.-](?:[^${MARKS}]*[^${MARKS}.-])?)`,
    String.raw`(?<space>[^\S\n])`,
  ].join("|"),
  "giu",
);

function shapeOfColons(text: string): string {
  return isIP(text) ? "<ipv6>" : text.replace(/[^:]+/g, "<x>");
}

function shapeOfWord(word: string, names: ReadonlySet<string>): string {
  if (isIP(word)) return "<ip>";
  if (/^\d+$/.test(word)) return "<n>";
  if (/^\d+\.\d+$/.test(word)) return "<n.n>";
  return isCommonWord(word) && !names.has(word) ? word : "<x>";
}

/** The text with only common words and punctuation left. Such a word goes too if it is one of `names`. */
export function shapeOf(text: string, names: ReadonlySet<string>): string {
  return text.replace(PIECE, (piece, date?: string, time?: string, colons?: string, word?: string) => {
    if (date) return "<yyyy-mm-dd>";
    if (time) return "<hh:mm:ss>";
    if (colons) return shapeOfColons(piece);
    return word ? shapeOfWord(piece, names) : " ";
  });
}

/** Each different shape among the first lines. Spacing is kept only in a table's heading and rule. */
export function layoutOf(output: string, names: ReadonlySet<string>): string {
  const lines = output
    .split("\n", MAX_LINES_READ + 1)
    .map((line) => shapeOf(line.slice(0, MAX_CHARACTERS_READ), names));
  const shapes = new Set<string>();
  let room = MAX_SHAPES;
  let isCut = lines.length > MAX_LINES_READ;
  for (const [index, line] of lines.entries()) {
    const isHeading = isRule(line) || isRule(lines[index + 1] ?? "");
    const shown = isHeading ? line.trimEnd() : line.trim().replace(/ {2,}/g, "  ");
    if (!shown || shapes.has(shown)) continue;
    if (shapes.size >= MAX_SHAPES || (room <= 0 && !isHeading)) {
      isCut = true;
      continue;
    }
    shapes.add(shown);
    room = isRule(line) && /\S +\S/.test(line) ? MAX_ROW_SHAPES : room - 1;
  }
  const shown = [...shapes].map(
    (line) => `| ${line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line}`,
  );
  return [...shown, ...(isCut ? ["(more lines)"] : [])].join("\n") || "(no output)";
}
