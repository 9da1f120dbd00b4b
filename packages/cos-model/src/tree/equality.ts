// When two values mean the same. It is only for comparing: what is shown and sent stays as it was written.
import type { Kind, PropertyDefinition } from "../schema/definition.ts";
import { defaultOf, kindOf, propertiesWhere, propertyOf, roleOf } from "../schema/schema.ts";
import { parseNetwork } from "../sets/addresses.ts";
import { parseNumbers } from "../sets/services.ts";
import { type ConfigObject, type Configuration, type Defaults, nameOf } from "./tree.ts";

export type Side = "before" | "after";

/** For each name, the folder that holds it, or null if there is more than one. The root is "". */
type Folders = Map<string | undefined, string | null>;

function noteFolders({ children }: ConfigObject, kind: Kind | undefined, folder: string, found: Folders): void {
  for (const child of children) {
    const name = nameOf(child);
    if (kindOf(child.type) === kind) found.set(name, found.has(name) && found.get(name) !== folder ? null : folder);
    else if (roleOf(child.type) === "folder") noteFolders(child, kind, `${folder}${name}/`, found);
  }
}

const asSet = (items: string[]): string[] => [...new Set(items)].sort();

/** Compares the values of two configurations, which must not change meanwhile. Without any, it goes by the schema alone. */
export class Equality {
  readonly #roots: ConfigObject[];
  readonly #versions: Record<Side, string | undefined>;
  readonly #defaults: Defaults | undefined;
  readonly #shifted = new Map<string, string[]>();
  readonly #folders = new Map<Kind | undefined, Folders>();

  constructor(before?: Configuration, after: Configuration | undefined = before) {
    this.#roots = [...new Set([before, after])].flatMap((each) => each?.root ?? []);
    // A script names no version, and is taken to be of the other side's.
    const [old, current] = [before?.schemaVersion, after?.schemaVersion];
    this.#versions = { before: old ?? current, after: current ?? old };
    this.#defaults = before?.defaults ?? after?.defaults;
  }

  /** "" if it stays unset, and undefined if it is not known. */
  defaultOf(type: string, property: string, side: Side = "after"): string | undefined {
    return this.#defaults?.get(`${type}.${property}`) ?? defaultOf(type, property, this.#versions[side]);
  }

  /** The properties whose default is not the same on both sides. */
  shiftedDefaults(type: string): readonly string[] {
    let names = this.#shifted.get(type);
    if (!names) {
      names = propertiesWhere(type, (each) => typeof each.default === "object").filter(
        (name) => this.defaultOf(type, name, "before") !== this.defaultOf(type, name, "after"),
      );
      this.#shifted.set(type, names);
    }
    return names;
  }

  /** A property's text, or its default on that side. A secret gives its placeholder. */
  textOf({ type, properties }: ConfigObject, property: string, side: Side): string | undefined {
    return properties[property]?.toString() ?? (this.defaultOf(type, property, side) || undefined);
  }

  isSame(type: string, property: string, one: string | null | undefined, other: string | null | undefined): boolean {
    if (one === other) return true;
    return !!one && !!other && this.keyOf(type, property, one) === this.keyOf(type, property, other);
  }

  /** The same text for all that is equal. */
  keyOf(type: string, property: string, text: string): string {
    const definition = propertyOf(type, property);
    switch (definition.value) {
      case "references":
        return this.#keyOfReferences(definition, text);
      case "numbers":
        return parseNumbers(text, Number.POSITIVE_INFINITY)?.join(" to ") ?? text;
      case "number":
        return text.replace(/^0+(?=\d+$)/, "");
      case "words":
        return asSet(text.split(",")).join();
      case "choice":
      case "keyword":
        // The reference spells one choice both as `TCPUDP` and as `TCP/UDP`.
        return text.toLowerCase().replace("/", "");
      default:
        return text;
    }
  }

  #keyOfReferences({ target, isOrdered }: PropertyDefinition, text: string): string {
    const items = text
      .split(",")
      .map((item) => (target === "address" && parseNetwork(item)?.join(" to ")) || this.#shortestName(target, item));
    return (isOrdered ? items : asSet(items)).join();
  }

  /** A bare name stands for a path only if it means that one object on both sides. */
  #shortestName(kind: Kind | undefined, path: string): string {
    const start = path.lastIndexOf("/") + 1;
    if (start === 0) return path;
    let folders = this.#folders.get(kind);
    if (!folders) {
      folders = new Map();
      for (const root of this.#roots) noteFolders(root, kind, "", folders);
      this.#folders.set(kind, folders);
    }
    return folders.get(path.slice(start)) === path.slice(0, start) ? path.slice(start) : path;
  }
}

export const BY_SCHEMA: Equality = new Equality();
