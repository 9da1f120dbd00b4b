import { formatAccount, formatAddress, type Settings } from "@pi-clavister/config";
import { FirewallError, type NamedFirewall } from "@pi-clavister/cos-client/core";
import { type Alone, chosenOf, type Verdict, type Visit, type Work } from "../host.ts";
import { failureFields, toFailure } from "../result.ts";

export function settingsOf({ firewall }: NamedFirewall): Promise<Settings | FirewallError> {
  return firewall
    .settings()
    .catch((error: unknown) => (error instanceof FirewallError ? error : Promise.reject(error)));
}

function cellsOf(settings: Settings): string[] {
  const { tags = [], haPeer, jump = [] } = settings;
  const via = jump.map(formatAddress).join(" > ");
  return [formatAccount(settings), tags.join(","), haPeer ? `peer ${haPeer}` : "", via && `via ${via}`];
}

function fieldsOf({ host, port, username, tags = [], haPeer, jump = [] }: Settings): Record<string, unknown> {
  const bastions = jump.map((bastion) => ({ host: bastion.host, port: bastion.port, username: bastion.username }));
  return { host, port, username, tags, haPeer: haPeer ?? null, jump: bastions };
}

/** A broken file's reason takes the place of all columns but the name. A column that nobody fills is left out. */
function formatLines(firewalls: { name: string; settings: Settings | FirewallError }[]): string {
  const rows = firewalls.map(({ name, settings }) =>
    settings instanceof FirewallError ? [name] : [name, ...cellsOf(settings)],
  );
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return firewalls
    .map(({ settings }, index) => {
      const cells = (rows[index] ?? []).flatMap((cell, at) => (widths[at] ? cell.padEnd(widths[at]) : []));
      if (settings instanceof FirewallError) cells.push(`unusable: ${settings.reason.replaceAll("\n", " ")}`);
      return cells.join("  ").trimEnd();
    })
    .join("\n");
}

export const list: Work = ({ options }, host): Visit | Alone => {
  if ("json" in options) {
    return async (target, { json }): Promise<Verdict> => {
      const settings = await settingsOf(target);
      if (settings instanceof FirewallError) {
        Object.assign(json, { ok: false, error: failureFields(toFailure(settings, host.nextSteps, target)) });
        return "found";
      }
      Object.assign(json, fieldsOf(settings));
      return undefined;
    };
  }
  return {
    async alone(output): Promise<Verdict> {
      const targets = await chosenOf(await host.fleet(), options);
      const firewalls = [];
      for (const target of targets) firewalls.push({ name: target.name, settings: await settingsOf(target) });
      output.write({ output: formatLines(firewalls) });
      // A script in Pi, or an MCP client, gets the data beside the text.
      output.json.firewalls = firewalls.map(({ name, settings }) => ({
        name,
        ...(settings instanceof FirewallError ? { error: settings.reason } : fieldsOf(settings)),
      }));
      return firewalls.some(({ settings }) => settings instanceof FirewallError) ? "found" : undefined;
    },
  };
};
