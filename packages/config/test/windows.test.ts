import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { planImport, writeImport } from "../src/import/index.ts";
import {
  forgetLogin,
  listFirewalls,
  loadSettings,
  locateConfig,
  locateState,
  readCredentials,
  saveLogin,
} from "../src/index.ts";
import { folder, login, minimal, NO_KEYCHAIN, PIN, settingsFile, write } from "./fixtures.ts";

// The real file system. `refuse` gives the code with which a call fails.
const disk = vi.hoisted(() => ({ refuse: undefined }));
vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  const hooked = ["link", "rename", "rm", "rmdir"].map((name) => [
    name,
    async (...args) => {
      const code = disk.refuse?.(name, args[0]);
      if (code) throw Object.assign(new Error(code), { code });
      return real[name](...args);
    },
  ]);
  return { ...real, ...Object.fromEntries(hooked) };
});
afterEach(() => {
  disk.refuse = undefined;
});

/** Holds each file once, and has no hard links. */
function useScannedFatDisk() {
  const seen = new Set();
  disk.refuse = (name, path) => {
    const isFirst = !seen.has(name + path);
    seen.add(name + path);
    return isFirst || name === "link" ? "EPERM" : undefined;
  };
}

it("a virus scanner stops no part of saving, replacing or forgetting a login", async () => {
  const path = settingsFile();
  useScannedFatDisk();
  await saveLogin(path, login, NO_KEYCHAIN);
  const replaced = await saveLogin(path, { ...login, password: "next" }, NO_KEYCHAIN);
  expect([replaced.warnings, (await readCredentials(replaced, {})).password]).toEqual([[], "next"]);
  expect(readdirSync(dirname(path))).toHaveLength(2);
  expect([await forgetLogin(path, NO_KEYCHAIN), readdirSync(dirname(path))]).toEqual([[], []]);
});

it("an import needs no hard links, and still replaces no file", async () => {
  const root = folder();
  const named = join(root, "clavister.d");
  const rows = ["hq", "lab"].map((name, at) => `${name},192.0.2.1${at},admin,${PIN},env:FW_PASSWORD`);
  const text = ["name,host,username,fingerprint,passwordEnv", ...rows].join("\n");
  const { added } = await planImport(join(root, "fleet.csv"), text, join(root, "clavister.json"), {});
  const taken = write(join(named, "lab.json"), "saved meanwhile");
  useScannedFatDisk();
  await expect(writeImport(added)).rejects.toThrow("Nothing was imported");
  expect([readdirSync(named), readFileSync(taken, "utf8")]).toEqual([["lab.json"], "saved meanwhile"]);

  await writeImport(added.slice(0, 1));
  expect(readdirSync(named)).toEqual(["hq.json", "lab.json"]);
  expect(await loadSettings(join(named, "hq.json"))).toMatchObject(minimal);
  expect(statSync(join(named, "hq.json")).mode & 0o777).toBe(0o600);
});

const SYSTEM_PIPE = String.raw`\\.\pipe\openssh-ssh-agent`;
it.each([
  [undefined, SYSTEM_PIPE],
  ["/tmp/ssh-Ab12Cd/agent.811", SYSTEM_PIPE],
  ["C:/Users/anna/AppData/Local/Temp/ssh-Ab12Cd/agent.811", SYSTEM_PIPE],
  [String.raw`\\.\pipe\pageant.anna`, String.raw`\\.\pipe\pageant.anna`],
  ["//./pipe/other-agent", "//./pipe/other-agent"],
])("on Windows, SSH_AUTH_SOCK=%s leads to %s", async (SSH_AUTH_SOCK, socketPath) => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  const credentials = await readCredentials({ path: "f", auth: { type: "agent" } }, { SSH_AUTH_SOCK });
  expect(credentials).toMatchObject({ socketPath });
});

const USE_TILDE = /has a variable such as %USERPROFILE%.*Write ~/;

it.each([
  { backupDirectory: "%USERPROFILE%\\backups" },
  { backupDirectory: "D:/%username%/backups" },
  { backupDirectory: "$env:USERPROFILE\\backups" },
  { backupDirectory: "file:///%USERPROFILE%/backups" },
  { auth: { type: "passwordFile", passwordPath: "%APPDATA%/secret.json" } },
  { auth: { type: "agent", publicKeyPath: "%ProgramFiles(x86)%/fw.pub" } },
  { jump: [{ ...minimal, auth: { type: "privateKey", privateKeyPath: "%USERPROFILE%/.ssh/gate" } }] },
])("refuses the variable in %j", async (more) => {
  await expect(loadSettings(settingsFile({ ...minimal, ...more }))).rejects.toThrow(USE_TILDE);
});

it.each([
  ["/backups/50% of 100%", "/backups/50% of 100%/default"],
  ["file:///backups/Ume%C3%A5", "/backups/Umeå/default"],
])("takes %s for a plain path", async (backupDirectory, expected) => {
  expect((await loadSettings(settingsFile({ ...minimal, backupDirectory }))).backupDirectory).toBe(expected);
});

it.each([
  { explicitPath: "%USERPROFILE%/fw.json", env: {} },
  { env: { CLAVISTER_CONFIG: "%USERPROFILE%/fw.json" } },
  { env: { PI_CODING_AGENT_DIR: "%USERPROFILE%/.pi/agent" } },
])("nothing is read or saved at %j", async (options) => {
  const cwd = folder();
  const path = locateConfig({ cwd, ...options });
  await expect(listFirewalls(path)).rejects.toThrow(USE_TILDE);
  await expect(loadSettings(path)).rejects.toThrow(USE_TILDE);
  await expect(saveLogin(path, login, NO_KEYCHAIN)).rejects.toThrow(USE_TILDE);
  expect(readdirSync(cwd)).toEqual([]);
});

it("refuses a variable in the state folder's path", () => {
  expect(() => locateState({ CLAVISTER_STATE_DIR: "%LOCALAPPDATA%\\state" })).toThrow(USE_TILDE);
});
