import { CommandLineError, checkLine } from "./line.ts";
import { quote, unquote } from "./quoting.ts";
import { scanWords } from "./words.ts";

/** `verb word… Property=value… -option…`, unquoted and in typed order. A repeated name keeps its last value. */
export interface Command {
  verb: string;
  /** The category, type and identifier, or any other plain words. */
  words: string[];
  properties: Map<string, string>;
  /** By name, without the dash. An option that has no `=` is `true`. */
  options: Map<string, string | true>;
}

/** What `formatCommand` takes: a `Command`, or just the parts that are needed. */
export interface CommandParts {
  verb: string;
  words?: readonly string[];
  properties?: Iterable<readonly [name: string, value: string]>;
  options?: Iterable<readonly [name: string, value: string | true]>;
}

const PROPERTY_NAME = /^\w+(?:\.\d+)?$/;
const OPTION_NAME = /^[\w?-]+$/;

/** Takes a line apart. Throws `CommandLineError` if a quote is not closed, since the line may have been cut. */
export function parseCommand(line: string): Command {
  const words: string[] = [];
  const properties: Command["properties"] = new Map();
  const options: Command["options"] = new Map();
  // Scripts in the field write lists without quotes, as in `Members= a, b`. This property takes the next plain word.
  let openList: string | undefined;
  for (const { text, kind, name = "", value, unclosedQuote } of scanWords(line)) {
    if (unclosedQuote !== undefined) {
      throw new CommandLineError(`The quote at position ${unclosedQuote + 1} is not closed. Add the closing ".`);
    }
    const typed = value ? line.slice(value.start, value.end) : text;
    const property = kind === "plain" ? openList : kind === "property" ? name : undefined;
    if (property !== undefined) {
      const listSoFar = kind === "plain" ? properties.get(property) : "";
      properties.set(property, listSoFar ? `${listSoFar} ${unquote(typed)}` : unquote(typed));
    } else if (kind === "option") options.set(name, value ? unquote(typed) : true);
    else words.push(unquote(typed));
    openList = typed === "" || typed.endsWith(",") ? property : undefined;
  }
  return { verb: words.shift() ?? "", words, properties, options };
}

function checkName(name: string, pattern: RegExp, subject: string): string {
  if (pattern.test(name)) return name;
  throw new CommandLineError(`${subject} has a name that is not one word. Use letters, digits and underscores.`);
}

/** Writes a command with each value quoted as needed. Throws `CommandLineError` unless it makes one typeable line. */
export function formatCommand({ verb, words = [], properties = [], options = [] }: CommandParts): string {
  const typed = [verb, ...words].map(quote);
  for (const [name, value] of properties) typed.push(`${checkName(name, PROPERTY_NAME, "A property")}=${quote(value)}`);
  for (const [name, value] of options) {
    typed.push(`-${checkName(name, OPTION_NAME, "An option")}${value === true ? "" : `=${quote(value)}`}`);
  }
  return checkLine(typed.join(" "));
}
