import { mayBePredefined } from "../../schema/predefined.ts";
import { kindOf } from "../../schema/schema.ts";
import { isOn } from "../../tree/properties.ts";
import type { Entry } from "../model/catalogue.ts";

export function isPredefined(entry: Entry, isInterface: (name: string) => boolean = (): boolean => false): boolean {
  const { object, name } = entry;
  const kind = kindOf(object.type);
  if (isOn(object, "readOnly") || isOn(object, "Inherited")) return true;
  return kind !== undefined && mayBePredefined(kind, name, isInterface);
}
