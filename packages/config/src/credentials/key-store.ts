import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { removeAbandonedWrites, removeWhenFree, writePrivateFile } from "@pi-clavister/private-files";
import { ConfigError, messageOf, systemCode } from "../errors.ts";
import { keyFolderOf } from "../inventory/firewalls.ts";
import type { Environment } from "../inventory/paths.ts";
import { withFolderLock } from "./folder-lock.ts";
import { formatKeyRecord, type KeptKey, type KeyRecord, parseKeyRecord } from "./key-record.ts";
import { deleteFromKeychain, KEYCHAIN_NAME, readFromKeychain, writeToKeychain } from "./keychain.ts";
import { choosePasswordStorage } from "./password-store.ts";

export type { KeptKey, KeyFirewall, KeyHolder, KeyRecord } from "./key-record.ts";

const RECORD_FILE = /^key-(.+)\.json$/;

/** The keys of `{{random:NAME}}`, shared by a settings file and its sibling firewalls. It throws `ConfigError`. */
export class KeyStore {
  readonly #folder: string;
  readonly #env: Environment;

  constructor(settingsPath: string, env: Environment) {
    this.#folder = keyFolderOf(settingsPath);
    this.#env = env;
  }

  /** Finds a name in any letter case, as some disks would. The record has the right spelling. */
  async read(name: string): Promise<KeyRecord | undefined> {
    const path = this.#pathOf(name);
    const text = await readFile(path, "utf8").catch((error: unknown) => unlessMissing(path, error));
    return text === undefined ? undefined : parseKeyRecord(path, text);
  }

  /** Sorted by name. It does not open the keychain. */
  async list(): Promise<KeyRecord[]> {
    const files = (await readdir(this.#folder).catch((error: unknown) => unlessMissing(this.#folder, error))) ?? [];
    const records: KeyRecord[] = [];
    for (const name of files.sort().flatMap((file) => RECORD_FILE.exec(file)?.[1] ?? [])) {
      const record = await this.read(name);
      if (record) records.push(record);
    }
    return records;
  }

  async reveal(name: string, { key, account }: KeptKey, signal?: AbortSignal): Promise<string> {
    if (key) return key;
    const value = await readFromKeychain(account ?? "", this.#env, signal).catch((error: unknown) => {
      const problem = `The key ${name} is in ${KEYCHAIN_NAME}, which cannot be read: ${messageOf(error)}`;
      throw new ConfigError("key-store", `${problem}. Unlock the keychain, and try again.`);
    });
    if (value) return value;
    const fix = `Restore it, or replace it on all its firewalls with --new-key ${name}`;
    throw new ConfigError("key-store", `The key ${name} is no longer in ${KEYCHAIN_NAME}. ${fix}.`);
  }

  /**
   * Replaces a record with what `change` makes of it, with no other process in between. Undefined stands for no record.
   * A new key is given with its value in `key`, which moves to the keychain where one works.
   */
  async update(
    name: string,
    change: (record: KeyRecord | undefined) => KeyRecord | undefined,
    signal?: AbortSignal,
  ): Promise<void> {
    const path = this.#pathOf(name);
    const replace = async (): Promise<void> => {
      const old = await this.read(name);
      const next = change(old);
      if (next === old) return;
      // In this order, a kill can leave an unused entry, but no key in use without its value.
      const [newest, ...earlier] = next?.keys ?? [];
      if (next && newest) {
        const kept = old?.keys.some(({ id }) => id === newest.id) ? newest : await this.#protect(newest);
        await writePrivateFile(path, formatKeyRecord({ ...next, keys: [kept, ...earlier] }));
      }
      for (const { id, account } of old?.keys ?? []) {
        if (account && !next?.keys.some((each) => each.id === id)) await deleteFromKeychain(account, this.#env);
      }
      if (!next) await removeWhenFree(path);
      await removeAbandonedWrites(path).catch(() => {});
    };
    await withFolderLock(this.#folder, replace, signal).catch((error: unknown) => {
      if (error instanceof ConfigError) throw error;
      const fix = "Check the free space and permissions, unlock the keychain, and try again";
      throw new ConfigError("key-store", `Cannot update the key ${name} in ${path}: ${messageOf(error)}. ${fix}.`);
    });
  }

  /** Deletes the record and every value. The firewalls keep what they have. */
  forget(name: string): Promise<void> {
    return this.update(name, () => undefined);
  }

  async #protect({ key, ...rest }: KeptKey): Promise<KeptKey> {
    if (!key || (await choosePasswordStorage(this.#env)) === "file") return { key, ...rest };
    const account = `${this.#folder}#${rest.id}`;
    await writeToKeychain(account, key, this.#env);
    return { ...rest, account };
  }

  /** The prefix keeps a name such as `con` from being a device on Windows. */
  #pathOf(name: string): string {
    return join(this.#folder, `key-${encodeURIComponent(name.toLowerCase())}.json`);
  }
}

function unlessMissing(path: string, error: unknown): undefined {
  if (systemCode(error) === "ENOENT") return undefined;
  throw new ConfigError("key-store", `Cannot read ${path}: ${messageOf(error)}. Check its permissions.`);
}
