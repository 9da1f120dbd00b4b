import { quote, scanWords } from "@pi-clavister/cos-cli-framing/syntax";
import { frameExport } from "../read/export-frame.ts";
import { defaultOf, isFolderType, isNote, isRuleEntry, namingOf, parentsOf } from "../schema/schema.ts";
import { orderKeyOf } from "../tree/siblings.ts";
import { type ConfigObject, type Configuration, nameOf, PLACEHOLDER, type Value } from "../tree/tree.ts";
import { repeatedSecretsHider } from "./repeated-secrets.ts";

/** Masks what the model does not know to be secret, in one line. */
export type Redact = (line: string) => string;

export interface ExportLine {
  command: string;
  /** What it adds or sets. */
  object?: ConfigObject;
}

const SPELT_OUT = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]|&(?=#\d{1,5};)/gu;

/** What cannot be typed or printed is spelt as in the XML, such as `&#10;` for a line break. */
function written(value: Value): string {
  return quote(String(value).replace(SPELT_OUT, (character) => `&#${character.charCodeAt(0)};`));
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

function shapeOf(line: string): string {
  return scanWords(line)
    .map(({ kind, name, unclosedQuote }) => `${kind} ${name} ${unclosedQuote}`)
    .join();
}

/** A mask may run to the end of the line, as after `Comments=key:1`. It must not take other properties with it. */
function redacted(words: string[], redact: Redact): string {
  const line = words.join(" ");
  const shown = redact(line);
  if (shown === line || shapeOf(shown) === shapeOf(line)) return shown;
  const contained = words.map((word) => {
    const [, name, value] = /^(\w+)="?(.*?)"?$/.exec(word) ?? [];
    if (name === undefined) return word;
    const followed = (each: string): string => `${each} Next=1`;
    const staysInside = (each: string): boolean => shapeOf(redact(followed(each))) === shapeOf(followed(each));
    return [word, `${name}="${value}"`].find(staysInside) ?? `${name}="${PLACEHOLDER}"`;
  });
  return redact(contained.join(" "));
}

/** An empty one is entered too, so that its first entry is one new line. */
function isContainer(type: string): boolean {
  return isFolderType(type) || (parentsOf("IPPolicy")?.includes(type) ?? false);
}

function linesOf(objects: ConfigObject[], hide: (comment: string) => string, redact: Redact): ExportLine[] {
  return inStableOrder(objects).flatMap((object) => {
    const { type, properties, disabled, children } = object;
    const naming = namingOf(object);
    const assignments = Object.entries(properties)
      .filter(([name, value]) => (name === "Name" ? naming !== "named" : value !== defaultOf(type, name)))
      .sort(([a], [b]) => Number(b === "Name") - Number(a === "Name") || compareText(a, b))
      .map(([property, value]) => `${property}=${written(isNote(type, property) ? hide(String(value)) : value)}`);
    const name = naming === "singleton" || nameOf(object) === undefined ? [] : [written(nameOf(object) ?? "")];
    const head = naming === "singleton" ? ["set", type] : ["add", type, ...(naming === "named" ? name : [])];
    const line = { command: redacted([...head, ...assignments, ...(disabled ? ["-disable"] : [])], redact), object };
    if (children.length === 0 && !isContainer(type)) return line;
    // It enters what was just added. A number would change with every line above it.
    const enter = { command: redact(["cc", type, ...name].join(" ")) };
    return [line, enter, ...linesOf(children, hide, redact), { command: "cc .." }];
  });
}

/** The commands of an export: stable, without save stamps, and with placeholders for secrets. */
export function exportLines(configuration: Configuration, redact: Redact = (line): string => line): ExportLine[] {
  const { root, rulesAt } = configuration;
  const hide = repeatedSecretsHider([configuration]);
  const { rules = [], others = [] } = Object.groupBy(root.children, ({ type }) =>
    isRuleEntry(type) ? "rules" : "others",
  );
  const main = linesOf(rules, hide, redact);
  return [
    ...linesOf(others, hide, redact),
    ...(rulesAt === "rule-set" ? [{ command: "cc IPRuleSet main" }, ...main, { command: "cc .." }] : main),
  ];
}

/** The configuration as a script for version control, with a header that names nothing. */
export function exportScript(configuration: Configuration): string {
  return frameExport(exportLines(configuration).map(({ command }) => command));
}
