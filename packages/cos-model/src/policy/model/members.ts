import type { Kind } from "../../schema/definition.ts";
import { kindOf, propertiesWhere, roleOf } from "../../schema/schema.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import { ModelError } from "../../tree/tree.ts";
import { oneLine, someOf } from "../words.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";

const LITERAL = /^\d+\.[\d./,-]+$/;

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
  entry: Entry;
  doubts: Doubt[];
  /** Filled when the group is first opened. */
  members?: Member[];
  /** The last walk that opened it, and whether that reached it beyond doubt. */
  walk: number;
  wasSure: boolean;
  isOpen: boolean;
}

interface Member {
  leaf: Leaf;
  group: Group | undefined;
}

/** Opens groups. It keeps its own stack, so they can be nested to any depth. */
export class Members {
  readonly #catalogue: Catalogue;
  readonly #groups = new Map<Entry, Group>();
  #walks = 0;

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /** Throws if any groups hold each other, whether or not a rule uses them. */
  checkForLoops(): void {
    for (const kind of ["address", "service", "interface"] as const) {
      const groups = this.#catalogue.ofType(
        (type) => kindOf(type) === kind && memberPropertiesOf(type, kind).length > 0,
      );
      // Most are plain addresses, which name no other object.
      const linked = groups.filter(({ object }) => !LITERAL.test(textOf(object, "Address") ?? ""));
      this.#open(
        kind,
        linked.map(({ name }) => name),
      );
    }
  }

  of(kind: Kind, list: string): { leaves: Leaf[]; doubts: Doubt[] } {
    return this.#open(kind, list.split(","));
  }

  #open(kind: Kind, names: string[]): { leaves: Leaf[]; doubts: Doubt[] } {
    const walk = ++this.#walks;
    const leaves: Leaf[] = [];
    const doubts: Doubt[] = [];
    const stack: { group?: Group; members: Member[]; next: number; doubt?: Doubt }[] = [
      { members: this.#membersOf(kind, names, undefined), next: 0 },
    ];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const member = top.members[top.next++];
      if (!member) {
        if (top.group) top.group.isOpen = false;
        stack.pop();
        continue;
      }
      const { leaf, group } = member;
      if (!group) {
        leaves.push(top.doubt ? { ...leaf, doubt: top.doubt } : leaf);
        continue;
      }
      const doubt = top.doubt ?? group.doubts[0];
      if (group.walk !== walk) doubts.push(...group.doubts);
      else if (group.isOpen)
        throw loopError(
          stack.slice(stack.findIndex((step) => step.group === group)).flatMap((step) => step.group?.entry ?? []),
        );
      else if (group.wasSure || doubt) continue;
      group.walk = walk;
      group.wasSure = !doubt;
      group.isOpen = true;
      const { object } = group.entry;
      group.members ??= this.#membersOf(
        kind,
        memberPropertiesOf(object.type, kind).flatMap((property) => itemsOf(object, property)),
        group.entry,
      );
      stack.push({ group, members: group.members, next: 0, doubt });
    }
    return { leaves, doubts };
  }

  #membersOf(kind: Kind, names: string[], holder: Entry | undefined): Member[] {
    return names.map((text) => {
      const entry = this.#catalogue.find(kind, text);
      return { leaf: { text, entry, holder, doubt: undefined }, group: entry && this.#groupOf(entry, kind) };
    });
  }

  #groupOf(entry: Entry, kind: Kind): Group | undefined {
    let group = this.#groups.get(entry);
    const { object, name, off } = entry;
    if (group || memberPropertiesOf(object.type, kind).length === 0) return group;
    const doubts = doubtsOf(entry);
    if (off) doubts.push(disabledDoubt(entry));
    if (object.children.length > 0) doubts.push(doubt("exclusion", `what ${name} holds`, contentOf(object)));
    group = { entry, doubts, walk: 0, wasSure: false, isOpen: false };
    this.#groups.set(entry, group);
    return group;
  }
}

const MEMBER_PROPERTIES = new Map<string, string[]>();

/** The properties that say what a group or an address stands for. */
export function memberPropertiesOf(type: string, kind: Kind): string[] {
  if (kind !== "address" && roleOf(type) !== "group") return [];
  const known = MEMBER_PROPERTIES.get(type) ?? propertiesWhere(type, ({ target }) => target === kind);
  MEMBER_PROPERTIES.set(type, known);
  return known;
}

export function disabledDoubt({ name }: Entry): Doubt {
  return doubt("disabled-object", `${name}, which is disabled`);
}

export function loopError(loop: readonly Entry[]): ModelError {
  const names = loop.map(({ name }) => name);
  const path = `${someOf(names, 10, " → ")} → ${names[0]}`;
  return new ModelError(oneLine(`These objects refer to each other in a loop: ${path}. Remove one of the references.`));
}
