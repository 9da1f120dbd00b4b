import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { forgetLogin, loadSettings, readCredentials, saveLogin } from "../src/index.ts";
import { folder, login, NO_KEYCHAIN, write } from "./fixtures.ts";
import { nodeArguments } from "./in-child.ts";

const save = (path) => saveLogin(path, login, NO_KEYCHAIN);
const forget = (path) => forgetLogin(path, NO_KEYCHAIN);
const filesIn = (path) => readdirSync(path, { recursive: true }).sort();
const KILL = 'process.kill(process.pid, "SIGKILL")';

/** Saves in another process, which runs `action` before the change to the disk for which `when` holds. */
function saveInChild(path, when, action) {
  const body = `
    const disk = (await import("node:fs/promises")).default;
    let step = 0;
    for (const name of ["writeFile", "rename", "rm", "rmdir"]) {
      const real = disk[name];
      disk[name] = async (...args) => { step++; if (${when}) { ${action} } return real(...args); };
    }
    (await import("node:module")).syncBuiltinESMExports();
    await config.saveLogin(${JSON.stringify(path)}, ${JSON.stringify({ ...login, password: "child" })}, env);`;
  const child = spawn(process.execPath, nodeArguments(body), { env: NO_KEYCHAIN });
  onTestFinished(() => void child.kill());
  return child;
}

const CLEANERS = [
  ["forget", forget, () => []],
  ["the next save", save, ({ path, auth }) => [dirname(auth.passwordPath), auth.passwordPath, path]],
];

it.each(["first", "second"])(
  "forget and the next save each remove all that a %s save left, wherever it was killed",
  async (which) => {
    let step = 0;
    for (let signal = "SIGKILL"; signal; ) {
      const [root, wreck] = [folder(), folder()];
      const path = join(root, "clavister.json");
      if (which === "second") await save(path);
      [, signal] = await once(saveInChild(path, `step === ${++step}`, KILL), "exit");
      execFileSync("cp", ["-pR", `${root}/.`, wreck]);
      for (const [name, act, expectedFiles] of CLEANERS) {
        rmSync(root, { recursive: true });
        execFileSync("cp", ["-pR", wreck, root]);
        const expected = expectedFiles(await act(path)).map((file) => relative(root, file));
        expect(filesIn(root), `${name}, step ${step}`).toEqual(expected);
      }
    }
    expect(step).toBeGreaterThan(6);
  },
);

describe.each(CLEANERS)("%s", (_, act) => {
  it("keeps the password that a live process is saving", async () => {
    const { path } = await save(join(folder(), "clavister.json"));
    const other = join(dirname(path), "clavister.d/hq.json");
    const pause = 'console.log("paused"); await new Promise((go) => process.stdin.resume().on("end", go));';
    const child = saveInChild(other, `args[1] === ${JSON.stringify(other)}`, pause);
    await once(child.stdout, "data");
    await act(path);
    child.stdin.end();
    await once(child, "exit");
    expect((await readCredentials(await loadSettings(other), NO_KEYCHAIN)).password).toBe("child");
  });

  it.each([
    ["has another name", (path) => renameSync(path, `${path}.off`)],
    ["is broken", (path) => write(path, readFileSync(path, "utf8").slice(1))],
    ["was saved as UTF-16", (path) => write(path, Buffer.from(readFileSync(path, "utf8"), "utf16le"))],
    ["is too large to read", (path) => write(path, readFileSync(path, "utf8").padEnd(70_000))],
  ])("keeps the password of a settings file that %s", async (_name, change) => {
    const other = await save(join(folder(), "other.json"));
    change(other.path);
    await act(join(dirname(other.path), "clavister.json"));
    expect(existsSync(other.auth.passwordPath)).toBe(true);
  });

  it("removes a password that has no claim and no settings", async () => {
    const root = folder();
    const stray = join(root, `clavister.d/.clavister-login-${crypto.randomUUID()}`);
    write(join(stray, "password.json"), { password: "stray" });
    write(join(stray, "password.json.0a1b2c3d.tmp"), { password: "stray" });
    await act(join(root, "clavister.json"));
    expect(existsSync(stray)).toBe(false);
  });
});
