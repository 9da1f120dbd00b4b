import { orderKeyOf, Siblings } from "../edit/siblings.ts";
import { Normaliser } from "../read/values.ts";
import { definitionOf, namingOf } from "../schema.ts";
import { type ConfigObject, type Configuration, createObject, nameOf } from "../tree.ts";
import { copyOf } from "./script.ts";

/** An object as the firewall's lists name it: by its name, its number, or both. */
export interface Identifier {
  name?: string;
  index?: number;
}

/** One row of the pending list, with what `show` says of its object. */
export interface PendingObject {
  /** `+` new, `*` modified, `-` deleted, `o` disabled, `!` has errors. */
  flag: string;
  type: string;
  parents: (Identifier & { type: string })[];
  identifier: Identifier;
  /** Absent if the firewall no longer shows it. */
  properties?: [name: string, value: string][];
  /** The firmware's defaults for this type, as `show` writes them, if they are known. */
  defaults?: ReadonlyMap<string, string>;
}

class Overlay {
  readonly #root: ConfigObject;
  readonly #normaliser: Normaliser;
  readonly #siblings = new Map<ConfigObject, Siblings>();

  constructor(root: ConfigObject, normaliser: Normaliser) {
    this.#root = root;
    this.#normaliser = normaliser;
  }

  /** Rows with one parent. False if they do not fit this configuration. */
  apply(rows: PendingObject[]): boolean {
    let siblings = this.#childrenOf(this.#root);
    for (const { type, ...identifier } of rows[0]?.parents ?? []) {
      if (type === "IPRuleSet" && identifier.name === "main") continue;
      const parent = find(siblings, type, identifier);
      if (!parent) return false;
      siblings = this.#childrenOf(parent);
    }
    // A deleted object that is still shown also keeps its number, so it goes last.
    const {
      gone = [],
      marked = [],
      present = [],
    } = Object.groupBy(rows, ({ flag, properties }) => (flag !== "-" ? "present" : properties ? "marked" : "gone"));
    const remove = (deleted: PendingObject[]): boolean => {
      const objects = deleted.map(({ type, identifier }) => find(siblings, type, identifier));
      for (const object of new Set(objects)) if (object) siblings.remove(object);
      return !objects.includes(undefined);
    };
    return remove(gone) && this.#place(present, siblings) && remove(marked);
  }

  finish(): void {
    for (const siblings of this.#siblings.values()) siblings.finish();
  }

  #place(rows: PendingObject[], siblings: Siblings): boolean {
    const ordered = rows.toSorted((a, b) => (a.identifier.index ?? 0) - (b.identifier.index ?? 0));
    const byName = ({ flag, type, identifier: { name, index } }: PendingObject): ConfigObject | undefined => {
      const [only, another] = siblings.named(type, name);
      return name === undefined || another || (flag === "+" && index) ? undefined : only;
    };
    const known = ordered.map(byName);
    // Each goes to the end first, so that it takes no room from those that are placed before it.
    for (const [at, object] of known.entries())
      if (object && ordered[at]?.identifier.index) siblings.move(object, Number.MAX_SAFE_INTEGER);
    return ordered.every((row, at) => {
      const { flag, type, identifier, properties } = row;
      const isNew =
        flag === "+" ||
        (flag !== "*" && identifier.name !== undefined && siblings.named(type, identifier.name).length === 0);
      const object = isNew
        ? createObject(type, identifier.name ? { Name: identifier.name } : {})
        : (known[at] ?? atPlace(siblings, type, identifier));
      if (!object || !properties || (isNew && (known[at] || this.#isThere(row, siblings)))) return false;
      if (isNew) siblings.add(object);
      if (identifier.index) siblings.move(object, identifier.index);
      this.#assign(object, row, isNew);
      object.disabled = flag === "o";
      return true;
    });
  }

  /** A file that already holds the pending changes has the new rule in its place. */
  #isThere({ type, identifier, properties = [] }: PendingObject, siblings: Siblings): boolean {
    const there = identifier.index ? atPlace(siblings, type, identifier) : undefined;
    const shown = new Map(properties);
    return (
      !!there &&
      nameOf(there) === identifier.name &&
      Object.entries(there.properties).every(
        ([name, value]) => this.#normaliser.value(type, name, shown.get(name) ?? "") === value,
      )
    );
  }

  /** `show` also lists the defaults that a file leaves out, so of an existing object only what can be compared is taken. */
  #assign(object: ConfigObject, { properties = [], defaults }: PendingObject, isNew: boolean): void {
    const { refers = {}, plain = {}, secrets = [] } = definitionOf(object.type) ?? {};
    for (const [name, text] of properties) {
      const value = this.#normaliser.value(object.type, name, text);
      const isComparable =
        name in object.properties || name === "Comments" || name in refers || !!plain[name] || secrets.includes(name);
      if (name === "Index" || (!isNew && !isComparable && !defaults?.has(name))) continue;
      const isDefault = value === plain[name] || text === defaults?.get(name);
      if (value === undefined || (isDefault && !(name in object.properties))) delete object.properties[name];
      else object.properties[name] = value;
    }
  }

  #childrenOf(parent: ConfigObject): Siblings {
    const siblings = this.#siblings.get(parent) ?? new Siblings(parent);
    this.#siblings.set(parent, siblings);
    return siblings;
  }
}

function atPlace(siblings: Siblings, type: string, { index, name }: Identifier): ConfigObject | undefined {
  const object = siblings.list(type)[(index ?? 1) - 1];
  return object?.type === type && (index || (name === undefined && namingOf(object) !== "named")) ? object : undefined;
}

function find(siblings: Siblings, type: string, identifier: Identifier): ConfigObject | undefined {
  const [only, another] = identifier.name === undefined ? [] : siblings.named(type, identifier.name);
  if (only && !another) return only;
  const placed = atPlace(siblings, type, identifier);
  return placed && nameOf(placed) === identifier.name ? placed : undefined;
}

/** The committed configuration with the pending objects laid over it, or undefined if they do not fit it. */
export function withPending(
  committed: Configuration,
  rows: PendingObject[],
  alsoSecret?: (property: string) => boolean,
): Configuration | undefined {
  const pending = copyOf(committed);
  const overlay = new Overlay(pending.root, new Normaliser(alsoSecret));
  const pathOf = ({ parents }: PendingObject): string =>
    parents.map(({ type, name, index }) => `${type} ${name ?? index}/`).join("");
  const deleted = new Set(
    rows
      .filter(({ flag }) => flag === "-")
      .map((row) => `${pathOf(row)}${row.type} ${row.identifier.name ?? row.identifier.index}/`),
  );
  const groups = [...Map.groupBy(rows, pathOf)].filter(
    ([path]) => ![...deleted].some((parent) => path.startsWith(parent)),
  );
  if (!groups.sort(([a], [b]) => a.length - b.length).every(([, group]) => overlay.apply(group))) return undefined;
  overlay.finish();
  return pending;
}

/**
 * The committed configuration with the pending objects taken from a generated script. Only what the rows name is taken,
 * since a script leaves objects out.
 */
export function withScripted(committed: Configuration, script: Configuration, rows: PendingObject[]): Configuration {
  const keyOf = (type: string, name: string | undefined): string =>
    namingOf({ type, properties: name === undefined ? {} : { Name: name } }) === "named"
      ? `${type} ${name}`
      : orderKeyOf(type);
  const touched = new Set(
    rows.map(({ type, identifier, parents }) => {
      const top = parents.find((parent) => parent.type !== "IPRuleSet" || parent.name !== "main") ?? {
        type,
        ...identifier,
      };
      return keyOf(top.type, top.name);
    }),
  );
  const isTouched = (object: ConfigObject): boolean => touched.has(keyOf(object.type, nameOf(object)));
  const children = [
    ...committed.root.children.filter((object) => !isTouched(object)),
    ...script.root.children.filter(isTouched),
  ];
  return { ...committed, root: { ...committed.root, children } };
}
