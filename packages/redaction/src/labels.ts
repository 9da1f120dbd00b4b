import { enclosingEnd, isExplained, isHarmless, type SecretName } from "./names.ts";
import { indentOf, lineAfter, lineEnd, lineStart, matchAt, type Span } from "./text.ts";
import { followWrap } from "./wraps.ts";

// A key dump may state a length first. A colon before a slash belongs to a prompt or a URL.
const SEPARATOR = /(?: ?[([]\d{1,5}(?: \w{1,8})?[)\]])?(?:[ \t.]{0,80}:(?!\/)|[ \t]{1,80}=>?(?![ \t]{0,40}["']))/y;
const LABEL = /^\s*[A-Za-z][\w ./()-]{0,60}:(?: |$)/;
const KEY_MATERIAL = /^\s*(?:\S+|[\da-fx]{2,10}:? [\da-f ]{8}.*)$/i;
// Help lists properties too, under other titles. The ruled header of any other table ends the list as well.
const PROPERTY_HEADER =
  /^[ \t]*(?:(?:property|name|setting|parameter)[ \t]+(value)\b|property {2})|\n\n(?![ \t]*(?:property|name|setting|parameter)[ \t]+value\b).+\n *-+ +-/gim;
const COLUMN_GAP = /\t| {2}/y;
const NARROW_GAP = / (?![a-z]{1,20}(?: [a-z]{1,20})?(?: {0,80}: | {2}))/iy;
const IN_FIRST_CELL = /(?<=^[ \t]{0,80}(?:\S{1,30} ){0,2})/my;
const FIRST_ON_LINE = /(?<=^[ \t]{0,80})/my;
const CLOSING_QUOTE = /(?<=(?:^|\s)"[^"\n]{1,200}) ?"(?![^\s,.)])/y;
const USUAL_WIDTH = 78;
const LOG_FIELDS = /(?<==[\w-]{1,64}:) \w{1,40}=[^=\s]/y;

/** The value after a label that ends at `from`: the rest of the line, and the lines it is folded onto. */
function labelledValue(text: string, name: SecretName, from: number, hasSeparator: boolean): Span {
  const limit = enclosingEnd(text, name);
  let end = limit ?? lineEnd(text, from);
  const value = text.slice(from, end).trim();
  if (value && isHarmless(name, value)) return { start: end, end };

  const start = value ? from + indentOf(text.slice(from, end)) : end;
  if (limit !== undefined) return { start, end };
  const first = lineStart(text, name.start);
  const wide = end - first >= USUAL_WIDTH;
  end = followWrap(text, { start, end }, (line) =>
    /^\S/.test(line) && !LABEL.test(line) && (wide || !line.includes(" ")) ? line.length : 0,
  );
  const labelIndent = indentOf(text.slice(first, from));
  for (let line = lineAfter(text, end); line.trim(); line = lineAfter(text, end)) {
    // Right-aligned names are indented too, but never past the separator.
    const indent = indentOf(line);
    const underValue = indent >= from - first;
    const labelled = LABEL.test(line) || line.startsWith(": ", from - first - 1);
    const hanging = hasSeparator && indent > labelIndent && !labelled;
    if (!underValue && !(hanging && (value || KEY_MATERIAL.test(line)))) break;
    end += 1 + line.length;
  }
  return { start, end };
}

/** Whether the name is the whole first cell of a row, and not the start of a longer name such as "Key size". */
function namesRow(text: string, { start, end }: SecretName): boolean {
  if (matchAt(COLUMN_GAP, text, end)) return matchAt(IN_FIRST_CELL, text, start) !== undefined;
  return matchAt(NARROW_GAP, text, end) !== undefined && matchAt(FIRST_ON_LINE, text, start) !== undefined;
}

/** Tells, for rising positions, whether the nearest header above is `Property Value`. Scans only if asked. */
function trackHeaders(text: string): (at: number) => boolean {
  let headers: RegExpExecArray[] | undefined;
  let passed = 0;
  return (at: number): boolean => {
    headers ??= [...text.matchAll(PROPERTY_HEADER)];
    while ((headers[passed]?.index ?? at) < at) passed++;
    return headers[passed - 1]?.[1] !== undefined;
  };
}

/** A quoted question (it asked "New password:"), a log's `event=bad_password: user=bob`, or an error's reason. */
function hasNoValue(text: string, name: SecretName, at: number): boolean {
  return (
    (matchAt(CLOSING_QUOTE, text, at) ?? matchAt(LOG_FIELDS, text, at)) !== undefined || isExplained(text, name, at)
  );
}

/** Values in `Name: value`, `Name : value` and `Name = value`, and in the rows of a `Property Value` table. */
export function findLabelledValues(text: string, names: SecretName[]): Span[] {
  const spans: Span[] = [];
  const isUnderValueHeader = trackHeaders(text);
  let covered = 0;
  for (const name of names) {
    // After a slash it is a file, as in "/etc/passwd: Permission denied".
    if (name.start < covered || text[name.start - 1] === "/") continue;
    const separator = matchAt(SEPARATOR, text, name.end);
    if (separator === undefined) {
      if (!namesRow(text, name) || !isUnderValueHeader(name.start)) continue;
    } else if (hasNoValue(text, name, name.end + separator.length)) continue;
    const span = labelledValue(text, name, name.end + (separator?.length ?? 0), separator !== undefined);
    covered = span.end;
    spans.push(span);
  }
  return spans;
}
