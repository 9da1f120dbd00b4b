import { Normaliser } from "../read/values.ts";
import { namingOf, propertiesOf } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import { lastStep, type ObjectPath, type PathStep } from "../tree/path.ts";
import { orderKeyOf, Siblings } from "../tree/siblings.ts";
import { type ConfigObject, type Configuration, createObject, nameOf, type Value } from "../tree/tree.ts";
import { copyOf } from "./script.ts";

/** One row of the pending list, with what `show` says of its object. */
export interface PendingObject {
  /** `+` new, `*` modified, `-` deleted, `o` disabled, `!` has errors. */
  flag: string;
  path: ObjectPath;
  /** The committed name of an object that was renamed. */
  formerName?: string;
  /** The committed number of an object that has no name of its own. */
  formerIndex?: number;
  /** It was added, although its flag does not say so. */
  isNew?: boolean;
  /** Absent if the firewall no longer shows it. */
  properties?: [name: string, value: string][];
  /** The firmware's defaults for this type, as `show` writes them, if they are known. */
  defaults?: ReadonlyMap<string, string>;
}

class Overlay {
  readonly #root: ConfigObject;
  readonly #normaliser: Normaliser;
  readonly #equality: Equality;
  readonly #siblings = new Map<ConfigObject, Siblings>();
  readonly #origins = new Map<PendingObject, ConfigObject>();

  constructor(root: ConfigObject, normaliser: Normaliser, equality: Equality) {
    this.#equality = equality;
    this.#root = root;
    this.#normaliser = normaliser;
  }

  /** Rows with one parent. False if they do not fit this configuration. */
  apply(rows: PendingObject[]): boolean {
    let siblings = this.#childrenOf(this.#root);
    for (const step of rows[0]?.path.slice(0, -1) ?? []) {
      // A deleted object may be listed under the old name of its folder.
      const parent =
        find(siblings, step) ?? siblings.list(step.type).find((each) => step.name && each.formerName === step.name);
      if (!parent) return false;
      siblings = this.#childrenOf(parent);
    }
    for (const row of rows) {
      const origin = row.formerIndex && siblings.list(lastStep(row.path).type)[row.formerIndex - 1];
      if (origin) this.#origins.set(row, origin);
    }
    if (!this.#rename(rows, siblings)) return false;
    // A deleted object that is still shown also keeps its number, so it goes last.
    const {
      gone = [],
      marked = [],
      present = [],
    } = Object.groupBy(rows, ({ flag, properties }) => (flag !== "-" ? "present" : properties ? "marked" : "gone"));
    const remove = (deleted: PendingObject[]): boolean => {
      const objects = deleted.map(({ path }) => find(siblings, lastStep(path)));
      for (const object of new Set(objects)) if (object) siblings.remove(object);
      return !objects.includes(undefined);
    };
    return remove(gone) && this.#place(present, siblings) && remove(marked);
  }

  finish(): void {
    for (const siblings of this.#siblings.values()) siblings.finish();
  }

  #rename(rows: PendingObject[], siblings: Siblings): boolean {
    for (const row of rows) {
      if (row.formerName === undefined) continue;
      const { type, name } = lastStep(row.path);
      const object = find(siblings, { type, name: row.formerName });
      if (!object) return false;
      siblings.rename(object, name);
      object.formerName = row.formerName;
      this.#origins.set(row, object);
    }
    return true;
  }

  #place(rows: PendingObject[], siblings: Siblings): boolean {
    const ordered = rows.toSorted((a, b) => (lastStep(a.path).index ?? 0) - (lastStep(b.path).index ?? 0));
    const byName = ({ flag, path }: PendingObject): ConfigObject | undefined => {
      const { type, name, index } = lastStep(path);
      const [only, another] = siblings.named(type, name);
      return name === undefined || another || (flag === "+" && index) ? undefined : only;
    };
    const known = ordered.map((row) => this.#origins.get(row) ?? byName(row));
    // Each goes to the end first, so that it takes no room from those that are placed before it.
    for (const [at, { path }] of ordered.entries())
      if (known[at] && lastStep(path).index) siblings.move(known[at], Number.MAX_SAFE_INTEGER);
    return ordered.every((row, at) => {
      const { flag, path, properties } = row;
      const step = lastStep(path);
      const { type, name, index } = step;
      const isNew =
        row.isNew || flag === "+" || (flag !== "*" && name !== undefined && siblings.named(type, name).length === 0);
      const object = isNew ? createObject(type, name ? { Name: name } : {}) : (known[at] ?? atPlace(siblings, step));
      if (!object || !properties || (isNew && (known[at] || (!row.isNew && this.#isThere(row, siblings)))))
        return false;
      const oldName = nameOf(object);
      if (index && name !== undefined && oldName !== name) {
        // Only its number points at this rule. That must do for one without a name of its own, which cannot be looked up.
        if (oldName !== undefined && siblings.named(type, oldName).length === 1) return false;
        object.formerName = oldName ?? "";
        siblings.rename(object, name);
      }
      if (isNew) siblings.add(object);
      if (index) siblings.move(object, index);
      this.#assign(object, row, isNew);
      object.disabled = flag === "o";
      return true;
    });
  }

  /** A file that already holds the pending changes has the new rule in its place. */
  #isThere({ path, properties = [] }: PendingObject, siblings: Siblings): boolean {
    const step = lastStep(path);
    const there = step.index ? atPlace(siblings, step) : undefined;
    const shown = new Map(properties);
    return (
      !!there &&
      nameOf(there) === step.name &&
      Object.entries(there.properties).every(([name, value]) =>
        this.#isSame(step.type, name, this.#normaliser.value(step.type, name, shown.get(name) ?? ""), value),
      )
    );
  }

  #isSame(type: string, property: string, one: Value | undefined, other: Value | undefined): boolean {
    return typeof one === "string" && typeof other === "string" && this.#equality.isSame(type, property, one, other);
  }

  /** `show` also lists the defaults that a file leaves out, so of an existing object only what can be compared is taken. */
  #assign(object: ConfigObject, { properties = [], defaults }: PendingObject, isNew: boolean): void {
    for (const [name, text] of properties) {
      const value = this.#normaliser.value(object.type, name, text);
      const listed = propertiesOf(object.type).get(name);
      const known = this.#equality.defaultOf(object.type, name);
      const isComparable =
        name in object.properties ||
        known !== undefined ||
        listed?.default !== undefined ||
        listed?.value === "references" ||
        listed?.value === "secret";
      if (name === "Index" || (!isNew && !isComparable && !defaults?.has(name))) continue;
      const isDefault = this.#isSame(object.type, name, value, known) || text === defaults?.get(name);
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

function atPlace(siblings: Siblings, { type, index, name }: PathStep): ConfigObject | undefined {
  const object = siblings.list(type)[(index ?? 1) - 1];
  return object?.type === type && (index || (name === undefined && namingOf(object) !== "named")) ? object : undefined;
}

export function find(siblings: Siblings, step: PathStep): ConfigObject | undefined {
  const { type, name } = step;
  const [only, another] = name === undefined ? [] : siblings.named(type, name);
  if (only && !another) return only;
  const placed = atPlace(siblings, step);
  return placed && nameOf(placed) === name ? placed : undefined;
}

/** An object with all that `show` lists for it, defaults included. */
export function objectFromShown(
  type: string,
  properties: [name: string, value: string][],
  alsoSecret?: (property: string) => boolean,
): ConfigObject {
  const normaliser = new Normaliser(alsoSecret);
  const object = createObject(type);
  for (const [name, text] of properties) {
    const value = normaliser.value(type, name, text);
    if (value !== undefined) object.properties[name] = value;
  }
  return object;
}

/** The committed configuration with the pending objects laid over it, or undefined if they do not fit it. */
export function withPending(
  committed: Configuration,
  rows: PendingObject[],
  alsoSecret?: (property: string) => boolean,
): Configuration | undefined {
  const pending = copyOf(committed);
  const overlay = new Overlay(pending.root, new Normaliser(alsoSecret), new Equality(committed));
  const keyOf = (path: ObjectPath): string => path.map(({ type, name, index }) => `${type} ${name ?? index}/`).join("");
  const deleted = new Set(rows.filter(({ flag }) => flag === "-").map(({ path }) => keyOf(path)));
  const groups = [...Map.groupBy(rows, ({ path }) => keyOf(path.slice(0, -1)))].filter(
    ([path]) => ![...deleted].some((parent) => path.startsWith(parent)),
  );
  if (
    !groups
      .sort(([, [a]], [, [b]]) => (a?.path.length ?? 0) - (b?.path.length ?? 0))
      .every(([, group]) => overlay.apply(group))
  )
    return undefined;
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
  const touched = new Set(rows.flatMap(({ path: [top] }) => (top ? keyOf(top.type, top.name) : [])));
  const isTouched = (object: ConfigObject): boolean => touched.has(keyOf(object.type, nameOf(object)));
  const children = [
    ...committed.root.children.filter((object) => !isTouched(object)),
    ...script.root.children.filter(isTouched),
  ];
  return { ...committed, root: { ...committed.root, children } };
}
