import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { describeAuth, forgetLogin, formatAccount, ownsPassword } from "@pi-clavister/config";
import { choose } from "./dialogs.ts";
import { findSavedLogin } from "./saved-login.ts";

const FORGET = "Forget this login";

/** `/clavister forget`. Resolves true if the settings at `path` were deleted. */
export async function runForget(ctx: ExtensionCommandContext, path: string): Promise<boolean> {
  if (ctx.mode !== "tui") throw new Error("/clavister forget asks first, so it needs Pi's terminal UI. Run it there.");
  const saved = await findSavedLogin(path);
  const forget = async (): Promise<void> => {
    for (const warning of await forgetLogin(path, process.env)) ctx.ui.notify(warning, "warning");
  };
  if (!saved) {
    // A first save that crashed may have left a password and no settings.
    await forget();
    ctx.ui.notify(`There is no login to forget at ${path}.`, "info");
    return false;
  }
  const body = [
    `Deletes ${path}, with its pinned host keys and every other setting.`,
    "",
    `${(await ownsPassword(saved)) ? "Deletes" : "Keeps"} the ${describeAuth(saved.auth)}.`,
    "",
    "Backups stay, and the firewall is not changed.",
  ];
  if ((await choose(ctx, `Forget ${formatAccount(saved)}?`, body, ["Cancel", FORGET])) !== FORGET) {
    ctx.ui.notify("Cancelled. The login was kept.", "info");
    return false;
  }
  await forget();
  ctx.ui.notify(`Forgot the login ${formatAccount(saved)}.`, "info");
  return true;
}
