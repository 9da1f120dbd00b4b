// What plan and deploy are asked for: a script, or an edited export for each firewall.
import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { resolvePath } from "@pi-clavister/config";
import { type ChangeSource, FirewallError, parseScript, type ScriptLine } from "@pi-clavister/cos-client";
import { type Invocation, isForFleet, UsageError } from "../definition.ts";
import type { Host } from "../host.ts";
import { readInput, readScript } from "../read-input.ts";

export type Wish = Extract<ChangeSource, { kind: "script" | "desired" }>;

export interface Wishes {
  /** Those of all the firewalls, for the keys that they name. */
  lines: ScriptLine[];
  /** Rejects with a `FirewallError` where a folder has no readable file for this firewall. */
  of(firewall: string): Promise<Wish>;
}

export function exportPathIn(folder: string, firewall: string): string {
  return join(resolvePath(".", folder), `${firewall}.sgs`);
}

function statOf(path: string): Promise<Awaited<ReturnType<typeof stat>> | undefined> {
  return stat(resolvePath(".", path)).catch(() => undefined);
}

async function readDesired(file: string, base: string | undefined, host: Host): Promise<Wish & { text: string }> {
  const text = await readInput("export", file, host);
  // A pipe's path is the same for every file that goes through it.
  const isFile = file !== "-" && (await statOf(file))?.isFile();
  return { kind: "desired", text, base, path: isFile ? await realpath(resolvePath(".", file)) : undefined };
}

async function readFolder(folder: string, invocation: Invocation, host: Host): Promise<Wishes> {
  const { base, tag, firewall } = invocation.options;
  const fleet = await host.fleet();
  const wishes = new Map<string, Wish | FirewallError>();
  let lines: ScriptLine[] = [];
  for (const { name } of isForFleet(invocation) ? await fleet.all(tag) : [await fleet.get(firewall)]) {
    const ownBase = base && (await statOf(exportPathIn(base, name))) ? exportPathIn(base, name) : base;
    try {
      const wish = await readDesired(exportPathIn(folder, name), ownBase, host);
      wishes.set(name, wish);
      lines = lines.concat(parseScript(wish.text).filter(({ command }) => command.includes("{{")));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const reason = `It has no export here: ${error.message} Make one with export --dir.`;
      wishes.set(name, new FirewallError("not sent", "bad-input", reason));
    }
  }
  const of = (name: string): Promise<Wish> => {
    const wish =
      wishes.get(name) ?? new FirewallError("not sent", "bad-input", "It was added just now. Run this again.");
    return wish instanceof FirewallError ? Promise.reject(wish) : Promise.resolve(wish);
  };
  return { lines, of };
}

export async function readWishes(invocation: Invocation, host: Host): Promise<Wishes> {
  const { file, desired, base } = invocation.options;
  if (file && desired) throw new UsageError("give --file or --desired, not both.");
  if (base && !desired) throw new UsageError("--base goes with --desired.");
  if (file) {
    const lines = await readScript(file, host);
    return { lines, of: async () => ({ kind: "script", lines }) };
  }
  if (!desired) throw new UsageError("give the script with --file, or an edited export with --desired.");
  if ((await statOf(desired))?.isDirectory()) return readFolder(desired, invocation, host);
  if (isForFleet(invocation))
    throw new UsageError("an export belongs to one firewall. For several, give --desired the folder of export --dir.");
  const wish = await readDesired(desired, base, host);
  return { lines: parseScript(wish.text), of: async () => wish };
}
