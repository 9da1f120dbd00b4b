import { lineBefore, lineStart, REDACTED, type Span } from "../text.ts";
import { BASE64_CHARACTER, findLongRun, isKeyFragment, lastWord, skipBack } from "./base64.ts";
import { withoutUnfinishedMarker } from "./markers.ts";

/** The end of a line, which may be a part of a key. */
interface LineEnding extends Span {
  hasLongRun: boolean;
  /** It holds a long run of base64, or the whole line is a fragment. Otherwise the span is just the last word. */
  looksLikeKey: boolean;
  /** The letters before it. The lines of one key have the same, as in `id_rsa:3:` and `id_rsa:4:`. */
  prefix: string;
}

/** Base64, and the spaces or the `\n` of JSON that join a key's lines into one. */
const JOINED_CHARACTER = /[A-Za-z0-9+/=\\ ]/;

function readEnding(line: string, offset: number): LineEnding {
  const word = lastWord(line);
  const run = findLongRun(line, skipBack(line, word.end, JOINED_CHARACTER));
  const start = run < 0 ? word.start : run;
  return {
    start: offset + start,
    end: offset + word.end,
    hasLongRun: run >= 0,
    looksLikeKey: run >= 0 || isKeyFragment(line.trim()),
    prefix: line.slice(0, start).replace(/[^A-Za-z]+/g, ""),
  };
}

/**
 * The body of a key whose start was cut off. `text` ends at its END marker. The body is the unbroken series of lines
 * above that end in base64 after the same prefix, of which the last may be short.
 */
export function findBodyBeforeEnd(text: string): Span[] {
  let start = lineStart(text, text.length);
  const markerLine = readEnding(text.slice(start), start);
  const above: LineEnding[] = [];
  for (let below = markerLine; start > 0; ) {
    const line = lineBefore(text, start);
    start -= line.length + 1;
    // Masking makes different prefixes look alike, so a masked line ends the series.
    if (line.includes(REDACTED)) break;
    const ending = readEnding(line, start);
    if (!ending.prefix.startsWith(below.prefix) || (!ending.looksLikeKey && above.length > 0)) break;
    above.push(ending);
    below = ending;
  }
  const body = above.some(({ looksLikeKey }) => looksLikeKey) ? above.reverse() : [];
  return markerLine.hasLongRun ? [...body, markerLine] : body;
}

/** Where the base64 at the end of a stream starts, which an END marker or more base64 could show to be a key. */
export function startOfTrailingBase64(text: string): number {
  const first = findBodyBeforeEnd(withoutUnfinishedMarker(text))[0];
  if (first) return first.start;
  const lastLine = text.slice(lineStart(text, text.length)).trimStart();
  return isKeyFragment(lastLine.trimEnd())
    ? text.length - lastLine.length
    : skipBack(text, text.length, BASE64_CHARACTER);
}
