import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

interface Target {
  port: number;
  fingerprints: string[];
  admin: { username: string; password: string };
}

/** Writes settings that log in to a simulator as its administrator. Returns the variable that holds the password. */
export function writeSettings(
  path: string,
  { port, fingerprints, admin }: Target,
  overrides: object = {},
): Record<string, string> {
  const auth = { type: "password", passwordEnv: "FIREWALL_PASSWORD" };
  const settings = {
    host: "127.0.0.1",
    port,
    username: admin.username,
    hostKeySha256: fingerprints,
    auth,
    ...overrides,
  };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(settings));
  // A test must not put keys in a developer's own keychain.
  return { FIREWALL_PASSWORD: admin.password, CLAVISTER_KEYCHAIN: "off" };
}
