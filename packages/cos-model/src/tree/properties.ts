import { defaultOf } from "../schema/schema.ts";
import type { ConfigObject } from "./tree.ts";

/** A property's text, or its known default. Undefined for a secret. */
export function textOf({ type, properties }: ConfigObject, property: string): string | undefined {
  const value = properties[property];
  return typeof value === "string" ? value : (value === undefined && defaultOf(type, property)) || undefined;
}

/** The items of a list property. */
export function itemsOf(object: ConfigObject, property: string): string[] {
  return textOf(object, property)?.split(",") ?? [];
}

export function isOn(object: ConfigObject, property: string): boolean {
  return textOf(object, property) === "True";
}
