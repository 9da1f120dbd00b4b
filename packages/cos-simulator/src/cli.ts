import { Refusal } from "./command-line.ts";
import { childrenOf, identify, numberedWith, resolve } from "./configuration.ts";
import type { Author, Firewall } from "./firewall.ts";
import { TYPES, typesWithin } from "./schema.ts";
import type { ConfigObject } from "./tree.ts";
import { childNamed, descend } from "./tree.ts";
import { ROOT } from "./types/common.ts";

/** A type named on a command line, the object that holds its instances, and the identifier that followed it. */
export interface ObjectReference {
  type: string;
  parent: ConfigObject;
  identifier: string | undefined;
}

/** One login's view of the firewall: its rights, its context, and how it finds what a line names. */
export class Cli {
  readonly firewall: Firewall;
  readonly username: string;
  readonly administrator: boolean;
  readonly via: Author["via"];
  /** For each `cc`, the ids that it passed. Ids rather than objects, since a rollback replaces the tree. */
  contextIds: number[][] = [];
  /** How many scripts are running, one inside the other. */
  scriptDepth = 0;
  snoopsIke = false;

  constructor(firewall: Firewall, username: string, administrator: boolean, via: Author["via"]) {
    this.via = via;
    this.username = username;
    this.firewall = firewall;
    this.administrator = administrator;
  }

  /** The steps from the root to the context, as far as they still exist. */
  get steps(): { parent: ConfigObject; object: ConfigObject }[] {
    const steps: { parent: ConfigObject; object: ConfigObject }[] = [];
    for (const ids of this.contextIds) {
      const parent = descend(steps.at(-1)?.object ?? this.firewall.pending, ids.slice(0, -1));
      const object = parent && descend(parent, ids.slice(-1));
      if (!object || object.deleted || parent.deleted) break;
      steps.push({ parent, object });
    }
    return steps;
  }

  get scope(): ConfigObject {
    return this.steps.at(-1)?.object ?? this.firewall.pending;
  }

  get context(): string {
    return this.steps
      .map(
        ({ parent, object }) =>
          `${object.type} ${object.properties.Name ?? identify(parent, object, this.firewall.quirks)}`,
      )
      .join(" > ");
  }

  get promptPath(): string {
    return this.steps.map(({ parent, object }) => identify(parent, object, this.firewall.quirks)).join("/");
  }

  /** The proper spelling of a keyword. Object names are always case-sensitive. */
  keyword(typed: string | undefined, known: string[]): string | undefined {
    if (this.firewall.quirks.letterCase === "sensitive") return known.find((word) => word === typed);
    const lower = typed?.toLowerCase();
    return known.find((word) => word.toLowerCase() === lower);
  }

  /** The types that can be used here, each with the object that holds its instances. */
  availableTypes(): Map<string, ConfigObject> {
    const { scope } = this;
    const main = scope.type === ROOT && this.firewall.quirks.rules === "root" && resolve(scope, ["IPRuleSet"], "main");
    const available = new Map<string, ConfigObject>();
    for (const parent of main ? [scope, main] : [scope]) {
      for (const type of typesWithin(parent.type)) available.set(type, parent);
    }
    return available;
  }

  typesInCategory(word: string | undefined): string[] {
    return Object.keys(TYPES).filter((type) => {
      const category = TYPES[type]?.category;
      return category && this.keyword(word, [category]);
    });
  }

  /** Reads `[<Category>] <Type> [<Identifier>]`. */
  target(words: string[]): ObjectReference {
    const inCategory = this.typesInCategory(words[0]);
    const [typed, identifier, surplus] = inCategory.length > 0 ? words.slice(1) : words;
    if (typed === undefined) throw new Refusal("Missing object type");
    const type = this.keyword(typed, inCategory.length > 0 ? inCategory : Object.keys(TYPES));
    if (!type) throw new Refusal(`Unknown object type "${typed}"`);
    const parent = this.availableTypes().get(type);
    if (!parent) {
      const home = TYPES[type]?.parents?.[0] ?? ROOT;
      throw new Refusal(`${type} is not valid in this context. Use "cc ${home === ROOT ? "/" : `${home} <name>`}"`);
    }
    const unexpected = TYPES[type]?.naming === "singleton" ? identifier : surplus;
    if (unexpected !== undefined) throw new Refusal(`Unexpected argument "${unexpected}"`);
    const [, folderName, name] = /^([^/]+)\/(.+)$/.exec(identifier ?? "") ?? [];
    const inFolder = folderName && typesWithin("AddressFolder").includes(type);
    const folder = inFolder && resolve(parent, ["AddressFolder"], folderName);
    return folder ? { type, parent: folder, identifier: name } : { type, parent, identifier };
  }

  /** It finds a deleted object too, on firmware that still lists it. */
  find(reference: ObjectReference): ConfigObject | undefined {
    const { type, parent, identifier } = reference;
    const { quirks } = this.firewall;
    if (TYPES[type]?.naming === "singleton") return childrenOf(parent, type)[0];
    if (identifier === undefined) throw new Refusal(`Missing identifier of the ${type}`);
    const index = readIndex(reference);
    if (index) {
      const child = numberedWith(parent, type, quirks)[index.number - 1];
      return child?.type === type ? child : undefined;
    }
    const existing = childNamed(parent, [type], identifier);
    return existing ?? (quirks.indexesShift === "at-commit" ? childNamed(parent, [type], identifier, true) : undefined);
  }

  require(reference: ObjectReference, { evenDeleted = false } = {}): ConfigObject {
    const object = this.find(reference);
    const { name = object?.properties.Name } = readIndex(reference) ?? {};
    if (name !== object?.properties.Name) throw new Refusal(`${reference.type} "${reference.identifier}" not found`);
    if (object && (evenDeleted || !object.deleted)) return object;
    throw new Refusal(`${reference.type} "${reference.identifier}" ${object ? "is deleted" : "not found"}`);
  }

  /** The ids from the root to a reference's parent, which find it in another snapshot. */
  idsOf(parent: ConfigObject): number[] {
    const ids = this.contextIds.slice(0, this.steps.length).flat();
    return parent === this.scope ? ids : [...ids, parent.id];
  }

  /** The type and the identifier, as a confirmation gives them. */
  describe(parent: ConfigObject, object: ConfigObject): string {
    return `${object.type} ${identify(parent, object, this.firewall.quirks)}`.trimEnd();
  }
}

/** The parts of an identifier such as `2` or `2(web)`, if the type goes by position. */
export function readIndex({ type, identifier = "" }: ObjectReference): { number: number; name?: string } | undefined {
  const [, number, name] = /^(\d+)(?:\((.*)\))?$/.exec(identifier) ?? [];
  return number && TYPES[type]?.naming ? { number: Number(number), name } : undefined;
}
