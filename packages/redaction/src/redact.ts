import { findAssignments, findSplitNames } from "./assignments.ts";
import { findColumns } from "./columns.ts";
import { findElements } from "./elements.ts";
import { findPrivateKeys } from "./keys/private-keys.ts";
import { findKnownValues } from "./known-values.ts";
import { findLabelledValues } from "./labels.ts";
import { MAX_PASSES, maskSpans } from "./mask.ts";
import { findSecretNames } from "./names.ts";
import type { Span } from "./text.ts";
import { findUrlPasswords } from "./urls.ts";

/** Every rule reads the same text, so that masking one secret cannot hide the name or column of another. */
function findSecrets(text: string, knownSecrets: readonly string[]): Span[] {
  const names = findSecretNames(text);
  return findKnownValues(text, knownSecrets).concat(
    findAssignments(text, names),
    findAssignments(text, findSplitNames(text)),
    findLabelledValues(text, names),
    findColumns(text, names),
    findElements(text, names),
    findUrlPasswords(text),
    findPrivateKeys(text),
  );
}

/**
 * Replaces secrets with the placeholder, found by name, by layout and by the given values. The text must be rendered
 * already: LF lines and no escape sequences. Every line stays on its line, and a second call changes nothing.
 */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = maskSpans(current, findSecrets(current, knownSecrets));
    if (next === current) break;
    current = next;
  }
  return current;
}
