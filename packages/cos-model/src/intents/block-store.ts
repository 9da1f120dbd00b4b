// Writes a list's entries to its parts and groups, with as few edits as it can.

import type { Catalogue, Entry } from "../policy/model/catalogue.ts";
import { formatNetworks, parseNetwork } from "../sets/addresses.ts";
import { itemsOf } from "../tree/properties.ts";
import { type BlockList, readList } from "./block-lists.ts";
import { BLOCK_GROUP, type BlockRole, blockComment } from "./blocked.ts";
import type { Draft } from "./draft.ts";

/** With these, every command stays within the 2,048 characters that can be typed. */
const PART_LENGTH = 1500;
const PARTS_IN_GROUP = 30;
/** Leaves room for a number in a name of 31 characters. */
const FEED_NAME_LENGTH = 13;

interface Part {
  entry?: Entry;
  items: string[];
  length: number;
  isEdited: boolean;
}

/** New entries go first to the parts that change anyway. */
function distribute({ parts: stored, family }: BlockList, entries: readonly string[]): Part[] {
  const missing = new Set(entries);
  const parts = stored.map((entry): Part => {
    const old = itemsOf(entry.object, "Address");
    const items = old.filter((item) => {
      const [spelling] = formatNetworks(parseNetwork(item) ?? []);
      return spelling === undefined || (item !== family.filler && missing.delete(spelling));
    });
    return { entry, items, length: items.join().length, isEdited: items.length < old.length };
  });
  const withRoom = parts.toSorted((a, b) => Number(a.isEdited) - Number(b.isEdited) || b.length - a.length);
  for (const item of missing) {
    let part = withRoom.pop();
    while (part && part.length + item.length >= PART_LENGTH) part = withRoom.pop();
    if (!part) {
      part = { items: [], length: 0, isEdited: true };
      parts.push(part);
    }
    part.items.push(item);
    part.length += item.length + 1;
    withRoom.push(part);
  }
  return parts;
}

export class ListWriter {
  readonly #draft: Draft;
  readonly #catalogue: Catalogue;
  readonly #list: BlockList;
  readonly #isBorrowed: (entry: Entry | undefined) => boolean;
  readonly #enables: boolean;

  /** `isBorrowed` tells the objects that someone else's rule or group names. With `enables`, none stays disabled. */
  constructor(
    draft: Draft,
    catalogue: Catalogue,
    list: BlockList,
    { isBorrowed, enables }: { isBorrowed: (entry: Entry | undefined) => boolean; enables: boolean },
  ) {
    this.#draft = draft;
    this.#catalogue = catalogue;
    this.#list = list;
    this.#isBorrowed = isBorrowed;
    this.#enables = enables;
  }

  /** Gives the name of the group that the rules use, unless that is gone. */
  write(entries: readonly string[]): string | undefined {
    const { family, feed, group, shelves, parts } = this.#list;
    const plain = feed?.replace(/(?<=.)\.\w*$/, "").replace(/\W+/g, "_");
    const stem = (plain ? `${BLOCK_GROUP}_${plain.slice(0, FEED_NAME_LENGTH)}` : BLOCK_GROUP) + family.suffix;
    const names = distribute(this.#list, entries).flatMap(
      ({ entry, items }, at) => this.#put(entry, "part", `${stem}_p${at + 1}`, items, feed) ?? [],
    );
    const shelved = names.length > PARTS_IN_GROUP ? this.#shelve(names, stem) : undefined;
    if (!shelved) for (const shelf of shelves) this.#put(shelf, "parts", "", this.#members(shelf, parts, []), feed);
    const kept = shelves.filter((shelf) => !this.#gone.has(shelf)).map(({ name }) => name);
    const members = this.#members(group, [...parts, ...shelves], shelved ?? [...names, ...kept]);
    const own = this.#put(group, "group", stem, members, feed);
    if (feed === undefined) return own;
    const top = readList(this.#catalogue, family, undefined).group;
    const feeds = this.#members(top, group ? [group] : [], own ? [own] : []);
    return this.#put(top, "group", BLOCK_GROUP + family.suffix, feeds, undefined);
  }

  readonly #gone = new Set<Entry>();

  #shelve(names: string[], stem: string): string[] {
    const { shelves, parts, feed } = this.#list;
    const left = new Set(names);
    const loads = shelves.map((shelf) => itemsOf(shelf.object, "Members").filter((name) => left.delete(name)));
    for (const name of left) {
      const load = loads.find(({ length }) => length < PARTS_IN_GROUP);
      if (load) load.push(name);
      else loads.push([name]);
    }
    return loads.flatMap(
      (load, at) =>
        this.#put(shelves[at], "parts", `${stem}_g${at + 1}`, this.#members(shelves[at], parts, load), feed) ?? [],
    );
  }

  /** A group's members with `wanted` in place of `ours`. All others stay, and so does the order. */
  #members(group: Entry | undefined, ours: readonly Entry[], wanted: readonly string[]): string[] {
    const stays = (name: string): boolean =>
      wanted.includes(name) ||
      (name !== this.#list.family.filler && !ours.includes(this.#catalogue.find("address", name) as Entry));
    return [...new Set([...(group ? itemsOf(group.object, "Members").filter(stays) : []), ...wanted])];
  }

  /** Adds, edits or deletes one object, and gives its name while it exists. */
  #put(
    entry: Entry | undefined,
    role: BlockRole,
    wishedName: string,
    items: readonly string[],
    feed: string | undefined,
  ): string | undefined {
    const { addressType, groupType, filler } = this.#list.family;
    const [type, property] = role === "part" ? [addressType, "Address"] : [groupType, "Members"];
    const value = items.join() || (this.#isBorrowed(entry) ? filler : "");
    if (!entry) {
      const properties = { [property]: value, Comments: blockComment({ role, feed }) };
      return value ? this.#draft.add(type, wishedName, properties) : undefined;
    }
    if (!value) {
      this.#draft.remove(entry);
      this.#gone.add(entry);
      return undefined;
    }
    const copy = this.#draft.copyOf(entry);
    copy.properties[property] = value;
    if (this.#enables) copy.disabled = false;
    return entry.name;
  }
}
