import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { describeAuth, loadSettings, readCredentials } from "../src/index.ts";
import { minimal, NO_KEYCHAIN, settingsFile, write } from "./fixtures.ts";

const SECRET = " Tr0ub4dor ä";
const key = { type: "privateKey", privateKeyPath: "secret" };
const file = { type: "passwordFile", passwordPath: "secret" };

async function read(auth, env, secretFile) {
  const path = settingsFile({ ...minimal, auth });
  if (secretFile) write(join(dirname(path), "secret"), secretFile);
  return readCredentials(await loadSettings(path), { ...NO_KEYCHAIN, ...env });
}

it.each([
  [minimal.auth, { FW_PASSWORD: SECRET }, undefined, { type: "password", password: SECRET }],
  [file, {}, `\uFEFF{"password": "${SECRET}",}\r\n`, { type: "password", password: SECRET }],
  [key, {}, "KEY", { type: "privateKey", key: Buffer.from("KEY") }],
  [
    { ...key, passphraseEnv: "P" },
    { P: SECRET },
    "K",
    { type: "privateKey", key: Buffer.from("K"), passphrase: SECRET },
  ],
  [{ type: "agent" }, { SSH_AUTH_SOCK: "/run/agent" }, undefined, { type: "agent", socketPath: "/run/agent" }],
])("reads the secret of %j as it is stored", async (auth, env, secretFile, expected) => {
  expect(await read(auth, env, secretFile)).toEqual(expected);
});

it.each([
  [minimal.auth, undefined, /variable FW_PASSWORD, which is not set/],
  [{ type: "password", passwordEnv: "Tr0ub4dor" }, undefined, /variable that "auth.passwordEnv" names/],
  [{ type: "password", passwordEnv: "constructor" }, undefined, /not set/],
  [{ ...key, passphraseEnv: "key_phrase" }, "KEY", /variable key_phrase, which is not set/],
  [key, undefined, /secret, which does not exist.*privateKeyPath/],
  [file, undefined, /does not exist.*Save the password again/],
  [file, SECRET, /line 1, column 2: syntax error/],
  [file, { pass: SECRET }, /to hold \{ "password"/],
  [{ type: "keychain", account: "a" }, undefined, /CLAVISTER_KEYCHAIN is off/],
  [{ type: "agent" }, undefined, /SSH_AUTH_SOCK is not set/],
])("says what %j lacks", async (auth, secretFile, expected) => {
  const error = await read(auth, {}, secretFile).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "no-credential", message: expect.stringMatching(expected) });
  expect(error.message).not.toContain("Tr0ub4dor");
  expect(error.message).not.toMatch(/\/clavister |\bPi\b/);
});

it.each([
  [minimal.auth, "password in the environment variable FW_PASSWORD"],
  [{ type: "password", passwordEnv: "hunter2" }, 'password in the environment variable that "auth.passwordEnv" names'],
  [file, "password in the unencrypted file secret"],
  [{ ...key, passphraseEnv: "P" }, "private key secret, passphrase in the environment variable P"],
  [{ type: "agent" }, "key held by ssh-agent"],
])("describes %j", (auth, expected) => {
  expect(describeAuth(auth)).toBe(expected);
});
