export const REDACTED = "[REDACTED]";
/** `fw1:/> `, `fw1:/AdminUsers>` */
export const PROMPT = /^[\w.()+-]{1,80}:\/[^>]{0,200}>(?: |$)/;

/** A stretch of the original text, which may cover several lines. */
export interface Span {
  start: number;
  end: number;
  /** Pad the placeholder to the span's width, so that later columns stay in place. */
  padded?: boolean;
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

export function lineEnd(text: string, at: number): number {
  const newline = text.indexOf("\n", at);
  return newline < 0 ? text.length : newline;
}

/** The line after the one that ends at `end`; empty if there is none. */
export function lineAfter(text: string, end: number): string {
  return text.slice(end + 1, lineEnd(text, end + 1));
}

/** The line before the one that starts at `start`; empty if there is none. */
export function lineBefore(text: string, start: number): string {
  return start === 0 ? "" : text.slice(lineStart(text, start - 1), start - 1);
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Keeps only the shape of a text. */
export function crossOut(text: string): string {
  return text.replace(/\S/g, "x");
}
