import { isMainRuleSet } from "./configuration.ts";
import type { Quirks } from "./quirks.ts";
import { propertiesOf, TYPES } from "./schema.ts";
import type { ConfigObject } from "./tree.ts";

export const MASK = "********";

export interface SaveStyle {
  rules: Quirks["rules"];
  secrets: Quirks["secrets"];
}

/** The top-level objects of a backup or a script. Rules at the root follow the rule sets that they may name. */
export function savedObjects(root: ConfigObject, { rules }: SaveStyle): readonly ConfigObject[] {
  const children = root.children.filter(
    ({ type, properties }) => !TYPES[type]?.savedOnceSet || Object.keys(properties).length > 0,
  );
  const main = rules === "root" && children.find(isMainRuleSet);
  if (!main) return children;
  const lastSet = children.findLast(({ type }) => type === "IPRuleSet");
  return children.flatMap((child) => [...(child === main ? [] : [child]), ...(child === lastSet ? main.children : [])]);
}

/** An object's properties as a backup or a script holds them, in the schema's order. */
export function savedProperties(object: ConfigObject, { secrets }: SaveStyle, comma: string): [string, string][] {
  const entries: [string, string][] = [];
  for (const [name, property] of Object.entries(propertiesOf(object.type))) {
    const value = object.properties[name];
    if (value === undefined || (value === property.default && !property.alwaysSaved)) continue;
    if (property.secret && secrets === "masked") entries.push([name, MASK]);
    else if (property.boolean) entries.push([name, value === "Yes" ? "True" : "False"]);
    else entries.push([name, property.list ? value.replaceAll(",", comma) : value]);
  }
  return entries;
}
