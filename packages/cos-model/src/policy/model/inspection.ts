import { defaultOf, propertiesWhere, propertyOf } from "../../schema/schema.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { contentOf } from "./doubts.ts";

/** One thing that is done with a connection beside passing or dropping it, such as `inspected by av` or `not logged`. */
export interface Treatment {
  words: string;
  /** The settings behind it. */
  basis: string;
  /** It decides which applications pass. */
  canBlock?: true;
}

/** What the properties of a rule or a service switch on. */
export function inspectionOf({ object }: Entry, catalogue: Catalogue): Treatment[] {
  const treatments: Treatment[] = [];
  for (const property in object.properties) {
    const { bearing, switchedBy, target, isTuning } = propertyOf(object.type, property);
    const value = textOf(object, property) ?? "";
    if ((bearing !== "inspection" && !isTuning) || value === defaultOf(object.type, property)) continue;
    if (switchedBy && !isOn(object, switchedBy)) continue;
    if (!target || isTuning) {
      const isProfileSwitch = propertiesWhere(object.type, (other) => other.switchedBy === property).some(
        (profile) => profile in object.properties,
      );
      if (!isProfileSwitch)
        treatments.push({ words: `handled with ${property}=${value}`, basis: `${property}=${value}` });
      continue;
    }
    const profile = catalogue.find(target, value);
    const basis = `${property}=${value} ${profile && contentOf(profile.object)}`;
    treatments.push({
      words: `inspected by ${value}`,
      basis,
      ...(target === "application-rules" && { canBlock: true }),
    });
  }
  return treatments;
}

export function basisOf(treatments: readonly Treatment[] = []): string {
  return treatments.length === 0 ? "" : JSON.stringify(treatments.map(({ basis }) => basis).sort());
}
