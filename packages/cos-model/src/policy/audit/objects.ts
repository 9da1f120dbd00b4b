import type { Kind } from "../../schema/definition.ts";
import { mayBePredefined } from "../../schema/predefined.ts";
import { isKnownType, kindOf, propertiesWhere, propertyOf } from "../../schema/schema.ts";
import { ALL_IPV4, ALL_IPV6, parseNetwork } from "../../sets/addresses.ts";
import { single } from "../../sets/ranges.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import { nameOf } from "../../tree/tree.ts";
import { mention } from "../mention.ts";
import { type Catalogue, type Entry, isFolder } from "../model/catalogue.ts";
import { doubtsOf, isSwitchedOff } from "../model/doubts.ts";
import { memberPropertiesOf } from "../model/members.ts";
import { describesEveryPort } from "../model/ports.ts";
import { servicePartOf } from "../model/service-objects.ts";
import { mayNameAnything, type References } from "../references.ts";
import { finding } from "./finding.ts";
import type { Finding } from "./kinds.ts";
import { isPredefined } from "./predefined.ts";

/** Objects of these kinds do nothing unless something names them. */
const INERT: ReadonlySet<Kind | undefined> = new Set<Kind>([
  "address",
  "service",
  "psk",
  "schedule",
  "rule-set",
  "ike-proposal",
  "ipsec-proposal",
  "nat-pool",
]);

/** Of other kinds, such as certificates and profiles, a script may leave out objects whose names we do not know. */
const IN_EVERY_SCRIPT: ReadonlySet<Kind | undefined> = new Set([
  ...INERT,
  "interface",
  "routing-table",
  "user-database",
]);

const MAX_RANGE_LENGTH = 256;
const HOST_NAME = /^(?:[a-z\d-]+\.)+[a-z][a-z\d-]+\.?$/i;

export function predefinedTest(catalogue: Catalogue): (entry: Entry) => boolean {
  return (entry) => isPredefined(entry, (name) => catalogue.find("interface", name) !== undefined);
}

/** Every name that an unknown property could hold: alone, in a list or a path, or as an end of a range. */
function wordsOfUnknownProperties(catalogue: Catalogue): Set<string> {
  const texts = catalogue.entries.flatMap(({ object: { type, properties }, parent }) => {
    // The entries inside an unknown object may each be named after what they stand for.
    const namesAnother = !isKnownType(type) && parent !== undefined && !isFolder(parent);
    return Object.entries(properties).flatMap(([property, value]) => {
      if (!mayNameAnything(type, property) && !(property === "Name" && namesAnother)) return [];
      return (typeof value === "string" ? value : value.reveal()).toLowerCase();
    });
  });
  const words = new Set(texts.flatMap((text) => text.split(/[\s,;:/]+/)));
  for (const word of [...words]) {
    for (const { index } of word.length > MAX_RANGE_LENGTH ? [] : word.matchAll(/-/g))
      words.add(word.slice(0, index)).add(word.slice(index + 1));
  }
  return words;
}

/** Tells whether something that we cannot read may name an object. */
export function possibleUseTest(catalogue: Catalogue, references: References): (entry: Entry) => boolean {
  // A bare name that two folders hold may mean either.
  const unresolved = new Set(references.all.flatMap(({ to, text }) => (to ? [] : text.split("/").at(-1))));
  const mentioned = wordsOfUnknownProperties(catalogue);
  return ({ object }) => {
    const name = nameOf(object) ?? "";
    return unresolved.has(name) || mentioned.has(name.toLowerCase());
  };
}

export function inertObjects(catalogue: Catalogue): Entry[] {
  return catalogue.ofType((type) => INERT.has(kindOf(type)) || type === "InterfaceGroup");
}

export function findUnused(catalogue: Catalogue, references: References): Finding[] {
  const isBuiltIn = predefinedTest(catalogue);
  const mayBeUsed = possibleUseTest(catalogue, references);
  return inertObjects(catalogue)
    .filter((entry) => references.to(entry).length === 0 && !mayBeUsed(entry) && !isBuiltIn(entry))
    .map((entry) => finding("unused", entry, "Nothing refers to it"));
}

export function findMissing(catalogue: Catalogue, references: References): Finding[] {
  const isScript = catalogue.configuration.source === "script";
  const hidesPorts = !describesEveryPort(catalogue);
  const isInterface = (name: string): boolean => hidesPorts || catalogue.find("interface", name) !== undefined;
  // An object of a type that we do not know may be of any kind.
  const foreign = new Set(catalogue.ofType((type) => !isKnownType(type)).map(({ name }) => name));
  return references.all.flatMap(({ from, property, text, kind, to }) => {
    if (!kind || to || foreign.has(text) || (kind === "address" && parseNetwork(text))) return [];
    if (kind === "interface" && (hidesPorts || text === "any" || text === "core")) return [];
    if (text === "main" || (isScript && (!IN_EVERY_SCRIPT.has(kind) || mayBePredefined(kind, text, isInterface))))
      return [];
    const { bearing } = propertyOf(from.object.type, property);
    // A peer or a server may be a host name, and a filter may be switched off with a word.
    if (/^dns:/i.test(text) || (kind === "address" && bearing === "none" && HOST_NAME.test(text))) return [];
    return bearing !== "matching" && isSwitchedOff(text) ? [] : missingFinding(from, property, text);
  });
}

export function missingFinding(from: Entry, property: string, name: string): Finding {
  const found = finding("missing", from, `Its ${property} names ${name}, which does not exist`);
  return { ...found, reference: { property, name } };
}

/** An interface that waits for a lease has addresses of zeros, which are not the same address. */
const UNSET = new Set([ALL_IPV4, ALL_IPV6].map(([zero = 0]) => single(zero).join()));

/** Each list holds two or more objects of the same value. */
export function alikeObjects(catalogue: Catalogue): Entry[][] {
  const candidates = catalogue.enabled(
    (type) => kindOf(type) === "address" || kindOf(type) === "service" || type === "InterfaceGroup",
  );
  return [...Map.groupBy(candidates, (entry) => meaningOf(entry, catalogue))].flatMap(([meaning, alike]) =>
    meaning === undefined || alike.length < 2 ? [] : [alike],
  );
}

export function findDuplicates(catalogue: Catalogue): Finding[] {
  const isBuiltIn = predefinedTest(catalogue);
  return alikeObjects(catalogue).flatMap((alike) => {
    const original = alike.find(isBuiltIn) ?? (alike[0] as Entry);
    const copies = alike.filter((entry) => entry !== original && !isBuiltIn(entry));
    return copies.map((entry) => finding("duplicate", entry, `Has the same value as ${mention(original)}`, [original]));
  });
}

/** Undefined where two objects that look alike may still differ. */
function meaningOf(entry: Entry, catalogue: Catalogue): string | undefined {
  const { object } = entry;
  const kind = kindOf(object.type) as Kind;
  if (doubtsOf(entry).length > 0 || object.children.length > 0) return undefined;
  if (object.type === "FQDNAddress") return `fqdn ${textOf(object, "Address")?.toLowerCase()}`;
  const lists = memberPropertiesOf(object.type, kind).map((property) =>
    itemsOf(object, property).map((item) => catalogue.find(kind, item)?.name ?? parseNetwork(item)?.join() ?? item),
  );
  if (lists.length > 0) {
    if (lists.flat().every((item) => UNSET.has(item))) return undefined;
    return JSON.stringify([object.type, lists.map((items) => [...new Set(items)].sort())]);
  }
  const part = servicePartOf(object);
  const extras = propertiesWhere(
    object.type,
    ({ bearing, default: given }) => bearing === "inspection" || (bearing === "none" && given),
  );
  return part && JSON.stringify([part, extras.map((property) => textOf(object, property))]);
}
