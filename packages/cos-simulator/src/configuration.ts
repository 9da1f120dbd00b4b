import { IP_RANGE, type Property, propertiesOf, TYPES } from "./schema.ts";
import { type ConfigObject, childNamed, positionOf } from "./tree.ts";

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
}

export function childrenOf(parent: ConfigObject | undefined, ...types: string[]): ConfigObject[] {
  return parent?.children.filter((child) => types.includes(child.type)) ?? [];
}

/** How prompts and messages name an object: `web`, `2(web)` or, for a singleton, nothing. */
export function identify(parent: ConfigObject, object: ConfigObject, position?: number): string {
  const { Name: name } = object.properties;
  const naming = TYPES[object.type]?.naming;
  if (naming !== "indexed") return naming ? "" : (name ?? "");
  return `${(position ?? positionOf(parent, object)) + 1}${name ? `(${name})` : ""}`;
}

/** Follows a reference such as `web` or `Servers/web`. */
export function resolve(root: ConfigObject, types: string[], reference: string): ConfigObject | undefined {
  const [, folder, name = ""] = /^(?:([^/]+)\/)?(.*)$/s.exec(reference) ?? [];
  const parent = folder ? resolve(root, ["AddressFolder"], folder) : root;
  return parent && childNamed(parent, types, name);
}

export function splitList(value: string | undefined): string[] {
  return value ? value.split(",").map((item) => item.trim()) : [];
}

function flatten(parent: ConfigObject, prefix = "", entries: Entry[] = []): Entry[] {
  for (const [position, object] of parent.children.entries()) {
    const path = prefix + identify(parent, object, position);
    entries.push({ object, path });
    flatten(object, `${path}/`, entries);
  }
  return entries;
}

/** The items of a value that are neither a valid literal nor the name of an existing object. */
export function badItems(root: ConfigObject, { literal, refers }: Property, value: string | undefined): string[] {
  if (!literal && !refers) return [];
  return splitList(value).filter((item) => !literal?.test(item) && !resolve(root, refers ?? [], item));
}

export function errorsOf(root: ConfigObject, object: ConfigObject): string[] {
  return Object.entries(propertiesOf(object.type)).flatMap(([name, property]) => {
    const value = object.properties[name];
    if (property.required && !value) return [`A value is required for ${name}`];
    return badItems(root, property, value).map((item) => `${name} refers to the unknown object "${item}"`);
  });
}

export function findErrors(root: ConfigObject): Finding[] {
  return flatten(root).flatMap(({ object, path }) =>
    object.disabled ? [] : errorsOf(root, object).map((note) => ({ type: object.type, path, note })),
  );
}

/** How many errors the objects have whose values hold this name. Only they can suffer if its object goes. */
export function countErrorsNaming(root: ConfigObject, name: string, parent: ConfigObject = root): number {
  return parent.children.reduce((count, object) => {
    const mayRefer = !object.disabled && Object.values(object.properties).some((value) => value.includes(name));
    return count + (mayRefer ? errorsOf(root, object).length : 0) + countErrorsNaming(root, name, object);
  }, 0);
}

export function findChanges(before: ConfigObject, after: ConfigObject): Finding[] {
  const remaining = new Map(flatten(before).map((entry) => [entry.object.id, entry]));
  const state = ({ properties, disabled }: ConfigObject): string =>
    JSON.stringify([Object.entries(properties).sort(), disabled]);
  const changes: Finding[] = [];
  for (const { object, path } of flatten(after)) {
    const old = remaining.get(object.id)?.object;
    remaining.delete(object.id);
    if (old && state(old) === state(object)) continue;
    const note = object.disabled ? "o" : errorsOf(after, object).length > 0 ? "!" : old ? "*" : "+";
    changes.push({ type: object.type, path, note });
  }
  return [...changes, ...[...remaining.values()].map(({ object, path }) => ({ type: object.type, path, note: "-" }))];
}

/** The literal addresses, networks and ranges behind a value. `seen` ends circular references. */
export function expandAddresses(root: ConfigObject, value: string | undefined, seen = new Set<number>()): string[] {
  return splitList(value).flatMap((item) => {
    if (IP_RANGE.test(item)) return [item];
    const target = resolve(root, ["IP4Address", "IP4Group"], item);
    if (!target || target.disabled || seen.has(target.id)) return [];
    return expandAddresses(root, target.properties.Address ?? target.properties.Members, seen.add(target.id));
  });
}

/** The size of the smallest range in `value` that holds `ip`, or Infinity if none does. */
export function matchSize(root: ConfigObject, value: string | undefined, ip: string): number {
  const toNumber = (dotted: string): number => dotted.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0);
  const sizes = expandAddresses(root, value).map((range) => {
    const [, first = "", bits = "32", last] = /^([\d.]+)(?:\/(\d+)|-(.+))?$/.exec(range) ?? [];
    const size = last ? toNumber(last) - toNumber(first) + 1 : 2 ** (32 - Number(bits));
    const offset = toNumber(ip) - toNumber(first) + (last ? 0 : toNumber(first) % size);
    return offset >= 0 && offset < size ? size : Infinity;
  });
  return sizes.reduce((smallest, size) => Math.min(smallest, size), Infinity);
}

export function covers(root: ConfigObject, value: string | undefined, ip: string): boolean {
  return matchSize(root, value, ip) < Infinity;
}
