import { lifecycleStep } from "@pi-clavister/cos-cli-framing";
import { parseCommand, scanWords, withoutCategory } from "@pi-clavister/cos-cli-framing/syntax";
import { type Change, type Configuration, Equality, mayBeDefault } from "@pi-clavister/cos-model";
import { isNoteName, REDACTED } from "@pi-clavister/redaction";
import type { LogEntry } from "../../safety/log.ts";

const EDIT = /^(?:add|set|delete|undelete) /i;
const SPELLINGS = new Map([
  ["yes", "true"],
  ["no", "false"],
  ["<empty>", ""],
]);

function even(value: string | null): string {
  const text = (value ?? "").toLowerCase().replace(/\s*,\s*/g, ",");
  return SPELLINGS.get(text) ?? text;
}

/** Tells which changes this computer's log accounts for, by object and value. */
export function ownershipFrom(entries: LogEntry[], pending: Configuration): (change: Change) => boolean {
  const equality = new Equality(pending);
  const ran = entries.filter(({ outcome }) => outcome === "ok" || outcome === "outcome unknown");
  const settledAt = ran.findLastIndex(
    ({ command }) => lifecycleStep(command) === "commit" || /^reject -all/i.test(command),
  );
  /** For each object, as `type name` or `type number`, what our commands gave it. */
  const written = new Map<string, Set<string>>();
  for (const { command } of ran.slice(settledAt + 1).filter((entry) => EDIT.test(entry.command))) {
    // Redaction can leave a quote open.
    if (scanWords(command).at(-1)?.unclosedQuote !== undefined) continue;
    const { verb, words, properties, options } = parseCommand(command);
    const newName = [...properties].find(([name]) => name.toLowerCase() === "name")?.[1];
    const [type = "", path = (/^add$/i.test(verb) && newName) || ""] = withoutCategory(words);
    const key = `${type.toLowerCase()} ${path
      .split("/")
      .at(-1)
      ?.replace(/^\d+\((.*)\)$/, "$1")}`;
    const facts = [...properties].flatMap(([name, value]) => [
      name.toLowerCase(),
      `${name.toLowerCase()}=${value.replace(/\s*,\s*/g, ",")}`,
    ]);
    const switched = options.has("disable") ? ["disabled=true"] : options.has("enable") ? ["disabled=false"] : [];
    // A renamed object goes by both names, with all that we gave it under either.
    const keys = newName ? [key, `${type.toLowerCase()} ${newName}`] : [key];
    const all = written.get(key) ?? new Set<string>();
    for (const fact of [
      ...keys.flatMap((each) => [...(written.get(each) ?? [])]),
      verb.toLowerCase(),
      ...facts,
      ...switched,
    ])
      all.add(fact);
    for (const each of keys) written.set(each, all);
  }
  return ({ kind, type, name, index, from, properties }) => {
    const identifiers = kind === "added" ? [name ?? ""] : [name ?? "", index, from?.index];
    const facts = new Set(identifiers.flatMap((each) => [...(written.get(`${type.toLowerCase()} ${each}`) ?? [])]));
    if (kind === "removed") return facts.has("delete");
    const isWritten = ({ name: property, to, secret }: Change["properties"][number]): boolean => {
      if (secret) return facts.has(property.toLowerCase());
      const start = `${property.toLowerCase()}=`;
      const values = [...facts].flatMap((fact) => (fact.startsWith(start) ? fact.slice(start.length) : []));
      // The log masks a note that may repeat a key.
      if (isNoteName(property) && values.includes(REDACTED)) return true;
      return values.some((value) => even(value) === even(to) || equality.isSame(type, property, value, to));
    };
    // The firewall fills in what an `add` leaves out.
    if (kind === "added")
      return (
        facts.has("add") &&
        properties.every(
          (each) => isWritten(each) || (!facts.has(each.name.toLowerCase()) && mayBeDefault(type, each.name, each.to)),
        )
      );
    return (kind !== "moved" || facts.has("index") || facts.has("add")) && properties.every(isWritten);
  };
}
