import { enclosingEnd, isExplained, isHarmless } from "./exemptions.ts";
import { findSecretNames, type SecretName } from "./names.ts";
import { anyOf, matchAt, matchesAt, notBefore, sequence } from "./patterns.ts";
import { lineEnd, lineStart, REDACTED, type Span } from "./text.ts";
import { COMMAND_LINE, followWrap, isUsualMargin, NARROWEST_WRAP } from "./wraps.ts";

const EQUALS = new RegExp(
  anyOf(
    /=(?:\n(?="))?/, // `Password=`, perhaps wrapped before its opening quote
    /[ \t]{1,40}=>?[ \t]{0,40}/, // `password = `, `password => `
  ),
  "y",
);
const AFTER_OPTION = /(?<= -[\w-]{1,64})/;
/** `abc1`, but not `-n1`, `<key1>` or `Index=1` */
const WORD_WITH_DIGIT = sequence(notBefore(/[-<[]/), /[^\s=]{0,64}\d[^\s=]{0,64}(?!\S)/);
/** `Index=1`, `Comments=` or `-force`, but not the base64 `YWJj1=` */
const NEXT_ARGUMENT = anyOf(
  /[A-Za-z][\w.[\]]{0,80}=[^=\s]/,
  /[A-Z][a-z]{2,80}=|[A-Z][A-Za-z]{1,80}=(?!\S)/,
  /--?[A-Za-z][\w-]{0,80}(?![^\s=])/,
);
/** The spaces before a word that is no argument of its own. */
const SPACE_BEFORE_WORD = new RegExp(sequence(/[ \t]{1,80}(?=\S)/, notBefore(NEXT_ARGUMENT)), "y");
const SPACE_BEFORE_VALUE = new RegExp(
  anyOf(
    sequence("=", SPACE_BEFORE_WORD), // `Password= abc`
    // In `-password abc1`, only a quote or a digit tells a value from the next word of a sentence.
    sequence(AFTER_OPTION, " ", `(?=${anyOf(/["']/, WORD_WITH_DIGIT)})`),
  ),
  "y",
);
const EDITING_VERB = /\b(?:add|set) /i;
/** How far into a line its verb may stand, after a prompt or a program's own arguments. */
const VERB_REACH = 200;
/** `": ` in `{"password": "abc"}` */
const JSON_COLON = /\\?["'][ \t]{0,40}:\s{0,40}/y;
/** The quote is escaped where JSON stands inside another quoted value. */
const OPENING_QUOTE = /\\?"|'/y;
/** `abc` in `?token=abc&b=2` */
const QUERY_VALUE = /[^\s&"<]*/y;
/** `1234` in `{"pin": 1234}` */
const JSON_SCALAR = new RegExp(sequence(notBefore(anyOf(/null\b/, /true\b/, /false\b/, /[{[]/)), /[^\s,}]*/), "y");
/** `<hex key>` */
const BRACKETED = /<[\w -]{1,60}>(?![^\s\].,;)])/y;
/** What does not normally follow a closing quote, such as the `c` in `"a b"c`. */
const GLUED_TEXT = /[^\s,;/>)\]}"'.?&<]/y;

/** A line that starts like this is not the wrapped end of a value. */
const START_OF_OTHER_TEXT = new RegExp(
  `^${anyOf(
    /-?[A-Za-z]\w*=[^=\s]/, // Index=1
    /-[a-z]+(?: |$)/, // -force
    /\w+:(?: |$)/, // Error:
    /# \S/, // # tunnels
    /\S*:\/\S*>/, // fw1:/>
    /<\/?\w+[ >]/, // <Name>
  )}`,
);
/** One word, and then nothing, an option, a property or one more word: `def Index=1` */
const REST_OF_COMMAND = new RegExp(sequence(/^\S+/, anyOf(/$/, / +-[a-z]/, / +\w+=/, / +\w+$/)), "i");
/** `cii` in `PSKAs⏎cii=abc` */
const SPLIT_NAME = /\n\w{0,24}(?==)/g;

/** The position of the first unescaped `quote`, or -1. Unlike a command, the text may be JSON or XML, or be wrapped. */
function findQuote(text: string, from: number, quote: string): number {
  for (let at = from; at < text.length; at++) {
    if (text.startsWith(quote, at)) return at;
    // A hard wrap may part a backslash from what it escapes.
    if (text[at] === "\\") at += text[at + 1] === "\n" ? 2 : 1;
  }
  return -1;
}

/** How much of a line is the wrapped end of an unquoted value. */
function wrappedWord(line: string): number {
  return REST_OF_COMMAND.test(line) && !START_OF_OTHER_TEXT.test(line) ? bareEnd(line, 0) : 0;
}

/** Where an unquoted value ends. A space that is escaped, or inside quotes, does not end it. */
function bareEnd(text: string, start: number): number {
  let at = start;
  for (; at < text.length && text.charCodeAt(at) > 32; at++) {
    if (text[at] === "\\" && text[at + 1] !== "\n") at++;
    else if (text[at] === '"') {
      // A quote at the end of the word belongs to the sentence, as in `Error: "Password=abc" is too short`.
      if (!/\S/.test(text.charAt(at + 1))) break;
      const close = findQuote(text, at + 1, '"');
      if (close > 0 && text[close - 1] !== "=" && !text.slice(at, close).includes("\n")) at = close;
    }
  }
  return Math.min(at, text.length);
}

/** `covered` is where the previous value ended. Text before it is not read twice, which keeps the time linear. */
function quotedValue(text: string, start: number, quote: string, covered: number): Span {
  const close = findQuote(text, start, quote);
  const after = close + quote.length;
  const glued = matchesAt(GLUED_TEXT, text, after);
  if (close >= 0 && !text.slice(start, close).includes("\n")) {
    return glued && after > covered
      ? { start: start - quote.length, end: bareEnd(text, after) }
      : { start, end: close };
  }
  // A quote on a later line closes this value, unless it opens another one or a new command starts before it.
  if (close >= 0 && !glued && !COMMAND_LINE.test(text.slice(lineEnd(text, start), close))) return { start, end: close };
  const end = lineEnd(text, start);
  return { start, end: end < covered ? end : followWrap(text, { start, end }, (line) => line.length) };
}

/** Where an unquoted passphrase ends, given the end of one of its words. Outside a command, a wide gap ends it. */
function phraseEnd(text: string, wordEnd: number, inCommand: boolean): number {
  for (let end = wordEnd; ; ) {
    const gap = matchAt(SPACE_BEFORE_WORD, text, end);
    if (gap === undefined || (gap !== " " && !inCommand)) return end;
    const next = bareEnd(text, end + gap.length);
    if (next === end + gap.length) return end;
    end = next;
  }
}

/** How much of a line is the wrapped end of an unquoted passphrase. */
function wrappedPhrase(line: string): number {
  return START_OF_OTHER_TEXT.test(line) ? 0 : phraseEnd(line, bareEnd(line, 0), true);
}

/** Returns a test of whether a position is on a line that adds or sets something. Ask in rising order. */
function trackCommands(text: string): (at: number) => boolean {
  let end = -1;
  let isCommand = false;
  return (at: number): boolean => {
    if (at > end) {
      const start = lineStart(text, at);
      end = lineEnd(text, at);
      isCommand = EDITING_VERB.test(text.slice(start, Math.min(end, start + VERB_REACH)));
    }
    return isCommand;
  };
}

function bareValue(text: string, start: number, name: SecretName, inCommand: boolean): Span {
  const bracketed = matchAt(BRACKETED, text, start);
  if (bracketed && isHarmless(name, bracketed)) return { start, end: start };
  const reach = text.slice(0, enclosingEnd(text, name));
  let end = name.inQuery ? start + (matchAt(QUERY_VALUE, reach, start)?.length ?? 0) : bareEnd(reach, start);
  const word = text.slice(start, end);
  if (word && isHarmless(name, word)) return { start, end };
  // In a shell's `PASSWORD=abc run`, the next word is a program.
  const isVariable = !inCommand && !/[a-z]/.test(text.slice(name.start, name.end));
  if (word && word !== REDACTED && !name.inQuery && !isVariable) end = phraseEnd(reach, end, inCommand);
  const isCut = inCommand && text[end] === "\n" && isUsualMargin(end - lineStart(text, end));
  return { start, end: followWrap(text, { start, end }, isCut ? wrappedPhrase : wrappedWord) };
}

function jsonScalar(text: string, start: number): Span {
  return { start, end: start + (matchAt(JSON_SCALAR, text, start)?.length ?? 0) };
}

/** Values in `Name=value`, `-option=value`, query parameters, XML attributes and JSON members, without their quotes. */
export function findAssignments(text: string, names: SecretName[]): Span[] {
  const spans: Span[] = [];
  const isInCommand = trackCommands(text);
  let covered = 0;
  for (const name of names) {
    const equals = matchAt(SPACE_BEFORE_VALUE, text, name.end) ?? matchAt(EQUALS, text, name.end);
    const separator = equals ?? matchAt(JSON_COLON, text, name.end);
    if (separator === undefined) continue;
    const start = name.end + separator.length;
    const quote = matchAt(OPENING_QUOTE, text, start);
    // Inside the previous value, a quoted one is still read, in case the previous one lacked its closing quote.
    if (!quote && (start < covered || (!equals && isExplained(text, name, start)))) continue;
    let value: Span;
    if (quote) value = quotedValue(text, start + quote.length, quote, covered);
    else value = equals ? bareValue(text, start, name, isInCommand(name.start)) : jsonScalar(text, start);
    covered = Math.max(covered, value.end);
    if (!isHarmless(name, text.slice(value.start, value.end))) spans.push(value);
  }
  return spans;
}

/** An assignment in place of one that ends the text and may go on: its quote is open, or its line may be wrapped. */
export function standInForAssignment(text: string, names: SecretName[]): string {
  const value = findAssignments(text, names).findLast(({ end }) => end === text.length);
  if (!value) return "";
  const quote = /["']/.exec(text.charAt(value.start - 1))?.[0] ?? "";
  const width = text.length - lineStart(text, text.length);
  return quote || width >= NARROWEST_WRAP ? `set key=${quote}x`.padEnd(width, "x") : "";
}

/** Names that a hard wrap has cut in two, or cut off from their `=`. */
export function findSplitNames(text: string): SecretName[] {
  const names: SecretName[] = [];
  for (const { 0: tail, index } of text.matchAll(SPLIT_NAME)) {
    if (index - lineStart(text, index) < NARROWEST_WRAP) continue;
    const joined = `${text.slice(index - NARROWEST_WRAP, index)}${tail.slice(1)}=`;
    const name = findSecretNames(joined).find(({ end }) => end === joined.length - 1);
    if (name) names.push({ ...name, start: index, end: index + tail.length });
  }
  return names;
}
