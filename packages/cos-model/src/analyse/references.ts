import { definitionOf, itemsOf, type Kind } from "../schema.ts";
import { nameOf, Secret } from "../tree.ts";
import { type Catalogue, type Entry, kindOf } from "./model/catalogue.ts";
import { isKnownProperty } from "./model/doubts.ts";

/** One item of a property that names, or may name, another object. */
export interface Reference {
  from: Entry;
  property: string;
  text: string;
  /** Undefined for a property that the schema does not know. */
  kind: Kind | undefined;
  to: Entry | undefined;
}

/** Who refers to what. */
export class References {
  readonly all: Reference[] = [];
  readonly #incoming: Map<Entry | undefined, Reference[]>;

  constructor(catalogue: Catalogue) {
    const named = catalogue.entries.filter(({ object, index }) => index === undefined && nameOf(object) !== undefined);
    const byName = Map.groupBy(named, ({ object }) => nameOf(object));
    const keys = named.filter(({ object }) => kindOf(object.type) === "psk");
    for (const from of catalogue.entries) {
      const { type, properties } = from.object;
      const refers = definitionOf(type)?.refers ?? {};
      for (const property in properties) {
        const value = properties[property];
        const kind = Object.hasOwn(refers, property) ? refers[property] : undefined;
        if (kind) {
          for (const text of itemsOf(from.object, property)) {
            this.all.push({ from, property, text, kind, to: catalogue.find(kind, text) });
          }
        } else if (!isKnownProperty(type, property)) {
          // What was taken for a secret may be the name of a key.
          const targets =
            value instanceof Secret
              ? keys.filter(({ name }) => value.equals(new Secret(name)))
              : itemsOf(from.object, property).flatMap((text) => byName.get(text.split("/").at(-1)) ?? []);
          for (const to of targets) if (to !== from) this.all.push({ from, property, text: to.name, kind, to });
        }
      }
    }
    this.#incoming = Map.groupBy(this.all, ({ to }) => to);
  }

  to(entry: Entry): readonly Reference[] {
    return this.#incoming.get(entry) ?? [];
  }
}
