/** Names come from a device, and a sentence that holds them must stay one line of plain text. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ");
}

/** A word that a user typed, for a message. A command may have landed there, so nothing after `=` is repeated. */
export function quoted(typed: string): string {
  return `"${oneLine(typed.replace(/=.*/s, "=…").slice(0, 60))}"`;
}

export function sentence(clause: string): string {
  return `${oneLine(clause)}.`;
}

/** The first few items, and a count of the rest. */
export function someOf(items: readonly string[], most = 6, separator = ", "): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
