import * as z from "zod";
import { ConfigError, messageOf } from "../errors.ts";
import { parseJsonDocument } from "../files/json-document.ts";
import { readSmallFile, readTextFile } from "../files/read-file.ts";
import type { Environment } from "../inventory/paths.ts";
import type { Auth } from "../settings/schema.ts";
import type { Settings } from "../settings/settings.ts";
import { KEYCHAIN_NAME, readFromKeychain } from "./keychain.ts";
import { fingerprintOfPublicKey } from "./public-key.ts";

export type Credentials =
  | { type: "password"; password: string }
  | { type: "privateKey"; key: Buffer; passphrase?: string }
  | { type: "agent"; socketPath: string; keySha256?: string | undefined };

const WINDOWS_AGENT_PIPE = "\\\\.\\pipe\\openssh-ssh-agent";
const NAMED_PIPE = /^[/\\]{2}[^/\\]+[/\\]pipe[/\\]/i;
const SAVE_AGAIN = 'Save the password again, or change "auth"';
const passwordFileSchema = z.object({ password: z.string().min(1) });

/** People write the secret where its variable's name belongs, so only the name of one that exists is repeated. */
function describeVariable(name: string, field: string, env: Environment): string {
  return `the environment variable ${Object.hasOwn(env, name) ? name : `that "auth.${field}" names`}`;
}

/** Which kind of login this is and where its secret is kept, for a person to read. */
export function describeAuth(auth: Auth, env: Environment = process.env): string {
  switch (auth.type) {
    case "password":
      return `password in ${describeVariable(auth.passwordEnv, "passwordEnv", env)}`;
    case "passwordFile":
      return `password in the unencrypted file ${auth.passwordPath}`;
    case "keychain":
      return `password in ${KEYCHAIN_NAME}`;
    case "privateKey": {
      const passphrase = auth.passphraseEnv && describeVariable(auth.passphraseEnv, "passphraseEnv", env);
      return `private key ${auth.privateKeyPath}${passphrase ? `, passphrase in ${passphrase}` : ""}`;
    }
    case "agent": {
      const name = auth.publicKeyPath ?? auth.keySha256;
      return `key ${name ? `${name} ` : ""}held by ssh-agent`;
    }
  }
}

function missing(path: string, what: string, fix: string): never {
  throw new ConfigError("no-credential", `${path} needs ${what}. ${fix}.`);
}

function readVariable(path: string, env: Environment, name: string, field: string): string {
  const value = Object.hasOwn(env, name) && env[name];
  const fix = "Set it, then start the program again";
  return value || missing(path, `${describeVariable(name, field, env)}, which is not set or is empty`, fix);
}

async function readPasswordFile(path: string, passwordPath: string): Promise<string> {
  const text = await readTextFile(passwordPath, "no-credential");
  if (text === undefined) missing(path, `the password file ${passwordPath}, which does not exist`, SAVE_AGAIN);
  const { data } = passwordFileSchema.safeParse(parseJsonDocument(passwordPath, text, "no-credential").value);
  return data?.password ?? missing(path, `${passwordPath} to hold { "password": "..." }`, SAVE_AGAIN);
}

async function readKeychain(path: string, account: string, env: Environment, signal?: AbortSignal): Promise<string> {
  const password = await readFromKeychain(account, env, signal).catch((error: unknown) => {
    signal?.throwIfAborted();
    const fix = "Unlock the keychain, or save the password where it can be reached";
    missing(path, `${KEYCHAIN_NAME}, which cannot be read: ${messageOf(error)}`, fix);
  });
  return password || missing(path, `a password that is not in ${KEYCHAIN_NAME}`, SAVE_AGAIN);
}

async function readKeyFingerprint(path: string, publicKeyPath: string): Promise<string> {
  const fix = 'Point "auth.publicKeyPath" to the key\'s .pub file';
  const text = await readTextFile(publicKeyPath, "no-credential");
  if (text === undefined) missing(path, `the public key ${publicKeyPath}, which does not exist`, fix);
  return fingerprintOfPublicKey(text) ?? missing(path, `${publicKeyPath} to hold one public key`, fix);
}

/** Git Bash sets SSH_AUTH_SOCK to an emulated socket, and on Windows Node can reach only a named pipe. */
function findAgent({ SSH_AUTH_SOCK: socket = "" }: Environment): string {
  return process.platform === "win32" && !NAMED_PIPE.test(socket) ? WINDOWS_AGENT_PIPE : socket;
}

/**
 * Fetches the secret that the settings point to. A secret is used exactly as stored, spaces included.
 * `signal` ends the wait for a keychain, and the call then rejects with its reason.
 */
export async function readCredentials(
  { path, auth }: Pick<Settings, "path" | "auth">,
  env: Environment,
  signal?: AbortSignal,
): Promise<Credentials> {
  switch (auth.type) {
    case "password":
      return { type: "password", password: readVariable(path, env, auth.passwordEnv, "passwordEnv") };
    case "passwordFile":
      return { type: "password", password: await readPasswordFile(path, auth.passwordPath) };
    case "keychain":
      return { type: "password", password: await readKeychain(path, auth.account, env, signal) };
    case "privateKey": {
      const key = await readSmallFile(auth.privateKeyPath, "no-credential");
      if (!key) missing(path, `the key ${auth.privateKeyPath}, which does not exist`, 'Correct "auth.privateKeyPath"');
      if (!auth.passphraseEnv) return { type: "privateKey", key };
      return { type: "privateKey", key, passphrase: readVariable(path, env, auth.passphraseEnv, "passphraseEnv") };
    }
    case "agent": {
      const socketPath = findAgent(env);
      if (!socketPath) missing(path, "ssh-agent, but SSH_AUTH_SOCK is not set", "Start the agent and run ssh-add");
      const keySha256 = auth.publicKeyPath ? await readKeyFingerprint(path, auth.publicKeyPath) : auth.keySha256;
      return { type: "agent", socketPath, keySha256 };
    }
  }
}
