import { scanWords, splitScript, unquote, type Word } from "@pi-clavister/cos-cli-framing/syntax";
import { findAssignments } from "./assignments.ts";
import { findSecretNames, isSecretName, type SecretName } from "./names.ts";
import { findMisspeltNames } from "./near-misses.ts";
import { anyOf } from "./patterns.ts";
import { REDACTED } from "./text.ts";
import { findUrlPasswords } from "./urls.ts";

function percentDecoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    // A stray percent sign shows that the value was never encoded.
    return value;
  }
}

/** Leaves out a name that a quoted value only mentions, as in `Comments="see key=1"`, unless it is in a URL's query. */
function findAssignedNames(command: string): SecretName[] {
  const isQuoted = new Uint8Array(command.length);
  for (const { value, unclosedQuote } of scanWords(command)) {
    if (value && command[value.start] === '"' && unclosedQuote === undefined) isQuoted.fill(1, value.start, value.end);
  }
  const names = findSecretNames(command);
  return [...names, ...findMisspeltNames(command, names)]
    .filter(({ start, inQuery }) => inQuery || !isQuoted[start])
    .sort((a, b) => a.start - b.start);
}

/** Masking a shorter word of a passphrase everywhere, such as "a" or "1", would garble all later output. */
const SHORTEST_LATER_WORD = 3;

/** A firewall reads an unquoted passphrase as several arguments, and may quote any one of them in its error. */
function wordsOf(phrase: string): string[] {
  return scanWords(phrase)
    .map(({ text }) => text)
    .filter((word, index) => index === 0 || word.length >= SHORTEST_LATER_WORD);
}

function typedValues(command: string): string[] {
  return findAssignments(command, findAssignedNames(command))
    .concat(findUrlPasswords(command))
    .flatMap(({ start, end }) => {
      const typed = command.slice(start, end);
      const isQuoted = /["']/.test(command.charAt(start - 1));
      return [typed, ...(isQuoted ? [] : wordsOf(typed))];
    })
    .flatMap((typed) => [typed, unquote(typed), percentDecoded(typed)]);
}

/** After the verb, the type and the name. */
const FIRST_PROPERTY = 3;

/** In `set PSK site PSKAscii Sesame` the `=` is missing. A firewall rejects it, but the value is the real key. */
function valuesWithoutSign(command: string): string[] {
  if (!/^\s*(?:add|set)\s/i.test(command)) return [];
  const words = scanWords(command);
  return words.flatMap(({ kind, text }, at) => {
    const value = words[at + 1];
    const isForgotten = at >= FIRST_PROPERTY && kind === "plain" && value?.kind === "plain" && isSecretName(text);
    return isForgotten && value.text !== "=" ? unquote(value.text) : [];
  });
}

/** The values that a command line gives to secret properties and options, as typed and unescaped. Pass them to `redact`. */
export function secretsIn(command: string): string[] {
  return [...new Set([...typedValues(command), ...valuesWithoutSign(command)])].filter(
    (value) => value.trim() && value.toUpperCase() !== REDACTED,
  );
}

const PLACEHOLDER = new RegExp(
  anyOf(
    /\[REDAC/, // Whole, clipped, or a diff's "[REDACTED, changed]"
    /%5BREDAC/, // In a URL
    /=["']?REDACTED(?![\w.-])/, // Without its brackets, but not the name redacted-hosts
  ),
  "i",
);

/** A comment whose quote is never closed may have swallowed other properties, so it does not count. */
function isComment({ kind, name = "", unclosedQuote }: Word): boolean {
  return kind === "property" && /^comments?$/i.test(name) && unclosedQuote === undefined;
}

/**
 * Whether the command holds the placeholder outside a comment. The property's name does not matter: a known value is
 * masked under any name, and sending the placeholder back would overwrite it.
 */
export function setsPlaceholder(command: string): boolean {
  return splitScript(command)
    .flatMap((line) => scanWords(line.command))
    .some((word) => !isComment(word) && PLACEHOLDER.test(word.text));
}
