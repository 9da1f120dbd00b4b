import { findAssignments, findSplitNames, findUrlPasswords } from "./assignments.ts";
import { findBareKeyBodies, findElements, findKeyBlocks } from "./blocks.ts";
import { findColumns } from "./columns.ts";
import { findKnownValues } from "./known-values.ts";
import { findLabelledValues } from "./labels.ts";
import { findSecretNames } from "./names.ts";
import { indentOf, REDACTED, type Span } from "./text.ts";

/** Ordinary text settles in one pass. The limit keeps crafted text linear. */
const MAX_PASSES = 8;

/** Every finder reads the same text, so that masking one secret cannot hide the name or column of another. */
function findSecrets(text: string, knownSecrets: readonly string[]): Span[] {
  const names = findSecretNames(text);
  return findKnownValues(text, knownSecrets).concat(
    findAssignments(text, names),
    findAssignments(text, findSplitNames(text)),
    findLabelledValues(text, names),
    findColumns(text, names),
    findElements(text, names),
    findUrlPasswords(text),
    findKeyBlocks(text),
    findBareKeyBodies(text),
  );
}

function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) {
      last.end = Math.max(last.end, span.end);
      last.padded ||= span.padded === true;
    } else merged.push(span);
  }
  return merged;
}

/** One placeholder for each line of the secret, at that line's indentation. */
function mask(secret: string): string {
  if (!secret.includes("\n")) return REDACTED;
  return secret
    .split("\n")
    .map((line) => (line.trim() ? line.slice(0, indentOf(line)) + REDACTED : line))
    .join("\n");
}

function redactOnce(text: string, knownSecrets: readonly string[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, padded } of merge(findSecrets(text, knownSecrets))) {
    const secret = text.slice(start, end);
    if (secret === "" || secret === REDACTED) continue;
    result += text.slice(copied, start) + mask(secret).padEnd(padded ? secret.length : 0);
    copied = end;
  }
  return result + text.slice(copied);
}

/**
 * Replaces secrets with the placeholder, found by name, by layout and by the given values. The text must be rendered
 * already: LF lines and no escape sequences. Every line stays on its line, and a second call changes nothing.
 */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  let current = text;
  // A placeholder can make a new word boundary, and so reveal another match.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = redactOnce(current, knownSecrets);
    if (next === current) break;
    current = next;
  }
  return current;
}
