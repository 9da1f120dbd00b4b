// A word that planning passed over would be missing from the firewall, in a deploy that reports success.

import { type Command, scanWords, type Word, withoutCategory } from "@pi-clavister/cos-cli-framing/syntax";
import { typeOf } from "../schema/schema.ts";

const OPTIONS = new Map([
  ["add", ["disable", "force", "silent"]],
  ["set", ["disable", "enable", "force"]],
  ["delete", ["force"]],
  ["cc", []],
]);

/** Only what looks like an option is repeated: anything else could be a part of a key. */
function named(option: string): string {
  return /^[a-z]{1,12}$/i.test(option) ? `the option -${option}` : "that option";
}

function findOptionProblem({ verb, options }: Command, known: string[]): string | undefined {
  for (const [option, value] of options) {
    if (!known.includes(option.toLowerCase())) {
      const choice = known.length > 0 ? `It takes ${known.map((each) => `-${each}`).join(", ")}.` : "Leave it out.";
      return `${verb} does not have ${named(option)}. ${choice}`;
    }
    if (value !== true) return `The option -${option} takes no value.`;
  }
  const given = [...options.keys()].map((option) => option.toLowerCase());
  return given.includes("disable") && given.includes("enable") ? "Give -disable or -enable, not both." : undefined;
}

function findRepeatedProperty(words: Word[]): string | undefined {
  const names = words.flatMap(({ kind, name = "" }) => (kind === "property" ? name : []));
  return [...Map.groupBy(names, (name) => name.toLowerCase()).values()].find(({ length }) => length > 1)?.[0];
}

/** What is wrong with the words of an edit, whatever the configuration holds. */
export function findWordProblem(
  line: string,
  command: Command,
  typeName: (typed: string) => string,
): string | undefined {
  const { words, properties } = command;
  const verb = command.verb.toLowerCase();
  const known = OPTIONS.get(verb);
  if (!known) return undefined;
  if (properties.size > 0 && (verb === "cc" || verb === "delete"))
    return `${verb} takes no property. Give the object's name after its type.`;
  const [first = "", second] = words;
  if (verb === "cc" && ["/", ".."].includes(first) && second !== undefined) return `Nothing can follow "cc ${first}".`;
  const scanned = scanWords(line);
  const leading = scanned.findIndex(({ kind }) => kind === "property");
  const wordsAhead = scanned.slice(1, leading).filter(({ kind }) => kind === "plain");
  if (leading >= 0 && words.length > wordsAhead.length)
    return "A word stands alone among the properties. Write Property=value or -option, and put a value with spaces in double quotes.";
  const repeated = findRepeatedProperty(scanned);
  if (repeated) return `${repeated} is given twice. Give it once, with commas between the items of a list.`;
  const rest = withoutCategory(words);
  const type = typeName(rest[0] ?? "");
  if (
    verb === "add" &&
    rest[1] !== undefined &&
    [...properties].some(([name, value]) => /^name$/i.test(name) && value !== rest[1])
  )
    return "It has two names: the word after the type, and Name. Give one.";
  const category = typeOf(type).category;
  if (rest.length < words.length && category !== undefined && category.toLowerCase() !== first.toLowerCase())
    return `${type} is not in the category ${first}. Leave the category out.`;
  return findOptionProblem(command, known);
}
