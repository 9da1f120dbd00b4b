// The files in released/ were written by saveLogin of the first release, commit 2e39c9f. Never regenerate them.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { forgetLogin, listFirewalls, loadSettings, readCredentials, saveLogin } from "../src/index.ts";
import { folder, login, NO_KEYCHAIN } from "./fixtures.ts";

function copyReleased() {
  const root = folder();
  cpSync(join(import.meta.dirname, "released/agent"), root, { recursive: true });
  return { root, path: join(root, "clavister.json") };
}

it("opens the first release's settings and password file", async () => {
  const { root, path } = copyReleased();
  expect(await listFirewalls(path)).toEqual(["default", "hq"]);
  const settings = await loadSettings(path);
  expect(settings).toMatchObject({
    host: "127.0.0.1",
    port: 36811,
    username: "admin",
    hostKeySha256: ["SHA256:ETdQQ6Vg81gRTckHb+/f0wqC5Wo3grPVnmieC63/VH0"],
    backupDirectory: join(root, "clavister-backups/default"),
    warnings: [],
  });
  expect(await readCredentials(settings, NO_KEYCHAIN)).toEqual({ type: "password", password: "Tundra-Heron-4821" });
});

it("keeps that password while another login is saved, and deletes it with its own", async () => {
  const { root, path } = copyReleased();
  await saveLogin(join(root, "clavister.d/lab.json"), login, NO_KEYCHAIN);
  expect((await readCredentials(await loadSettings(path), NO_KEYCHAIN)).password).toBe("Tundra-Heron-4821");
  await forgetLogin(path, NO_KEYCHAIN);
  expect(readdirSync(root)).toEqual(["clavister.d"]);
});
