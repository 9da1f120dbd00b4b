import { dirname } from "node:path";
import { ConfigError, formatAddress } from "@pi-clavister/config";
import { explainRows, type ImportedFirewall, planImport, writeImport } from "@pi-clavister/config/import";
import { FirewallError, type HostKey, scanHostKeys } from "@pi-clavister/cos-client";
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
    const problem = "It has no fingerprint, and nobody can be asked. Fill it in, or import in a terminal.";
    const problems = unpinned.map(({ line }) => ({ line, problem }));
    throw new UsageError(explainRows(file, problems));
  }
  const scans = await scanAll(file, unpinned, host, output);
  for (const [index, firewall] of unpinned.entries()) {
    const keys = scans[index] ?? [];
    const question = `Host key ${index + 1} of ${unpinned.length}, for ${firewall.name}.`;
    if (!(await confirm(describeKey(firewall, keys), question, "I verified this fingerprint", signal))) return false;
    firewall.settings.hostKeySha256 = keys.slice(0, 1).map(({ fingerprint }) => fingerprint);
  }
  return true;
}

function rethrow(error: unknown): never {
  if (!(error instanceof ConfigError)) throw error;
  if (error.code === "bad-input") throw new UsageError(error.message);
  throw new FirewallError("not sent", error.code, error.message);
}

export const importFirewalls: Work = async ({ operands: [file = ""] }, host): Promise<Alone> => {
  const text = await readInput("spreadsheet", file, host);
  const { defaultPath } = await host.fleet();
  const { added, unchanged, ignoredColumns } = await planImport(file, text, defaultPath, process.env).catch(rethrow);
  return {
    async alone(output): Promise<Verdict> {
      Object.assign(output.json, { imported: [], unchanged });
      const unpinned = added.filter(({ settings }) => settings.hostKeySha256.length === 0);
      if (!(await pinByHand(file, unpinned, host, output)) || host.signal.aborted) {
        output.write({ output: "Cancelled. Nothing was imported." });
        return "declined";
      }
      await writeImport(added).catch(rethrow);
      const names = added.map(({ name }) => name);
      output.json.imported = names;
      const lines = [
        added[0]
          ? `Imported ${names.length} to ${dirname(added[0].path)}: ${names.join(", ")}`
          : "Nothing new to import.",
        ...(unchanged.length > 0 ? [`Already there, and unchanged: ${unchanged.length}`] : []),
        ...(ignoredColumns.length > 0 ? [`Ignored columns: ${ignoredColumns.join(", ")}`] : []),
      ];
      output.write({ output: lines.join("\n") });
      return undefined;
    },
  };
};
