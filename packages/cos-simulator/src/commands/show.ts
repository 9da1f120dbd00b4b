import type { Cli } from "../cli.ts";
import { escapeLineBreaks, Refusal } from "../command-line.ts";
import { findChanges, findErrors, numberAll } from "../configuration.ts";
import { MASK } from "../saved-form.ts";
import { propertiesOf, TYPES, typesWithin } from "../schema.ts";
import type { ConfigObject } from "../tree.ts";
import { type Command, table } from "./command.ts";

export const show: Command = {
  summary: "Show objects, pending changes or configuration errors.",
  usage: "[<Category>] [<Type> [<Identifier>]] | -changes | -errors",
  details: "\nFlags: + new, * modified, - deleted, o disabled, ! has errors.",
  run(cli, { words, options }): string[] {
    const { listedAgainst, pending, quirks } = cli.firewall;
    if (options.has("changes")) {
      const rows = findChanges(listedAgainst, pending, quirks).map(({ note, type, path }) => [note, type, path]);
      return rows.length > 0 ? table(["", "Type", "Object"], rows).map(indentRule) : ["There are no changes."];
    }
    if (options.has("errors")) {
      const rows = findErrors(pending, quirks).map(({ note, type, path }) => ["!", type, path, note]);
      return rows.length > 0 ? table(["", "Type", "Object", "Error"], rows).map(indentRule) : ["There are no errors."];
    }
    const available = [...cli.availableTypes()];
    const category = words.length === 1 ? cli.typesInCategory(words[0]) : [];
    if (words.length === 0 && cli.scope === pending) {
      return available.map(([type]) => (typesWithin(type).length > 0 ? `${type}/` : type)).sort();
    }
    if (words.length === 0) return listGroups(cli, available);
    if (category.length > 0) {
      return listGroups(
        cli,
        available.filter(([type]) => category.includes(type)),
      );
    }
    const target = cli.target(words);
    if (target.type === "RemoteMgmtSettings" && quirks.timeoutSetting === "hidden") {
      throw new Refusal(`Unknown object type "${target.type}"`);
    }
    if (target.identifier === undefined && TYPES[target.type]?.naming !== "singleton") {
      return listGroups(cli, [[target.type, target.parent]]);
    }
    return showObject(cli, cli.require(target, { evenDeleted: true }));
  },
};

function displayValue(cli: Cli, object: ConfigObject, name: string): string {
  const value = object.properties[name];
  if (value === undefined) return "<empty>";
  return cli.firewall.quirks.secrets === "masked" && propertiesOf(object.type)[name]?.secret
    ? MASK
    : escapeLineBreaks(value);
}

export function describeType(cli: Cli, topic: string): string[] {
  const type = cli.keyword(topic, Object.keys(TYPES));
  if (!type) throw new Refusal(`Unknown help topic "${topic}"`);
  const rows = Object.entries(propertiesOf(type)).map(([name, property]) => [
    name,
    property.required ? "Yes" : "No",
    property.default ?? "",
    property.refers?.join(", ") ?? "",
  ]);
  return [`Properties of ${type}:`, "", ...table(["Property", "Required", "Default", "Refers to"], rows)];
}

/** The flag column has no rule, or the rule would read as a deleted object. */
function indentRule(line: string, index: number): string {
  return index === 1 ? ` ${line.slice(1)}` : line;
}

function showObject(cli: Cli, object: ConfigObject): string[] {
  const values = Object.keys(propertiesOf(object.type)).map((name) => [name, displayValue(cli, object, name)]);
  const stamps = Object.entries(object.type === "Device" ? cli.firewall.stamps : {}).map(([name, value]) => [
    name,
    value,
    "Read-only",
  ]);
  const width = Math.max(...[...values, ...stamps].map(([name = ""]) => name.length)) + 1;
  const rows = values.toSpliced(1, 0, ...stamps).map(([name, ...cells]) => [`${name}:`.padStart(width), ...cells]);
  const lines = table(["Property".padStart(width), "Value", ...(stamps.length > 0 ? ["Remarks"] : [])], rows);
  if (object.deleted) return [...lines, "", "This object is deleted."];
  return object.disabled ? [...lines, "", "This object is disabled."] : lines;
}

function listGroups(cli: Cli, groups: [type: string, parent: ConfigObject][]): string[] {
  const lines = groups.flatMap(([type, parent]) => {
    const names = Object.keys(propertiesOf(type)).filter((name) => !TYPES[type]?.details?.[name]);
    const indexed = TYPES[type]?.naming === "indexed";
    const rowOf = (object: ConfigObject, number: number): string[] => [
      object.deleted ? "-" : object.disabled ? "o" : " ",
      ...(indexed ? [String(number)] : []),
      ...names.map((name) => displayValue(cli, object, name)),
    ];
    const rows = numberAll(parent, cli.firewall.quirks).flatMap(([object, number]) =>
      object.type === type ? [rowOf(object, number)] : [],
    );
    const header = ["", ...(indexed ? ["#"] : []), ...names];
    return rows.length > 0 ? ["", type, "", ...table(header, rows).map(indentRule)] : [];
  });
  return lines.length > 0 ? lines.slice(1) : ["There are no such objects."];
}
