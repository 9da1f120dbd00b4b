const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Controls, format characters (bidi, zero width, tags), line separators and unpaired surrogates. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

function escaped(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length <= 2 ? `\\x${hex.padStart(2, "0")}` : `\\u{${hex}}`);
}

/** Makes `text` one harmless line: what a terminal would act on, reorder or hide is spelled as an escape. */
export function visible(text: string): string {
  return text.replace(HIDDEN, escaped);
}
