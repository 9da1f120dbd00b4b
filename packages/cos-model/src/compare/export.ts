import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import { EXPORT_END, EXPORT_START } from "../read/script.ts";
import { defaultOf, isNote, isRuleEntry, namingOf } from "../schema/schema.ts";
import { orderKeyOf } from "../tree/siblings.ts";
import { type ConfigObject, type Configuration, nameOf, type Value } from "../tree/tree.ts";
import { repeatedSecretsHider } from "./repeated-secrets.ts";

/** What the CLI cannot type is spelt as in the XML, such as `&#10;` for a line break. */
function written(value: Value): string {
  return quote(String(value).replace(/[\p{Cc}\p{Cs}\u2028\u2029]/gu, (character) => `&#${character.charCodeAt(0)};`));
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Only the order of rules and routes means anything. The rest is sorted, so that the same configuration gives the same text. */
function inStableOrder(objects: ConfigObject[]): ConfigObject[] {
  const key = (object: ConfigObject): string =>
    `${orderKeyOf(object.type)} ${namingOf(object) === "named" ? nameOf(object) : ""}`;
  return objects
    .map((object) => ({ object, key: key(object) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ object }) => object);
}

function writeObjects(objects: ConfigObject[], lines: string[], hide: (comment: string) => string): void {
  const counts = new Map<string, number>();
  for (const object of inStableOrder(objects)) {
    const { type, properties, disabled, children } = object;
    const naming = namingOf(object);
    const index = (counts.get(orderKeyOf(type)) ?? 0) + 1;
    counts.set(orderKeyOf(type), index);
    const values = Object.entries(properties)
      .filter(([name, value]) => (name === "Name" ? naming !== "named" : value !== defaultOf(type, name)))
      .sort(([a], [b]) => Number(b === "Name") - Number(a === "Name") || compareText(a, b));
    const name = naming === "named" ? [written(nameOf(object) ?? "")] : [];
    const assignments = values.map(
      ([property, value]) => `${property}=${written(isNote(type, property) ? hide(String(value)) : value)}`,
    );
    lines.push(
      [naming === "singleton" ? "set" : "add", type, ...name, ...assignments, ...(disabled ? ["-disable"] : [])].join(
        " ",
      ),
    );
    if (children.length === 0) continue;
    lines.push(["cc", type, ...(naming === "indexed" ? [index] : name)].join(" "));
    writeObjects(children, lines, hide);
    lines.push("cc ..");
  }
}

/** The configuration as a script for version control: stable, without save stamps, and with placeholders for secrets. */
export function exportScript(configuration: Configuration): string {
  const { root, rulesAt } = configuration;
  const hide = repeatedSecretsHider([configuration]);
  const { rules = [], others = [] } = Object.groupBy(root.children, ({ type }) =>
    isRuleEntry(type) ? "rules" : "others",
  );
  const lines = [EXPORT_START];
  writeObjects(others, lines, hide);
  if (rulesAt === "rule-set") lines.push("cc IPRuleSet main");
  writeObjects(rules, lines, hide);
  if (rulesAt === "rule-set") lines.push("cc ..");
  return [...lines, EXPORT_END].join("\n");
}
