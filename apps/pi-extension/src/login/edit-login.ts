import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { DEFAULT_FIREWALL, firewallPath } from "@pi-clavister/config";
import type { Activity } from "../activity.ts";
import type { Session } from "../session.ts";
import { runForget } from "./forget.ts";
import { runLoginWizard } from "./wizard.ts";

export async function editLogin(
  session: Session,
  ctx: ExtensionCommandContext,
  action: "logins" | "forget",
  firewall: string | undefined,
  loading: Activity,
): Promise<void> {
  const name =
    action === "logins" ? (firewall ?? DEFAULT_FIREWALL) : (await (await session.fleet()).get(firewall)).name;
  const path = firewallPath(await session.defaultPath(), name);
  await loading.end();
  if (loading.signal.aborted) return;
  const changed = await (action === "logins" ? runLoginWizard(ctx, path, name) : runForget(ctx, path));
  if (changed) await session.loadedFleet?.used.get(name)?.reload();
}
