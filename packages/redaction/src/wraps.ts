import { anyOf, sequence } from "./patterns.ts";
import { lineAfter, lineStart, PROMPT, REDACTED, type Span } from "./text.ts";

/** No terminal folds lines shorter than this. */
export const NARROWEST_WRAP = 40;
const USUAL_MARGINS = new Set([78, 79, 80, 100, 120, 132, 160, 510, 511]);

const COMMAND = anyOf(
  sequence(anyOf("add", "set", "delete", "show"), " ", anyOf(/[A-Z]\w/, /-[a-z]/)), // add PSK, show -changes
  sequence("cc ", anyOf(/[A-Z/]/, /\.\./)), // cc IPRuleSet, cc ..
  sequence(anyOf("cc", "activate", "commit"), /$/),
);
/** Finds a line that starts with a command, which is never the wrapped end of a value. */
export const COMMAND_LINE = new RegExp(sequence(/^[ \t]*/, COMMAND), "m");

const ORDINARY_WORD = anyOf(
  /#[a-z]*/, // #tunnels
  /[#*=-]{3,}/, // -----
  "OK",
  /[a-z]{2,}(?:_[a-z]+)*/, // lan_ip
  /(?:[A-Z][a-z]+){1,4}/, // RadiusServer
);
/** How ordinary lines start. A word before `Name=value` does not count: that is how a wrapped command goes on. */
const PLAIN_START = new RegExp(sequence(/^/, ORDINARY_WORD, /[.,!]?/, anyOf(/$/, / (?!\w+=)/)));

export function isUsualMargin(width: number): boolean {
  return USUAL_MARGINS.has(width);
}

/** Whether the line that ends at `end` has a terminal's width, or that of the line above. */
function isAtMargin(text: string, end: number, width: number): boolean {
  const above = end - width - 1;
  return isUsualMargin(width) || (above > 0 && above - lineStart(text, above) === width);
}

/**
 * Where a value really ends, if it reaches the end of its line and a terminal may have wrapped it there.
 * `take` says how many characters of a following line belong to the value.
 */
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
