import { anyOf, notBefore, sequence } from "../patterns.ts";
import { indentOf, lineAfter, lineBefore, lineEnd, type Span } from "../text.ts";
import { BASE64_WORD, hasBothCases, isKeyFragment, PLAIN_WORD, START_OF_PATH } from "./base64.ts";

const INDENT = /^[ \t]*/;
/** A remote terminal adds a CR, even to a file that has one already. */
const LINE_END = /\r{0,2}$/;
const SHORTEST_FULL_LINE = 60;
const FULL_BASE64 = `[A-Za-z0-9+/]{${SHORTEST_FULL_LINE}}[A-Za-z0-9+/]*=*`;
const FULL_LINE = new RegExp(sequence(INDENT, FULL_BASE64, LINE_END));
const PATH = new RegExp(sequence(INDENT, START_OF_PATH));

/** `x4DLv3B`, but not `activate` */
const SHORT_LINE = sequence(notBefore(PLAIN_WORD, LINE_END), BASE64_WORD, LINE_END);
/** `ab== Type=Local` */
const PADDED_BEFORE_MORE_TEXT = /[A-Za-z0-9+/]+={1,2}(?=["< ])/;
const LAST_LINE = new RegExp(sequence(INDENT, anyOf(SHORT_LINE, PADDED_BEFORE_MORE_TEXT)));

/** `CertificateData=`, `Public Key:`, `Public-Lines: 6` */
const PUBLIC_LABEL = sequence(anyOf("CertificateData", /Public[ -]?Key/, /Public[ -]?Lines/), / *[:=>]/);
/** `ssh-ed25519 AAAAC3Nz` */
const SSH_PUBLIC_KEY = sequence(anyOf("ssh", "ecdsa"), /-\S{1,40} AAAA/);
const PUBLIC_ABOVE = new RegExp(anyOf(/--- ?BEGIN /, PUBLIC_LABEL, SSH_PUBLIC_KEY), "i");
/** `-----END CERTIFICATE-----` */
const PUBLIC_BELOW = /^[ \t]*-{4,} ?END (?![A-Z0-9 ]*PRIVATE)/;

function isMarkedPublic(above: string, below: string): boolean {
  return (PUBLIC_ABOVE.test(above) && !/private/i.test(above)) || PUBLIC_BELOW.test(below);
}

/** Lines of base64 that nothing marks as public. Late output may hold the middle of a key, with neither marker. */
export function findUnmarkedBodies(text: string, longest: number): Span[] {
  const spans: Span[] = [];
  for (let index = 0, end = 0; index < text.length; index = lineEnd(text, end) + 1) {
    end = lineEnd(text, index);
    // Most lines are told apart by their length or by a space, which is quicker than the pattern.
    const line = end - index < SHORTEST_FULL_LINE ? "" : text.slice(index, end);
    if (!line || line.trim().includes(" ") || !FULL_LINE.test(line) || !hasBothCases(line) || PATH.test(line)) continue;
    while (FULL_LINE.test(lineAfter(text, end))) end = lineEnd(text, end + 1);
    if (end - index > longest) continue;
    const above = lineBefore(text, index);
    const lastLine = LAST_LINE.exec(lineAfter(text, end))?.[0];
    if (lastLine) end += 1 + lastLine.length;
    if (isMarkedPublic(above, lineAfter(text, end))) continue;
    const start = isKeyFragment(above.trim()) ? index - 1 - above.trimStart().length : index + indentOf(line);
    spans.push({ start, end });
  }
  return spans;
}
