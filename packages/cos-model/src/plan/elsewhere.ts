// A script may delete what is gone already, since it may have run before. A slip must not pass as that.

import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import { splitIdentifier } from "../read/editor.ts";
import { isKnownType, isRuleEntry, kindOf, typeOf } from "../schema/schema.ts";
import { formatPath, formatStep, type ObjectPath, stepOf } from "../tree/path.ts";
import { orderKeyOf } from "../tree/siblings.ts";
import { type ConfigObject, type Configuration, nameOf } from "../tree/tree.ts";

interface Located {
  object: ConfigObject;
  index: number;
  parent: Located | undefined;
}

function locateAll({ children }: ConfigObject, parent: Located | undefined, found: Located[]): Located[] {
  const counts = new Map<string, number>();
  for (const object of children) {
    const index = (counts.get(orderKeyOf(object.type)) ?? 0) + 1;
    counts.set(orderKeyOf(object.type), index);
    const located = { object, index, parent };
    found.push(located);
    locateAll(object, located, found);
  }
  return found;
}

function pathOf({ object, index, parent }: Located): ObjectPath {
  return [...(parent ? pathOf(parent) : []), stepOf(object, index)];
}

function looseName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
}

/** False for a list, a pattern, an address or a number. To say that no object has such a name would mislead. */
export function mayBeName(identifier: string): boolean {
  const { name = "" } = splitIdentifier(identifier);
  return /^[\p{L}\p{N}_][^,;*?#'()]*$/u.test(name) && !/^[\d./:-]+$|\/\d+$|:.*:/.test(name);
}

/** Finds objects anywhere in a configuration, which must not change meanwhile. */
export class Locator {
  readonly #rulesAt: Configuration["rulesAt"];
  readonly #byName: Map<string | undefined, Located[]>;
  readonly #byObject: Map<ConfigObject, Located>;
  readonly #types: Set<string>;

  constructor({ root, rulesAt }: Configuration) {
    const all = locateAll(root, undefined, []);
    this.#rulesAt = rulesAt;
    this.#byName = Map.groupBy(all, ({ object }) => looseName(nameOf(object) ?? ""));
    this.#byObject = new Map(all.map((located) => [located.object, located]));
    this.#types = new Set(all.map(({ object }) => object.type.toLowerCase()));
  }

  pathOf(object: ConfigObject): ObjectPath {
    return pathOf(this.#byObject.get(object) as Located);
  }

  /** What a line may have meant: an object of that name in any case or punctuation, in any context, and of a kindred type. */
  lookalikes(type: string, identifier: string): ConfigObject[] {
    const spellings = [identifier, identifier.split("/").at(-1) ?? ""].flatMap((text) => [
      text,
      splitIdentifier(text).name,
    ]);
    const names = new Set(spellings.flatMap((name) => looseName(name ?? "") || []));
    const namesakes = [...names].flatMap((name) => this.#byName.get(name) ?? []);
    return namesakes.map(({ object }) => object).filter((object) => this.#isAkin(type, object.type));
  }

  /** Where the object is, and the way there from the root. */
  describe(object: ConfigObject, typedType: string): string {
    const path = this.pathOf(object);
    const inMain = this.#rulesAt === "rule-set" && isRuleEntry(path[0]?.type ?? "");
    const steps = path.slice(0, -1).map((step) => {
      const isUnique = step.name && this.lookalikes(step.type, step.name).length === 1;
      return `cc ${step.type} ${quote(isUnique ? (step.name as string) : formatStep(step))}`;
    });
    const way = [...(inMain ? ["cc IPRuleSet main"] : []), ...steps];
    const type = object.type.toLowerCase() === typedType.toLowerCase() ? "" : ` It has the type ${object.type}.`;
    const place = way.length > 0 ? `From the root, go there with: ${way.join(", then ")}` : "It is at the root: cc /";
    return `There is ${formatPath(path)}.${type} ${place}`;
  }

  /** Objects of different kinds often share a name. A type that nobody has heard of may be any of them, misspelt. */
  #isAkin(typed: string, actual: string): boolean {
    if (typed.toLowerCase() === actual.toLowerCase()) return true;
    const definition = typeOf(typed);
    if (!isKnownType(typed)) return !this.#types.has(typed.toLowerCase());
    if (definition.naming === "indexed") return typeOf(actual).naming === "indexed";
    return definition.kind !== undefined && definition.kind === kindOf(actual);
  }
}
