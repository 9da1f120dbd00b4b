/** A command that the firewall refuses. The `errors` quirk decides how the message is presented. */
export class Refusal extends Error {}

/** A line's words by kind: `word`, `Property=value`, and `-option` or `-option=value`. */
export interface Arguments {
  words: string[];
  properties: Map<string, string>;
  options: Map<string, string>;
}

const TOKEN = /(?:"(?:\\.|[^"\\])*"|[^\s"])+|"/gs;

export function parseLine(line: string): Arguments {
  const parsed: Arguments = { words: [], properties: new Map(), options: new Map() };
  for (const token of line.match(TOKEN) ?? []) {
    if (token === '"') throw new Refusal("Missing closing quote");
    const [, option, optionValue = ""] = /^-([^="]+)(?:=(.*))?$/s.exec(token) ?? [];
    const [, property, value = ""] = /^(\w+)=(.*)$/s.exec(token) ?? [];
    if (option) parsed.options.set(option, unquote(optionValue));
    else if (property) parsed.properties.set(property, unquote(value));
    else parsed.words.push(unquote(token));
  }
  return parsed;
}

function unquote(text: string): string {
  return text.replace(/\\(["\\$])|"/g, "$1");
}

export function quote(value: string): string {
  return /^\w[\w.,/-]*$/.test(value) ? value : `"${value.replace(/["\\$]/g, "\\$&")}"`;
}
