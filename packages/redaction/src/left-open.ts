import { standInForAssignment } from "./assignments.ts";
import { standInForElement } from "./elements.ts";
import { standInForOpenKey } from "./keys/private-keys.ts";
import { standInForLabels } from "./labels.ts";
import { findSecretNames } from "./names.ts";
import { standInForTable } from "./tables/tables.ts";

/**
 * If the text ends inside a table with a secret column, or inside a secret value, a few lines that stand in for it:
 * `redact(lines + "\n" + later)` then masks the rest. They hold no secret. Otherwise the result is empty.
 */
export function tableLeftOpen(output: string): string {
  const text = output.endsWith("\n") ? output.slice(0, -1) : output;
  const names = findSecretNames(text);
  const value = standInForOpenKey(text) || standInForElement(text, names) || standInForAssignment(text, names);
  return [standInForTable(text, names), standInForLabels(text, names), value].filter(Boolean).join("\n");
}
