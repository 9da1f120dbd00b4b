import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { lacks, runProcess } from "@pi-clavister/test-kit";
import { afterEach, expect, it, vi } from "vitest";
import { loadSettings, readCredentials, saveLogin } from "../src/index.ts";
import { folder, login, minimal, NO_KEYCHAIN, settingsFile } from "./fixtures.ts";
import { nodeArguments } from "./in-child.ts";

// The real file system, with a hook before each call that changes it.
const disk = vi.hoisted(() => ({ before: undefined }));
vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  const hooked = ["mkdir", "writeFile", "rename", "rm", "rmdir"].map((name) => [
    name,
    async (...args) => {
      disk.before?.(name, ...args);
      return real[name](...args);
    },
  ]);
  return { ...real, ...Object.fromEntries(hooked) };
});
afterEach(() => {
  disk.before = undefined;
});

const OLD = "old-user:old-password";
const NEW = `${login.username}:${login.password}`;
const fault = (code) => Object.assign(new Error(code), { code });
const filesBeside = (path) => readdirSync(dirname(path), { recursive: true }).sort();

async function oldLogin(content) {
  const old = { ...login, username: "old-user", password: "old-password" };
  return (await saveLogin(settingsFile(content), old, NO_KEYCHAIN)).path;
}

async function workingLogin(path) {
  const settings = await loadSettings(path);
  return `${settings.username}:${(await readCredentials(settings, NO_KEYCHAIN)).password}`;
}

it("a crash at any step leaves the old login or the new one", async () => {
  const path = await oldLogin();
  const snapshots = [];
  disk.before = () => {
    const copy = folder();
    cpSync(dirname(path), copy, { recursive: true });
    snapshots.push(join(copy, "clavister.json"));
  };
  await saveLogin(path, login, NO_KEYCHAIN);
  expect([...new Set(await Promise.all(snapshots.map(workingLogin)))]).toEqual([OLD, NEW]);
});

it.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  "a failure at step %d leaves the old login and nothing else",
  async (failing) => {
    const path = await oldLogin();
    const before = filesBeside(path);
    let step = 0;
    disk.before = () => {
      if (++step === failing) throw fault("ENOSPC");
    };
    await expect(saveLogin(path, login, NO_KEYCHAIN)).rejects.toThrow(/Nothing was saved.*ENOSPC.*free space/);
    expect(await workingLogin(path)).toBe(OLD);
    expect(filesBeside(path)).toEqual(before);
  },
);

it.skipIf(lacks("sh"))("a disk that takes half of the file leaves the old login", async () => {
  const path = await oldLogin(`// ${"long ".repeat(2000)}\n${JSON.stringify(minimal)}`);
  const program = nodeArguments(`return config.saveLogin(${JSON.stringify(path)}, ${JSON.stringify(login)}, env);`);
  const limited = ["-c", 'ulimit -f 4 && exec "$@"', "sh", process.execPath, ...program];
  const { stdout } = await runProcess("sh", limited, { env: NO_KEYCHAIN });
  expect(JSON.parse(stdout)).toMatchObject({ code: "save-failed", message: expect.stringContaining("EFBIG") });
  expect(await workingLogin(path)).toBe(OLD);
});

it("waits for a file that another program holds open", async () => {
  const path = await oldLogin();
  const refusals = ["EPERM", "EBUSY"];
  disk.before = (name, _from, to) => {
    if (name === "rename" && to === path && refusals.length > 0) throw fault(refusals.shift());
  };
  await saveLogin(path, login, NO_KEYCHAIN);
  expect([refusals, await workingLogin(path)]).toEqual([[], NEW]);
});

it("keeps the old login if the file is never let go", async () => {
  const path = await oldLogin();
  disk.before = (name, _from, to) => {
    if (name === "rename" && to === path) throw fault("EPERM");
  };
  await expect(saveLogin(path, login, NO_KEYCHAIN)).rejects.toThrow("close programs that hold the file");
  expect(await workingLogin(path)).toBe(OLD);
});
