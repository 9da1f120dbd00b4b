import { anyOf, notBefore, sequence } from "./patterns.ts";
import type { Span } from "./text.ts";

/** `://bob:` */
const USER = /:\/\/[^\s:/[]{0,256}:/;
/** `8080/` in `http://example.com:8080/a@b` */
const PORT = /\d{1,5}[/?#]/;
/** People leave a password unencoded: `p@ss`, or else `a/b`. */
const PASSWORD = anyOf(/[^\s/]{1,512}/, /(?:(?!:\/\/)[^\s@]){1,512}/);
const URL_PASSWORD = new RegExp(sequence(USER, notBefore(PORT), `(${PASSWORD})`, "@"), "dg");
/** `<password>` */
const HELP_PLACEHOLDER = /^<\w+>$/;

/** The password in `scheme://user:password@host`. */
export function findUrlPasswords(text: string): Span[] {
  if (!text.includes("@")) return [];
  return Array.from(text.matchAll(URL_PASSWORD), ({ indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    return { start, end };
  }).filter(({ start, end }) => !HELP_PLACEHOLDER.test(text.slice(start, end)));
}
