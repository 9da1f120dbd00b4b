import { copiesOf, copyOf } from "../plan/script.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import type { Model } from "../policy/model/model.ts";
import type { Policy } from "../policy/policy.ts";
import { isRuleEntry } from "../schema/schema.ts";
import { type ConfigObject, type Configuration, createObject, nameOf, type Value } from "../tree/tree.ts";

/** `top` and `end` are those of the rule set `main`. */
export type Position = "top" | "end" | { before: Entry } | { after: Entry };

const LONGEST_NAME = 31;

/** Letters, digits and underscores, whatever was typed. */
export function plainName(text: string): string {
  const name = text.replace(/[^A-Za-z0-9]+/g, "_").replace(/^_|_$/g, "");
  return (/^[A-Za-z]/.test(name) ? name : `n_${name}`).slice(0, LONGEST_NAME).replace(/_$/, "");
}

export const fitsAsName = (text: string): boolean => text.length <= LONGEST_NAME;

/** A copy of a configuration that is being edited. `model` goes on describing the original. */
export class Draft {
  readonly model: Model;
  readonly #copy: Configuration;
  readonly #copies: Map<ConfigObject, ConfigObject>;
  readonly #names: Set<string | undefined>;
  /** By their parents, so that many removals cost one pass. */
  readonly #removed = new Map<ConfigObject, Set<ConfigObject>>();
  readonly #added = new Map<string, string>();

  constructor({ configuration, model }: Policy) {
    this.model = model;
    this.#copy = copyOf(configuration);
    this.#copies = copiesOf(this.#copy.root, configuration.root, new Map());
    this.#names = new Set(model.catalogue.entries.map(({ object }) => nameOf(object)?.toLowerCase()));
  }

  get configuration(): Configuration {
    for (const [parent, gone] of this.#removed) parent.children = parent.children.filter((each) => !gone.has(each));
    this.#removed.clear();
    return this.#copy;
  }

  /** The object to edit. Without an entry, the root. */
  copyOf(entry: Entry | undefined): ConfigObject {
    return entry ? (this.#copies.get(entry.object) as ConfigObject) : this.#copy.root;
  }

  remove(entry: Entry): void {
    const parent = this.copyOf(entry.parent);
    this.#removed.set(parent, (this.#removed.get(parent) ?? new Set<ConfigObject>()).add(this.copyOf(entry)));
  }

  /** Takes a plain name that no object has, in any case. */
  takeName(wished: string): string {
    const stem = plainName(wished);
    let name = stem;
    for (let count = 2; this.#names.has(name.toLowerCase()); count++)
      name = `${stem.slice(0, LONGEST_NAME - `_${count}`.length)}_${count}`;
    this.#names.add(name.toLowerCase());
    return name;
  }

  /** Adds a named object at the root, and gives its name. The same wish twice is one object. */
  add(type: string, wishedName: string, properties: Record<string, Value>): string {
    const key = JSON.stringify([type, wishedName, properties]);
    const earlier = this.#added.get(key);
    if (earlier) return earlier;
    const Name = this.takeName(wishedName);
    this.#copy.root.children.push(createObject(type, { Name, ...properties }));
    this.#added.set(key, Name);
    return Name;
  }

  /** Objects that are put `before` one entry, or at the `end`, keep their order. Those at the `top` or `after` are reversed. */
  insert(object: ConfigObject, position: Position): void {
    if (typeof position === "string") {
      const { children } = this.#copy.root;
      const first = position === "top" ? children.findIndex(({ type }) => isRuleEntry(type)) : -1;
      children.splice(first < 0 ? children.length : first, 0, object);
      return;
    }
    const neighbour = "before" in position ? position.before : position.after;
    const { children } = this.copyOf(neighbour.parent);
    children.splice(children.indexOf(this.copyOf(neighbour)) + ("after" in position ? 1 : 0), 0, object);
  }
}
