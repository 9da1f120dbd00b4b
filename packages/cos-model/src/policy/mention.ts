// How an answer points at an object. Paths are built here, only for the objects that an answer mentions.
import { formatPath, formatPlace, type ObjectPath, stepOf } from "../tree/path.ts";
import { nameOf } from "../tree/tree.ts";
import type { Entry } from "./model/catalogue.ts";
import type { Located } from "./types.ts";

export function pathOf({ object, parent, position }: Entry): ObjectPath {
  return [...(parent ? pathOf(parent) : []), stepOf(object, position)];
}

export function locate(entry: Entry): Located {
  const { object, name, index } = entry;
  return { path: pathOf(entry), type: object.type, name, ...(index !== undefined && { index }) };
}

/** An object inside a sentence: its name at the root, its place elsewhere, and its type too if it has no name. */
export function mention(entry: Entry): string {
  if (nameOf(entry.object) === undefined) return formatPath(pathOf(entry));
  return entry.parent ? formatPlace(pathOf(entry)) : entry.name;
}

/** Like `mention`, and a named rule at the root has its number too, as in `block_ssh (3)`. */
export function mentionRule(entry: Entry): string {
  const { object, parent, position } = entry;
  return position && !parent && nameOf(object) !== undefined ? `${entry.name} (${position})` : mention(entry);
}
