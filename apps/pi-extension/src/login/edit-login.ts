import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { DEFAULT_FIREWALL, firewallPath } from "@pi-clavister/config";
import type { Session } from "../session.ts";
import { runForget } from "./forget.ts";
import { runLoginWizard } from "./wizard.ts";

export async function editLogin(
  session: Session,
  ctx: ExtensionCommandContext,
  action: "logins" | "forget",
  firewall: string | undefined,
): Promise<void> {
  const fleet = await session.fleet();
  const name = action === "logins" ? (firewall ?? DEFAULT_FIREWALL) : (await fleet.get(firewall)).name;
  const path = firewallPath(await session.defaultPath(), name);
  const changed = await (action === "logins" ? runLoginWizard(ctx, path, name) : runForget(ctx, path));
  if (changed) await fleet.used.get(name)?.reload();
}
