import { definitionOf, itemsOf, type Kind } from "../../schema.ts";
import { ModelError } from "../../tree.ts";
import { oneLine, someOf } from "../words.ts";
import { type Catalogue, type Entry, kindOf } from "./catalogue.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";

/** What a reference comes down to, once groups are opened. */
export interface Leaf {
  /** A literal, or a name. */
  text: string;
  /** The object of that name, if there is one. */
  entry: Entry | undefined;
  /** The object that lists it. */
  holder: Entry | undefined;
  /** Why it may not count. */
  doubt: Doubt | undefined;
}

interface Group {
  items: string[];
  doubts: Doubt[];
}

/** Opens groups. It keeps its own stack, so they can be nested to any depth. */
export class Members {
  readonly #catalogue: Catalogue;
  readonly #groups = new Map<Entry, Group | undefined>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /** Throws if any groups hold each other, whether or not a rule uses them. */
  checkForLoops(): void {
    for (const kind of ["address", "service", "interface"] as const) {
      const groups = this.#catalogue.ofType(
        (type) => kindOf(type) === kind && memberPropertiesOf(type, kind).length > 0,
      );
      this.#open(
        kind,
        groups.map(({ name }) => name),
      );
    }
  }

  of(kind: Kind, list: string): { leaves: Leaf[]; doubts: Doubt[] } {
    return this.#open(kind, list.split(","));
  }

  #open(kind: Kind, names: string[]): { leaves: Leaf[]; doubts: Doubt[] } {
    const leaves: Leaf[] = [];
    const doubts = new Set<Doubt>();
    const open = new Set<Entry>();
    /** Whether each group was reached beyond doubt. */
    const seen = new Map<Entry, boolean>();
    const stack: { holder?: Entry; items: Iterator<string, undefined>; doubt?: Doubt }[] = [{ items: names.values() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { value: text } = top.items.next();
      if (text === undefined) {
        if (top.holder) open.delete(top.holder);
        stack.pop();
        continue;
      }
      const entry = this.#catalogue.find(kind, text);
      const group = entry && this.#groupOf(entry, kind);
      if (!entry || !group) {
        leaves.push({ text, entry, holder: top.holder, doubt: top.doubt });
        continue;
      }
      if (open.has(entry)) throw loopError([...open].slice([...open].indexOf(entry)));
      const doubt = top.doubt ?? group.doubts[0];
      if (seen.get(entry) || (doubt && seen.has(entry))) continue;
      for (const each of group.doubts) doubts.add(each);
      seen.set(entry, !doubt);
      open.add(entry);
      stack.push({ holder: entry, items: group.items.values(), doubt });
    }
    return { leaves, doubts: [...doubts] };
  }

  #groupOf(entry: Entry, kind: Kind): Group | undefined {
    if (this.#groups.has(entry)) return this.#groups.get(entry);
    const { object, name, off } = entry;
    const properties = memberPropertiesOf(object.type, kind);
    let group: Group | undefined;
    if (properties.length > 0) {
      group = { items: properties.flatMap((property) => itemsOf(object, property)), doubts: [] };
      if (kind !== "interface") group.doubts.push(...doubtsOf(entry));
      if (off) group.doubts.push(disabledDoubt(entry));
      if (object.children.length > 0) group.doubts.push(doubt("exclusion", `what ${name} holds`, contentOf(object)));
    }
    this.#groups.set(entry, group);
    return group;
  }
}

/** The properties that say what a group or an address stands for. */
export function memberPropertiesOf(type: string, kind: Kind): string[] {
  if (kind !== "address") return type.endsWith("Group") ? ["Members"] : [];
  return Object.keys(definitionOf(type)?.refers ?? {});
}

export function disabledDoubt({ name }: Entry): Doubt {
  return doubt("disabled-object", `${name}, which is disabled`);
}

export function loopError(loop: readonly Entry[]): ModelError {
  const names = loop.map(({ name }) => name);
  const path = `${someOf(names, 10, " → ")} → ${names[0]}`;
  return new ModelError(oneLine(`These objects refer to each other in a loop: ${path}. Remove one of the references.`));
}
