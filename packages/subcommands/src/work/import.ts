import { dirname } from "node:path";
import { ConfigError, formatAddress } from "@pi-clavister/config";
import {
  type ChangedFirewall,
  differencesOf,
  explainRows,
  type ImportedFirewall,
  planImport,
  writeImport,
} from "@pi-clavister/config/import";
import { counted, FirewallError, type HostKey, scanHostKeys } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Alone, Host, Output, Verdict, Work } from "../host.ts";
import { readInput } from "../read-input.ts";

/** Every key is read before the first question, so that nobody verifies ten and then learns that a row is wrong. */
async function scanAll(file: string, firewalls: ImportedFirewall[], host: Host, output: Output): Promise<HostKey[][]> {
  const failures: { line: number; problem: string; error: FirewallError }[] = [];
  let done = 0;
  const keys = await Promise.all(
    firewalls.map(async ({ line, settings }) => {
      const found = await scanHostKeys({ ...settings, path: file }, { signal: host.signal }).catch((error: unknown) => {
        if (!(error instanceof FirewallError) || host.signal.aborted) throw error;
        failures.push({ line, problem: error.reason, error });
        return [];
      });
      output.progress(`Reading host keys: ${++done} of ${firewalls.length}`);
      return found;
    }),
  );
  failures.sort((one, other) => one.line - other.line);
  if (failures[0]) throw new FirewallError("not sent", failures[0].error.code, explainRows(file, failures));
  return keys;
}

function explainUnpinned(firewall: ImportedFirewall | ChangedFirewall): string {
  const problem = "It has no fingerprint, and nobody can be asked. Fill it in, or import in a terminal.";
  return "saved" in firewall ? `${problem} Until then it trusts ${firewall.saved.hostKeySha256.join(", ")}.` : problem;
}

function describeKey({ name, settings }: ImportedFirewall, [first, ...others]: HostKey[]): string {
  const lines = [
    `${name} at ${formatAddress(settings)} presents this ${first?.type} key:`,
    first?.fingerprint,
    "Compare it with a fingerprint from a source that you trust. Reading it over this network proves nothing.",
  ];
  if (others.length > 0) lines.push("It has other keys too. To pin one of those, put it in the fingerprint column.");
  return lines.join("\n");
}

/** Pins the one key that a person has seen, for each row without a fingerprint. False if they decline any. */
async function pinByHand(file: string, unpinned: ImportedFirewall[], host: Host, output: Output): Promise<boolean> {
  if (unpinned.length === 0) return true;
  const { confirm, signal } = host;
  if (!confirm) {
    const problems = unpinned.map((firewall) => ({ line: firewall.line, problem: explainUnpinned(firewall) }));
    throw new UsageError(explainRows(file, problems));
  }
  const scans = await scanAll(file, unpinned, host, output);
  for (const [index, firewall] of unpinned.entries()) {
    const keys = scans[index] ?? [];
    const question = `Host key ${index + 1} of ${unpinned.length}, for ${firewall.name}.`;
    if (!(await confirm(describeKey(firewall, keys), question, "I verified this fingerprint", signal))) return false;
    firewall.settings.hostKeySha256 = keys.slice(0, 1).map(({ fingerprint }) => fingerprint);
    firewall.settings.verifiedAtImport = firewall.settings.hostKeySha256;
  }
  return true;
}

function describeChanges(changed: ChangedFirewall[]): string[] {
  return changed.flatMap((firewall) => [
    `${firewall.name}:`,
    ...differencesOf(firewall).flatMap(({ setting, removed, added }) => [
      ...removed.map((value) => `  - ${setting} ${value}`),
      ...added.map((value) => `  + ${setting} ${value}`),
    ]),
  ]);
}

async function confirmChanges(changed: ChangedFirewall[], { confirm, signal }: Host): Promise<boolean> {
  if (changed.length === 0) return true;
  const details = ["The spreadsheet differs from the saved settings.", ...describeChanges(changed)].join("\n");
  if (confirm) return confirm(details, `${counted(changed.length, "firewall")} would change.`, "Apply", signal);
  throw new UsageError(`${details}\nNothing was imported, since nobody can be asked. Add --yes to apply this.`);
}

function rethrow(error: unknown): never {
  if (!(error instanceof ConfigError)) throw error;
  if (error.code === "bad-input") throw new UsageError(error.message);
  throw new FirewallError("not sent", error.code, error.message);
}

export const importFirewalls: Work = async ({ operands: [file = ""], options }, host): Promise<Alone> => {
  const text = await readInput("spreadsheet", file, host);
  const fleet = await host.fleet();
  const plan = await planImport(file, text, fleet.defaultPath, process.env).catch(rethrow);
  const { added, changed, unchanged, keptPins, withoutRow, ignoredColumns } = plan;
  return {
    async alone(output): Promise<Verdict> {
      Object.assign(output.json, { imported: [], changed: [], unchanged, withoutRow });
      const unpinned = [...added, ...changed].filter(({ settings }) => settings.hostKeySha256.length === 0);
      const isAgreed =
        (await pinByHand(file, unpinned, host, output)) && ("yes" in options || (await confirmChanges(changed, host)));
      if (!isAgreed || host.signal.aborted) {
        output.write({ output: "Cancelled. Nothing was imported." });
        return "declined";
      }
      await writeImport(added, changed).catch(rethrow);
      // A session that has read the old settings would go on trusting their keys.
      for (const { name } of changed) await (await fleet.get(name)).firewall.reload();
      const names = added.map(({ name }) => name);
      output.json.imported = names;
      output.json.changed = changed.map((firewall) => ({ name: firewall.name, differences: differencesOf(firewall) }));
      const lines = [
        added[0]
          ? `Imported ${names.length} to ${dirname(added[0].path)}: ${names.join(", ")}`
          : "Nothing new to import.",
        ...(changed.length > 0 ? [`Changed: ${changed.length}`, ...describeChanges(changed)] : []),
        ...(unchanged.length > 0 ? [`Already there, and unchanged: ${unchanged.length}`] : []),
        ...(keptPins.length > 0
          ? [`No fingerprint given, so the keys that you verified stay trusted: ${keptPins.join(", ")}`]
          : []),
        ...(withoutRow.length > 0 ? [`No row, so their settings and keys stay: ${withoutRow.join(", ")}`] : []),
        ...(ignoredColumns.length > 0 ? [`Ignored columns: ${ignoredColumns.join(", ")}`] : []),
      ];
      output.write({ output: lines.join("\n") });
      return undefined;
    },
  };
};
