// Texts in which placeholders stand for parts of a value.
import { PLACEHOLDER } from "../tree/tree.ts";

/** What each placeholder stands for, with the text between them found as early as it can be. */
function partsBehind(visible: string[], value: string): string[] | undefined {
  const [first = "", ...middle] = visible;
  const last = middle.pop();
  if (last === undefined) return first === value ? [] : undefined;
  const end = value.length - last.length;
  if (!value.startsWith(first) || !value.endsWith(last)) return undefined;
  const parts: string[] = [];
  let at = first.length;
  for (const text of middle) {
    const found = value.indexOf(text, at + 1);
    if (found < 0) return undefined;
    parts.push(value.slice(at, found));
    at = found + text.length;
  }
  return at < end ? [...parts, value.slice(at, end)] : undefined;
}

/** Whether `masked` is the value, or the value with parts hidden. */
export function fitsMasked(masked: string, value: string): boolean {
  return partsBehind(masked.split(PLACEHOLDER), value) !== undefined;
}

function reversed(text: string): string {
  return text.split("").reverse().join("");
}

/** Undefined unless there is one way to tell. */
function hiddenParts(masked: string, value: string): string[] | undefined {
  const visible = masked.split(PLACEHOLDER);
  const parts = partsBehind(visible, value);
  const fromEnd = partsBehind(visible.map(reversed).reverse(), reversed(value))?.reverse();
  return parts?.every((part, at) => part.length === fromEnd?.[at]?.length) ? parts : undefined;
}

/**
 * What an edited text with placeholders means, where an export shows `value` as `exported`. Undefined if that cannot be
 * told, or if `show` would no longer hide what was hidden.
 */
export function unmask(
  edited: string,
  exported: string,
  value: string,
  show: (text: string) => string,
): string | undefined {
  const [visible, wasVisible] = [edited.split(PLACEHOLDER), exported.split(PLACEHOLDER)];
  const hasAsMany = visible.length === wasVisible.length;
  // Less visible text around the same placeholders is a deletion, although it fits.
  const isShortened = hasAsMany && visible.join("").length < wasVisible.join("").length;
  if (edited === PLACEHOLDER || (fitsMasked(edited, value) && !isShortened)) return value;
  const parts = hasAsMany ? hiddenParts(exported, value) : undefined;
  if (!parts) return undefined;
  const restored = visible.map((text, at) => text + (parts[at] ?? "")).join("");
  const shown = show(restored);
  return parts.some((part) => part !== PLACEHOLDER && shown.includes(part) && !edited.includes(part))
    ? undefined
    : restored;
}
