// No command puts a property back to its default: the default's value must be written. A file leaves that value out.
import { defaultOf, propertyOf } from "../schema/schema.ts";
import { type ObjectPath, stepOf } from "../tree/path.ts";
import { orderKeyOf } from "../tree/siblings.ts";
import type { ConfigObject, Configuration } from "../tree/tree.ts";

/** A property that an object leaves to its default. */
export interface Omission {
  path: ObjectPath;
  property: string;
}

/** Whether only the firewall can say what the default is. */
export function isDefaultUnsure(type: string, property: string, version: string | undefined): boolean {
  const { value, isDocumented } = propertyOf(type, property);
  const given = defaultOf(type, property, version);
  return value !== "secret" && given !== "" && (given === undefined || !isDocumented);
}

/** The first object of the type that leaves the property out. Its `show` has the default. */
export function findOmission({ root }: Configuration, type: string, property: string): Omission | undefined {
  const search = ({ children }: ConfigObject): ObjectPath | undefined => {
    const counts = new Map<string, number>();
    for (const child of children) {
      const index = (counts.get(orderKeyOf(child.type)) ?? 0) + 1;
      counts.set(orderKeyOf(child.type), index);
      const rest = child.type === type && !(property in child.properties) ? [] : search(child);
      if (rest) return [stepOf(child, index), ...rest];
    }
    return undefined;
  };
  const path = search(root);
  return path && { path, property };
}
