import { SHORTEST_ANYWHERE } from "./known-values.ts";
import { REDACTED } from "./text.ts";

/** Of a line that has not ended. Longer than a key's marker, and than any password that ssh can carry. */
const MAX_HELD_LENGTH = 1024;

const BASE64 = "[A-Za-z0-9+/=]";
const marker = (edge: string): string => `---- ?-?${edge} [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?`;
const BEGIN = `(?:${marker("BEGIN")}|Private-Lines: \\d)`;
const END = `(?:${marker("END")}|Private-MAC:)`;
/** From a BEGIN marker for as far as a key can reach, or bare base64 lines, which an END marker shows to be a key. */
const KEY_CANDIDATE = new RegExp(
  `(?:(?<begin>${BEGIN})(?:(?!${BEGIN}|${END})[^]){0,16384}|^(?:${BASE64}{60,76}\\r?\\n){1,300}(?:${BASE64}{1,76}\\r?\\n)?)(?<end>${END})?`,
  "gm",
);
/** A full line of a key, and more of it that was joined on with spaces or with the \n of JSON. */
const KEY_TEXT = new RegExp(`(?<!\\\\)${BASE64}{40,}(?:(?:(?:\\\\+[rn])+| )${BASE64}+)*`, "g");
const LAST_WORD = new RegExp(`(?<!${BASE64})${BASE64}+(?=\\r?$)`);

/** Leaves line numbers, file names and whatever follows a lone marker as they are. */
function maskKey({ 0: text, groups }: RegExpExecArray): string {
  if (!groups?.begin && !groups?.end) return text;
  let afterFullLine = false;
  const maskLine = (line: string): string => {
    const masked = line.replace(KEY_TEXT, (run) => (/[A-Z]/.test(run) && /[a-z]/.test(run) ? REDACTED : run));
    const isShortLastLine = afterFullLine && masked === line && !/---|Private-MAC/.test(line);
    afterFullLine = masked !== line;
    return isShortLastLine ? line.replace(LAST_WORD, REDACTED) : masked;
  };
  return text.split("\n").map(maskLine).join("\n");
}

function secretPattern(secrets: string[]): RegExp {
  const alternatives = secrets
    .toSorted((a, b) => b.length - a.length)
    .map((secret) => {
      const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      return secret.length < SHORTEST_ANYWHERE ? `(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])` : literal;
    });
  return new RegExp(alternatives.join("|") || "(?!)", "gu");
}

/** Replaces a pattern in streamed text. It holds back an unfinished line, and a match that might still grow. */
class StreamReplacer {
  readonly #pattern: RegExp;
  readonly #replace: (match: RegExpExecArray) => string;
  /** The last character released, for the pattern to look behind at, followed by what is held. */
  #held = "\n";

  constructor(pattern: RegExp, replace: (match: RegExpExecArray) => string) {
    this.#pattern = pattern;
    this.#replace = replace;
  }

  push(chunk: string, isLast: boolean): string {
    const text = this.#held + chunk;
    const lineStart = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    let settled = isLast ? text.length : Math.max(lineStart, text.length - MAX_HELD_LENGTH);
    if ((text.codePointAt(settled - 1) ?? 0) > 0xffff) settled--;
    let released = "";
    let from = 1;
    this.#pattern.lastIndex = from;
    for (const match of text.matchAll(this.#pattern)) {
      const end = match.index + match[0].length;
      if (!isLast && end >= settled) {
        settled = Math.min(settled, match.index);
        break;
      }
      released += text.slice(from, match.index) + this.#replace(match);
      from = end;
    }
    settled = Math.max(settled, from);
    this.#held = text.slice(settled - 1);
    return released + text.slice(from, settled);
  }
}

/**
 * Masks private keys and known secrets in one stream, however it is cut into chunks. Unlike `redact` it needs no whole
 * text, and it ignores property names, which would garble the configuration files that people read on servers.
 */
export class StreamMasker {
  readonly #keys = new StreamReplacer(KEY_CANDIDATE, maskKey);
  readonly #secrets: StreamReplacer;

  constructor(secrets: string[]) {
    this.#secrets = new StreamReplacer(secretPattern(secrets), () => REDACTED);
  }

  /** Returns the text that is now known to be safe. */
  push(chunk: string, isLast = false): string {
    return this.#secrets.push(this.#keys.push(chunk, isLast), isLast);
  }
}
