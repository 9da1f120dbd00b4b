/** A command that the firewall refuses. The `errors` quirk decides how the message is presented. */
export class Refusal extends Error {}

/** A line's words by kind: `word`, `Property=value`, and `-option` or `-option=value`. */
export interface Arguments {
  words: string[];
  properties: Map<string, string>;
  options: Map<string, string>;
}

const TOKEN = /(?:"(?:\\.|[^"\\])*"|[^\s"])+|"/gs;

const LINE_BREAKS: Record<string, string> = { n: "\n", r: "\r" };

export function parseLine(line: string): Arguments {
  const parsed: Arguments = { words: [], properties: new Map(), options: new Map() };
  /** A property whose list goes on after a space, as in `Members= a, b`. */
  let open: string | undefined;
  for (const token of line.match(TOKEN) ?? []) {
    if (token === '"') throw new Refusal("Missing closing quote");
    const [, option, optionValue = ""] = /^-([^="]+)(?:=(.*))?$/s.exec(token) ?? [];
    const [, property, value = ""] = /^(\w+)=(.*)$/s.exec(token) ?? [];
    if (option) parsed.options.set(option, unquote(optionValue));
    else if (property) parsed.properties.set(property, unquote(value));
    else if (open) parsed.properties.set(open, parsed.properties.get(open) + unquote(token));
    else parsed.words.push(unquote(token));
    open = !option && (token === `${property}=` || token.endsWith(",")) ? (property ?? open) : undefined;
  }
  return parsed;
}

/** `\n` and `\r` are line breaks only inside quotes. */
function unquote(text: string): string {
  let quoted = false;
  return text.replace(/\\(["\\$nr])|"/g, (whole, escaped: string | undefined) => {
    if (escaped === undefined) quoted = !quoted;
    const lineBreak = escaped && LINE_BREAKS[escaped];
    return lineBreak ? (quoted ? lineBreak : whole) : (escaped ?? "");
  });
}

export function escapeLineBreaks(value: string): string {
  return value.replaceAll("\n", "\\n").replaceAll("\r", "\\r");
}

export function quote(value: string): string {
  return /^\w[\w.,/-]*(?<!,)$/.test(value) ? value : `"${escapeLineBreaks(value.replace(/["\\$]/g, "\\$&"))}"`;
}
