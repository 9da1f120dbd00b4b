import { type Property, splitList } from "./property.ts";
import type { Quirks } from "./quirks.ts";
import { propertiesOf, TYPES } from "./schema.ts";
import { type ConfigObject, childNamed, differs } from "./tree.ts";
import { ROOT } from "./types/common.ts";

export interface Finding {
  type: string;
  /** Identifiers from the root, joined by slashes. */
  path: string;
  /** A change flag, or a description of an error. */
  note: string;
}

interface Entry {
  object: ConfigObject;
  path: string;
  /** It is deleted, or inside something that is. */
  gone: boolean;
}

export function childrenOf(parent: ConfigObject | undefined, ...types: string[]): ConfigObject[] {
  return parent?.children.filter((child) => types.includes(child.type)) ?? [];
}

export function enabledChildrenOf(parent: ConfigObject | undefined, ...types: string[]): ConfigObject[] {
  return childrenOf(parent, ...types).filter(({ disabled }) => !disabled);
}

/** The children that are shown and numbered. On some firmware a deleted one is among them until the commit. */
function listedIn(parent: ConfigObject, quirks: Quirks): readonly ConfigObject[] {
  return quirks.indexesShift === "at-commit" ? parent.slots : parent.children;
}

/** The objects that share a numbering with one of this type. At the root, each type has its own. */
export function numberedWith(parent: ConfigObject, type: string, quirks: Quirks): readonly ConfigObject[] {
  const listed = listedIn(parent, quirks);
  return parent.type === ROOT ? listed.filter((child) => child.type === type) : listed;
}

/** How prompts and messages name an object: `web`, `2(web)` or, for a singleton, nothing. */
export function identify(parent: ConfigObject, object: ConfigObject, quirks: Quirks, number?: number): string {
  const { Name: name } = object.properties;
  const naming = TYPES[object.type]?.naming;
  if (naming !== "indexed") return naming ? "" : (name ?? "");
  // The search starts at the end, where an object that was just added stands.
  return `${number ?? numberedWith(parent, object.type, quirks).lastIndexOf(object) + 1}${name ? `(${name})` : ""}`;
}

/** Every listed child with its number, in one pass. */
export function numberAll(parent: ConfigObject, quirks: Quirks): [ConfigObject, number][] {
  const counts = new Map<string, number>();
  return listedIn(parent, quirks).map((object) => {
    const list = parent.type === ROOT ? object.type : "";
    const number = (counts.get(list) ?? 0) + 1;
    counts.set(list, number);
    return [object, number];
  });
}

/** Follows a reference such as `web` or `Servers/web`. */
export function resolve(root: ConfigObject, types: string[], reference: string): ConfigObject | undefined {
  const [, folder, name = ""] = /^(?:([^/]+)\/)?(.*)$/s.exec(reference) ?? [];
  const parent = folder ? resolve(root, ["AddressFolder"], folder) : root;
  return parent && childNamed(parent, types, name);
}

export function isMainRuleSet({ type, properties }: ConfigObject): boolean {
  return type === "IPRuleSet" && properties.Name === "main";
}

function flatten(
  parent: ConfigObject,
  quirks: Quirks,
  prefix = "",
  parentGone = false,
  entries: Entry[] = [],
): Entry[] {
  for (const [object, number] of numberAll(parent, quirks)) {
    const path = prefix + identify(parent, object, quirks, number);
    const gone = parentGone || object.deleted;
    entries.push({ object, path, gone });
    flatten(object, quirks, quirks.rules === "root" && isMainRuleSet(object) ? "" : `${path}/`, gone, entries);
  }
  return entries;
}

/** The items of a value that are neither a valid literal nor the name of an existing object. */
function badItems(root: ConfigObject, { literal, refers, list }: Property, value: string | undefined): string[] {
  if (!refers || value === undefined) return [];
  return (list ? splitList(value) : [value]).filter((item) => !literal?.test(item) && !resolve(root, refers, item));
}

export function errorsOf(root: ConfigObject, object: ConfigObject): string[] {
  return Object.entries(propertiesOf(object.type)).flatMap(([name, property]) => {
    const value = object.properties[name];
    if (property.required && !value) return [`A value is required for ${name}`];
    if (name === "RuleSet" && value === "main") return ["RuleSet cannot be main"];
    return badItems(root, property, value).map((item) => `${name} refers to the unknown object "${item}"`);
  });
}

export function findErrors(root: ConfigObject, quirks: Quirks): Finding[] {
  return flatten(root, quirks).flatMap(({ object, path, gone }) =>
    object.disabled || gone ? [] : errorsOf(root, object).map((note) => ({ type: object.type, path, note })),
  );
}

/** How many errors the objects have whose values hold this name. Only they can suffer if its object goes. */
export function countErrorsNaming(root: ConfigObject, name: string, parent: ConfigObject = root): number {
  return parent.children.reduce((count, object) => {
    const mayRefer = !object.disabled && Object.values(object.properties).some((value) => value.includes(name));
    return count + (mayRefer ? errorsOf(root, object).length : 0) + countErrorsNaming(root, name, object);
  }, 0);
}

export function findChanges(before: ConfigObject, after: ConfigObject, quirks: Quirks): Finding[] {
  const existing = flatten(before, quirks).filter(({ gone }) => !gone);
  const remaining = new Map(existing.map((entry) => [entry.object.id, entry]));
  const changes: Finding[] = [];
  for (const entry of flatten(after, quirks)) {
    const { object, path, gone } = entry;
    const old = remaining.get(object.id)?.object;
    // A deleted object that is still listed goes by its present number.
    if (gone && old) remaining.set(object.id, entry);
    else remaining.delete(object.id);
    if (gone || (old && !differs(old, object))) continue;
    const note = object.disabled ? "o" : errorsOf(after, object).length > 0 ? "!" : old ? "*" : "+";
    changes.push({ type: object.type, path, note });
  }
  return [...changes, ...[...remaining.values()].map(({ object, path }) => ({ type: object.type, path, note: "-" }))];
}
