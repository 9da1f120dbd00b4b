import { randomUUID } from "node:crypto";
import { mkdir, readdir, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isAbandoned, ownerTag, removeWhenFree, whenFree, writePrivateFile } from "@pi-clavister/private-files";
import { messageOf, systemCode } from "../errors.ts";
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
  /** An empty file that names this password and this process. See `claim`. */
  claimPath: string;
  /** The keychain account, or the absolute path. */
  location: string;
  write(password: string, env: Environment): Promise<void>;
  remove(env: Environment): Promise<void>;
}

const ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.source;
const LAST_ID = new RegExp(`^.*(${ID})`, "s");
const LOGIN_FOLDER = new RegExp(`^\\.clavister-login-(${ID})$`);
const CLAIM = new RegExp(`^\\.clavister-v1-(keychain|file)-(${ID})\\..+\\.claim$`);
const PASSWORD_OR_ITS_TEMPORARY = /^password\.json(?:\..+\.tmp)?$/;
/** Pi's own provider keys, which lie beside the settings. */
const NEVER_READ = "auth.json";

/** The keychain where a lasting one answers, and otherwise a private file. */
export async function choosePasswordStorage(env: Environment): Promise<PasswordStorage> {
  return (await keychainWorks(env)) ? "keychain" : "file";
}

export function describeStorage(storage: PasswordStorage): string {
  return storage === "keychain" ? KEYCHAIN_NAME : "an unencrypted private file beside the settings";
}

function claimPathOf(folder: string, storage: PasswordStorage, id: string): string {
  return join(folder, `.clavister-v1-${storage}-${id}.${ownerTag()}.claim`);
}

async function listNames(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: unknown) => {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  });
}

function inKeychain(folder: string, id: string): SavedPassword {
  const account = `${folder}#${id}`;
  return {
    auth: { type: "keychain", account },
    claimPath: claimPathOf(folder, "keychain", id),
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
    claimPath: claimPathOf(folder, "file", id),
    location: file,
    write: (password) => writePrivateFile(file, `${JSON.stringify({ password })}\n`),
    async remove(): Promise<void> {
      for (const name of await listNames(dirname(file))) {
        if (PASSWORD_OR_ITS_TEMPORARY.test(name)) await removeWhenFree(join(dirname(file), name));
      }
      // This fails if the user has put something else there, which then stays.
      await whenFree(() => rmdir(dirname(file))).catch(() => {});
    },
  };
}

export function newSavedPassword(path: string, storage: PasswordStorage): SavedPassword {
  return (storage === "keychain" ? inKeychain : inFile)(dirname(path), randomUUID());
}

/**
 * Marks a password that a save is about to store or replace. While this process lives, no other removes the password.
 * After a crash the mark leads to it, which nothing else would for a keychain entry.
 */
export async function claim({ claimPath }: SavedPassword): Promise<void> {
  await mkdir(dirname(claimPath), { recursive: true, mode: 0o700 });
  await writeFile(claimPath, "", { mode: 0o600, flush: true });
}

/** A claim that cannot be removed does no harm: a later sweep finds that its password is in use or gone. */
export async function release({ claimPath }: Pick<SavedPassword, "claimPath">): Promise<void> {
  await removeWhenFree(claimPath).catch(() => {});
}

/** People start a second firewall from a copy of the first one's file, so two can point to one password. */
async function siblingMentions(path: string, id: string): Promise<boolean> {
  for (const folder of settingsFolders(path)) {
    for (const name of listJsonFiles(folder)) {
      const file = join(folder, name);
      if (file === path || name === NEVER_READ) continue;
      const content = await readSmallFile(file, "bad-config").catch(() => undefined);
      if (content?.includes(id)) return true;
    }
  }
  return false;
}

/** The password that may go with this login: one that `saveLogin` made here and that no bastion or other firewall uses. */
export async function findOwnPassword({ path, auth, jump = [] }: Settings): Promise<SavedPassword | undefined> {
  if (auth.type !== "keychain" && auth.type !== "passwordFile") return undefined;
  const location = auth.type === "keychain" ? auth.account : auth.passwordPath;
  const id = LAST_ID.exec(location)?.[1];
  if (!id || JSON.stringify(jump).includes(id) || (await siblingMentions(path, id))) return undefined;
  return settingsFolders(path)
    .map((folder) => (auth.type === "keychain" ? inKeychain : inFile)(folder, id))
    .find((candidate) => candidate.location === location);
}

/** Settings can have any name, or be set aside as `.bak`. A JSON file that cannot be read may be settings too. */
async function mayBeInUse(path: string, id: string): Promise<boolean> {
  const files: string[] = [];
  for (const folder of settingsFolders(path)) {
    const names = (await listNames(folder)).filter((name) => !name.startsWith(NEVER_READ) && !name.endsWith(".tmp"));
    files.push(...names.map((name) => join(folder, name)));
  }
  const isJson = (file: string): boolean => file.endsWith(".json");
  // Other files are opened only for a password that no JSON file names.
  for (const file of [...files.filter(isJson), ...files.filter((each) => !isJson(each))]) {
    const mentions = await readSmallFile(file, "bad-config").then(
      (content) => content?.includes(id) || content?.includes(Buffer.from(id, "utf16le")),
      () => isJson(file),
    );
    if (mentions) return true;
  }
  return false;
}

/**
 * A save claims a password, stores it, writes the settings and releases the claim. So reading the passwords, the claims
 * and the settings in this order cannot take one that is being saved for a stray.
 */
async function removeStraysIn(folder: string, path: string, env: Environment): Promise<string[]> {
  const stored = (await listNames(folder)).flatMap((name) => LOGIN_FOLDER.exec(name)?.[1] ?? []);
  const claims = (await listNames(folder)).flatMap((name) => {
    const [, storage, id] = CLAIM.exec(name) ?? [];
    return id ? [{ storage, id, claimPath: join(folder, name) }] : [];
  });
  const warnings: string[] = [];
  for (const id of new Set([...stored, ...claims.map((each) => each.id)])) {
    const own = claims.filter((each) => each.id === id);
    if (!own.every(({ claimPath }) => isAbandoned(claimPath))) continue;
    const password = (own[0]?.storage === "keychain" ? inKeychain : inFile)(folder, id);
    try {
      if (!(await mayBeInUse(path, id))) await password.remove(env);
      await Promise.all(own.map(release));
    } catch (error) {
      warnings.push(`An unused password is still stored (${messageOf(error)}). Delete ${password.location}.`);
    }
  }
  return warnings;
}

/** Removes the passwords that interrupted saves left beside these settings. Resolves with a warning for each that stays. */
export async function removeStrayPasswords(path: string, env: Environment): Promise<string[]> {
  const sweeps = settingsFolders(path).map((folder) =>
    removeStraysIn(folder, path, env).catch((error: unknown) => [
      `Cannot look for unused passwords in ${folder} (${messageOf(error)}). Check the folder's permissions.`,
    ]),
  );
  return (await Promise.all(sweeps)).flat();
}
