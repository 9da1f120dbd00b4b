import { indentOf, REDACTED, type Span } from "./text.ts";

/**
 * A placeholder can make a new word boundary and so reveal another secret, so the rules are applied repeatedly.
 * Ordinary text needs one pass. The limit keeps crafted text linear.
 */
export const MAX_PASSES = 8;

/** Sorts the spans and joins those that overlap. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) {
      last.end = Math.max(last.end, span.end);
      last.padded ||= span.padded === true;
    } else merged.push({ ...span });
  }
  return merged;
}

function maskLine(line: string): string {
  if (!line.trim()) return line;
  return line.slice(0, indentOf(line)) + REDACTED + (line.endsWith("\r") ? "\r" : "");
}

/** One placeholder for each line of the secret, at that line's indentation. */
function placeholderFor(secret: string): string {
  return secret.includes("\n") ? secret.split("\n").map(maskLine).join("\n") : REDACTED;
}

export function maskSpans(text: string, spans: readonly Span[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, padded } of mergeSpans(spans)) {
    const secret = text.slice(start, end);
    if (secret === "" || secret === REDACTED) continue;
    result += text.slice(copied, start) + placeholderFor(secret).padEnd(padded ? secret.length : 0);
    copied = end;
  }
  return result + text.slice(copied);
}
