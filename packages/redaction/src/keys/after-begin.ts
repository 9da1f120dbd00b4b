import { anyOf, matchAt, sequence } from "../patterns.ts";
import { lineAfter, lineEnd, REDACTED, type Span } from "../text.ts";
import { BASE64_CHARACTER, BASE64_WORD, findLongRun, isKeyFragment, lastWord } from "./base64.ts";

/** `Proc-Type: 4,ENCRYPTED` */
const ENCRYPTION_HEADER = sequence(anyOf("Proc-Type", "DEK-Info"), /:.*/);
/** A diff puts a dash before a line. */
const BODY_LINE = new RegExp(sequence(/^[ \t-]*/, anyOf(BASE64_WORD, ENCRYPTION_HEADER), /$/));
const ONE_WORD = /^[ \t]*[\w+/=]+$/;
/** Base64, and more of it that was joined on with a space or with the `\n` of JSON. */
const JOINED_LINES = /[A-Za-z0-9+/=]+(?:(?:(?:\\+[rn])+| )[A-Za-z0-9+/=]+){0,1000}/y;

/** The rest of the marker's line, and the lines of base64 directly under it. */
function findAdjoiningBody(text: string): Span[] {
  let end = lineEnd(text, 0);
  for (let above = text.slice(0, end).trimEnd(); end < text.length; end = lineEnd(text, end + 1)) {
    const line = lineAfter(text, end).trimEnd();
    // A blank line follows the headers of an encrypted key. After base64 it ends the body.
    if (line ? !BODY_LINE.test(line) : ONE_WORD.test(above)) break;
    above = line;
  }
  return BASE64_CHARACTER.test(text.slice(0, end)) ? [{ start: 0, end }] : [];
}

/** Lines of the key that have a prefix, such as `id_rsa:3:`, or that come after an interruption, such as a log line. */
function findScatteredBody(text: string): Span[] {
  const spans: Span[] = [];
  let offset = 0;
  let aboveHasRun = false;
  for (const line of text.split("\n")) {
    const spansBefore = spans.length;
    for (let start = findLongRun(line); start >= 0; ) {
      const end = start + (matchAt(JOINED_LINES, line, start)?.length ?? 1);
      spans.push({ start: offset + start, end: offset + end });
      start = findLongRun(line, end);
    }
    const hasRun = spans.length > spansBefore;
    if (aboveHasRun && !hasRun) {
      // The last line of a key is shorter than the others.
      const { start, end } = lastWord(line);
      if (isKeyFragment(line.slice(start, end))) spans.push({ start: offset + start, end: offset + end });
    }
    aboveHasRun = hasRun;
    offset += line.length + 1;
  }
  return spans;
}

/** The body of a key whose end was cut off. `text` runs from its BEGIN marker to the next marker, if there is one. */
export function findBodyAfterBegin(text: string): Span[] {
  const body = text.trimStart().startsWith(REDACTED) ? [] : findAdjoiningBody(text);
  return body.concat(findScatteredBody(text));
}
