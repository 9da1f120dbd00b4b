import { createHash } from "node:crypto";
import ssh2, { type AuthContext, type ParsedKey } from "ssh2";
import type { Firewall } from "./firewall.ts";
import type { Settings } from "./options.ts";

function parseKey(text: string): ParsedKey {
  const key = ssh2.utils.parseKey(text);
  if (key instanceof Error) throw new Error(`Cannot read a key: ${key.message}. Give a line of authorized_keys.`);
  return key;
}

export function generateHostKey(type: Settings["hostKeyTypes"][number]): { key: string; fingerprint: string } {
  const { generateKeyPairSync: generate } = ssh2.utils;
  const pair =
    type === "ed25519"
      ? generate(type)
      : type === "rsa"
        ? generate(type, { bits: 2048 })
        : generate(type, { bits: 256 });
  const digest = createHash("sha256").update(parseKey(pair.public).getPublicSSH()).digest("base64");
  return { key: pair.private, fingerprint: `SHA256:${digest.replace(/=+$/, "")}` };
}

/** Returns the handler of login requests, which calls `onAttempt` once for each credential offered. */
export function createAuthenticator(
  settings: Settings,
  firewall: Firewall,
  onAttempt: () => void,
): (request: AuthContext) => void {
  const authorizedKeys = settings.authorizedKeys.map(parseKey);
  return (request: AuthContext): void => {
    const user = firewall.findUser(request.username);
    const decide = (valid: boolean): void => {
      onAttempt();
      if (user && valid) request.accept();
      else request.reject(settings.authMethods);
    };
    if (!settings.authMethods.some((method) => method === request.method)) {
      if (request.method === "password" || request.method === "publickey") onAttempt();
      request.reject(settings.authMethods);
    } else if (request.method === "password") decide(request.password === user?.password);
    else if (request.method === "keyboard-interactive") {
      request.prompt([{ prompt: "Password: ", echo: false }], (answers) => {
        // ssh2 passes an Error when the client moves on to another method.
        if (Array.isArray(answers)) decide(answers[0] === user?.password);
      });
    } else if (request.method === "publickey") {
      const { blob, signature, hashAlgo } = request;
      const key = authorizedKeys.find((candidate) => candidate.getPublicSSH().equals(request.key.data));
      if (!key || request.username !== settings.admin.username) decide(false);
      else if (blob && signature) decide(key.verify(blob, signature, hashAlgo) === true);
      // Without a signature the client only asks whether the key would do.
      else request.accept();
    }
  };
}
