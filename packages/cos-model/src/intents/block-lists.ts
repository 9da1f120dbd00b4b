// How blocked addresses are kept. For each IP version, one group holds the typed addresses and each feed's group.
// The addresses stand in parts that fit on a command line, and stay in their part, so a small difference is a small edit.

import type { Catalogue, Entry } from "../policy/model/catalogue.ts";
import { ALL_IPV4, ALL_IPV6, formatNetworks, parseNetwork } from "../sets/addresses.ts";
import { type Ranges, unite } from "../sets/ranges.ts";
import { itemsOf } from "../tree/properties.ts";
import { type BlockRole, blockMarkOf } from "./blocked.ts";

export interface Family {
  version: 4 | 6;
  all: Ranges;
  addressType: string;
  groupType: string;
  /** Ends the names of its objects. */
  suffix: string;
  /** A reserved address, for an object that has become empty while someone else's rule still names it. */
  filler: string;
}

export const BLOCK_FAMILIES: readonly Family[] = [
  { version: 4, all: ALL_IPV4, addressType: "IP4Address", groupType: "IP4Group", suffix: "", filler: "240.0.0.0" },
  { version: 6, all: ALL_IPV6, addressType: "IP6Address", groupType: "IP6Group", suffix: "_v6", filler: "100::" },
];

/** The typed addresses, or one feed's, of one IP version. */
export interface BlockList {
  family: Family;
  feed: string | undefined;
  group: Entry | undefined;
  /** Groups of parts, where the list's own group has no room for them. */
  shelves: Entry[];
  parts: Entry[];
  entries: string[];
}

export function addressesIn(entries: readonly string[]): Ranges {
  return unite(entries.map((entry) => parseNetwork(entry) ?? []));
}

/** A name that someone has put in a part is no entry. */
export function entriesOf({ object }: Entry, { filler }: Family): string[] {
  return itemsOf(object, "Address").flatMap((item) =>
    item === filler ? [] : formatNetworks(parseNetwork(item) ?? []),
  );
}

export function readList(catalogue: Catalogue, family: Family, feed: string | undefined): BlockList {
  const marked = (type: string, role: BlockRole): Entry[] =>
    catalogue.ofType(type).filter(({ object }) => {
      const mark = blockMarkOf(object);
      return mark?.role === role && mark.feed === feed;
    });
  const parts = marked(family.addressType, "part");
  return {
    family,
    feed,
    group: marked(family.groupType, "group")[0],
    shelves: marked(family.groupType, "parts"),
    parts,
    entries: parts.flatMap((part) => entriesOf(part, family)),
  };
}

export function feedsIn(catalogue: Catalogue): string[] {
  const parts = BLOCK_FAMILIES.flatMap(({ addressType }) => catalogue.ofType(addressType));
  return [...new Set(parts.flatMap(({ object }) => blockMarkOf(object)?.feed ?? []))];
}
