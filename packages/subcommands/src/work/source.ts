import { type Answered, type Firewall, isStoredName } from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import type { Host, Job, Output, Verdict } from "../host.ts";

/**
 * Work on a configuration. `references` are the backups or files that it reads, with `undefined` for the firewall
 * itself. Files alone need no settings and no network.
 */
export function onConfiguration(
  { options }: Invocation,
  host: Host,
  references: (string | undefined)[],
  work: (firewall: Firewall | undefined, output: Output) => Promise<Verdict>,
): Job {
  const named = references.filter((reference) => reference !== undefined);
  if (named.length > 0 && ("all" in options || "tag" in options))
    throw new UsageError("a backup belongs to one firewall. Use --firewall instead of --all.");
  if (host.actor !== "person" && host.actor !== "cli" && !named.every(isStoredName)) {
    throw new UsageError("Name a backup by its folder's name, or a version as in @13. Other files are for the user.");
  }
  const onlyFiles = named.length === references.length && !named.some(isStoredName) && options.firewall === undefined;
  if (!onlyFiles) return ({ firewall }, output) => work(firewall, output);
  return { alone: (output) => work(undefined, output) };
}

/** Writes an answer's lines, with its warnings in the text and in the JSON. */
export function writeAnswer(output: Output, { from, warnings, alert }: Answered, lines: string[]): void {
  Object.assign(output.json, { from, warnings: alert ? [alert, ...warnings] : warnings });
  output.write({ alert, output: lines.join("\n"), notes: warnings });
}
