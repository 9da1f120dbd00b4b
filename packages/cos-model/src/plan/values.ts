// What the schema says against the names and values that a change writes.

import { distance } from "fastest-levenshtein";
import type { Change } from "../compare/changes.ts";
import type { PropertyDefinition } from "../schema/definition.ts";
import { isKnownProperty, isKnownType, KNOWN_TYPES, propertiesOf, propertyOf } from "../schema/schema.ts";
import { ALL_IPV4, ALL_IPV6, parseNetwork } from "../sets/addresses.ts";
import { overlaps } from "../sets/ranges.ts";
import { parseNumbers } from "../sets/services.ts";
import { formatPath, type ObjectPath } from "../tree/path.ts";
import type { ConfigObject, Configuration } from "../tree/tree.ts";

/** A value that the vendor's reference rules out. */
export interface InvalidValue {
  path: ObjectPath;
  property: string;
  value: string;
  /** What it takes, in words. */
  expected: string;
}

/** A type, or a property of one, that our lists lack. They are incomplete, so the firewall decides. */
export interface UnlistedName {
  /** The first object that has it. */
  path: ObjectPath;
  type: string;
  property?: string;
  /** Absent if no known name is like it. */
  nearest?: string;
}

function hasOtherFamily(text: string, family: 4 | 6): boolean {
  const other = family === 4 ? ALL_IPV6 : ALL_IPV4;
  return text.split(",").some((item) => overlaps(parseNetwork(item.trim()) ?? [], other));
}

/** Undefined if the value may be right. */
function expectedInstead(definition: PropertyDefinition, text: string): string | undefined {
  const { value, choices = [], highest = Number.POSITIVE_INFINITY, family, isDocumented } = definition;
  if (!isDocumented) return undefined;
  const limit = definition.highest ? ` from 0 to ${highest}` : "";
  if (value === "switch" && text !== "True" && text !== "False") return "Yes or No";
  if (value === "choice" && !choices.includes(text)) return `one of ${choices.join(", ")}`;
  if (value === "number" && !(/^\d+$/.test(text) && Number(text) <= highest)) return `a whole number${limit}`;
  if (value === "numbers" && !parseNumbers(text, highest)) return `numbers or rising ranges${limit}`;
  if (family && hasOtherFamily(text, family)) return `IPv${family} addresses`;
  return undefined;
}

function nearestTo(name: string, known: Iterable<string>): Pick<UnlistedName, "nearest"> {
  const [best] = [...known]
    .map((each) => ({ each, typos: distance(name.toLowerCase(), each.toLowerCase()) }))
    .sort((a, b) => a.typos - b.typos);
  return best && best.typos <= Math.max(2, name.length / 3) ? { nearest: best.each } : {};
}

function objectsIn({ children }: ConfigObject): ConfigObject[] {
  return children.flatMap((child) => [child, ...objectsIn(child)]);
}

/** What `base` holds already has been accepted by a firewall, and is passed over. */
export function checkValues(
  base: Configuration,
  changes: Change[],
): { invalidValues: InvalidValue[]; unlistedNames: UnlistedName[] } {
  let byType: Map<string, ConfigObject[]> | undefined;
  const inBase = (type: string): ConfigObject[] => {
    byType ??= Map.groupBy(objectsIn(base.root), (object) => object.type);
    return byType.get(type) ?? [];
  };
  const invalidValues: InvalidValue[] = [];
  const unlistedNames: UnlistedName[] = [];
  const seen = new Set<string>();
  const isFirst = (name: string): boolean => seen.size < seen.add(name).size;
  for (const { path, type, properties } of changes.filter(({ kind }) => kind !== "removed")) {
    if (!isKnownType(type)) {
      if (isFirst(type) && inBase(type).length === 0)
        unlistedNames.push({ path, type, ...nearestTo(type, KNOWN_TYPES) });
      continue;
    }
    for (const { name: property, to: value } of properties) {
      if (value === null || property === "Disabled") continue;
      const expected = expectedInstead(propertyOf(type, property), value);
      if (expected && !inBase(type).some((object) => object.properties[property] === value))
        invalidValues.push({ path, property, value, expected });
      if (isKnownProperty(type, property) || !isFirst(`${type}.${property}`)) continue;
      if (!inBase(type).some((object) => property in object.properties))
        unlistedNames.push({ path, type, property, ...nearestTo(property, propertiesOf(type).keys()) });
    }
  }
  return { invalidValues, unlistedNames };
}

export function describeInvalidValue({ path, property, value, expected }: InvalidValue): string {
  return `${formatPath(path)}: ${property} cannot be ${JSON.stringify(value)}. It takes ${expected}.`;
}

export function describeUnlistedName({ path, type, property, nearest }: UnlistedName): string {
  const what = property ? `${property} is not a property that we know` : `${type} is not a type that we know`;
  return `${formatPath(path)}: ${what}, so the firewall decides.${nearest ? ` Did you mean ${nearest}?` : ""}`;
}
