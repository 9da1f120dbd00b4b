// Readers for the commands that show how a firewall is doing. Few of their layouts are known, so each takes only
// what it recognises, and leaves the rest undefined.
import { isRule } from "@pi-clavister/cos-cli-framing/syntax";

/** After a word as common as "Firewall", only the build number tells a version from an address. */
const FIRMWARE = /\b(?:(?:cOS Core|CorePlus|NetDefendOS) \d+(?:\.\d+){1,3}(?:-\d+)?|Firewall \d+(?:\.\d\d){2,3}-\d+)/;
const EXPIRY = /^(?:(?:licen[cs]e|subscription) )?(?:expir(?:es|ed|y|ation)(?: date| on| at)?|valid until)$/;
const RESTRICTED = /^(?:(?:running |is )?in )?((?:local )?lockdown|demo|reduced functionality) mode\.?$/i;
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
}

export interface Associations {
  /** The first word of each row: a tunnel's name, which may be cut. */
  names: string[];
  /** False if something else follows the rows, such as a count of those that were left out. */
  isWhole: boolean;
}

/** The `Label : value` lines, by their labels in lower case. A line without a label stands under itself. */
function fieldsOf(output: string): Map<string, string> {
  return new Map(
    output.split("\n").map((line) => {
      const colon = line.indexOf(":");
      const label = colon < 0 ? line : line.slice(0, colon);
      return [
        label
          .trim()
          .toLowerCase()
          .replace(/[\s_]+/g, " "),
        line.slice(colon + 1).trim(),
      ];
    }),
  );
}

export function parseFirmware(output: string): string | undefined {
  return FIRMWARE.exec(output)?.[0];
}

export function parseStats(output: string): Stats {
  const fields = fieldsOf(output);
  const uptime = /^(?:(\d+) days?,? +)?(\d+):(\d\d):(\d\d)$/.exec(fields.get("uptime") ?? "");
  const [, days = 0, hours, minutes, seconds] = uptime ?? [];
  const loads = fields.get("cpu load")?.match(/(?<![\d.])\d{1,3}(?:\.\d+)?(?= ?%)/g);
  const [, open, limit] = /^(\d+) out of ([1-9]\d*)(?![\d,.]| \d)/.exec(fields.get("connections") ?? "") ?? [];
  return {
    uptimeSeconds: uptime
      ? ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)
      : undefined,
    cpuPercent: loads ? Math.max(...loads.map(Number)) : undefined,
    connections: limit ? { open: Number(open), limit: Number(limit) } : undefined,
  };
}

export function parseHa(output: string): HaNode | "standalone" | undefined {
  const wordAfter = (start: string): string =>
    new RegExp(`${start} (\\w+)`, "i").exec(output)?.[1]?.toLowerCase() ?? "";
  const switchOf = (word: string, on: string, off: string): boolean | undefined =>
    word === on || (word === off ? false : undefined);
  const node: HaNode = {
    role: (["master", "slave"] as const).find((role) => role === wordAfter("is an? HA")),
    isActive: switchOf(wordAfter("is currently"), "active", "inactive"),
    isPeerAlive: switchOf(wordAfter("peer is"), "alive", "dead"),
  };
  if (Object.values(node).some((value) => value !== undefined)) return node;
  return /\bstand-?alone\b|\bHA (?:is )?not (?:configured|enabled)/i.test(output) ? "standalone" : undefined;
}

export function parseLicence(output: string): Licence {
  const licence: Licence = { runsNormally: false };
  for (const [label, value] of fieldsOf(output)) {
    const day = /^\d{4}-\d\d-\d\d/.exec(value)?.[0];
    if (day && EXPIRY.test(label) && Date.parse(day)) licence.ends ??= day;
    licence.restriction ??= RESTRICTED.exec(/^(?:yes|true|on)$/i.test(value) ? label : value)?.[1]?.toLowerCase();
    licence.runsNormally ||= /^running normally\.?$/i.test(value);
  }
  return licence;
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
