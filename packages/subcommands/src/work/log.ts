import { type LogEntry, shorten } from "@pi-clavister/cos-client/core";
import type { Alone, Work } from "../host.ts";
import { parseSince } from "./times.ts";

/** A chat holds its whole result in memory. */
const MOST_IN_A_CHAT = 50_000;
const MORE_THAN_A_SHORT_LIST = 100;

function describe({ time, firewall, actor, context, command, outcome, code }: LogEntry): string {
  const where = context && context !== "/" ? ` [${context}]` : "";
  return `${time.slice(0, 19)}Z ${firewall} ${actor} ${code ? `${outcome} (${code})` : outcome}${where}: ${command}`;
}

async function* startingWith<Item>(first: Item, rest: AsyncIterable<Item>): AsyncGenerator<Item> {
  yield first;
  yield* rest;
}

async function* onlyOf(names: string[], batches: AsyncIterable<LogEntry[]>): AsyncGenerator<LogEntry[]> {
  for await (const batch of batches) {
    const kept = batch.filter(({ firewall }) => names.includes(firewall));
    if (kept.length > 0) yield kept;
  }
}

async function keepNewest(
  batches: AsyncIterable<LogEntry[]>,
  most: number,
): Promise<{ entries: LogEntry[]; leftOut: number }> {
  const entries: LogEntry[] = [];
  let leftOut = 0;
  for await (const batch of batches) {
    entries.push(...batch);
    leftOut += entries.splice(0, entries.length - most).length;
  }
  return { entries, leftOut };
}

export const log: Work = ({ options }, host): Alone => {
  const since = options.since === undefined ? undefined : parseSince(options.since);
  const filter = { since, firewall: options.firewall, changesOnly: "changes" in options };
  const full = "full" in options || since !== undefined;
  return {
    async alone(output): Promise<undefined> {
      const fleet = await host.fleet();
      const tagged = options.tag === undefined ? undefined : (await fleet.all(options.tag)).map(({ name }) => name);
      const whole = fleet.streamLog(filter, host.signal);
      const stream = tagged ? onlyOf(tagged, whole) : whole;
      const first = await stream.next();
      if (first.done) {
        // An empty answer for a misspelt name would read as "nothing was run".
        if (options.firewall) await fleet.get(options.firewall);
        output.json.entries = [];
        return void output.write({ output: "Nothing is on record." });
      }
      const batches = startingWith(first.value, stream);
      if (host.drain && "json" in options) {
        output.json.entries = batches;
      } else if (host.drain && full) {
        for await (const batch of batches) {
          output.write({ output: batch.map(describe).join("\n") });
          await host.drain();
        }
      } else {
        const { entries, leftOut } = await keepNewest(batches, host.drain ? MORE_THAN_A_SHORT_LIST : MOST_IN_A_CHAT);
        Object.assign(output.json, { entries, ...(leftOut > 0 && { leftOut }) });
        const lines = shorten(entries.map(describe), { keep: "last", full, alreadyLeftOut: leftOut });
        const note = `${leftOut} earlier entries are left out. In a shell, "clavister log --full" prints them.`;
        output.write({ output: lines.join("\n"), notes: full && leftOut > 0 ? [note] : [] });
      }
    },
  };
};
