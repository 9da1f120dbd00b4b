export interface Property {
  required?: boolean;
  default?: string;
  /** Backups and scripts leave a default out, unless this is set. */
  alwaysSaved?: boolean;
  secret?: boolean;
  boolean?: boolean;
  /** The value is a list, separated by commas. */
  list?: boolean;
  /** The only values allowed, in their proper spelling. */
  choices?: string[];
  /** Each item of the value must match this or name an object of a type in `refers`. Neither means free text. */
  literal?: { test(item: string): boolean };
  refers?: string[];
}

export const text: Property = {};
export const secret: Property = { secret: true };
export const yes: Property = { boolean: true, default: "Yes" };
export const no: Property = { boolean: true, default: "No" };
export const required = (property: Property): Property => ({ ...property, required: true });
export const saved = (property: Property): Property => ({ ...property, alwaysSaved: true });
export const number = (fallback?: string): Property => ({ literal: /^\d+$/, default: fallback });
export const numbers = (fallback?: string): Property => ({ literal: /^\d+(-\d+)?$/, list: true, default: fallback });
export const oneOf = (...choices: string[]): Property => ({ choices, default: choices[0] });
export const named = (...refers: string[]): Property => ({ refers });

export function splitList(value: string | undefined): string[] {
  return value ? value.split(",").map((item) => item.trim()) : [];
}

/** A typed value as it is stored, or undefined if the property cannot hold it. References are checked elsewhere. */
export function normalise({ boolean, choices, list, literal, refers }: Property, value: string): string | undefined {
  if (boolean) return /^(yes|true)$/i.test(value) ? "Yes" : /^(no|false)$/i.test(value) ? "No" : undefined;
  if (choices) return choices.find((choice) => choice.toLowerCase() === value.toLowerCase());
  const items = list ? splitList(value) : [value];
  return refers || !literal || items.every((item) => literal.test(item)) ? items.join(",") : undefined;
}
