import { REDACTED } from "@pi-clavister/redaction";
import type { SecretSources } from "./secret-sources.ts";

/** A shorter value turns up in unrelated text, which must stay as it is. */
const SHORTEST_ANYWHERE = 8;

/** The client's vault, read from where it hangs, since importing the client would load SSH for every tool call. */
const holder = globalThis as { clavisterVault?: { known: { values(): Iterable<string> } } };

/** As it is, and as JSON, `export -p` and `set` print it. */
function spellingsOf(value: string): string[] {
  const quoted = [
    JSON.stringify(value).slice(1, -1),
    value.replace(/["$`\\]/g, "\\$&"),
    value.replaceAll("'", "'\\''"),
  ];
  return [...new Set([value, ...quoted])].sort((a, b) => b.length - a.length);
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Masks login secrets and the secrets that this process has typed or resolved, and nothing else. */
export function createMask({ variables, passwords }: SecretSources): (text: string) => string {
  const inEnvironment = [...new Set(variables)].flatMap((name) => {
    const value = Object.hasOwn(process.env, name) && process.env[name];
    return value ? { name, value } : [];
  });
  const values = [
    ...passwords,
    ...inEnvironment.map(({ value }) => value),
    ...(holder.clavisterVault?.known.values() ?? []),
  ];
  const anywhere = [...new Set(values)]
    .filter((value) => value.length >= SHORTEST_ANYWHERE && !REDACTED.includes(value))
    .flatMap(spellingsOf)
    .sort((a, b) => b.length - a.length);
  const afterName = inEnvironment
    .filter(({ value }) => value.length < SHORTEST_ANYWHERE)
    .map(({ name, value }) => {
      const assignment = String.raw`\b${literal(name)}["']?(?: ?[=:] ?| {1,80})["']?`;
      return new RegExp(`(${assignment})(?:${spellingsOf(value).map(literal).join("|")})(?!\\w)`, "g");
    });
  return (text: string): string => {
    const masked = anywhere.reduce((rest, value) => rest.replaceAll(value, REDACTED), text);
    return afterName.reduce((rest, pattern) => rest.replace(pattern, `$1${REDACTED}`), masked);
  };
}

/** Applies `change` to each string in a tool's output. What does not change stays the same object. */
export function mapStrings<Value>(value: Value, change: (text: string) => string, parents: unknown[] = []): Value {
  if (typeof value === "string") return change(value) as Value;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || parents.includes(value)) return value;
  if ("type" in value && value.type === "image") return value;
  const path = [...parents, value];
  const changed = Object.entries(value).flatMap(([key, old]) => {
    const next: unknown = mapStrings(old, change, path);
    return Object.is(next, old) ? [] : [[key, next]];
  });
  if (changed.length === 0) return value;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, Object.fromEntries(changed));
}
