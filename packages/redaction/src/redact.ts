import { findAssignments, findSplitNames } from "./assignments.ts";
import { findElements } from "./elements.ts";
import { findPrivateKeys } from "./keys/private-keys.ts";
import { KnownSecrets } from "./known-values.ts";
import { findLabelledValues } from "./labels.ts";
import { MAX_PASSES, maskSpans } from "./mask.ts";
import { findSecretNames } from "./names.ts";
import { findMisspeltNames } from "./near-misses.ts";
import { findColumns } from "./tables/tables.ts";
import type { Span } from "./text.ts";
import { findUrlPasswords } from "./urls.ts";

/** Every rule reads the same text, so that masking one secret cannot hide the name or column of another. */
function findSecrets(text: string, known: readonly KnownSecrets[]): Span[] {
  const names = findSecretNames(text);
  return known
    .flatMap((secrets) => secrets.findIn(text))
    .concat(
      findAssignments(text, names),
      findAssignments(text, findMisspeltNames(text, names)),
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
export function redact(text: string, ...known: (readonly string[] | KnownSecrets)[]): string {
  const prepared = known.map((secrets) => (secrets instanceof KnownSecrets ? secrets : new KnownSecrets(secrets)));
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = maskSpans(current, findSecrets(current, prepared));
    if (next === current) break;
    current = next;
  }
  return current;
}
