import type { OpenSsh, Target } from "@pi-clavister/openssh";
import { capOutput } from "@pi-clavister/pi-kit";
import { counted, type Outcome } from "./outcome.ts";
import { OUTPUT_LIMITS } from "./tool.ts";

const SHOWN_SETTINGS = ["HostName", "User", "Port", "ProxyJump", "IdentityFile"];

export function describeTarget({ address, via }: Pick<Target, "address" | "via">): string {
  return via ? `${address} via ${via}` : address;
}

export async function listHosts(ssh: OpenSsh): Promise<Outcome> {
  const rows = ssh
    .aliases()
    .map(({ name, address, proxyJump }) => `${name} → ${describeTarget({ address, via: proxyJump })}`);
  const heading =
    rows.length > 0
      ? `Aliases in ${ssh.configFile}. Match blocks are not applied here; give a host to see its effective settings.`
      : `There are no aliases in ${ssh.configFile}. Any [user@]host[:port] can still be used.`;
  const { text } = await capOutput([heading, ...rows].join("\n"), { ...OUTPUT_LIMITS, keep: "start" });
  return { outcome: "succeeded", text, summary: counted(rows.length, "host") };
}

export function showSettings({ settings, address }: Target): Outcome {
  const rows = SHOWN_SETTINGS.flatMap((name) =>
    (settings[name.toLowerCase()] ?? ["none"]).map((value) => `${name} ${value}`),
  );
  // Its text may hold a proxy's password.
  if (settings.proxycommand) rows.push("ProxyCommand is set");
  return { outcome: "succeeded", text: rows.join("\n"), summary: address };
}
