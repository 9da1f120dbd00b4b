import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { onTestFinished } from "vitest";

export const PIN = `SHA256:${"Ab1+/".repeat(8)}xyQ`;
export const OTHER_PIN = `SHA256:${"Zy9/+".repeat(8)}abQ`;
export const NO_KEYCHAIN = { CLAVISTER_KEYCHAIN: "off" };

export const minimal = {
  host: "192.0.2.10",
  username: "admin",
  hostKeySha256: [PIN],
  auth: { type: "password", passwordEnv: "FW_PASSWORD" },
};

export const login = {
  host: "192.0.2.20",
  port: 2222,
  username: "operator",
  hostKeySha256: [OTHER_PIN],
  password: ' pä"ss\\wörd 🔑 ',
  storage: "file",
};

/** A folder that lasts for one test. */
export function folder() {
  const directory = temporaryDirectory();
  onTestFinished(() => directory[Symbol.dispose]());
  return directory.path;
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2));
  return path;
}

export function settingsFile(content = minimal) {
  return write(join(folder(), "clavister.json"), content);
}
