import { signatureOf } from "../../compare/match.ts";
import type { Condition } from "../../schema/definition.ts";
import { isKnownType, propertiesWhere, propertyOf } from "../../schema/schema.ts";
import { textOf } from "../../tree/properties.ts";
import type { ConfigObject } from "../../tree/tree.ts";
import { mention } from "../mention.ts";
import type { DoubtKind } from "../types.ts";
import type { Entry } from "./catalogue.ts";

/** Something that the configuration does not settle. */
export interface Doubt {
  kind: DoubtKind;
  /** Completes "it depends on …". */
  subject: string;
  /** The settings behind it. While they stay the same, so does the answer that we cannot know. */
  basis: string;
  /** Completes "unless …", where there are plainer words than the subject's. */
  unless?: string;
  /** The line whose own leased address this is. */
  leaseOf?: string;
}

export function doubt(kind: DoubtKind, subject: string, basis = ""): Doubt {
  return { kind, subject, basis: `${kind} ${basis || subject}` };
}

/** An object and all that it holds as text, apart from comments. */
export function contentOf(object: ConfigObject): string {
  return signatureOf(object, "Comments") + object.children.map(contentOf).join("");
}

const SUBJECTS: Record<Condition, string> = {
  user: "who is logged in",
  geography: "the country of an address",
  application: "the application",
  exclusion: "the exclusions",
};
const SWITCHED_OFF = new Set(["false", "none", "any-region"]);

export function isSwitchedOff(value: string): boolean {
  return SWITCHED_OFF.has(value.toLowerCase());
}

export function conditionDoubt(condition: Condition, entry: Entry, property: string, basis: string): Doubt {
  return doubt(condition, `${SUBJECTS[condition]} (${property} of ${mention(entry)})`, basis);
}

/** What an object's type and properties leave open. A country filter is left to the rule's addresses. */
export function doubtsOf(entry: Entry): Doubt[] {
  const { object } = entry;
  const { type, properties } = object;
  if (!isKnownType(type))
    return [doubt("unknown-type", `${mention(entry)}, of the unknown type ${type}`, contentOf(object))];
  const doubts: Doubt[] = [];
  for (const property in properties) {
    const { bearing, condition, switchedBy } = propertyOf(type, property);
    if (bearing !== "unknown" && (!condition || condition === "geography" || switchedBy)) continue;
    const value = textOf(object, property) ?? "";
    const basis = `${property}=${value}`;
    if (!condition) {
      doubts.push(doubt("unknown-property", `the unknown property ${property} of ${mention(entry)}`, basis));
    } else if (!isSwitchedOff(value)) {
      const details = propertiesWhere(type, (other) => other.switchedBy === property).map((name) => properties[name]);
      doubts.push(conditionDoubt(condition, entry, property, `${basis} ${details}`));
    }
  }
  return doubts;
}
