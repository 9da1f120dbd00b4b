import { describeAuth } from "@pi-clavister/config";
import { type FirewallError, type Fleet, labelled, type NamedFirewall } from "@pi-clavister/cos-client";
import { describeCommit } from "../footer.ts";
import { describeTarget } from "../login/saved-login.ts";

async function describeOne({ firewall }: NamedFirewall): Promise<string> {
  const settings = await firewall.settings();
  const connection = firewall.device ? `connected to ${firewall.device}` : "not connected";
  const rows = [
    ["Target", describeTarget(settings)],
    ["State", [connection, describeCommit(firewall)].filter(Boolean).join("; ")],
    ["Login", describeAuth(settings.auth)],
    ...settings.hostKeySha256.map((fingerprint) => ["Host key", fingerprint]),
    ["Limits", `${settings.commandTimeoutMs / 1000} s and ${settings.maxResponseBytes} bytes for each command`],
    ["Settings", settings.path],
    ...settings.warnings.map((warning) => ["Warning", warning]),
  ];
  return rows.map(([label, value]) => `${label}:`.padEnd(10) + value).join("\n");
}

/** Without a name it covers every firewall, and one broken file does not hide the others. */
export async function describeStatus(fleet: Fleet, name: string | undefined): Promise<string> {
  const targets = name === undefined ? await fleet.all() : [await fleet.get(name)];
  const blocks: string[] = [];
  for (const target of targets) {
    blocks.push(labelled(target, await describeOne(target).catch((error: FirewallError) => error.reason)));
  }
  return blocks.join("\n\n");
}
