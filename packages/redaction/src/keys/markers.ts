import { anyOf, sequence } from "../patterns.ts";
import type { Span } from "../text.ts";

/** No rule looks further ahead than this. A 16384-bit RSA key has about 12,600 characters. */
export const LONGEST_KEY = 20_000;

/** The text that begins or ends a key or a certificate. */
export interface Marker extends Span {
  kind: "private-begin" | "private-end" | "public";
}

const OPENING_DASHES = /---- ?|-----/;
const TITLE = /[A-Z0-9 ]{1,40}/;
const CLOSING_DASHES = /-----| ?----/;
/** `-----BEGIN RSA PRIVATE KEY-----`, `---- END SSH2 PUBLIC KEY ----` */
const PEM_MARKER = sequence(OPENING_DASHES, anyOf("BEGIN ", "END "), TITLE, CLOSING_DASHES);
const PUTTY_BEGIN = /Private-Lines: \d+/;
const PUTTY_END = "Private-MAC:";
const MARKER = new RegExp(anyOf(PEM_MARKER, PUTTY_BEGIN, PUTTY_END), "gi");
const BEGINS = /^[- ]*BEGIN |^Private-Lines/i;

/** `--`, `-----END RSA PRI` */
const START_OF_PEM_MARKER = anyOf(/-+/, /-{4,}[A-Z0-9 ]+-*/);
/** `Priv`, `Private-M` */
const START_OF_PUTTY_END = anyOf(...Array.from(PUTTY_END, (_letter, index) => PUTTY_END.slice(0, index + 1)));
const START_OF_MARKER = new RegExp(sequence(anyOf(START_OF_PEM_MARKER, START_OF_PUTTY_END), /$/), "i");
export const LONGEST_MARKER = 64;

function kindOf(marker: string): Marker["kind"] {
  if (!/private/i.test(marker)) return "public";
  return BEGINS.test(marker) ? "private-begin" : "private-end";
}

export function findMarkers(text: string): Marker[] {
  return Array.from(text.matchAll(MARKER), ({ 0: marker, index }) => ({
    start: index,
    end: index + marker.length,
    kind: kindOf(marker),
  }));
}

/** Cuts off an end that more text could turn into a marker. */
export function withoutUnfinishedMarker(text: string): string {
  const unfinished = START_OF_MARKER.exec(text.slice(-LONGEST_MARKER))?.[0] ?? "";
  return text.slice(0, text.length - unfinished.length);
}
