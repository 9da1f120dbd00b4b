import { type Cli, findObject, requireObject } from "../cli.ts";
import { type Arguments, Refusal } from "../command-line.ts";
import { countErrorsNaming, errorsOf, identify, isMainRuleSet, numberedWith } from "../configuration.ts";
import { normalise } from "../property.ts";
import { canBeReferredTo, defaultsOf, propertiesOf, TYPES, typesWithin } from "../schema.ts";
import type { ConfigObject } from "../tree.ts";
import { childById, insertChild, positionOf, removeChild, setProperties } from "../tree.ts";
import type { Command } from "./command.ts";

const OBJECT = "[<Category>] <Type> [<Identifier>]";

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
      const object = requireObject(target);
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
    const indexKey = naming && [...args.properties.keys()].find((key) => cli.keyword(key, ["Index"]));
    const index = indexKey ? Number(args.properties.get(indexKey)) : parent.children.length + 1;
    if (!Number.isInteger(index) || index < 1) throw new Refusal("Invalid value for Index");
    if (indexKey) args.properties.delete(indexKey);

    const initial = { ...defaultsOf(type), ...(identifier ? { Name: identifier } : {}) };
    const object = edited(cli, parent, cli.firewall.createObject(type, initial), args);
    const next = indexKey ? numberedWith(parent, type)[index - 1] : undefined;
    insertChild(parent, object, next && positionOf(parent, next));
    return args.options.has("silent") ? [] : [confirm("Added", parent, object)];
  },
};

const set: Command = {
  summary: "Change the properties of an object.",
  usage: `${OBJECT} [<Property>=<value>]... [-disable] [-enable] [-force]`,
  writes: true,
  run(cli, args): string[] {
    const target = cli.target(args.words);
    const object = requireObject(target);
    protectMain(cli, object);
    overwrite(target.parent, object, edited(cli, target.parent, object, args));
    return [confirm("Modified", target.parent, object)];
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
    const object = requireObject(target);
    if (TYPES[object.type]?.naming === "singleton") throw new Refusal(`${object.type} cannot be deleted`);
    protectMain(cli, object);
    const confirmation = confirm("Removed", parent, object);
    const mayBeUsed = !options.has("force") && canBeReferredTo(object.type);
    const countErrors = (): number =>
      mayBeUsed ? countErrorsNaming(cli.firewall.pending, object.properties.Name ?? "") : 0;
    const errorsBefore = countErrors();
    const position = removeChild(parent, object);
    if (countErrors() > errorsBefore) {
      insertChild(parent, object, position);
      throw new Refusal(`${object.type} "${target.identifier}" is used by other objects`);
    }
    return [confirmation];
  },
};

const reject: Command = {
  summary: "Discard changes that have not been activated.",
  usage: `${OBJECT} | -all`,
  writes: true,
  run(cli, { words, options }): string[] {
    const { firewall } = cli;
    const baseline = firewall.activated ?? firewall.committed;
    if (options.has("all")) {
      firewall.pending = structuredClone(baseline);
      return ["Discarded all pending changes."];
    }
    const target = cli.target(words);
    const oldParent = findById(baseline, target.parent.id);
    const current = findObject(target);
    const old = current
      ? findById(baseline, current.id)
      : requireObject({ ...target, parent: oldParent ?? target.parent });
    if (current && old) overwrite(target.parent, current, old);
    else if (current) removeChild(target.parent, current);
    else if (old && oldParent) {
      // A renamed object is not found under its old name, yet it is still there.
      const renamed = childById(target.parent, old.id);
      if (renamed) removeChild(target.parent, renamed);
      insertChild(target.parent, structuredClone(old), positionOf(oldParent, old));
    }
    return [`Discarded the changes to ${[target.type, target.identifier].join(" ").trimEnd()}.`];
  },
};

export const EDITING: Record<string, Command> = { add, cc, delete: remove, reject, set };

function findById(object: ConfigObject, id: number): ConfigObject | undefined {
  return object.id === id ? object : object.children.map((child) => findById(child, id)).find(Boolean);
}

/** With rules at the root, backups have no element for `main` that could hold a change to it. */
function protectMain(cli: Cli, object: ConfigObject): void {
  if (cli.firewall.quirks.rules === "root" && isMainRuleSet(object)) throw new Refusal("IPRuleSet main is read-only");
}

function confirm(verb: string, parent: ConfigObject, object: ConfigObject): string {
  return `${`${verb} ${object.type} ${identify(parent, object)}`.trimEnd()}.`;
}

function overwrite(parent: ConfigObject, object: ConfigObject, { properties, disabled }: ConfigObject): void {
  setProperties(parent, object, properties);
  object.disabled = disabled;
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
  if (!TYPES[type]?.naming) {
    const namesake = findObject({ type, parent, identifier: copy.properties.Name });
    if (namesake && namesake !== object) throw new Refusal(`${type} "${copy.properties.Name}" already exists`);
  }
  const [error] = options.has("force") ? [] : errorsOf(root, copy);
  if (error) throw new Refusal(error);
  if (options.has("disable") || options.has("enable")) copy.disabled = options.has("disable");
  return copy;
}
