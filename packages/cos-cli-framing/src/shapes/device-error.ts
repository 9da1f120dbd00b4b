import type { CommandTraits } from "../commands/traits.ts";
import { isRule } from "../syntax/table.ts";

// The real wording is unknown. Each pattern starts at the beginning of a line, so that the word "error" inside an
// object's comment or a counter's name does not match.
const USAGE_ERROR =
  /^\s?(?:% ?)?(?:error: )?(?:(?:unknown|unrecogni[sz]ed|invalid|ambiguous|incomplete) (?:command|option|argument|parameter|input)|syntax error|command not found|(?:access|permission) denied)\b/i;
const LABELLED_ERROR = /^ {0,2}(?:% ?)?error(?: \w?\d+)?(?::(?! *\d+$)| - )/i;
const PLAIN_ERROR =
  /^(?:% ?)?(?:failed to|could not|cannot|unable to|no such|invalid (?:value|property|type|object))\b(?![\w ]* : )/i;
/** Can only be about the line that was typed, so it is an error even at the end of help or of a list of errors. */
const UNKNOWN_WORD = /^(?:% ?)?error: (?:unknown|unrecogni[sz]ed|ambiguous) (?:command|option|(?:help )?topic)\b/i;
const OBJECT_ROW = /^ *(?:Name|Comments) *:/;

export function isLabelledError(line: string): boolean {
  return LABELLED_ERROR.test(line);
}

export function isErrorLine(line: string): boolean {
  return isPlainlyError(line) || PLAIN_ERROR.test(line);
}

/** The line in which the device refuses the command, if its wording is a known one. */
export function findError(lines: readonly string[], { errorsAt }: CommandTraits): string | undefined {
  if (errorsAt === "any-line") return lines.find(isErrorLine)?.trim();
  // A caret that points at the mistake may come first.
  const first = lines.find((line) => /\w/.test(line)) ?? "";
  if (errorsAt === "usage-only" ? USAGE_ERROR.test(first) : isErrorLine(first)) return first.trim();
  // A log line of an unknown shape may have come first.
  if (errorsAt === "labelled-lines") return lines.find(isPlainlyError)?.trim();
  if (errorsAt === "before-data") return linesBeforeData(lines).find(isPlainlyError)?.trim();
  const last = lines.findLast(Boolean) ?? "";
  return UNKNOWN_WORD.test(last) ? last : undefined;
}

function isPlainlyError(line: string): boolean {
  return LABELLED_ERROR.test(line) || USAGE_ERROR.test(line);
}

/** In a table or an object, a folded comment can put any text at the start of a line. */
function linesBeforeData(lines: readonly string[]): readonly string[] {
  const start = lines.findIndex((line) => isRule(line) || OBJECT_ROW.test(line));
  return start < 0 ? lines : lines.slice(0, start);
}
