import type { Kind } from "../schema/definition.ts";
import { isKnownProperty, kindOf, propertyOf } from "../schema/schema.ts";
import { itemsOf } from "../tree/properties.ts";
import { nameOf, Secret } from "../tree/tree.ts";
import type { Catalogue, Entry } from "./model/catalogue.ts";

/** One item of a property that names, or may name, another object. */
export interface Reference {
  from: Entry;
  property: string;
  text: string;
  /** Undefined for a property that the schema does not know. */
  kind: Kind | undefined;
  to: Entry | undefined;
}

/** We do not know what the property holds, or it is a secret that may be the name of a key. */
export function mayNameAnything(type: string, property: string): boolean {
  const { value, target } = propertyOf(type, property);
  return value === "unknown" || (value === "secret" && (target !== undefined || !isKnownProperty(type, property)));
}

/** Who refers to what. */
export class References {
  readonly all: Reference[] = [];
  readonly #incoming: Map<Entry | undefined, Reference[]>;

  /** `targets` is where the names are looked up, such as in the configuration before a change. */
  constructor(catalogue: Catalogue, targets: Catalogue = catalogue) {
    const named = targets.entries.filter(({ object, index }) => index === undefined && nameOf(object) !== undefined);
    const byName = Map.groupBy(named, ({ object }) => nameOf(object));
    const keys = named.filter(({ object }) => kindOf(object.type) === "psk");
    for (const from of catalogue.entries) {
      const { type, properties } = from.object;
      for (const property in properties) {
        const value = properties[property];
        const definition = propertyOf(type, property);
        const kind = definition.value === "references" ? definition.target : undefined;
        if (kind) {
          for (const text of itemsOf(from.object, property)) {
            this.all.push({ from, property, text, kind, to: targets.find(kind, text) });
          }
        } else if (mayNameAnything(type, property)) {
          // What was taken for a secret may be the name of a key.
          const namesakes =
            value instanceof Secret
              ? keys.filter(({ name }) => value.equals(new Secret(name)))
              : itemsOf(from.object, property).flatMap((text) => byName.get(text.split("/").at(-1)) ?? []);
          for (const to of namesakes) if (to !== from) this.all.push({ from, property, text: to.name, kind, to });
        }
      }
    }
    this.#incoming = Map.groupBy(this.all, ({ to }) => to);
  }

  to(entry: Entry): readonly Reference[] {
    return this.#incoming.get(entry) ?? [];
  }
}
