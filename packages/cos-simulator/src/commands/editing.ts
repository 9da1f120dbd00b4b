import type { Cli } from "../cli.ts";
import { type Arguments, Refusal } from "../command-line.ts";
import { countErrorsNaming, errorsOf, isMainRuleSet, numberedWith } from "../configuration.ts";
import { findRival } from "../merge.ts";
import { normalise } from "../property.ts";
import { canBeReferredTo, defaultsOf, propertiesOf, TYPES, typesWithin } from "../schema.ts";
import { type ConfigObject, createObject, descend, insertChild, overwrite, removeChild, setDeleted } from "../tree.ts";
import { type Command, OBJECT } from "./command.ts";

const cc: Command = {
  summary: "Change the current context.",
  usage: `${OBJECT} | .. | /`,
  details: `
Some objects, such as users and their passwords, live inside another object.
Error messages name the context that a type needs.

Example:
Device:/> cc RoutingTable main
Device:/main> cc ..
Device:/>${" "}

Without arguments, cc returns to the root.`,
  run(cli, { words }): string[] {
    const ids = cli.contextIds.slice(0, cli.steps.length);
    if (words.length === 0 || words.join(" ") === "/") cli.contextIds = [];
    else if (words.join(" ") === "..") cli.contextIds = ids.slice(0, -1);
    else {
      const target = cli.target(words);
      const object = cli.require(target);
      if (typesWithin(object.type).length === 0) throw new Refusal(`${object.type} is not a context`);
      cli.contextIds = [...ids, target.parent === cli.scope ? [object.id] : [target.parent.id, object.id]];
    }
    return [];
  },
};

const add: Command = {
  summary: "Create an object.",
  usage: `${OBJECT} [<Property>=<value>]... [-disable] [-force] [-silent]`,
  details: "\nIndex=1 puts a rule or a route first. -force accepts an object that has errors.",
  writes: true,
  run(cli, args): string[] {
    const { type, parent, identifier } = cli.target(args.words);
    const naming = TYPES[type]?.naming;
    if (naming === "singleton") throw new Refusal(`${type} already exists`);
    if (type === "ReturnRule" && [parent, ...cli.steps.map((step) => step.parent)].some(isMainRuleSet)) {
      throw new Refusal("ReturnRule is not valid in the main rule set");
    }
    if (identifier && args.properties.has("Name")) throw new Refusal(`Unexpected argument "${identifier}"`);
    const index = takeIndex(cli, type, args);
    const initial = { ...defaultsOf(type), ...(identifier ? { Name: identifier } : {}) };
    const object = edited(cli, parent, createObject(type, initial), args);
    insertChild(parent, object, index ? numberedWith(parent, type, cli.firewall.quirks)[index - 1] : undefined);
    return args.options.has("silent") ? [] : [`Added ${cli.describe(parent, object)}.`];
  },
};

const set: Command = {
  summary: "Change the properties of an object.",
  usage: `${OBJECT} [<Property>=<value>]... [-disable] [-enable] [-force]`,
  details: "\nIndex=3 moves a rule or a route, so that it becomes the third.",
  writes: true,
  run(cli, args): string[] {
    const target = cli.target(args.words);
    const object = cli.require(target);
    protectMain(cli, object);
    const index = takeIndex(cli, object.type, args);
    overwrite(target.parent, object, edited(cli, target.parent, object, args));
    if (index) move(cli, target.parent, object, index);
    return [`Modified ${cli.describe(target.parent, object)}.`];
  },
};

const remove: Command = {
  summary: "Delete an object.",
  usage: `${OBJECT} [-force]`,
  details: "\n-force deletes an object even if others refer to it.",
  writes: true,
  run(cli, { words, options }): string[] {
    const target = cli.target(words);
    const { parent } = target;
    const object = cli.require(target);
    if (TYPES[object.type]?.naming === "singleton") throw new Refusal(`${object.type} cannot be deleted`);
    protectMain(cli, object);
    const confirmation = `Removed ${cli.describe(parent, object)}.`;
    const mayBeUsed = !options.has("force") && canBeReferredTo(object.type);
    const countErrors = (): number =>
      mayBeUsed ? countErrorsNaming(cli.firewall.pending, object.properties.Name ?? "") : 0;
    const errorsBefore = countErrors();
    setDeleted(parent, object, true);
    if (countErrors() > errorsBefore) {
      setDeleted(parent, object, false);
      throw new Refusal(`${object.type} "${target.identifier}" is used by other objects`);
    }
    // An object that was never activated leaves nothing to restore.
    if (!descend(cli.firewall.baseline, [...cli.idsOf(parent), object.id])) removeChild(parent, object);
    return [confirmation];
  },
};

export const EDITING: Record<string, Command> = { add, cc, delete: remove, set };

/** Takes `Index=` out of a line's properties. */
function takeIndex(cli: Cli, type: string, { properties }: Arguments): number | undefined {
  const key = TYPES[type]?.naming === "indexed" && [...properties.keys()].find((each) => cli.keyword(each, ["Index"]));
  if (!key) return undefined;
  const index = Number(properties.get(key));
  if (!Number.isInteger(index) || index < 1) throw new Refusal("Invalid value for Index");
  properties.delete(key);
  return index;
}

function move(cli: Cli, parent: ConfigObject, object: ConfigObject, index: number): void {
  const siblings = (): readonly ConfigObject[] => numberedWith(parent, object.type, cli.firewall.quirks);
  if ((siblings()[index - 1] ?? siblings().at(-1)) === object) return;
  removeChild(parent, object);
  object.moves++;
  insertChild(parent, object, siblings()[index - 1]);
}

/** With rules at the root, backups have no element for `main` that could hold a change to it. */
function protectMain(cli: Cli, object: ConfigObject): void {
  if (cli.firewall.quirks.rules === "root" && isMainRuleSet(object)) throw new Refusal("IPRuleSet main is read-only");
}

/** A copy of `object` with all of a line's properties. */
function edited(
  cli: Cli,
  parent: ConfigObject,
  object: ConfigObject,
  { properties, options }: Arguments,
): ConfigObject {
  const root = cli.firewall.pending;
  const { type } = object;
  const schema = propertiesOf(type);
  const copy = { ...object, properties: { ...object.properties } };
  for (const [typed, value] of properties) {
    const name = cli.keyword(typed, Object.keys(schema));
    const property = name && schema[name];
    if (!property) throw new Refusal(`Unknown property "${typed}" of ${type}`);
    const unsets = value === "" || value === "<empty>";
    const stored = unsets ? property.default : normalise(property, value);
    if (stored !== undefined) copy.properties[name] = stored;
    else if (unsets) delete copy.properties[name];
    else throw new Refusal(`Invalid value "${value}" for ${name}`);
  }
  if (!TYPES[type]?.naming && !copy.properties.Name) throw new Refusal(`Missing identifier of the ${type}`);
  if (findRival(parent, copy)) throw new Refusal(`${type} "${copy.properties.Name}" already exists`);
  // A script is not validated, so that it may name an object before it adds it.
  const [error] = options.has("force") || cli.scriptDepth > 0 ? [] : errorsOf(root, copy);
  if (error) throw new Refusal(error);
  if (options.has("disable") || options.has("enable")) copy.disabled = options.has("disable");
  return copy;
}
