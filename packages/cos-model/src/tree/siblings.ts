import { isRuleEntry, namingOf } from "../schema/schema.ts";
import { type ConfigObject, nameOf } from "./tree.ts";

/** Objects with the same key share one numbering. */
export function orderKeyOf(type: string): string {
  return isRuleEntry(type) ? "rules" : type;
}

/** The children of one object, found by name or number in constant time while they are edited. */
export class Siblings {
  readonly #parent: ConfigObject;
  readonly #byName = new Map<string, ConfigObject[]>();
  readonly #lists = new Map<string, ConfigObject[]>();
  readonly #removed = new Set<ConfigObject>();
  readonly #spellings = new Map<string, string>();

  constructor(parent: ConfigObject) {
    this.#parent = parent;
    for (const child of parent.children) this.#index(child);
  }

  /** The spelling of a type that is here already. */
  spelling(type: string): string {
    return this.#spellings.get(type.toLowerCase()) ?? type;
  }

  named(type: string, name: string | undefined): ConfigObject[] {
    return this.#byName.get(`${type} ${name ?? ""}`) ?? [];
  }

  /** All that share this type's numbering, in order. */
  list(type: string): ConfigObject[] {
    const list = this.#lists.get(orderKeyOf(type)) ?? [];
    this.#lists.set(orderKeyOf(type), list);
    return list;
  }

  add(object: ConfigObject, index?: number): void {
    this.#parent.children.push(object);
    this.#index(object);
    if (index) this.move(object, index);
  }

  /** `index` counts from 1. */
  move(object: ConfigObject, index: number): void {
    const list = this.list(object.type);
    list.splice(list.lastIndexOf(object), 1);
    list.splice(index - 1, 0, object);
  }

  rename(object: ConfigObject, name: string | undefined): void {
    this.#forgetName(object);
    if (name === undefined) delete object.properties.Name;
    else object.properties.Name = name;
    this.#indexName(object);
  }

  remove(object: ConfigObject): void {
    this.#forgetName(object);
    this.#removed.add(object);
    const list = this.list(object.type);
    if (namingOf(object) === "indexed") list.splice(list.indexOf(object), 1);
  }

  /** Writes the removals and the order back to the parent. */
  finish(): void {
    const next = new Map(
      [...this.#lists].map(([key, list]) => [key, list.filter((each) => !this.#removed.has(each)).values()]),
    );
    const kept = this.#parent.children.filter((child) => !this.#removed.has(child));
    this.#parent.children = kept.map((child) => next.get(orderKeyOf(child.type))?.next().value ?? child);
  }

  #index(object: ConfigObject): void {
    this.#spellings.set(object.type.toLowerCase(), object.type);
    this.list(object.type).push(object);
    this.#indexName(object);
  }

  #indexName(object: ConfigObject): void {
    const namesakes = this.named(object.type, nameOf(object));
    if (namesakes.push(object) === 1) this.#byName.set(`${object.type} ${nameOf(object) ?? ""}`, namesakes);
  }

  #forgetName(object: ConfigObject): void {
    const namesakes = this.named(object.type, nameOf(object));
    namesakes.splice(namesakes.indexOf(object), 1);
  }
}
