import { REDACTED, type Span } from "./text.ts";

/** Masking a shorter value inside a longer word would garble the text and give the value away. */
export const SHORTEST_ANYWHERE = 8;
// A dot or hyphen inside a name or an address, such as admin-pc or 192.0.2.1, does not end a word.
const WORD_BEFORE = /[\p{L}\p{N}_][.-]?$/u;
const WORD_AFTER = /^[.-]?[\p{L}\p{N}_]/u;
const SPACE = 32;
const NEWLINE = 10;

function skipBlanks(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= SPACE) at++;
  return at;
}

/** Where `value` ends if it stands at `start`, or -1. It may be folded anywhere, and a fold may replace its spaces. */
function matchFolded(text: string, start: number, value: string): number {
  let at = start;
  for (let index = 0; index < value.length; index++, at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) {
      const next = skipBlanks(text, at);
      const spaced = value.charCodeAt(index) <= SPACE;
      if (!spaced && code !== NEWLINE && !text.slice(at, next).includes("\n")) return -1;
      at = next;
      index = skipBlanks(value, index);
    }
    if (text.charCodeAt(at) !== value.charCodeAt(index)) return -1;
  }
  return at;
}

function isInPlaceholder(text: string, start: number, end: number): boolean {
  return text.slice(Math.max(0, end - REDACTED.length), start + REDACTED.length).includes(REDACTED);
}

function isInWord(text: string, start: number, end: number): boolean {
  return WORD_BEFORE.test(text.slice(Math.max(0, start - 2), start)) || WORD_AFTER.test(text.slice(end, end + 2));
}

export function findKnownValues(text: string, secrets: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const value of new Set(secrets.map((secret) => secret.trim()).filter(Boolean))) {
    const initial = value.charAt(0);
    for (let start = text.indexOf(initial); start >= 0; start = text.indexOf(initial, start + 1)) {
      const end = matchFolded(text, start, value);
      if (end < 0 || isInPlaceholder(text, start, end)) continue;
      if (value.length < SHORTEST_ANYWHERE && isInWord(text, start, end)) continue;
      spans.push({ start, end });
      start = end - 1;
    }
  }
  return spans;
}
