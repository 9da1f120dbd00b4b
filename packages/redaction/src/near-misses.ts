// A firewall rejects `PSKAsci=…`, but the value is the real key all the same.
import type { SecretName } from "./names.ts";
import { after, anyOf, matchesAt, sequence } from "./patterns.ts";

/** The endings of secret names, each with the number of typos that still leaves it unlike any other name. */
const ALLOWED_TYPOS = Object.entries({
  password: 2,
  passphrase: 2,
  pskascii: 2,
  sharedsecret: 2,
  getcommunity: 2,
  community: 1,
  privatekey: 1,
  secret: 1,
  pskhex: 1,
});
/** Names that were cut short, and swapped letters in a word that is too short for other typos. */
const OTHER_TYPO = /^(?:pass[wp][a-z]{0,3}|psk[ah][a-z]{0,3}|secre?|commu[a-z]{0,3})$|(?:kye|eky|tokne|toekn|tkoen)$/;
/** `PasswordID` is spelt right, and names something else. */
const LONGER_NAME = /(?:Password|Secret|Community)[A-Z]/;
const SHORT_FORM = /^(?:pass|pwd?|psk|ascii|hex)$/;
const SAME_LINE = /[^\n]{0,200}/;
/** Short forms count only in an edit. On any other type, `PSK=` names an object. */
const SHORT_FORM_IN_EDIT = new RegExp(
  anyOf(sequence(after(/\b(?:add|set) /, SAME_LINE), /p(?:ass|w)/), after(/\b(?:add|set) PSK /, SAME_LINE)),
  "iy",
);
const ASSIGNED_NAME = /(?<![\w.-])-{0,2}([A-Za-z][\w-]{1,63})(?:\.\d{1,6})?(?==)/g;

/** Whether adding, dropping, changing or swapping at most `typos` letters turns one word into the other. */
export function isWithinTypos(typos: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (a[0] === b[0]) return isWithinTypos(typos, a.slice(1), b.slice(1));
  if (typos === 0) return false;
  const isSwap = a[0] === b[1] && a[1] === b[0];
  return (
    isWithinTypos(typos - 1, a.slice(1), b) ||
    isWithinTypos(typos - 1, a, b.slice(1)) ||
    isWithinTypos(typos - 1, a.slice(1), b.slice(1)) ||
    (isSwap && isWithinTypos(typos - 1, a.slice(2), b.slice(2)))
  );
}

function nearlyEndsIn(name: string, word: string, typos: number): boolean {
  const endings = Array.from({ length: 2 * typos + 1 }, (_, more) => name.slice(typos - more - word.length));
  return endings.some((ending) => isWithinTypos(typos, ending, word));
}

function isNearMiss(name: string): boolean {
  const letters = name.toLowerCase().replace(/[^a-z]/g, "");
  if (OTHER_TYPO.test(letters)) return true;
  if (LONGER_NAME.test(name)) return false;
  return ALLOWED_TYPOS.some(([word, typos]) => nearlyEndsIn(letters, word, typos));
}

/** A script repeats a few names on every line, and judging one is slow. */
const verdicts = new Map<string, boolean>();
const MOST_REMEMBERED = 1000;

/** The names before `=` that are a typo away from a secret's. `known` are those that were found as they are spelt. */
export function findMisspeltNames(text: string, known: SecretName[]): SecretName[] {
  if (!text.includes("=")) return [];
  const knownEnds = new Set(known.map(({ end }) => end));
  if (verdicts.size > MOST_REMEMBERED) verdicts.clear();
  const names: SecretName[] = [];
  for (const { 0: whole, 1: name = "", index: start } of text.matchAll(ASSIGNED_NAME)) {
    const [word, end] = [name.toLowerCase(), start + whole.length];
    if (knownEnds.has(end)) continue;
    if (!verdicts.has(name)) verdicts.set(name, isNearMiss(name));
    if (verdicts.get(name) || (SHORT_FORM.test(word) && matchesAt(SHORT_FORM_IN_EDIT, text, start)))
      names.push({ start, end, word, inQuery: /[?&]/.test(text.charAt(start - 1)) });
  }
  return names;
}
