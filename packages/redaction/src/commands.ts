import { findAssignments, findUrlPasswords } from "./assignments.ts";
import { findSecretNames } from "./names.ts";
import { REDACTED } from "./text.ts";

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unescaped(value: string): string {
  return value.replace(/\\(.)|"/gs, (_match, escaped = "") => ESCAPES[escaped] ?? escaped);
}

function percentDecoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    // A stray percent sign shows that the value was never encoded.
    return value;
  }
}

/** Marks what stands inside a property's quoted value, such as a comment that mentions `key=1`. */
function quotedPositions(command: string): Uint8Array {
  const quoted = new Uint8Array(command.length);
  let inside = false;
  for (let at = 0; at < command.length; at++) {
    if (command[at] === "\\") at++;
    else if (command[at] === '"') inside = !inside && command[at - 1] === "=";
    quoted[at] = Number(inside);
  }
  return quoted;
}

function typedValues(command: string): string[] {
  const quoted = quotedPositions(command);
  const names = findSecretNames(command).filter(({ start, inQuery }) => inQuery || !quoted[start]);
  return findAssignments(command, names)
    .concat(findUrlPasswords(command))
    .flatMap(({ start, end }) => {
      const typed = command.slice(start, end);
      return [typed, unescaped(typed), percentDecoded(typed)];
    });
}

/** The values that a command line gives to secret properties and options, as typed and unescaped. Pass them to `redact`. */
export function secretsIn(command: string): string[] {
  return [...new Set(typedValues(command))].filter((value) => value.trim() && value.toUpperCase() !== REDACTED);
}

const COMMENT_OR_QUOTED = /^\s*#.*|\sComments?=(?:"(?:\\.|[^"\\])*"|[^\s"]*)|(\\.|"(?:\\.|[^"\\])*"?)/gi;
// Also a diff's "[REDACTED, changed]", and a placeholder that was clipped, URL-encoded or stripped of its brackets.
const PLACEHOLDER = /(?:\[|%5B)REDAC|=["']?REDACTED(?![\w.-])/i;

/**
 * Whether the command holds the placeholder outside a comment. The property's name does not matter: a known value is
 * masked under any name, and sending the placeholder back would overwrite it.
 */
export function setsPlaceholder(command: string): boolean {
  return PLACEHOLDER.test(command.replace(COMMENT_OR_QUOTED, "$1"));
}
