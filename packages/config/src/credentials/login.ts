import { dirname, resolve } from "node:path";
import { removeAbandonedWrites, removeWhenFree, writePrivateFile } from "@pi-clavister/private-files";
import { ConfigError, messageOf } from "../errors.ts";
import { removeProperty, setProperties } from "../files/edit-json.ts";
import { readTextFile } from "../files/read-file.ts";
import type { Environment } from "../inventory/paths.ts";
import { parseSettings, type Settings } from "../settings/settings.ts";
import { describeAuth } from "./credentials.ts";
import {
  claim,
  findOwnPassword,
  newSavedPassword,
  type PasswordStorage,
  release,
  removeStrayPasswords,
} from "./password-store.ts";

export interface NewLogin extends Pick<Settings, "host" | "port" | "username" | "hostKeySha256"> {
  password: string;
  storage: PasswordStorage;
}

const DISK_FIX = "Check the free space and permissions, close programs that hold the file, and try again";

function failure(what: string, error: unknown, next: string): ConfigError {
  return new ConfigError("save-failed", `${what}: ${messageOf(error)}. ${next}.`);
}

/** Resolves with a warning for each password that stays. A settings file's temporary copy holds none. */
async function removeLeftovers(path: string, env: Environment): Promise<string[]> {
  await removeAbandonedWrites(path).catch(() => {});
  return removeStrayPasswords(path, env);
}

/**
 * Creates or replaces the login in a settings file, whose comments and other settings stay. The new password is
 * stored, then the file is swapped, then the old password goes: at every moment one of the two logins works.
 * Resolves with the new settings, whose `warnings` say if the old password, or one that a crash left, still stays.
 */
export async function saveLogin(file: string, login: NewLogin, env: Environment): Promise<Settings> {
  const path = resolve(file);
  const { host, port, username, hostKeySha256, password, storage } = login;
  if (!password) throw new ConfigError("bad-input", "The password is empty. Type the account's password.");
  const oldText = await readTextFile(path, "bad-config");
  const old = oldText === undefined ? undefined : parseSettings(path, oldText);
  const oldPassword = old && (await findOwnPassword(old));
  const newPassword = newSavedPassword(path, storage);
  const values = { host, port, username, hostKeySha256, auth: newPassword.auth };
  const text = setProperties(removeProperty(oldText ?? "{}\n", "allowChanges"), values, old);
  const settings = parseSettings(path, text);

  const claimed = oldPassword ? [newPassword, oldPassword] : [newPassword];
  try {
    for (const each of claimed) {
      await claim(each).catch((error: unknown) => {
        throw failure(`Nothing was saved. Cannot write to ${dirname(each.claimPath)}`, error, DISK_FIX);
      });
    }
    await newPassword.write(password, env).catch((error: unknown) => {
      const fix = storage === "keychain" ? "Unlock it, or set CLAVISTER_KEYCHAIN=off to use a file" : DISK_FIX;
      throw failure(`Nothing was saved. Cannot store the ${describeAuth(settings.auth)}`, error, fix);
    });
    await writePrivateFile(path, text).catch((error: unknown) => {
      throw failure(`Nothing was saved. Cannot write ${path}`, error, DISK_FIX);
    });
  } catch (error) {
    await newPassword.remove(env).catch(() => {});
    await Promise.all(claimed.map(release));
    throw error;
  }

  await release(newPassword);
  // If the old password cannot go now, its claim stays, and a later process tries again.
  await oldPassword?.remove(env).then(
    () => release(oldPassword),
    (error: unknown) => {
      settings.warnings.push(`The old password is still stored (${messageOf(error)}). Delete ${oldPassword.location}.`);
    },
  );
  settings.warnings.push(...(await removeLeftovers(path, env)));
  return settings;
}

/** Whether forgetting or replacing this login deletes its secret, which only goes if `saveLogin` made it. */
export async function ownsPassword(settings: Settings): Promise<boolean> {
  return (await findOwnPassword(settings)) !== undefined;
}

/**
 * Deletes a settings file, if there is one, the password that was saved for it, and what interrupted saves left. Keys,
 * variables and backups stay. Resolves with a warning for each such leftover that could not be removed.
 */
export async function forgetLogin(file: string, env: Environment): Promise<string[]> {
  const path = resolve(file);
  const warnings = await removeLeftovers(path, env);
  const text = await readTextFile(path, "bad-config");
  if (text === undefined) return warnings;
  const settings = parseSettings(path, text);
  // The password goes first: once the file is gone, nothing says where it is.
  await (await findOwnPassword(settings))?.remove(env).catch((error: unknown) => {
    const what = `Nothing was removed. Cannot delete the ${describeAuth(settings.auth)}`;
    throw failure(what, error, `Try again once it can be reached, or delete ${settings.path} yourself`);
  });
  await removeWhenFree(path).catch((error: unknown) => {
    throw failure(`Cannot delete ${settings.path}`, error, "Check the folder's permissions");
  });
  return warnings;
}
