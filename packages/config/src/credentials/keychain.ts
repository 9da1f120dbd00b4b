import { randomUUID } from "node:crypto";
import type { Environment } from "../inventory/paths.ts";
import { callEntry, type EntryCall } from "./keychain-process.ts";

const SERVICE = "pi-clavister";
const NAMES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "macOS Keychain",
  win32: "Windows Credential Manager",
};

export const KEYCHAIN_NAME: string = `the system keychain (${NAMES[process.platform] ?? "Secret Service"})`;

async function call(account: string, env: Environment, calls: EntryCall[], signal?: AbortSignal): Promise<unknown> {
  if (env.CLAVISTER_KEYCHAIN?.trim().toLowerCase() === "off") throw new Error("CLAVISTER_KEYCHAIN is off");
  return callEntry({ service: SERVICE, account }, calls, signal);
}

export async function readFromKeychain(
  account: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<string | null> {
  return (await call(account, env, [["getPassword"]], signal)) as string | null;
}

export async function writeToKeychain(account: string, password: string, env: Environment): Promise<void> {
  await call(account, env, [["setPassword", password]]);
}

export async function deleteFromKeychain(account: string, env: Environment): Promise<void> {
  await call(account, env, [["deleteCredential"]]);
}

/** Tries a throw-away entry, since a Secret Service with no keyring to write to still answers reads. */
export function keychainWorks(env: Environment): Promise<boolean> {
  const probe: EntryCall[] = [["setPassword", "probe"], ["deleteCredential"]];
  return call(`probe-${randomUUID()}`, env, probe).then(Boolean, () => false);
}
