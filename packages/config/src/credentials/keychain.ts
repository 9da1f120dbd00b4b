import { randomUUID } from "node:crypto";
import type { AsyncEntry } from "@napi-rs/keyring";
import type { Environment } from "../inventory/paths.ts";

const SERVICE = "pi-clavister";
/** Long enough for a person to answer an unlock dialog. */
const DEADLINE_MS = 30_000;
const NAMES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "macOS Keychain",
  win32: "Windows Credential Manager",
};

export const KEYCHAIN_NAME: string = `the system keychain (${NAMES[process.platform] ?? "Secret Service"})`;

async function withEntry<T>(account: string, env: Environment, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  if (env.CLAVISTER_KEYCHAIN?.trim().toLowerCase() === "off") throw new Error("CLAVISTER_KEYCHAIN is off");
  const keyring = await import("@napi-rs/keyring").catch(() => {
    throw new Error("the optional package @napi-rs/keyring is not installed");
  });
  // Unless a store is required, the library falls back to the kernel keyring, which a reboot empties.
  const entry = new keyring.AsyncEntry(SERVICE, account, { linux: { store: "secret-service" } });
  const deadline = Promise.withResolvers<never>();
  const timer = setTimeout(() => deadline.reject(new Error("it did not answer")), DEADLINE_MS);
  return Promise.race([use(entry), deadline.promise]).finally(() => clearTimeout(timer));
}

export function readFromKeychain(account: string, env: Environment): Promise<string | null> {
  return withEntry(account, env, (entry) => entry.getPassword());
}

export function writeToKeychain(account: string, password: string, env: Environment): Promise<void> {
  return withEntry(account, env, (entry) => entry.setPassword(password));
}

export async function deleteFromKeychain(account: string, env: Environment): Promise<void> {
  await withEntry(account, env, (entry) => entry.deleteCredential());
}

/** Tries a throw-away entry, since a Secret Service with no keyring to write to still answers reads. */
export function keychainWorks(env: Environment): Promise<boolean> {
  const probe = async (entry: AsyncEntry): Promise<boolean> => {
    await entry.setPassword("probe");
    return entry.deleteCredential();
  };
  return withEntry(`probe-${randomUUID()}`, env, probe).catch(() => false);
}
