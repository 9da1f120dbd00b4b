import { randomUUID } from "node:crypto";
import { rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writePrivateFile } from "@pi-clavister/private-files";
import { readSmallFile } from "../files/read-file.ts";
import { listJsonFiles, settingsFolders } from "../inventory/firewalls.ts";
import type { Environment } from "../inventory/paths.ts";
import type { Auth } from "../settings/schema.ts";
import type { Settings } from "../settings/settings.ts";
import { deleteFromKeychain, KEYCHAIN_NAME, keychainWorks, writeToKeychain } from "./keychain.ts";

export type PasswordStorage = "keychain" | "file";

/** A password that `saveLogin` stores under an id of its own, so that the one before it stays whole meanwhile. */
export interface SavedPassword {
  /** As the settings file refers to it. */
  auth: Auth;
  /** The keychain account, or the absolute path. */
  location: string;
  write(password: string, env: Environment): Promise<void>;
  remove(env: Environment): Promise<void>;
}

const LAST_ID = /^.*([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/s;
/** Pi's own provider keys, which lie beside the settings. */
const NEVER_READ = "auth.json";

/** The keychain where a lasting one answers, and otherwise a private file. */
export async function choosePasswordStorage(env: Environment): Promise<PasswordStorage> {
  return (await keychainWorks(env)) ? "keychain" : "file";
}

export function describeStorage(storage: PasswordStorage): string {
  return storage === "keychain" ? KEYCHAIN_NAME : "an unencrypted private file beside the settings";
}

function inKeychain(folder: string, id: string): SavedPassword {
  const account = `${folder}#${id}`;
  return {
    auth: { type: "keychain", account },
    location: account,
    write: (password, env) => writeToKeychain(account, password, env),
    remove: (env) => deleteFromKeychain(account, env),
  };
}

function inFile(folder: string, id: string): SavedPassword {
  const passwordPath = `.clavister-login-${id}/password.json`;
  const file = join(folder, passwordPath);
  return {
    auth: { type: "passwordFile", passwordPath },
    location: file,
    write: (password) => writePrivateFile(file, `${JSON.stringify({ password })}\n`),
    async remove(): Promise<void> {
      await rm(file, { force: true });
      // This fails if the user has put something else there, which then stays.
      await rmdir(dirname(file)).catch(() => {});
    },
  };
}

export function newSavedPassword(path: string, storage: PasswordStorage): SavedPassword {
  return (storage === "keychain" ? inKeychain : inFile)(dirname(path), randomUUID());
}

/** People start a second firewall from a copy of the first one's file, so two can point to one password. */
async function siblingMentions(path: string, id: string): Promise<boolean> {
  for (const folder of settingsFolders(path)) {
    for (const name of await listJsonFiles(folder)) {
      const file = join(folder, name);
      if (file === path || name === NEVER_READ) continue;
      const content = await readSmallFile(file, "bad-config").catch(() => undefined);
      if (content?.includes(id)) return true;
    }
  }
  return false;
}

/** The password that may go with this login: one that `saveLogin` made here and that no other firewall uses. */
export async function findOwnPassword({ path, auth }: Settings): Promise<SavedPassword | undefined> {
  if (auth.type !== "keychain" && auth.type !== "passwordFile") return undefined;
  const location = auth.type === "keychain" ? auth.account : auth.passwordPath;
  const id = LAST_ID.exec(location)?.[1];
  if (!id || (await siblingMentions(path, id))) return undefined;
  return settingsFolders(path)
    .map((folder) => (auth.type === "keychain" ? inKeychain : inFile)(folder, id))
    .find((candidate) => candidate.location === location);
}
