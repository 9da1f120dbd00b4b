import { describeAuth, formatAccount } from "@pi-clavister/config";
import { describeRollback, type Firewall, FirewallError } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { toFailure } from "../result.ts";

async function describe(firewall: Firewall): Promise<string> {
  const settings = await firewall.settings();
  const { device, commitDueAt } = firewall;
  const rows = [
    ["Target", formatAccount(settings)],
    ...(settings.jump ?? []).map((bastion) => ["Through", formatAccount(bastion)]),
    ["State", device ? `connected to ${device}` : "not connected"],
    ...(commitDueAt ? [["Commit", `none yet, so the last activation ${describeRollback(commitDueAt)}`]] : []),
    ["Login", describeAuth(settings.auth)],
    ...settings.hostKeySha256.map((fingerprint) => ["Host key", fingerprint]),
    ["Limits", `${settings.commandTimeoutMs / 1000} s and ${settings.maxResponseBytes} bytes for each command`],
    ...(settings.modelAccess === "read" ? [["Model", "may only read"]] : []),
    ...(settings.expect ? [["Expect", `${settings.expect} must hold before every activate`]] : []),
    ["Settings", settings.path],
    ...settings.warnings.map((warning) => ["Warning", warning]),
  ];
  return rows.map(([label, value]) => `${label}:`.padEnd(10) + value).join("\n");
}

/** Missing or broken settings are a state to report, not a failure. */
export const status: Work = (_invocation, host) => async (target, output) => {
  const text = await describe(target.firewall).catch((error: unknown) =>
    error instanceof FirewallError ? toFailure(error, host.nextSteps, target).reason : Promise.reject(error),
  );
  output.write({ output: text });
};
