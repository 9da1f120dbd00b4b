import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fingerprintOf, generateKey, lacks } from "@pi-clavister/test-kit";
import { describe, expect, it } from "vitest";
import { describeAuth, loadSettings, readCredentials } from "../src/index.ts";
import { folder, minimal, NO_KEYCHAIN, PIN, settingsFile, write } from "./fixtures.ts";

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
  [minimal.auth, undefined, /json needs the environment variable that "auth.passwordEnv" names, which is not/],
  [{ type: "password", passwordEnv: "WINTER_2027" }, undefined, /variable that "auth.passwordEnv" names/],
  [{ type: "password", passwordEnv: "constructor" }, undefined, /not set/],
  [{ ...key, passphraseEnv: "key_phrase" }, "KEY", /variable that "auth.passphraseEnv" names, which is not set/],
  [key, undefined, /secret, which does not exist.*privateKeyPath/],
  [file, undefined, /does not exist.*Save the password again/],
  [file, SECRET, /line 1, column 2: syntax error/],
  [file, { pass: SECRET }, /to hold \{ "password"/],
  [{ type: "keychain", account: "a" }, undefined, /CLAVISTER_KEYCHAIN is off/],
  [{ type: "agent" }, undefined, /SSH_AUTH_SOCK is not set/],
])("says what %j lacks", async (auth, secretFile, expected) => {
  const error = await read(auth, {}, secretFile).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "no-credential", message: expect.stringMatching(expected) });
  expect(error.message).not.toMatch(/Tr0ub4dor|WINTER/);
  expect(error.message).not.toMatch(/\/clavister |\bPi\b/);
});

it.each([
  [minimal.auth, "password in the environment variable FW_PASSWORD"],
  [
    { type: "password", passwordEnv: "WINTER_2027" },
    'password in the environment variable that "auth.passwordEnv" names',
  ],
  [file, "password in the unencrypted file secret"],
  [{ ...key, passphraseEnv: "P" }, "private key secret, passphrase in the environment variable P"],
  [{ type: "agent" }, "key held by ssh-agent"],
  [{ type: "agent", publicKeyPath: "fw1.pub" }, "key fw1.pub held by ssh-agent"],
])("describes %j", (auth, expected) => {
  expect(describeAuth(auth, { FW_PASSWORD: "x", P: "" })).toBe(expected);
});

describe("the agent's key", () => {
  const env = { SSH_AUTH_SOCK: "/run/agent" };
  const byFile = { type: "agent", publicKeyPath: "secret" };

  it.each([PIN, ` ${PIN}= `, `256 ${PIN} me@laptop (ED25519)`])("is named by the fingerprint %j", async (keySha256) => {
    expect((await read({ type: "agent", keySha256 }, env)).keySha256).toBe(PIN);
  });

  it.each([
    [{ type: "agent", keySha256: "fw1.pub" }, /"auth.keySha256" must be one key's fingerprint/],
    [{ ...byFile, keySha256: PIN }, /Remove one of them/],
    [byFile, /secret, which does not exist.*publicKeyPath/],
  ])("is not named by %j", async (auth, expected) => {
    await expect(read(auth, env)).rejects.toThrow(expected);
  });

  it.skipIf(lacks("ssh-keygen")).each(["rsa", "ecdsa", "ed25519"])(
    "is named by its %s public key file",
    async (type) => {
      const path = generateKey(join(folder(), "key"), type);
      const line = readFileSync(`${path}.pub`, "utf8");
      for (const text of [line, execFileSync("ssh-keygen", ["-e", "-f", path], { encoding: "utf8" })]) {
        const { keySha256 } = await read(byFile, env, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
        expect(keySha256).toBe(fingerprintOf(path));
      }
      for (const text of [readFileSync(path), line + line]) {
        await expect(read(byFile, env, text)).rejects.toThrow(/to hold one public key. Point "auth.publicKeyPath"/);
      }
    },
  );
});
