import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import {
  choosePasswordStorage,
  DEFAULT_FIREWALL,
  DEFAULT_PORT,
  describeAuth,
  describeStorage,
  formatAccount,
  formatAddress,
  type NewLogin,
  parsePort,
  parseTarget,
  parseUsername,
  type Settings,
  saveLogin,
  slashCommand,
} from "@pi-clavister/config";
import type { HostKey } from "@pi-clavister/cos-client";
import { promptSecret } from "@pi-clavister/pi-kit/dialogs";
import type { UiContext } from "../activity.ts";
import { loadClient } from "../session.ts";
import { ask, choose, whileWaiting } from "./dialogs.ts";
import { decidePins } from "./host-key.ts";
import { type Account, findSavedLogin } from "./saved-login.ts";

const SAVE = "Save";

/** A port or user typed with the host becomes the answer that Enter gives in its own step. */
async function askTarget(
  ctx: UiContext,
  name: string,
  current?: Account,
  problem?: string,
): Promise<Account | undefined> {
  const hint = "A name or IP address. user@host:port works too.";
  const title = name === DEFAULT_FIREWALL ? "Firewall host" : `Firewall host, to be saved under the name "${name}"`;
  const typed = await ask(ctx, { title, hint, current: current?.host, problem, parse: parseTarget });
  if (!typed) return undefined;
  const known = { port: DEFAULT_PORT, ...current, ...typed };
  const port = await ask(ctx, { title: "SSH port", current: String(known.port), parse: parsePort });
  if (!port) return undefined;
  const username = await ask(ctx, { title: "SSH user", current: known.username, parse: parseUsername });
  return username ? { host: typed.host, port, username } : undefined;
}

/** Asks again, with the answers so far, until a server answers with its host keys. */
async function findServer(
  ctx: UiContext,
  name: string,
  path: string,
  saved?: Settings,
): Promise<{ target: Account; keys: HostKey[] } | undefined> {
  let target = await askTarget(ctx, name, saved);
  while (target) {
    const scan = { ...saved, ...target, path };
    try {
      const message = `Reading the host key of ${formatAddress(target)}`;
      const keys = await whileWaiting(ctx, message, async (signal) =>
        (await loadClient()).scanHostKeys(scan, { signal }),
      );
      return keys && { target, keys };
    } catch (error) {
      const { FirewallError } = await loadClient();
      if (!(error instanceof FirewallError)) throw error;
      target = await askTarget(ctx, name, target, error.reason);
    }
  }
  return undefined;
}

async function askPassword(ctx: UiContext, target: Account): Promise<string | undefined> {
  const title = `Password for ${formatAccount(target)}`;
  let password = await promptSecret(ctx, title);
  while (password === "") password = await promptSecret(ctx, `${title}\nThe password cannot be empty.`);
  return password;
}

async function confirmSave(ctx: UiContext, path: string, login: NewLogin, saved?: Settings): Promise<boolean> {
  const body = [
    `Login: ${formatAccount(login)}`,
    `Password: in ${describeStorage(login.storage)}`,
    `Settings: ${path}`,
  ];
  if (saved?.jump?.length) body.push(`Through: ${saved.jump.map(formatAccount).join(" > ")}`);
  if (saved) body.push(`Replaces: ${formatAccount(saved)}`);
  if (saved?.auth.type === "privateKey" || saved?.auth.type === "agent") {
    body.push(`No longer used: the ${describeAuth(saved.auth)}`);
  }
  return (await choose(ctx, "Save this login?", body, [SAVE, "Cancel"])) === SAVE;
}

/** Every step gives undefined when the user backs out, and nothing is written before the last one. */
async function askLogin(ctx: UiContext, name: string, path: string, saved?: Settings): Promise<NewLogin | undefined> {
  const server = await findServer(ctx, name, path, saved);
  if (!server) return undefined;
  const hostKeySha256 = await decidePins(ctx, saved, server.target, server.keys);
  if (!hostKeySha256) return undefined;
  const password = await askPassword(ctx, server.target);
  if (!password) return undefined;
  const storage = await whileWaiting(ctx, "Looking for a keychain", () => choosePasswordStorage(process.env));
  if (!storage) return undefined;
  const login = { ...server.target, hostKeySha256, password, storage };
  return (await confirmSave(ctx, path, login, saved)) ? login : undefined;
}

/** `/clavister logins`. Resolves true if the settings at `path` changed. It never logs in to the firewall. */
export async function runLoginWizard(ctx: ExtensionCommandContext, path: string, name: string): Promise<boolean> {
  if (ctx.mode !== "tui") {
    throw new Error(
      "/clavister logins needs Pi's terminal UI, which can mask a password. Run it there, or write " +
        `${path} by hand from clavister.config.example.json.`,
    );
  }
  const login = await askLogin(ctx, name, path, await findSavedLogin(path));
  if (!login) {
    ctx.ui.notify("Cancelled. Nothing was saved.", "info");
    return false;
  }
  const { warnings } = await saveLogin(path, login, process.env);
  for (const warning of warnings) ctx.ui.notify(warning, "warning");
  ctx.ui.notify(`Saved the login ${formatAccount(login)}.\nRun ${slashCommand("connect", path)} to try it.`, "info");
  return true;
}
