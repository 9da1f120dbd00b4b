import { REDACTED, type Span } from "../text.ts";
import { findBodyAfterBegin } from "./after-begin.ts";
import { findLongRun, isKeyFragment } from "./base64.ts";
import { findBodyBeforeEnd, startOfTrailingBase64 } from "./before-end.ts";
import { findMarkers, LONGEST_KEY, LONGEST_MARKER, type Marker } from "./markers.ts";
import { findUnmarkedBodies } from "./unmarked.ts";

const BEGIN_LINE = "-----BEGIN PRIVATE KEY-----";

/** Applies a rule to a part of the text. */
function findIn(text: string, { start, end }: Span, find: (part: string) => Span[]): Span[] {
  return find(text.slice(start, end)).map((span) => ({ start: start + span.start, end: start + span.end }));
}

/** What is secret between two neighbouring markers. At either end of the text, one of them is missing. */
function findBetween(text: string, first: Marker | undefined, second: Marker | undefined): Span[] {
  const start = first?.end ?? 0;
  const end = second?.start ?? text.length;
  const begins = first?.kind === "private-begin";
  const ends = second?.kind === "private-end";
  const block = begins && ends && end - start <= LONGEST_KEY ? text.slice(start, end) : "";
  // Masking shortens a text, so markers around a placeholder may have stood too far apart to be a pair.
  if (block.trim() && !block.includes(REDACTED)) return [{ start, end }];
  return [
    ...(begins ? findIn(text, { start, end }, findBodyAfterBegin) : []),
    ...(ends ? findIn(text, { start: Math.max(start, end - LONGEST_KEY), end }, findBodyBeforeEnd) : []),
  ];
}

/** The markers in a text that may hold a private key. One word is much quicker to look for than a marker. */
function markersIfPrivate(text: string): Marker[] {
  return /private/i.test(text) ? findMarkers(text) : [];
}

/**
 * The bodies of PEM, OpenSSH and PuTTY private keys, also when either marker is missing, or both. Base64 with no marker
 * is left alone if it is longer than `longestUnmarked`.
 */
export function findPrivateKeys(text: string, longestUnmarked = Number.POSITIVE_INFINITY): Span[] {
  const markers = markersIfPrivate(text);
  const unmarked = findUnmarkedBodies(text, longestUnmarked);
  if (markers.length === 0) return unmarked;
  return [undefined, ...markers].flatMap((marker, index) => findBetween(text, marker, markers[index])).concat(unmarked);
}

/** A BEGIN line, if the text ends inside a private key. */
export function standInForOpenKey(text: string): string {
  return markersIfPrivate(text).at(-1)?.kind === "private-begin" ? BEGIN_LINE : "";
}

/** From where more text could still change what `findPrivateKeys` finds. */
export function keysUndecidedFrom(text: string): number {
  const marker = (text.includes("----") ? findMarkers(text) : markersIfPrivate(text)).at(-1);
  const start = marker?.end ?? 0;
  const awaitsEnd = marker?.kind === "private-begin" && text.length - start <= LONGEST_KEY + LONGEST_MARKER;
  return awaitsEnd ? start : start + startOfTrailingBase64(text.slice(start));
}

/** Whether no key can reach across this line, so that what stands above it says nothing about what comes later. */
export function keysStopAt(text: string, { start, end }: Span): boolean {
  const line = text.slice(start, end).trim();
  return findLongRun(line) < 0 && !isKeyFragment(line) && !standInForOpenKey(text.slice(0, start));
}

/**
 * A short text to put in place of everything before `cut`, so that a key that began there and has not ended is still
 * found in the rest. `keys` is what `findPrivateKeys` found in the whole.
 */
export function standInFor(text: string, cut: number, keys: readonly Span[]): string {
  const marker = markersIfPrivate(text.slice(0, cut + LONGEST_MARKER)).findLast(({ start }) => start < cut);
  if (marker?.kind !== "private-begin") return "";
  const at = Math.max(cut, marker.end);
  const isInBody = keys.some(({ start, end }) => start <= at && at <= end);
  return isInBody ? BEGIN_LINE : `${BEGIN_LINE}\n...\n`;
}
