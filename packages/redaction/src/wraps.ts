import { lineAfter, lineStart, PROMPT, REDACTED, type Span } from "./text.ts";

/** No terminal folds lines shorter than this. */
export const NARROWEST_WRAP = 40;
const USUAL_MARGINS = new Set([78, 79, 80, 100, 120, 132, 160, 510, 511]);

/** A line of a script, wherever it stands. */
export const COMMAND_LINE =
  /^[ \t]*(?:(?:add|set|delete|show) (?:[A-Z]\w|-[a-z])|cc (?:[A-Z/]|\.\.)|(?:cc|activate|commit)$)/m;
/** How ordinary lines start. A word before `Name=value` is rather the end of a wrapped command. */
const PLAIN_START = /^(?:#[a-z]*|[#*=-]{3,}|OK|[a-z]{2,}(?:_[a-z]+)*|(?:[A-Z][a-z]+){1,4})[.,!]?(?:$| (?!\w+=))/;

/** Whether the line that ends at `end` has a terminal's width, or that of the line above. */
function isAtMargin(text: string, end: number, width: number): boolean {
  const above = end - width - 1;
  return USUAL_MARGINS.has(width) || (above > 0 && above - lineStart(text, above) === width);
}

/** Extends a value that ends its line over the lines that a hard wrap may have put it on. `take` measures its part. */
export function followWrap(text: string, { start, end }: Span, take: (line: string) => number): number {
  if (text[end] !== "\n" || text.slice(start, end) === REDACTED) return end;
  const width = end - lineStart(text, end);
  if (width < NARROWEST_WRAP) return end;
  const looksCut = start === end || isAtMargin(text, end, width);
  for (let at = end; ; ) {
    const line = lineAfter(text, at);
    if (line.length > width || COMMAND_LINE.test(line) || PROMPT.test(line)) return at;
    const taken = take(line);
    if (at === end && taken < width && !looksCut && PLAIN_START.test(line)) return at;
    if (taken > 0) at += 1 + taken;
    if (taken < width) return at;
  }
}
