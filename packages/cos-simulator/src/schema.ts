import { text } from "./property.ts";
import { type ObjectType, type Properties, ROOT } from "./types/common.ts";
import { INTERFACES } from "./types/interfaces.ts";
import { OBJECTS } from "./types/objects.ts";
import { RULES } from "./types/rules.ts";
import { SYSTEM } from "./types/system.ts";

/** Every type also has `Name` and `Comments`. */
export const TYPES: Record<string, ObjectType> = { ...SYSTEM, ...OBJECTS, ...INTERFACES, ...RULES };

const PROPERTIES = new Map<string, Properties>(
  Object.entries(TYPES).map(([type, { properties, details }]) => [
    type,
    { Name: text, ...properties, ...details, Comments: text },
  ]),
);

export function propertiesOf(type: string): Properties {
  return PROPERTIES.get(type) ?? {};
}

const REFERRED_TYPES = new Set([
  "AddressFolder",
  ...[...PROPERTIES.values()].flatMap((properties) => Object.values(properties).flatMap(({ refers = [] }) => refers)),
]);

/** Whether a property can name an object of this type, or one inside it. */
export function canBeReferredTo(type: string): boolean {
  return REFERRED_TYPES.has(type);
}

const CHILD_TYPES = new Map<string, string[]>(
  [ROOT, ...Object.keys(TYPES)].map((parent) => [
    parent,
    Object.keys(TYPES).filter((type) => (TYPES[type]?.parents ?? [ROOT]).includes(parent)),
  ]),
);

export function typesWithin(parent: string): string[] {
  return CHILD_TYPES.get(parent) ?? [];
}

export function defaultsOf(type: string): Record<string, string> {
  const defaults: Record<string, string> = {};
  for (const [name, property] of Object.entries(propertiesOf(type))) {
    if (property.default) defaults[name] = property.default;
  }
  return defaults;
}
