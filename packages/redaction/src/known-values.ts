import { MAX_PASSES, mergeSpans } from "./mask.ts";
import { REDACTED, type Span } from "./text.ts";
import { skipBlanks, ValueIndex } from "./value-index.ts";

/** Masking a shorter value inside a longer word would garble the text and give the value away. */
const SHORTEST_ANYWHERE = 8;
// A dot or hyphen inside a name or an address, such as admin-pc or 192.0.2.1, does not end a word.
const WORD_BEFORE = /[\p{L}\p{N}_][.-]?$/u;
const WORD_AFTER = /^[.-]?[\p{L}\p{N}_]/u;
const JOINER = /^[.-]?$/;
const SPACE = 32;
const NEWLINE = 10;

const NO_MATCH = -1;
/** The text ends in the middle of the value. */
const CUT_SHORT = -2;

/** Where `value` ends if it stands at `start`. It may be folded anywhere, and a fold may replace its spaces. */
function matchFolded(text: string, start: number, value: string): number {
  let at = start;
  for (let index = 0; index < value.length; index++, at++) {
    const code = text.charCodeAt(at);
    if (code <= SPACE) {
      const next = skipBlanks(text, at);
      if (next === text.length) return CUT_SHORT;
      const spaced = value.charCodeAt(index) <= SPACE;
      if (!spaced && code !== NEWLINE && !text.slice(at, next).includes("\n")) return NO_MATCH;
      at = next;
      index = skipBlanks(value, index);
    }
    if (text.charCodeAt(at) !== value.charCodeAt(index)) return at < text.length ? NO_MATCH : CUT_SHORT;
  }
  return at;
}

/** Without the spaces and control characters around it. */
function trimmed(secret: string): string {
  let end = secret.length;
  while (secret.charCodeAt(end - 1) <= SPACE) end--;
  return secret.slice(skipBlanks(secret, 0), end).trim();
}

function isInPlaceholder(text: string, start: number, end: number): boolean {
  return text.slice(Math.max(0, end - REDACTED.length), start + REDACTED.length).includes(REDACTED);
}

function isInWord(text: string, start: number, end: number): boolean {
  return WORD_BEFORE.test(text.slice(Math.max(0, start - 2), start)) || WORD_AFTER.test(text.slice(end, end + 2));
}

/** A growing set of values to mask wherever they appear. Thousands cost about as much for each text as one does. */
export class KnownSecrets {
  readonly #values = new Set<string>();
  readonly #index = new ValueIndex();

  constructor(values: Iterable<string> = []) {
    for (const value of values) this.add(value);
  }

  /** An empty value is ignored. */
  add(value: string): void {
    const core = trimmed(value);
    if (!core || this.#values.has(value)) return;
    this.#values.add(value);
    this.#index.add(core);
  }

  values(): Iterable<string> {
    return this.#values.values();
  }

  /** Where the values stand in the text. */
  findIn(text: string): Span[] {
    const spans: Span[] = [];
    this.#index.search(text, (start, value) => {
      const end = matchFolded(text, start, value);
      if (end < 0 || isInPlaceholder(text, start, end)) return;
      if (value.length >= SHORTEST_ANYWHERE || !isInWord(text, start, end)) spans.push({ start, end });
    });
    return spans;
  }
}

/** Overwrites the spans with a character that ends a word, as a placeholder does, and moves nothing. */
function blankOut(text: string, spans: readonly Span[]): string {
  let blanked = "";
  for (const { start, end } of mergeSpans(spans)) {
    blanked += text.slice(blanked.length, start) + "\ufffc".repeat(end - start);
  }
  return blanked + text.slice(blanked.length);
}

/** Adds the short values that become whole words once the secrets next to them are masked. */
export function withUncoveredValues(text: string, found: readonly Span[], secrets: KnownSecrets): Span[] {
  let spans = [...found];
  for (let pass = 1; pass < MAX_PASSES && spans.length > 0; pass++) {
    const uncovered = secrets.findIn(blankOut(text, spans));
    if (uncovered.length === 0) break;
    spans = spans.concat(uncovered);
  }
  return spans;
}

/**
 * From where more text could still change what `findIn` finds: the start of a value that is cut short, or of a
 * short one that touches what is undecided. `from` is where the text is undecided for other reasons.
 */
export function valuesUndecidedFrom(text: string, from: number, secrets: KnownSecrets): number {
  const shortValues: Span[] = [];
  let undecided = from;
  for (const secret of secrets.values()) {
    const value = trimmed(secret);
    const initial = value.charAt(0);
    for (let start = text.indexOf(initial); start >= 0 && start < undecided; start = text.indexOf(initial, start + 1)) {
      const end = matchFolded(text, start, value);
      if (end === CUT_SHORT) undecided = start;
      else if (end !== NO_MATCH && value.length < SHORTEST_ANYWHERE) shortValues.push({ start, end });
    }
  }
  for (const { start, end } of shortValues.sort((a, b) => b.end - a.end)) {
    if (start < undecided && JOINER.test(text.slice(end, undecided))) undecided = start;
  }
  return undecided;
}
