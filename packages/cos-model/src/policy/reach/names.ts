// What one item of the notation stands for in a configuration.

import type { Kind } from "../../schema/definition.ts";
import { kindOf, propertiesWhere, roleOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV6, MULTICAST, parseNetwork } from "../../sets/addresses.ts";
import { has, intersect, NOTHING, numbersIn, type Ranges, sizeOf, subtract, unite } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, parseServices } from "../../sets/services.ts";
import { textOf } from "../../tree/properties.ts";
import { type Configuration, nameOf } from "../../tree/tree.ts";
import { refusal } from "../flow.ts";
import type { Catalogue, Entry } from "../model/catalogue.ts";
import { internetLines, internetOf } from "../model/internet.ts";
import { leasingInterfaces, takesLease } from "../model/leases.ts";
import type { Model } from "../model/model.ts";
import type { Routing } from "../model/routing.ts";
import type { ServicePart } from "../model/service-objects.ts";
import { CORE } from "../space/boxes.ts";
import type { DoubtKind } from "../types.ts";
import { oneLine, someOf } from "../words.ts";
import { QUALIFIER } from "./notation.ts";

/** A source or a destination. */
export interface Place {
  kind: "literal" | "address" | "interface" | "internet" | "any";
  /** For an address or an interface, what a rule calls it. */
  name?: string;
  addresses: Ranges;
  /** Those of them that are named one by one. */
  hosts: Ranges;
  /** For an interface or a group of them, their numbers. */
  interfaces?: Ranges;
  /** For an interface: the firewall's own address on it, or the lines on which that is leased. */
  own?: { addresses: Ranges; lines: string[] };
  /** The lines whose leased address it holds. */
  leases: string[];
}

interface Meaning<Value> {
  /** How to say just this one. */
  spelling: string;
  value: () => Value;
}

/** An address with one of these is still known. */
const HARMLESS: readonly DoubtKind[] = ["user", "disabled-object"];
const NAMESAKES = new WeakMap<Catalogue, Map<string, Entry[]>>();

/** The objects that have this name or path, in any case. */
function namesakesOf(catalogue: Catalogue, kind: Kind, name: string): Entry[] {
  let byName = NAMESAKES.get(catalogue);
  byName ??= Map.groupBy(
    catalogue.ofType((type) => ["address", "service", "interface"].includes(kindOf(type) ?? "")),
    ({ object }) => nameOf(object)?.toLowerCase() ?? "",
  );
  NAMESAKES.set(catalogue, byName);
  const lower = name.toLowerCase();
  const alike = (byName.get(lower.slice(lower.lastIndexOf("/") + 1)) ?? []).filter(
    (entry) => kindOf(entry.object.type) === kind && (!name.includes("/") || entry.name.toLowerCase() === lower),
  );
  const atPath = alike.filter((entry) => entry.name === name);
  return atPath.length > 0 ? atPath : alike;
}

/** The one meaning of an item. One in the item's own case comes before those in another. */
function choose<Value>(typed: string, meaningsOf: (name: string) => Meaning<Value>[], unknown: () => string): Value {
  const [, qualifier = "", name = typed] = QUALIFIER.exec(typed) ?? [];
  const all = meaningsOf(name).filter(({ spelling }) => spelling.startsWith(qualifier.toLowerCase()));
  const exact = all.filter(({ spelling }) => spelling.endsWith(name));
  const [only, ...others] = exact.length > 0 ? exact : all;
  if (!only) throw refusal(typed, unknown());
  if (others.length === 0) return only.value();
  const spellings = [only, ...others].map(({ spelling }) => spelling).join(" or ");
  throw refusal(typed, oneLine(`has several meanings. Write ${spellings}.`));
}

function suggest(catalogue: Catalogue, kinds: Kind[], typed: string): string {
  const start = typed.toLowerCase().slice(0, Math.max(3, typed.length - 2));
  const near = catalogue
    .ofType((type) => kinds.some((kind) => kindOf(type) === kind))
    .flatMap(({ object }) => (nameOf(object)?.toLowerCase().includes(start) ? (nameOf(object) ?? []) : []))
    .sort((a, b) => a.length - b.length);
  return near.length > 0 ? oneLine(` Similar names: ${someOf(near, 5)}.`) : "";
}

export function addressesOf(places: readonly Place[]): Ranges {
  return unite(places.map(({ addresses }) => addresses));
}

/** Addresses of which none was named by itself. */
export function networkPlace(addresses: Ranges): Place {
  return { kind: "literal", addresses, hosts: NOTHING, leases: [] };
}

function literalPlace(addresses: Ranges): Place {
  return { kind: "literal", addresses, hosts: sizeOf(addresses) === 1 ? addresses : NOTHING, leases: [] };
}

function addressPlace({ resolver }: Model, name: string): Place {
  const pieces = resolver.networks(name);
  const doubts = [...resolver.addresses(name).doubts];
  const open = doubts.find(({ kind, leaseOf }) => !HARMLESS.includes(kind) && leaseOf === undefined);
  if (open) throw refusal(name, oneLine(`depends on ${open.subject}. Give addresses instead.`));
  const known = pieces.flatMap(({ value, doubt }) => (doubt?.leaseOf === undefined ? [value] : []));
  return {
    kind: "address",
    name,
    addresses: unite(known),
    hosts: unite(known.filter((each) => sizeOf(each) === 1)),
    leases: doubts.flatMap(({ leaseOf }) => leaseOf ?? []),
  };
}

/** What lies behind an interface. The firewall's own addresses lie behind `core`. */
function interfacePlace({ resolver, routing, numbers, catalogue }: Model, name: string): Place {
  const interfaces = intersect(resolver.interfaces(name).maybe, [CORE, numbers.names.length]);
  const behind = numbersIn(interfaces).flatMap((exit) =>
    routing.tables.map((table) => routing.behind(exit, table).maybe),
  );
  const isCore = has(interfaces, CORE);
  const addresses = subtract(unite(behind), MULTICAST);
  const leases = isCore ? leasingInterfaces(catalogue).map((line) => line.name) : [];
  const entries = numbersIn(interfaces).flatMap((each) => catalogue.find("interface", numbers.names[each] ?? "") ?? []);
  const lists = entries.flatMap(({ object }) =>
    propertiesWhere(object.type, ({ isOwnAddress }) => isOwnAddress).flatMap(
      (property) => textOf(object, property) ?? [],
    ),
  );
  const own = {
    addresses: unite(lists.map((list) => resolver.addresses(list).sure)),
    lines: entries.filter(takesLease).map((line) => line.name),
  };
  return {
    kind: "interface",
    name,
    own,
    addresses,
    hosts: isCore ? ownAddresses(routing) : NOTHING,
    interfaces,
    leases,
  };
}

export function ownAddresses(routing: Routing): Ranges {
  return subtract(unite(routing.tables.map((table) => table.routedTo(CORE)?.sure ?? NOTHING)), MULTICAST);
}

export function placeCalled(model: Model, typed: string): Place {
  const literal = parseNetwork(typed);
  if (literal) return literalPlace(literal);
  const { catalogue, numbers, routing } = model;
  const any = (family: Ranges): Place => ({ kind: "any", addresses: family, hosts: family, leases: [] });
  const internet = (family: Ranges): Place => {
    const addresses = intersect(internetOf(model, new Set(internetLines(model))), family);
    return { kind: "internet", addresses, hosts: NOTHING, leases: [] };
  };
  const words: Record<string, () => Place> = {
    any: () => any(ALL_ADDRESSES),
    any6: () => any(ALL_IPV6),
    internet: () => internet(ALL_ADDRESSES),
    internet6: () => internet(ALL_IPV6),
  };
  const meaningsOf = (name: string): Meaning<Place>[] => {
    const objects = namesakesOf(catalogue, "address", name).map((entry) => entry.name);
    const interfaces = namesakesOf(catalogue, "interface", name).flatMap((entry) =>
      entry.name === "any" ? [] : entry.name,
    );
    // A script may use a port without describing it, and leave out what is predefined.
    const isImplied = name === "core" || (routing.isPartial && numbers.names.includes(name));
    if (interfaces.length === 0 && isImplied) interfaces.push(name);
    if (objects.length === 0 && /^all-nets6?$/.test(name)) objects.push(name);
    return [
      ...Object.entries(words).flatMap(([word, value]) =>
        word === name.toLowerCase() ? { spelling: `word:${word}`, value } : [],
      ),
      ...objects.map((each) => ({ spelling: `address:${each}`, value: () => addressPlace(model, each) })),
      ...interfaces.map((each) => ({ spelling: `interface:${each}`, value: () => interfacePlace(model, each) })),
    ];
  };
  const unknown = (): string =>
    `is not an IP address, nor the name of an address or an interface of this firewall.${suggest(catalogue, ["address", "interface"], typed)}`;
  return choose(typed, meaningsOf, unknown);
}

/** Without a name, it was spelt out. */
interface Service {
  name?: string;
  parts: ServicePart[];
}

export function serviceCalled({ catalogue, resolver }: Model, typed: string): Service {
  const named = (name: string): Service => {
    const { maybe, doubts } = resolver.services(name);
    const open = doubts.find(({ kind }) => !HARMLESS.includes(kind));
    if (open) throw refusal(name, oneLine(`depends on ${open.subject}. Give ports instead.`));
    return { name, parts: maybe };
  };
  const meaningsOf = (name: string): Meaning<Service>[] => {
    const services = name.toLowerCase() === "any" ? ALL_SERVICES : parseServices(name);
    const objects = namesakesOf(catalogue, "service", name).map((entry) => entry.name);
    if (objects.length === 0 && name === "all_services") objects.push(name);
    return [
      ...(services
        ? [{ spelling: `word:${name}`, value: () => ({ parts: [{ services, sourcePorts: ALL_PORTS }] }) }]
        : []),
      ...objects.map((each) => ({ spelling: `service:${each}`, value: () => named(each) })),
    ];
  };
  const unknown = (): string =>
    `is not a service of this firewall. Write its name, tcp/443, tcp/1-1024, udp/53, icmp, proto/47 or any.${suggest(catalogue, ["service"], typed)}`;
  return choose(typed, meaningsOf, unknown);
}

export function servicesCalled(model: Model, typed: string): ServicePart[] {
  return serviceCalled(model, typed).parts;
}

/** The names that the notation takes, for completion. */
export function trafficNamesIn({ root }: Configuration): { places: string[]; services: string[] } {
  const objects = root.children.flatMap((object) => (roleOf(object.type) === "folder" ? object.children : object));
  const namesOf = (kind: Kind): string[] =>
    objects.flatMap((object) => (kindOf(object.type) === kind && nameOf(object)) || []);
  return { places: [...namesOf("interface"), ...namesOf("address")], services: namesOf("service") };
}
