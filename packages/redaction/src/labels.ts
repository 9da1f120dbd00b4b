import { enclosingEnd, isExplained, isHarmless } from "./exemptions.ts";
import type { SecretName } from "./names.ts";
import { anyOf, matchAt, matchesAt, notBefore, optional, sequence } from "./patterns.ts";
import { crossOut, indentOf, lineAfter, lineEnd, lineStart, type Span } from "./text.ts";
import { followWrap } from "./wraps.ts";

/** ` (16 bytes)` in `SK_ei (16 bytes):` */
const STATED_LENGTH = / ?[([]\d{1,5}(?: \w{1,8})?[)\]]/;
/** `:` or ` ....:`. A colon before a slash belongs to a prompt or a URL. */
const COLON = /[ \t.]{0,80}:(?!\/)/;
/** ` =` or ` =>`. With a quoted value it is an assignment. */
const SPACED_EQUALS = /[ \t]{1,80}=>?(?![ \t]{0,40}["'])/;
const SEPARATOR = new RegExp(sequence(optional(STATED_LENGTH), anyOf(COLON, SPACED_EQUALS)), "y");

/** `  Key length: ` */
const LABEL = /^\s*[A-Za-z][\w ./()-]{0,60}:(?: |$)/;
/** `0000: 00 11 22 33` */
const HEX_DUMP = /[\da-fx]{2,10}:? [\da-f ]{8}.*/;
/** One word or a dump, unlike the sentence that help prints under a name. */
const KEY_MATERIAL = new RegExp(sequence(/^\s*/, anyOf(/\S+/, HEX_DUMP), /$/), "i");

const NAME_TITLE = anyOf("property", "name", "setting", "parameter");
/** `Property  Value` */
const VALUE_HEADER = sequence(/[ \t]*/, NAME_TITLE, /[ \t]+value\b/);
/** `Property  Description`, over a list in help. */
const HELP_HEADER = /[ \t]*property {2}/;
/** A blank line, any other header and its rule. */
const OTHER_TABLE = sequence(/\n\n/, notBefore(VALUE_HEADER), /.+\n *-+ +-/);
const TABLE_HEADER = new RegExp(anyOf(sequence(/^/, anyOf(`(${VALUE_HEADER})`, HELP_HEADER)), OTHER_TABLE), "gim");

const COLUMN_GAP = /\t| {2}/y;
/** `size  ` in `Key size  2048`, `type: ` in `Key type: RSA` */
const REST_OF_LONGER_NAME = /[a-z]{1,20}(?: [a-z]{1,20})?(?: {0,80}: | {2})/;
/** A name that fills its column has only one space after it. */
const NARROW_GAP = new RegExp(sequence(" ", notBefore(REST_OF_LONGER_NAME)), "iy");
/** After at most two words, as `Secret` is in `Shared Secret`. */
const IN_FIRST_CELL = /(?<=^[ \t]{0,80}(?:\S{1,30} ){0,2})/my;
const FIRST_ON_LINE = /(?<=^[ \t]{0,80})/my;

/** `passwd` in `/etc/passwd: Permission denied`, `secret` in `{{secret:NAME}}` */
const FILE_OR_REFERENCE = /(?<=\/)|(?<=\{\{)secret:/y;
/** The last quote in `It asked "New password:"` */
const END_OF_QUOTED_QUESTION = /(?<=(?:^|\s)"[^"\n]{1,200}) ?"(?![^\s,.)])/y;
/** ` user=b` in `event=bad_password: user=bob` */
const NEXT_LOG_FIELD = /(?<==[\w-]{1,64}:) \w{1,40}=[^=\s]/y;
const IP_ADDRESS = anyOf(/\d{1,3}(?:\.\d{1,3}){3}/, /\[?[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}\]?/);
/** The address in `TCP  vpn_key:192.0.2.1:443`, a row in which the name is an interface's. */
const ADDRESS_ON_INTERFACE = new RegExp(
  sequence(/(?<=[^\s:][ \t]{1,80}[\w.-]{1,64}:)/, notBefore(/(?:[\da-f]{2}:){2}/), IP_ADDRESS, /(?::\d{1,5})?(?!\S)/),
  "iy",
);
/** A line this long was probably wrapped, so the next may continue it even if that holds spaces. */
const USUAL_WIDTH = 78;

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
    // A line indented past the separator continues the value. With less indent it may be a right-aligned name.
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
  if (matchesAt(COLUMN_GAP, text, end)) return matchesAt(IN_FIRST_CELL, text, start);
  return matchesAt(NARROW_GAP, text, end) && matchesAt(FIRST_ON_LINE, text, start);
}

/** Returns a test of whether the nearest header above a position is `Property Value`. Ask in rising order. */
function trackHeaders(text: string): (at: number) => boolean {
  let headers: RegExpExecArray[] | undefined;
  let passed = 0;
  return (at: number): boolean => {
    headers ??= [...text.matchAll(TABLE_HEADER)];
    while ((headers[passed]?.index ?? at) < at) passed++;
    return headers[passed - 1]?.[1] !== undefined;
  };
}

/** Whether the colon after the name belongs to a quoted question, a log line, an address or an error, and not to a value. */
function hasNoValue(text: string, name: SecretName, at: number): boolean {
  return (
    matchesAt(END_OF_QUOTED_QUESTION, text, at) ||
    matchesAt(NEXT_LOG_FIELD, text, at) ||
    matchesAt(ADDRESS_ON_INTERFACE, text, at) ||
    isExplained(text, name, at)
  );
}

interface LabelledValue extends Span {
  name: SecretName;
  /** Where the name and its separator end. */
  labelEnd: number;
}

/** Values in `Name: value`, `Name : value` and `Name = value`, and in the rows of a `Property Value` table. */
export function findLabelledValues(text: string, names: SecretName[]): LabelledValue[] {
  const values: LabelledValue[] = [];
  const isUnderValueHeader = trackHeaders(text);
  let covered = 0;
  for (const name of names) {
    if (name.start < covered || matchesAt(FILE_OR_REFERENCE, text, name.start)) continue;
    const separator = matchAt(SEPARATOR, text, name.end);
    if (separator === undefined) {
      if (!namesRow(text, name) || !isUnderValueHeader(name.start)) continue;
    } else if (hasNoValue(text, name, name.end + separator.length)) continue;
    const labelEnd = name.end + (separator?.length ?? 0);
    const span = labelledValue(text, name, labelEnd, separator !== undefined);
    covered = span.end;
    values.push({ ...span, name, labelEnd });
  }
  return values;
}

/** The header of an open `Property Value` table whose rows have no colon, and a label whose value may be folded on. */
export function standInForLabels(text: string, names: SecretName[]): string {
  const lastLine = text.slice(lineStart(text, text.length));
  const needsHeader = !LABEL.test(lastLine) && /value/i.test(text) && trackHeaders(text)(text.length);
  const header = needsHeader ? ["Property  Value"] : [];
  const value = findLabelledValues(text, names).at(-1);
  if (value?.end !== text.length) return header.join("");
  const { name, labelEnd } = value;
  const rest = text.slice(labelEnd, lineEnd(text, labelEnd));
  if (rest.trim() && isHarmless(name, rest.trim())) return header.join("");
  const before = text.slice(lineStart(text, name.start), name.start);
  return [...header, crossOut(before) + text.slice(name.start, labelEnd) + crossOut(rest)].join("\n");
}
