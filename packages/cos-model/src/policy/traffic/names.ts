import { kindOf, roleOf } from "../../schema/schema.ts";
import {
  ALL_ADDRESSES,
  ALL_IPV4,
  ALL_IPV6,
  formatAddress,
  formatNetworks,
  holdsWholeFamily,
  MULTICAST,
  PUBLIC,
} from "../../sets/addresses.ts";
import {
  covers,
  difference,
  has,
  intersect,
  NOTHING,
  overlaps,
  type Point,
  pairsOf,
  type Ranges,
  sizeOf,
  subtract,
  unite,
} from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import { nameOf } from "../../tree/tree.ts";
import { POOLS } from "../model/clients.ts";
import { internetOf, routedAddresses } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import { CORE } from "../space/boxes.ts";

/** A list in a line has this many items, and a count of the rest. */
const MOST_ITEMS = 4;

interface Named {
  name: string;
  addresses: Ranges;
}

/** Puts sets of addresses into the words of one side's configuration. */
export class AddressNames {
  readonly #model: Model;
  readonly #other: Model;
  readonly #internet: Ranges;
  /** What a set may lack and still go by a name: the firewall's own addresses, and multicast. */
  readonly #own: Ranges;
  /** What is neither the internet nor routed anywhere in particular. It goes without saying beside `internet`. */
  readonly #nowhere: Ranges;
  #byLiteral: Map<string, string[]> | undefined;
  #networks: Named[] | undefined;
  #sets: Named[] | undefined;

  constructor(model: Model, other: Model, lines: ReadonlySet<number>) {
    this.#model = model;
    this.#other = other;
    this.#internet = internetOf(model, lines);
    this.#own = unite([MULTICAST, ...[model, other].map((each) => routedAddresses(each, (exit) => exit === CORE))]);
    this.#nowhere = model.routing.isPartial
      ? NOTHING
      : subtract(ALL_ADDRESSES, unite([PUBLIC, routedAddresses(model)]));
  }

  /** `hints` are the lists that the rules at hand give for this field. */
  of(addresses: Ranges, hints: readonly string[] = [], most = MOST_ITEMS): string {
    const family = covers(ALL_IPV4, addresses) ? ALL_IPV4 : ALL_IPV6;
    if (this.#model.routing.isPartial && covers(unite([addresses, this.#own]), family))
      return family === ALL_IPV4 ? "any" : "any6";
    // A block that comes with its group closes what passed on a side that does not have the group yet.
    const isNew = (name: string): boolean => !this.#model.catalogue.find("address", name);
    const named = [...this.#hinted(hints), ...this.#hinted(hints.filter(isNew), this.#other)];
    const internet = intersect(this.#internet, family);
    const lacking = subtract(subtract(internet, addresses), this.#own);
    if (sizeOf(lacking) * 2 > sizeOf(internet)) return this.#list(addresses, named, most);
    const word = family === ALL_IPV4 ? "internet" : "internet6";
    const rest = subtract(addresses, unite([internet, this.#nowhere, MULTICAST]));
    const parts = [lacking.length > 0 ? `${word} except ${this.#list(lacking, named, MOST_ITEMS)}` : word];
    if (rest.length > 0) parts.push(this.#list(rest, named, most));
    return parts.join(lacking.length > 0 ? "; " : ", ");
  }

  /** One host, by its name if it has one. `avoid` is the name that another address goes by in the same line. */
  host(address: Point, avoid?: string): { name: string | undefined; text: string } {
    const literal = formatAddress(address);
    const names = has(this.#own, address) ? [] : this.#namesOf(literal);
    const name = names.find((each) => each !== avoid) ?? names[0];
    return { name, text: name ? `${name} ${literal}` : literal };
  }

  #list(addresses: Ranges, hinted: Named[], most: number): string {
    const filled = unite([addresses, this.#own]);
    const fits = ({ addresses: whole }: Named): boolean =>
      sizeOf(whole) > 1 && covers(filled, whole) && overlaps(subtract(addresses, this.#own), whole);
    const exact = [...hinted, ...this.#knownSets()].find((each) => covers(each.addresses, addresses) && fits(each));
    if (exact) return this.#spell(exact);
    const wider = hinted.find(
      ({ addresses: whole }) => covers(whole, addresses) && sizeOf(whole) < 2 * sizeOf(addresses),
    );
    const lacking = wider && subtract(wider.addresses, filled);
    if (wider && lacking && lacking.length > 0 && lacking.length < addresses.length)
      return `${this.#spell(wider)} except ${this.#list(lacking, [], MOST_ITEMS)}`;

    const items: string[] = [];
    let rest = addresses;
    for (const network of this.#siteNetworks()) {
      if (!overlaps(rest, network.addresses) || !fits(network)) continue;
      items.push(this.#spell(network));
      rest = subtract(rest, network.addresses);
    }
    const ranges = pairsOf(items.length > 0 ? subtract(rest, this.#own) : rest);
    const spelt = ranges.slice(0, most).map((range) => {
      if (sizeOf(range) === 1) return this.host(range[0]).text;
      const [literal = ""] = formatNetworks(range);
      const [name] = this.#namesOf(literal);
      return name ? this.#spell({ name, addresses: range }) : literal;
    });
    const all = [...items, ...spelt];
    const more = items.length + ranges.length - most;
    return more > 0 ? `${all.slice(0, most).join(", ")} and ${more} more` : all.join(", ");
  }

  /** A name that stands for something else on the other side comes with its value. */
  #spell({ name, addresses }: Named): string {
    const bare = name.replaceAll(/[^,]*\/(?=[^\d,])/g, "");
    const there = this.#other.catalogue.find("address", name) && this.#other.resolver.addresses(name).sure;
    const isEdited = there !== undefined && addresses.length === 2 && difference(there, addresses).length > 0;
    return isEdited ? `${bare} ${formatNetworks(addresses)}` : bare;
  }

  #hinted(hints: readonly string[], { resolver }: Model = this.#model): Named[] {
    return hints
      .map((name) => ({ name, addresses: resolver.addresses(name).sure }))
      .filter(({ addresses }) => addresses.length > 0 && !holdsWholeFamily(addresses));
  }

  /** The groups and networks that rules name. */
  #knownSets(): Named[] {
    this.#sets ??= this.#hinted(
      this.#model.catalogue
        .enabled((type) => roleOf(type) === "group" && kindOf(type) === "address")
        .flatMap(({ name }) =>
          [this.#model, this.#other].some(({ resolver }) => resolver.isResolved(name)) ? name : [],
        ),
    );
    return this.#sets;
  }

  /** The networks of interfaces and routes, widest first. */
  #siteNetworks(): Named[] {
    if (this.#networks) return this.#networks;
    const holders = this.#model.catalogue.enabled((type) => kindOf(type) === "interface" || roleOf(type) === "route");
    this.#networks = this.#hinted(
      holders.flatMap(({ object }) =>
        ["Network", "IPv6Network", "RemoteNetwork", ...POOLS].flatMap((key) => textOf(object, key) ?? []),
      ),
    ).sort((a, b) => sizeOf(b.addresses) - sizeOf(a.addresses));
    return this.#networks;
  }

  #namesOf(literal: string): string[] {
    if (!this.#byLiteral) {
      this.#byLiteral = new Map();
      for (const { object } of this.#model.catalogue.enabled((type) => kindOf(type) === "address")) {
        const value = textOf(object, "Address")?.replace(/\/32$/, "") ?? "";
        this.#byLiteral.set(value, [...(this.#byLiteral.get(value)?.slice(0, 1) ?? []), nameOf(object) ?? ""]);
      }
    }
    return this.#byLiteral.get(literal) ?? [];
  }
}
