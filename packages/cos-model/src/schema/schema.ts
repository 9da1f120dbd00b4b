// All that we know of cOS Core's types. Code asks here, and never matches their names against patterns.
import {
  documented,
  type Kind,
  type Naming,
  type Properties,
  type PropertyDefinition,
  ROOT_TYPE,
  type Role,
  type TypeDefinition,
  text,
  undocumented,
  unread,
} from "./definition.ts";
import { guessProperty, guessType } from "./fallback.ts";
import { NETWORK } from "./types/network.ts";
import { OBJECTS } from "./types/objects.ts";
import { RULES } from "./types/rules.ts";
import { SYSTEM } from "./types/system.ts";
import { VPN } from "./types/vpn.ts";

const TYPES = new Map(Object.entries({ ...OBJECTS, ...RULES, ...NETWORK, ...VPN, ...SYSTEM }));

const OF_EVERY_TYPE: Properties = {
  ...documented("none", { Name: text, Index: unread, Attribute: unread }),
  ...documented("note", { Comments: { ...text, default: "" } }),
  ...undocumented("note", { Description: text, CommentGroup: { ...text, isFixed: true } }),
  ...undocumented("none", {
    "readOnly Inherited": { value: "switch", isFixed: true },
    Text: { ...unread, isFixed: true },
    "Tag Tags Log*": unread,
  }),
};

interface Table {
  listed: Map<string, PropertyDefinition>;
  families: [start: string, PropertyDefinition][];
  guessed: Map<string, PropertyDefinition>;
}

const tables = new Map<string, Table>();
const guessedTypes = new Map<string, TypeDefinition>();

function tableOf(type: string): Table {
  let table = tables.get(type);
  if (table) return table;
  table = { listed: new Map(), families: [], guessed: new Map() };
  for (const [names, definition] of Object.entries({ ...OF_EVERY_TYPE, ...TYPES.get(type)?.properties })) {
    for (const name of names.split(" ")) {
      if (name.endsWith("*")) table.families.push([name.slice(0, -1), definition]);
      else table.listed.set(name, definition);
    }
  }
  tables.set(type, table);
  return table;
}

export const KNOWN_TYPES: readonly string[] = [...TYPES.keys()];

export function isKnownType(type: string): boolean {
  return TYPES.has(type);
}

/** A guess, for a type that is not known. */
export function typeOf(type: string): TypeDefinition {
  const definition = TYPES.get(type) ?? guessedTypes.get(type);
  return definition ?? (guessedTypes.set(type, guessType(type)).get(type) as TypeDefinition);
}

export function kindOf(type: string): Kind | undefined {
  return typeOf(type).kind;
}

export function roleOf(type: string): Role | undefined {
  return typeOf(type).role;
}

/** The properties that are listed by name, with those of every type. */
export function propertiesOf(type: string): ReadonlyMap<string, PropertyDefinition> {
  return tableOf(type).listed;
}

/** The names of the listed properties that pass a test. */
export function propertiesWhere(type: string, test: (property: PropertyDefinition) => unknown): string[] {
  return [...propertiesOf(type)].flatMap(([name, definition]) => (test(definition) ? name : []));
}

/** The type's own properties whose names the vendor's reference does not give. */
export function unconfirmedProperties(type: string): string[] {
  const common = propertiesOf(ROOT_TYPE);
  return propertiesWhere(type, ({ isDocumented }) => !isDocumented).filter((name) => !common.has(name));
}

export function isKnownProperty(type: string, property: string): boolean {
  const { listed, families } = tableOf(type);
  return listed.has(property) || families.some(([start]) => property.startsWith(start));
}

/** A guess, for a property that is not known. */
export function propertyOf(type: string, property: string): PropertyDefinition {
  const { listed, families, guessed } = tableOf(type);
  let definition = listed.get(property) ?? guessed.get(property);
  if (definition) return definition;
  const family = families.find(([start]) => property.startsWith(start))?.[1];
  const { unlisted, role } = typeOf(type);
  const bearing = family?.bearing ?? unlisted ?? (role === "setup" ? "none" : undefined);
  definition = { ...family, ...guessProperty(property, bearing) };
  guessed.set(property, definition);
  return definition;
}

/** "" if it stays unset. Undefined if it is not known, or depends on a `version` that is not given. */
export function defaultOf(type: string, property: string, version?: string): string | undefined {
  const given = tableOf(type).listed.get(property)?.default;
  if (typeof given !== "object") return given;
  const major = Number.parseInt(version ?? "", 10);
  return Object.entries(given).findLast(([from]) => Number(from) <= major)?.[1];
}

export function namingOf({ type, properties }: { type: string; properties: object }): Naming {
  return typeOf(type).naming ?? (isKnownType(type) || "Name" in properties ? "named" : "indexed");
}

/** A rule or a folder of rules, of a type that we know. They share one numbering. */
export function isRuleEntry(type: string): boolean {
  const role = TYPES.get(type)?.role;
  return role === "rule" || role === "rule-folder";
}

/** The types that may hold one, where `ROOT_TYPE` is the top level. Undefined for an unknown type. */
export function parentsOf(type: string): readonly string[] | undefined {
  return isKnownType(type) ? (typeOf(type).parents ?? [ROOT_TYPE]) : undefined;
}

/** The type of what holds an object, where a list gives only that holder's name or number. */
export function holderOf(type: string, isNumbered: boolean): string {
  const holders = (parentsOf(type) ?? typeOf(type).parents ?? []).filter((parent) => parent !== ROOT_TYPE);
  const fitting = holders.find((holder) => (typeOf(holder).naming === "indexed") === isNumbered);
  return fitting ?? (isNumbered ? "IPRuleFolder" : "AddressFolder");
}

/** Whether a command can name it as `folder/name`. */
export function mayHaveFolderPath(type: string): boolean {
  return type === "AddressFolder" || (typeOf(type).parents?.includes("AddressFolder") ?? false);
}

export function isFolderType(type: string): boolean {
  return roleOf(type) === "folder" || roleOf(type) === "rule-folder";
}

export function isPerNode(type: string): boolean {
  return typeOf(type).isPerNode === true;
}

/** Text for people, such as a comment. */
export function isNote(type: string, property: string): boolean {
  return propertyOf(type, property).bearing === "note";
}

/** False where `cc` surely cannot enter an object of this type. */
export function mayHoldObjects(type: string): boolean {
  const { kind, role } = TYPES.get(type) ?? {};
  return role !== "rule" && kind !== "address" && kind !== "service" && kind !== "psk";
}
