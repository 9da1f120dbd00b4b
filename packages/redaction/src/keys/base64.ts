import { anyOf, sequence } from "../patterns.ts";
import type { Span } from "../text.ts";

export const BASE64_CHARACTER = /[A-Za-z0-9+/=]/;
/** `MIIEvQ`, `ab==`, or padding that was wrapped onto a line of its own. */
export const BASE64_WORD = anyOf(/[A-Za-z0-9+/]+=*/, /=+/);
/** `done`, `Done` */
export const PLAIN_WORD = /[A-Za-z][a-z]{2,}/;
/** `/usr/share/Fonts` has only base64's characters. */
export const START_OF_PATH = /\/[a-z]{3,}\//;

/** Too long to be a word. A whole line of a key has 64 or more characters, but a terminal may have wrapped it. */
const LONG_RUN = /(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]{40}[A-Za-z0-9+/=]*/g;
const ONLY_BASE64 = new RegExp(sequence(/^/, BASE64_WORD, /$/));
const ORDINARY = new RegExp(sequence(/^/, anyOf(sequence(PLAIN_WORD, /$/), START_OF_PATH)));

/** Hashes and dumps are hexadecimal in one case, while a key has both. */
export function hasBothCases(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

/** Whether a word of any length looks like a piece of a key: `jAgEA` or `ab==`, but not `Done`, `OK` or `42`. */
export function isKeyFragment(word: string): boolean {
  return ONLY_BASE64.test(word) && !ORDINARY.test(word) && (word.endsWith("=") || hasBothCases(word));
}

/** Where the first long run of base64 at or after `from` starts, or -1. */
export function findLongRun(line: string, from = 0): number {
  LONG_RUN.lastIndex = from;
  for (let run = LONG_RUN.exec(line); run; run = LONG_RUN.exec(line)) {
    if (hasBothCases(run[0])) return run.index;
  }
  return -1;
}

/** Walks back from `end` over matching characters. A pattern that ends in `$` would take quadratic time. */
export function skipBack(text: string, end: number, character: RegExp): number {
  let start = end;
  while (start > 0 && character.test(text.charAt(start - 1))) start--;
  return start;
}

/** What source code and JSON put after each line of a key: `\n",` or `" +`. */
const LINE_TRAILER = /(?:\\[rn]| \+|["',;\\ ])*$/;
const LONGEST_TRAILER = 16;

/** The base64 word that ends the line, which may be empty. */
export function lastWord(line: string): Span {
  const trimmed = line.trimEnd();
  const end = trimmed.length - (LINE_TRAILER.exec(trimmed.slice(-LONGEST_TRAILER))?.[0].length ?? 0);
  return { start: skipBack(line, end, BASE64_CHARACTER), end };
}
