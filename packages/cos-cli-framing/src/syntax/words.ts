/** Positions in a line. `end` is the first one past the text. */
export interface Span {
  start: number;
  end: number;
}

/** A word as it was typed, with its quotes and escapes. */
export interface Word extends Span {
  text: string;
  /** `Name=value` is a property, and `-name` or `-name=value` an option. */
  kind: "plain" | "property" | "option";
  /** Of a property or an option, without the dash. */
  name?: string;
  /** All that follows the `=`, quotes included. */
  value?: Span;
  /** Where a quote opens that is never closed. The word then runs to the end of the line. */
  unclosedQuote?: number;
}

export const HIDDEN = "_";
const SPACE = /\s/;
/** The two nodes of an HA pair have a value each, as in `Address.0`. */
const PROPERTY_NAME = /^(\w+(?:\.\d+)?)=/;
const OPTION_NAME = /^-([^="]+)(?:=|$)/;

/** The position of the quote that closes the one at `opening`, or -1. */
function closingQuote(line: string, opening: number): number {
  for (let at = opening + 1; at < line.length; at++) {
    if (line[at] === '"') return at;
    if (line[at] === "\\") at++;
  }
  return -1;
}

function wordAt(line: string, start: number): Word {
  let end = start;
  for (; end < line.length && !SPACE.test(line.charAt(end)); end++) {
    if (line[end] !== '"') continue;
    const closing = closingQuote(line, end);
    if (closing < 0) return { ...classify(line.slice(start), start), unclosedQuote: end };
    end = closing;
  }
  return classify(line.slice(start, end), start);
}

function classify(text: string, start: number): Word {
  const end = start + text.length;
  const kind = text.startsWith("-") ? "option" : "property";
  const [head, name] = (kind === "option" ? OPTION_NAME : PROPERTY_NAME).exec(text) ?? [];
  if (!head) return { text, start, end, kind: "plain" };
  if (!head.endsWith("=")) return { text, start, end, kind, name };
  return { text, start, end, kind, name, value: { start: start + head.length, end } };
}

/** The words of one line, with their positions. Spaces inside double quotes do not separate words. */
export function scanWords(line: string): Word[] {
  const words: Word[] = [];
  for (let at = 0; at < line.length; at++) {
    if (SPACE.test(line.charAt(at))) continue;
    const word = wordAt(line, at);
    words.push(word);
    at = word.end;
  }
  return words;
}

/** The words of one line, as typed. A quote that is never closed groups nothing, so it cannot hide an option. */
export function splitWords(line: string): string[] {
  return scanWords(line).flatMap(({ text, start, unclosedQuote }) => {
    if (unclosedQuote === undefined) return text;
    const [first = "", ...rest] = line.slice(unclosedQuote).trimEnd().split(/\s+/);
    return [line.slice(start, unclosedQuote) + first, ...rest];
  });
}

/** The line with `HIDDEN` for each character of a quoted text and its quotes. A quote that is never closed stays. */
export function hideQuotedText(line: string): string {
  let bare = "";
  for (let opening = line.indexOf('"'); opening >= 0; opening = line.indexOf('"', bare.length)) {
    const closing = closingQuote(line, opening);
    if (closing < 0) break;
    bare += line.slice(bare.length, opening) + HIDDEN.repeat(closing + 1 - opening);
  }
  return bare + line.slice(bare.length);
}

/** Whether a `?` stands outside quotes. Such a `?` may act as a help key the moment it is typed. */
export function hasBareQuestionMark(line: string): boolean {
  return hideQuotedText(line).includes("?");
}
