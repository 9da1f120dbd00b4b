import { checkCharacters } from "./line.ts";

/** Names, paths, addresses and lists. A final comma would draw the next word into the list. */
const SAFE_WITHOUT_QUOTES = /^[\w./][\w.,/:-]*(?<!,)$/;

/** Writes a value as one word that is only ever text. Throws `CommandLineError` for a control character. */
export function quote(value: string): string {
  checkCharacters(value, "A value");
  return SAFE_WITHOUT_QUOTES.test(value) ? value : `"${value.replace(/["\\$]/g, "\\$&")}"`;
}

/** The value that a word stands for. `\"`, `\\` and `\$` are escapes. Any other backslash stays, as in `CORP\nina`. */
export function unquote(word: string): string {
  return word.replace(/\\(["\\$])|"/g, "$1");
}
