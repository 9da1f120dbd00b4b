import { quote } from "./command-line.ts";
import { type SaveStyle, savedObjects, savedProperties } from "./saved-form.ts";
import { TYPES, typesWithin } from "./schema.ts";
import type { ConfigObject } from "./tree.ts";

/** The commands that build a configuration, as `script -create` writes them. */
export function toScript(root: ConfigObject, style: SaveStyle): string[] {
  return toCommands(savedObjects(root, style), style);
}

function toCommands(objects: readonly ConfigObject[], style: SaveStyle): string[] {
  let rules = 0;
  return objects.flatMap((object) => {
    const naming = TYPES[object.type]?.naming;
    // The only indexed context is a rule folder, which is numbered among the rules.
    if (typesWithin("IPRuleSet").includes(object.type)) rules++;
    const identifier = naming ? String(rules) : quote(object.properties.Name ?? "");
    const words = [
      naming === "singleton" ? "set" : "add",
      object.type,
      ...(naming ? [] : [identifier]),
      ...savedProperties(object, style, ",")
        .filter(([name]) => naming || name !== "Name")
        .map(([name, value]) => `${name}=${quote(value)}`),
      ...(object.disabled ? ["-disable"] : []),
      ...(naming === "singleton" ? [] : ["-silent -force"]),
    ];
    const inner = toCommands(object.children, style);
    return [words.join(" "), ...(inner.length > 0 ? [`cc ${object.type} ${identifier}`, ...inner, "cc .."] : [])];
  });
}
