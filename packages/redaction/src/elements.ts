import { isHarmless } from "./exemptions.ts";
import type { SecretName } from "./names.ts";
import { matchAt } from "./patterns.ts";
import type { Span } from "./text.ts";

/** ` type="rsa">`, but not the `/>` of an empty element. */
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
    // With no closing tag, it is a cut-off element only if text follows directly. Help writes `<password>` alone.
    const cutOff = close < 0 && !/[=:]/.test(text.charAt(name.start - 2)) && /[\w+/]/.test(text.charAt(start));
    if (!(cdata || closed || cutOff) || isHarmless(name, text.slice(start, end))) continue;
    spans.push({ start, end });
    covered = end;
  }
  return spans;
}

/** An opening tag, if the text ends inside a secret element. */
export function standInForElement(text: string, names: SecretName[]): string {
  const content = findElements(text, names).at(-1);
  if (content?.end !== text.length) return "";
  const name = names.findLast(({ start }) => start < content.start && text[start - 1] === "<");
  return `<${name?.word}>${text[content.start - 1] === "[" ? "<![CDATA[" : ""}x`;
}
