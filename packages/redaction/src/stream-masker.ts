import { LONGEST_KEY } from "./keys/markers.ts";
import { findPrivateKeys, keysStopAt, keysUndecidedFrom, standInFor } from "./keys/private-keys.ts";
import { KnownSecrets, valuesUndecidedFrom, withUncoveredValues } from "./known-values.ts";
import { maskSpans, mergeSpans } from "./mask.ts";
import { lineStart, type Span } from "./text.ts";

/** The most that is held back, and the most released text that is kept to look back at. It covers a whole key. */
const REACH = LONGEST_KEY + 4000;

function splitsCharacter(text: string, at: number): boolean {
  return /[\ud800-\udbff]/.test(text.charAt(at - 1));
}

/** How much of the text can be released, because no later chunk can change what is secret in it. */
function decidedLength(text: string, found: readonly Span[], secrets: KnownSecrets): number {
  const whole = splitsCharacter(text, text.length) ? text.length - 1 : text.length;
  const undecided = valuesUndecidedFrom(text, Math.min(whole, keysUndecidedFrom(text)), secrets);
  // A secret is released in one piece, so that it gets one placeholder.
  const straddling = mergeSpans(found).find(({ start, end }) => start < undecided && undecided < end);
  const length = Math.max(straddling?.start ?? undecided, text.length - REACH);
  return splitsCharacter(text, length) ? length - 1 : length;
}

/** Where the last whole line before `to` starts, if no rule will ever look back past that line, and otherwise 0. */
function quietFrom(text: string, to: number, found: readonly Span[]): number {
  const end = lineStart(text, to);
  if (end === 0) return 0;
  const start = lineStart(text, end - 1);
  const isQuiet = !found.some((span) => span.end > start && span.start < end) && keysStopAt(text, { start, end });
  return isQuiet ? start : 0;
}

/** The parts of the spans that lie between two positions, counted from the first. */
function clip(spans: readonly Span[], from: number, to: number): Span[] {
  return spans
    .filter(({ start, end }) => start < to && end > from)
    .map(({ start, end }) => ({ start: Math.max(start, from) - from, end: Math.min(end, to) - from }));
}

/**
 * Masks private keys and known secrets in one stream, however it is cut into chunks, by applying the rules of `redact`
 * to a sliding window. It ignores property names, which would garble the configuration files that people read on servers.
 */
export class StreamMasker {
  readonly #secrets: KnownSecrets;
  /** The latest text that was released, as it was before masking. */
  #released = "";
  #held = "";

  constructor(secrets: readonly string[]) {
    this.#secrets = new KnownSecrets(secrets);
  }

  /** Returns the text that is now known to be safe. */
  push(chunk: string, isLast = false): string {
    const text = this.#released + this.#held + chunk;
    // Base64 that is longer than any key is an encoded file, which people do fetch from servers.
    const keys = findPrivateKeys(text, LONGEST_KEY);
    const found = withUncoveredValues(text, keys.concat(this.#secrets.findIn(text)), this.#secrets);
    const from = this.#released.length;
    const to = isLast ? text.length : Math.max(from, decidedLength(text, found, this.#secrets));

    const keptFrom = Math.max(0, to - REACH, quietFrom(text, to, found));
    this.#released = standInFor(text, keptFrom, keys) + text.slice(keptFrom, to);
    this.#held = text.slice(to);
    return maskSpans(text.slice(from, to), clip(found, from, to));
  }
}
