import type { LogEntry } from "@pi-clavister/cos-client";
import { shorten } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Alone, Work } from "../host.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function parseSince(text: string): Date {
  const [, count, unit = ""] = /^(\d{1,4}) ?([smhdw])$/i.exec(text) ?? [];
  // A date alone means its local midnight.
  const date = /^\d{4}-\d\d-\d\d(?:T.+)?$/.test(text)
    ? Date.parse(text.includes("T") ? text : `${text}T00:00`)
    : Number.NaN;
  const since = new Date(count ? Date.now() - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0) : date);
  if (Number.isNaN(since.getTime()))
    throw new UsageError("--since takes a time such as 30m, 12h or 7d, or a date such as 2027-01-31.");
  return since;
}

function describe({ time, firewall, actor, context, command, outcome, code }: LogEntry): string {
  const where = context && context !== "/" ? ` [${context}]` : "";
  return `${time.slice(0, 19)}Z ${firewall} ${actor} ${code ? `${outcome} (${code})` : outcome}${where}: ${command}`;
}

export const log: Work = ({ options }, host): Alone => {
  const since = options.since === undefined ? undefined : parseSince(options.since);
  return {
    async alone(output): Promise<undefined> {
      const fleet = await host.fleet();
      const entries = await fleet.readLog({ since, firewall: options.firewall, changesOnly: "changes" in options });
      // An empty answer for a misspelt name would read as "nothing was run".
      if (entries.length === 0 && options.firewall) await fleet.get(options.firewall);
      output.json.entries = entries;
      const lines = shorten(entries.map(describe), { keep: "last", full: "full" in options || since !== undefined });
      output.write({ output: lines.join("\n") || "Nothing is on record." });
    },
  };
};
