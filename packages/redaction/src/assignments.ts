import { enclosingEnd, findSecretNames, isExplained, isHarmless, type SecretName } from "./names.ts";
import { lineEnd, lineStart, matchAt, type Span } from "./text.ts";
import { COMMAND_LINE, followWrap, NARROWEST_WRAP } from "./wraps.ts";

const EQUALS = /=(?:\n(?="))?|[ \t]{1,40}=>?[ \t]{0,40}/y;
// In `-password abc1` and `Password= abc1`, only a quote or a digit tells a value from the next word of a sentence.
const SPACED = /(?:=|(?<= -[\w-]{1,64})) (?=["']|(?![-<[])[^\s=]{0,64}\d[^\s=]{0,64}(?!\S))/y;
const JSON_COLON = /\\?["'][ \t]{0,40}:\s{0,40}/y;
const OPENING_QUOTE = /\\?"|'/y;
const QUERY_VALUE = /[^\s&"<]*/y;
const JSON_SCALAR = /(?!null\b|true\b|false\b|[{[])[^\s,}]*/y;
const BRACKETED = /<[\w -]{1,60}>(?![^\s\].,;)])/y;
const GLUED_TEXT = /[^\s,;/>)\]}"'.?&<]/y;
const NEIGHBOUR = /^(?:-?[A-Za-z]\w*=[^=\s]|-[a-z]+(?: |$)|\w+:(?: |$)|# \S|\S*:\/\S*>|<\/?\w+[ >])/;
const REST_OF_COMMAND = /^\S+(?:$| +(?:-[a-z]|\w+=|\w+$))/i;
const URL_PASSWORD = /:\/\/[^\s:/[]{0,256}:(?!\d{1,5}[/?#])([^\s/]{1,512}|(?:(?!:\/\/)[^\s@]){1,512})@/dg;
const SPLIT_NAME = /\n\w{0,24}(?==)/g;

/** The position of the first unescaped `quote`, or -1. */
function findQuote(text: string, from: number, quote: string): number {
  for (let at = from; at < text.length; at++) {
    if (text.startsWith(quote, at)) return at;
    // A hard wrap may part a backslash from what it escapes.
    if (text[at] === "\\") at += text[at + 1] === "\n" ? 2 : 1;
  }
  return -1;
}

function wrappedWord(line: string): number {
  return REST_OF_COMMAND.test(line) && !NEIGHBOUR.test(line) ? bareEnd(line, 0) : 0;
}

function bareEnd(text: string, start: number): number {
  let at = start;
  for (; at < text.length && text.charCodeAt(at) > 32; at++) {
    if (text[at] === "\\" && text[at + 1] !== "\n") at++;
    else if (text[at] === '"') {
      // This one closes a quotation that the whole assignment stands in.
      if (!/\S/.test(text.charAt(at + 1))) break;
      const close = findQuote(text, at + 1, '"');
      if (close > 0 && text[close - 1] !== "=" && !text.slice(at, close).includes("\n")) at = close;
    }
  }
  return Math.min(at, text.length);
}

function quotedValue(text: string, start: number, quote: string, covered: number): Span {
  const close = findQuote(text, start, quote);
  const after = close + quote.length;
  const glued = matchAt(GLUED_TEXT, text, after) !== undefined;
  if (close >= 0 && !text.slice(start, close).includes("\n")) {
    return glued && after > covered
      ? { start: start - quote.length, end: bareEnd(text, after) }
      : { start, end: close };
  }
  // A quote on a later line may just as well open another value.
  if (close >= 0 && !glued && !COMMAND_LINE.test(text.slice(lineEnd(text, start), close))) return { start, end: close };
  const end = lineEnd(text, start);
  return { start, end: end < covered ? end : followWrap(text, { start, end }, (line) => line.length) };
}

function bareValue(text: string, start: number, name: SecretName, isJson: boolean): Span {
  if (isJson) return { start, end: start + (matchAt(JSON_SCALAR, text, start)?.length ?? 0) };
  const bracketed = matchAt(BRACKETED, text, start);
  if (bracketed && isHarmless(name, bracketed)) return { start, end: start };
  const reach = text.slice(0, enclosingEnd(text, name));
  const end = name.inQuery ? start + (matchAt(QUERY_VALUE, reach, start)?.length ?? 0) : bareEnd(reach, start);
  if (end > start && isHarmless(name, text.slice(start, end))) return { start, end };
  return { start, end: followWrap(text, { start, end }, wrappedWord) };
}

/** Values in `Name=value`, `-option=value`, query parameters, XML attributes and JSON members, without their quotes. */
export function findAssignments(text: string, names: SecretName[]): Span[] {
  const spans: Span[] = [];
  let covered = 0;
  for (const name of names) {
    const equals = matchAt(SPACED, text, name.end) ?? matchAt(EQUALS, text, name.end);
    const separator = equals ?? matchAt(JSON_COLON, text, name.end);
    if (separator === undefined) continue;
    const start = name.end + separator.length;
    const quote = matchAt(OPENING_QUOTE, text, start);
    // A quoted value is read even inside another, whose closing quote may have been misjudged.
    if (!quote && (start < covered || (!equals && isExplained(text, name, start)))) continue;
    const value = quote
      ? quotedValue(text, start + quote.length, quote, covered)
      : bareValue(text, start, name, !equals);
    covered = Math.max(covered, value.end);
    if (!isHarmless(name, text.slice(value.start, value.end))) spans.push(value);
  }
  return spans;
}

/** Names that a hard wrap has cut in two, or cut off from their `=`. */
export function findSplitNames(text: string): SecretName[] {
  const names: SecretName[] = [];
  for (const { 0: tail, index } of text.matchAll(SPLIT_NAME)) {
    if (index - lineStart(text, index) < NARROWEST_WRAP) continue;
    const joined = `${text.slice(index - NARROWEST_WRAP, index)}${tail.slice(1)}=`;
    const name = findSecretNames(joined).find(({ end }) => end === joined.length - 1);
    if (name) names.push({ ...name, start: index, end: index + tail.length });
  }
  return names;
}

/** The password in `scheme://user:password@host`. */
export function findUrlPasswords(text: string): Span[] {
  if (!text.includes("@")) return [];
  return Array.from(text.matchAll(URL_PASSWORD), ({ indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    return { start, end };
  }).filter(({ start, end }) => !/^<\w+>$/.test(text.slice(start, end)));
}
