import type { Kind, Role } from "../../schema/definition.ts";
import { kindOf, namingOf, roleOf } from "../../schema/schema.ts";
import { orderKeyOf } from "../../tree/siblings.ts";
import { type ConfigObject, type Configuration, nameOf } from "../../tree/tree.ts";

/** An object, with where it stands. */
export interface Entry {
  object: ConfigObject;
  parent: Entry | undefined;
  /** The name, after those of the folders that hold it. An object without one goes by its type and index. */
  name: string;
  /** For the objects that go by position: `3`, `2/5`, or `guests/1`. */
  index: string | undefined;
  /** The last number of `index`. */
  position?: number | undefined;
  /** It is disabled, or inside something that is. */
  off: boolean;
}

/** Every object of a configuration, by type and by the names that references use. */
export class Catalogue {
  readonly configuration: Configuration;
  readonly entries: Entry[] = [];
  readonly #byType: Map<string, Entry[]>;
  readonly #byKind = new Map<Kind, Map<string, Entry | undefined>>();

  constructor(configuration: Configuration) {
    this.configuration = configuration;
    this.#add(configuration.root.children, undefined);
    this.#byType = Map.groupBy(this.entries, ({ object }) => object.type);
  }

  ofType(matches: string | ((type: string) => boolean)): Entry[] {
    if (typeof matches === "string") return this.#byType.get(matches) ?? [];
    return [...this.#byType].flatMap(([type, entries]) => (matches(type) ? entries : []));
  }

  enabled(matches: string | ((type: string) => boolean)): Entry[] {
    return this.ofType(matches).filter(({ off }) => !off);
  }

  /** Those that are enabled. */
  withRole(role: Role): Entry[] {
    return this.enabled((type) => roleOf(type) === role);
  }

  /** By its path, or by its bare name if only one object has that. */
  find(kind: Kind, reference: string): Entry | undefined {
    let names = this.#byKind.get(kind);
    if (!names) {
      names = new Map();
      const entries = this.ofType((type) => kindOf(type) === kind);
      for (const entry of entries) {
        const bare = nameOf(entry.object) ?? "";
        if (bare !== entry.name) names.set(bare, names.has(bare) ? undefined : entry);
      }
      for (const entry of entries) names.set(entry.name, entry);
      this.#byKind.set(kind, names);
    }
    return names.get(reference);
  }

  #add(objects: readonly ConfigObject[], parent: Entry | undefined): void {
    const counts = new Map<string, number>();
    const within = parent ? `${parent.index ?? parent.name}/` : "";
    for (const object of objects) {
      let position: number | undefined;
      if (namingOf(object) === "indexed") {
        const order = orderKeyOf(object.type);
        position = (counts.get(order) ?? 0) + 1;
        counts.set(order, position);
      }
      const index = position === undefined ? undefined : `${within}${position}`;
      const own = nameOf(object);
      const folder = index === undefined && isFolder(parent) ? within : "";
      const name = own === undefined ? `${object.type} ${index ?? ""}`.trimEnd() : folder + own;
      const entry = { object, parent, name, index, position, off: object.disabled || parent?.off === true };
      this.entries.push(entry);
      if (object.children.length > 0) this.#add(object.children, entry);
    }
  }
}

export function isFolder(entry: Entry | undefined): boolean {
  const role = entry && roleOf(entry.object.type);
  return role === "folder" || role === "rule-folder";
}
