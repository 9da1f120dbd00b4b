// Readers for the commands that show how a firewall is doing. Few of their layouts are known, so each takes only
// what it recognises, and leaves the rest undefined.
import { isRule } from "@pi-clavister/cos-cli-framing/syntax";

/** After a word as common as "Firewall", only the build number tells a version from an address. */
const FIRMWARE = /\b(?:(?:cOS Core|CorePlus|NetDefendOS) \d+(?:\.\d+){1,3}(?:-\d+)?|Firewall \d+(?:\.\d\d){2,3}-\d+)/;
const EXPIRY = /^(?:(?:licen[cs]e|subscription) )?(?:expir(?:es|ed|y|ation)(?: date| on| at)?|valid until)$/;
const STATE = /^(?:(?:licen[cs]e|subscription|secaas) )?(?:stat(?:e|us)|mode)$/;
const NORMAL = /^(?:running normally|valid|ok|active)\.?$/i;
const RESTRICTED =
  /^(?:(?:running |is )?in )?((?:local )?lockdown|demo|reduced functionality) mode(?:[.!]?$|,| \(| - )/i;
const STANDALONE = /\bis (?:an? )?stand-?alone\b|^stand-?alone$|\bHA (?:is )?not (?:configured|enabled)/im;
const UNIT_SECONDS: Record<string, number> = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };
const SPAN_PART =
  /(\d+) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])|(\d+):(\d\d):(\d\d)/g;
const NO_ASSOCIATION = /^(?:none\b|(?:there are )?no (?:\w+ ){0,2}SAs?\b)/i;

export interface Stats {
  uptimeSeconds?: number;
  /** The highest of those that it prints. */
  cpuPercent?: number;
  connections?: { open: number; limit: number };
}

export interface HaNode {
  role?: "master" | "slave";
  isActive?: boolean;
  isPeerAlive?: boolean;
}

export interface Licence {
  /** Its last day, such as 2027-01-31. */
  ends?: string;
  /** The mode that cuts its throughput or stops it. */
  restriction?: string;
  runsNormally: boolean;
  /** It gives a state or an end that we do not understand, so the rest does not show that all is well. */
  isUnclear: boolean;
}

export interface Associations {
  /** The first word of each row: a tunnel's name, which may be cut. */
  names: string[];
  /** False if something else follows the rows, such as a count of those that were left out. */
  isWhole: boolean;
}

/** The `Label : value` lines, with their labels in lower case. A line without a colon is both label and value. */
function fieldsOf(output: string): [label: string, value: string][] {
  return output.split("\n").map((line) => {
    const [label = ""] = line.split(":");
    return [
      label
        .replace(/[\s_]+/g, " ")
        .trim()
        .toLowerCase(),
      line.slice(line.indexOf(":") + 1).trim(),
    ];
  });
}

/** Such as `3 days, 01:02:03` or `2h 5min`. A word that is left over may be a larger unit, so it voids the rest. */
function secondsIn(span: string): number | undefined {
  const parts = [...span.matchAll(SPAN_PART)];
  if (parts.length === 0 || /[^\s,]/.test(span.replace(SPAN_PART, "").replaceAll("and", ""))) return undefined;
  return parts.reduce(
    (sum, [, count, unit, hours, minutes, seconds]) =>
      sum +
      (unit
        ? Number(count) * (UNIT_SECONDS[unit.charAt(0)] ?? 0)
        : Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)),
    0,
  );
}

export function parseFirmware(output: string): string | undefined {
  return FIRMWARE.exec(output)?.[0];
}

export function parseStats(output: string): Stats {
  const fields = fieldsOf(output);
  const field = (wanted: string): string => fields.find(([label]) => label === wanted)?.[1] ?? "";
  const loads = field("cpu load").match(/(?<![\d.])\d{1,3}(?:[.,]\d+)?(?= ?%(?! *\(?(?:idle|free)))/gi);
  const [, open, limit] = /^(\d+) out of ([1-9]\d*)(?![\w,.]| \d)/.exec(field("connections")) ?? [];
  return {
    uptimeSeconds: secondsIn(field("uptime").toLowerCase()),
    cpuPercent: loads ? Math.max(...loads.map((load) => Number(load.replace(",", ".")))) : undefined,
    connections: limit ? { open: Number(open), limit: Number(limit) } : undefined,
  };
}

export function parseHa(output: string): HaNode | "standalone" | undefined {
  const wordAfter = (start: string): string =>
    new RegExp(`${start} (\\w+)`, "i").exec(output)?.[1]?.toLowerCase() ?? "";
  const switchOf = (word: string, on: string, off: string): boolean | undefined =>
    word === on || (word === off ? false : undefined);
  const node: HaNode = {
    role: (["master", "slave"] as const).find((role) => role === wordAfter("this \\w+ is an? HA")),
    isActive: switchOf(wordAfter("this \\w+ is currently"), "active", "inactive"),
    isPeerAlive: switchOf(wordAfter("peer is(?: currently)?"), "alive", "dead"),
  };
  if (Object.values(node).some((value) => value !== undefined)) return node;
  return STANDALONE.test(output) ? "standalone" : undefined;
}

export function parseLicence(output: string): Licence {
  const fields = fieldsOf(output);
  const valuesOf = (labels: RegExp): string[] => fields.flatMap(([label, value]) => (labels.test(label) ? value : []));
  // Each subscription may have an end under the same label, and then nothing tells which is the licence's own.
  const ends = [...new Set(valuesOf(EXPIRY).map((value) => value.slice(0, 10)))];
  const day = ends.length === 1 ? ends.find((end) => /^\d{4}-\d\d-\d\d$/.test(end) && Date.parse(end)) : undefined;
  const [restriction] = fields.flatMap(
    ([label, value]) => RESTRICTED.exec(/^(?:yes|true|on)$/i.test(value) ? label : value)?.[1]?.toLowerCase() ?? [],
  );
  const isEndUnclear = !day && ends.some((end) => !/^never$/i.test(end));
  return {
    ends: day,
    restriction,
    runsNormally: fields.some(([, value]) => /^running normally\.?$/i.test(value)),
    isUnclear: isEndUnclear || (!restriction && valuesOf(STATE).some((state) => !NORMAL.test(state))),
  };
}

/** A table with a column for the state may list tunnels that are down, so it is not taken for a list of those that are up. */
export function parseAssociations(output: string): Associations | undefined {
  const lines = output.split("\n").flatMap((line) => line.trim() || []);
  const ruleAt = lines.findIndex((line, at) => isRule(line) && /\btunnel\b/i.test(lines[at - 1] ?? ""));
  if (ruleAt < 0) return NO_ASSOCIATION.test(lines.at(-1) ?? "") ? { names: [], isWhole: true } : undefined;
  const header = lines[ruleAt - 1] ?? "";
  if (!/^(?:\w+ )?tunnel +local\b.*\bremote\b/i.test(header) || /\bstat(?:e|us)\b/i.test(header)) return undefined;
  const rows = lines.slice(ruleAt + 1).filter((line) => !NO_ASSOCIATION.test(line));
  const names = rows.flatMap((row) => /^(\S+) +(?:\d+\.\d+\.|[\da-f]*:[\da-f]*:)/i.exec(row)?.[1] ?? []);
  return { names, isWhole: names.length === rows.length };
}
