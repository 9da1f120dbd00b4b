// The saved output of an earlier `audit --json`. Versions without `path` and `severity` wrote it too.

import { decodeText } from "@pi-clavister/config";
import { type Finding, isRuleEntry, redactText } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Host } from "../host.ts";
import { readInput } from "../read-input.ts";
import { SEVERITIES } from "./findings-text.ts";

type Earlier = Pick<Finding, "kind" | "type" | "name" | "detail" | "index" | "contradicted" | "exposes"> &
  Partial<Pick<Finding, "severity">>;

/** The findings of each firewall whose audit succeeded. */
export type Baseline = Map<string, Earlier[]>;

/** Their detail only explains them, by other objects. A new explanation is no new fault. */
const EXPLAINED: ReadonlySet<string> = new Set([
  "shadowed",
  "unrouted",
  "undecided",
  "redundant",
  "dead-translation",
  "duplicate",
]);
/** Numbers that change while a fault stays the same: `web (3)`, `9(Temporary)`, `IPRule 3`, `line 3` and `12 days`. */
const SHIFTING = /(?<=\S )\(\d+\)|\b\d+(?=\()|\b\d+ days?\b/g;
const NUMBERED = /\b(\w+) (?:\S+\/)?\d+\b/g;

function withoutShifting(detail: string): string {
  return detail
    .replace(NUMBERED, (whole, word: string) => (isRuleEntry(word) || word.toLowerCase() === "line" ? word : whole))
    .replace(SHIFTING, "");
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function isFinding(value: unknown): value is Earlier {
  return isObject(value) && ["kind", "type", "name", "detail"].every((field) => typeof value[field] === "string");
}

/** Windows PowerShell's `>` writes UTF-16. */
function decodeSaved(bytes: Buffer): string {
  return bytes[0] === 0xff && bytes[1] === 0xfe ? new TextDecoder("utf-16le").decode(bytes) : decodeText(bytes);
}

/** One value, as another program may have laid it out, or one on each line. Empty if it is neither. */
function parseValues(text: string): unknown[] {
  for (const parts of [[text], text.split(/^(?=\{)/m).filter((part) => part.trim())]) {
    try {
      return parts.flatMap((part): unknown => JSON.parse(part));
    } catch {
      // The parser's message would quote the file, which may hold anything.
    }
  }
  return [];
}

export async function readBaseline(file: string, host: Host): Promise<Baseline> {
  const results = parseValues(await readInput("baseline", file, host, decodeSaved));
  const baseline: Baseline = new Map();
  const refusal = new UsageError(
    `the baseline ${redactText(file)} is not the output of an audit. Save one with: clavister audit --json > baseline.json`,
  );
  for (const result of results) {
    // A plan has findings too.
    if (!isObject(result) || typeof result.firewall !== "string" || "changes" in result) throw refusal;
    const { firewall, findings, ok } = result;
    if (Array.isArray(findings) && findings.every(isFinding)) baseline.set(firewall, findings);
    else if (ok !== false) throw refusal;
  }
  if (baseline.size === 0) throw refusal;
  return baseline;
}

export function requireOneOf(names: string[], baseline: Baseline): void {
  if (names.some((name) => baseline.has(name))) return;
  const [first, ...others] = baseline.keys();
  const has = `${redactText(first ?? "")}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  const lacks = names.length === 1 ? names[0] : "any of these firewalls";
  throw new UsageError(`the baseline is an audit of ${has}, not of ${lacks}. Give one that was saved from the same.`);
}

/** An object without a name goes by its type and its number, which shifts. */
function identityOf({ kind, type, name, index }: Earlier): string {
  return JSON.stringify([kind, type, name === `${type} ${index}` ? "" : name]);
}

function claimsOf({ kind, detail }: Earlier): string[] {
  if (EXPLAINED.has(kind)) return [];
  return withoutShifting(detail)
    .replace(/^Accepts |\.$/g, "")
    .split(", ");
}

function isNoWorse(now: Finding, earlier: Earlier): boolean {
  if (now.contradicted && !earlier.contradicted) return false;
  if (SEVERITIES.indexOf(now.severity) < SEVERITIES.indexOf(earlier.severity ?? now.severity)) return false;
  const { exposes: exposed } = earlier;
  if (now.exposes && Array.isArray(exposed))
    return now.exposes.every(({ host, ports, from }) =>
      exposed.some((each) => each.host === host && each.ports === ports && [from, "anyone"].includes(each.from)),
    );
  const known = claimsOf(earlier);
  return claimsOf(now).every((claim) => known.includes(claim));
}

/** Each earlier finding excuses one, so that a namesake with the same fault is new. */
export function withoutKnown(findings: Finding[], earlier: Earlier[]): Finding[] {
  const left = Map.groupBy(earlier, identityOf);
  const strikeOff = (among: Finding[], excuses: (now: Finding, earlier: Earlier) => boolean): Finding[] =>
    among.filter((finding) => {
      const alike = left.get(identityOf(finding)) ?? [];
      const at = alike.findIndex((each) => excuses(finding, each));
      if (at >= 0) alike.splice(at, 1);
      return at < 0;
    });
  // Those that are unchanged go first, or a milder namesake could use up their excuse.
  const isUnchanged = (now: Finding, each: Earlier): boolean =>
    isNoWorse(now, each) && claimsOf(now).length === claimsOf(each).length && now.contradicted === each.contradicted;
  return strikeOff(strikeOff(findings, isUnchanged), isNoWorse);
}
