import { isHarmless, type SecretName } from "./names.ts";
import { indentOf, lineAfter, lineBefore, lineEnd, lineStart, matchAt, REDACTED, type Span } from "./text.ts";

const MARKER = /(?:---- ?|-----)(BEGIN|END) [A-Z0-9 ]{1,40}(?:-----| ?----)|Private-(Lines): \d+|Private-MAC:/gi;
const BODY_LINE = /^[ \t-]*(?:[A-Za-z0-9+/]+=*|=+|(?:Proc-Type|DEK-Info):.*)$/;
const BODY_RUN = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40}[A-Za-z0-9+/=]*/g;

/** The body of a block that lacks one marker: the base64 lines next to the other, and full ones anywhere in reach. */
function addLooseBody(text: string, reach: Span, side: "after" | "before", spans: Span[]): void {
  const region = text.slice(reach.start, reach.end);
  if (side === "after" ? region.trimStart().startsWith(REDACTED) : region.trimEnd().endsWith(REDACTED)) return;
  if (side === "after") {
    let end = lineEnd(region, 0);
    // A blank line follows the headers of an encrypted key. Any other ends the body.
    const isBody = (line: string): boolean =>
      line ? BODY_LINE.test(line) : !/^[ \t]*[\w+/=]+$/.test(lineBefore(region, end + 1));
    while (end < region.length && isBody(lineAfter(region, end))) end = lineEnd(region, end + 1);
    spans.push({ start: reach.start, end: reach.start + end });
  } else {
    let start = lineStart(region, region.length);
    while (start > 0 && BODY_LINE.test(lineBefore(region, start))) {
      start = lineStart(region, start - 1);
    }
    spans.push({ start: reach.start + start, end: reach.end });
  }
  for (const { 0: run, index } of region.matchAll(BODY_RUN)) {
    spans.push({ start: reach.start + index, end: reach.start + index + run.length });
  }
}

/** The bodies of PEM, OpenSSH and PuTTY private keys, also when either end is missing. */
export function findKeyBlocks(text: string): Span[] {
  const spans: Span[] = [];
  if (!/private[ -]/i.test(text)) return spans;
  let open = false;
  let start = 0;
  for (const { 0: marker, 1: edge, 2: puttyStart, index: end } of text.matchAll(MARKER)) {
    const isPrivate = /private/i.test(marker);
    const begins = puttyStart !== undefined || edge?.toUpperCase() === "BEGIN";
    const closes = isPrivate && !begins;
    if (open && closes) spans.push({ start, end });
    else if (open || closes) addLooseBody(text, { start, end }, open ? "after" : "before", spans);
    open = isPrivate && begins;
    start = end + marker.length;
  }
  if (open) addLooseBody(text, { start, end: text.length }, "after", spans);
  return spans;
}

const FULL_LINE = /^[ \t]*[A-Za-z0-9+/]{60}[A-Za-z0-9+/]*=*$/;
const FULL_LINES = new RegExp(FULL_LINE, "gm");
const PART_OF_LINE = /^[ \t]*(?![A-Za-z][a-z]{2,}$)(?:[A-Za-z0-9+/]+=*|=+)$/;
const PADDED_END = /^[ \t]*[A-Za-z0-9+/]+={1,2}(?=["< ])/;
const PUBLIC_ABOVE =
  /^(?!.*private).*(?:--- ?BEGIN |(?:CertificateData|Public[ -]?(?:Key|Lines)) *[:=>]|(?:ssh|ecdsa)-\S{1,40} AAAA)/i;
const PUBLIC_BELOW = /^[ \t-]*END (?!.*PRIVATE)/;

/** Lines of base64 that nothing marks as public. Late output may hold the middle of a key, with neither marker. */
export function findBareKeyBodies(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const { 0: line, index } of text.matchAll(FULL_LINES)) {
    // Hashes and dumps are hexadecimal, in one case.
    if (index < end || !/[a-z]/.test(line) || !/[A-Z]/.test(line)) continue;
    end = index + line.length;
    while (FULL_LINE.test(lineAfter(text, end))) end = lineEnd(text, end + 1);
    const above = lineBefore(text, index);
    const below = lineAfter(text, end);
    const rest = (PART_OF_LINE.exec(below) ?? PADDED_END.exec(below))?.[0];
    if (rest) end += 1 + rest.length;
    if (PUBLIC_ABOVE.test(above) || PUBLIC_BELOW.test(lineAfter(text, end))) continue;
    spans.push({
      start: PART_OF_LINE.test(above) ? index - 1 - above.trimStart().length : index + indentOf(line),
      end,
    });
  }
  return spans;
}

const REST_OF_TAG = /(?: [^<>]{0,512})?(?<!\/)>/y;
const CDATA = /\s{0,80}<!\[CDATA\[/y;

/** The content of XML elements such as `<Password>`. */
export function findElements(text: string, names: SecretName[]): Span[] {
  const spans: Span[] = [];
  let covered = 0;
  for (const name of names) {
    const tag = name.start >= covered && text[name.start - 1] === "<" && matchAt(REST_OF_TAG, text, name.end);
    if (!tag) continue;
    const cdata = matchAt(CDATA, text, name.end + tag.length) ?? "";
    const start = name.end + tag.length + cdata.length;
    const close = text.indexOf(cdata ? "]]>" : "<", start);
    const end = close < 0 ? text.length : close;
    const closed = text.slice(end, end + name.word.length + 2).toLowerCase() === `</${name.word}`;
    // Help writes <password> too, but then no text is glued to it.
    const cutOff = close < 0 && !/[=:]/.test(text.charAt(name.start - 2)) && /[\w+/]/.test(text.charAt(start));
    if (!(cdata || closed || cutOff) || isHarmless(name, text.slice(start, end))) continue;
    spans.push({ start, end });
    covered = end;
  }
  return spans;
}
