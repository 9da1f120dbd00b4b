import type { CommandTraits } from "../commands/traits.ts";

// The real wording is unknown. Each pattern starts at the beginning of a line, so that the word "error" inside an
// object's comment or a counter's name does not match.
const USAGE_ERROR =
  /^\s?(?:% ?)?(?:error: )?(?:(?:unknown|unrecogni[sz]ed|invalid|ambiguous|incomplete) (?:command|option|argument|parameter|input)|syntax error|command not found|(?:access|permission) denied)\b/i;
const LABELLED_ERROR = /^ {0,2}(?:% ?)?error(?: \w?\d+)?(?::(?! *\d+$)| - )/i;
const PLAIN_ERROR =
  /^(?:% ?)?(?:failed to|could not|cannot|unable to|no such|invalid (?:value|property|type|object))\b(?![\w ]* : )/i;

export function isLabelledError(line: string): boolean {
  return LABELLED_ERROR.test(line);
}

export function isErrorLine(line: string): boolean {
  return LABELLED_ERROR.test(line) || USAGE_ERROR.test(line) || PLAIN_ERROR.test(line);
}

/** The line in which the device refuses the command, if its wording is a known one. */
export function findError(lines: string[], { errorsAt }: CommandTraits): string | undefined {
  if (errorsAt === "any-line") return lines.find(isErrorLine)?.trim();
  // A caret that points at the mistake may come first.
  const first = lines.find((line) => /\w/.test(line)) ?? "";
  if (errorsAt === "usage-only" ? USAGE_ERROR.test(first) : isErrorLine(first)) return first.trim();
  return errorsAt === "labelled-lines" ? lines.find(isLabelledError)?.trim() : undefined;
}
