import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { lacks, repositoryRoot, runProcess, temporaryDirectory, waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { find, git, snapshotRepository, startUser } from "./workspace.ts";

const MAIN = "apps/cli/src/main.ts";
const BOOTSTRAP = "scripts/bootstrap.mjs";

const preload = (code) => ["--import", `data:text/javascript,${encodeURIComponent(code)}`];
const OLD_NODE = preload('Object.defineProperty(process.versions, "node", { value: "20.19.0" });');
/** On Windows, kill() ends a process at once, whichever signal it is given. */
const WINDOWS = preload(`
  import { ChildProcess } from "node:child_process";
  Object.defineProperty(process, "platform", { value: "win32" });
  const { kill } = ChildProcess.prototype;
  ChildProcess.prototype.kill = function () { return kill.call(this, "SIGKILL"); };`);

/** A clone that has been set up, with this Node as the one in its toolchain. `files` replace the real CLI. */
function makeClone(path, files) {
  cpSync(join(repositoryRoot, BOOTSTRAP), join(path, BOOTSTRAP));
  for (const folder of ["node_modules", ".toolchain/node/bin"]) mkdirSync(join(path, folder), { recursive: true });
  for (const name of ["node.exe", "bin/node"]) symlinkSync(process.execPath, join(path, ".toolchain/node", name));
  if (!files) return symlinkSync(join(repositoryRoot, "apps"), join(path, "apps"));
  cpSync(join(repositoryRoot, dirname(MAIN)), join(path, dirname(MAIN)), { recursive: true });
  writeFileSync(join(path, "package.json"), '{ "type": "module" }');
  for (const [name, code] of Object.entries(files)) writeFileSync(join(path, dirname(MAIN), name), code);
}

test.skipIf(lacks("git"))("a clone with core.autocrlf has LF, and the released files as they are", () => {
  using directory = temporaryDirectory();
  const [origin, clone] = ["origin", "clone"].map((name) => join(directory.path, name));
  snapshotRepository(origin);
  git(directory.path, "clone", "--quiet", "--config=core.autocrlf=true", origin, clone);
  const files = git(clone, "ls-files", "--eol").trim().split("\n");
  expect(files.filter((line) => /w\/(?:crlf|mixed)/.test(line) && !line.includes("/test/released/"))).toEqual([]);
  const released = find("packages/*/test/released/**/config.{bak,sgs}");
  expect(released).toHaveLength(2);
  for (const file of released)
    expect(readFileSync(join(clone, file))).toEqual(readFileSync(join(repositoryRoot, file)));
});

test.each([
  ["in the same process", []],
  ["in a newer Node on Windows", [...OLD_NODE, ...WINDOWS]],
])("Ctrl-C lets a backup clean up %s", async (_, nodeOptions) => {
  let child;
  const intercept = (line) => {
    // A console tells every process that is attached to it.
    if (line.startsWith("script -create")) process.kill(-child.pid, "SIGINT");
    return line.startsWith("script -create");
  };
  await using user = await startUser({ intercept });
  makeClone(user.home.path);
  const options = { cwd: user.home.path, env: user.home.env, detached: true };
  child = spawn(process.execPath, [...nodeOptions, BOOTSTRAP, "clavister", "backup"], options);
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect([code, stderr]).toEqual([5, expect.stringContaining("outcome unknown (cancelled)")]);
  expect(user.simulator.commands.map(({ line }) => line)).toContainEqual(expect.stringMatching(/^script -remove/));
});

test("elsewhere, a signal to the bootstrap alone reaches the newer Node", async () => {
  await using user = await startUser({ intercept: (line) => line === "hang" });
  makeClone(user.home.path);
  const options = { cwd: user.home.path, env: user.home.env };
  const child = spawn(process.execPath, [...OLD_NODE, BOOTSTRAP, "clavister", "run", "hang"], options);
  await waitUntil(() => user.simulator.commands.some(({ line }) => line === "hang"));
  child.kill();
  expect(await once(child, "exit")).toEqual([5, null]);
});

describe("a crash is never taken for drift", () => {
  const THROW = 'throw new Error("broken");';
  const inProgram = (body) => ({ "program.ts": `export function runProgram() { ${body} }` });
  const run = async (args, files) => {
    using clone = temporaryDirectory();
    makeClone(clone.path, files);
    return await runProcess(process.execPath, args, { cwd: clone.path, env: { TMPDIR: clone.path } });
  };

  test.each([
    ["the first import", [MAIN], { "exit-codes.ts": THROW }],
    ["a later import", [MAIN], { "program.ts": THROW }],
    ["a timer", [MAIN], inProgram(`setTimeout(() => { ${THROW} });`)],
    ["a promise that nothing awaits", [MAIN], inProgram('Promise.reject(new Error("broken"));')],
    ["the entry point", [BOOTSTRAP, "clavister"], { "main.ts": THROW }],
    ["the entry point, in a newer Node", [...OLD_NODE, BOOTSTRAP, "clavister"], { "main.ts": THROW }],
  ])("in %s", async (_, args, files) => {
    expect(await run(args, files)).toMatchObject({ code: 70, stderr: expect.stringContaining("broken") });
  });

  test("nor is a kill", async () => {
    const files = inProgram('process.kill(process.pid, "SIGKILL");');
    expect((await run([...OLD_NODE, BOOTSTRAP, "clavister"], files)).code).toBe(137);
  });

  test("nor is a set-up that fails", async () => {
    using clone = temporaryDirectory();
    cpSync(join(repositoryRoot, BOOTSTRAP), join(clone.path, BOOTSTRAP));
    const options = { cwd: clone.path, env: { PATH: clone.path } };
    const result = await runProcess(process.execPath, [...OLD_NODE, BOOTSTRAP, "clavister"], options);
    expect(result).toMatchObject({ code: 70, stderr: expect.stringContaining("needs Node 22.19") });
  });
});

describe("the clavister command", () => {
  const cli = ({ home }, args, nodeOptions = []) =>
    runProcess(process.execPath, [...nodeOptions, join(repositoryRoot, MAIN), ...args], {
      cwd: home.path,
      env: home.env,
    });

  test("keeps a backup that a virus scanner holds for a moment", async () => {
    await using user = await startUser();
    const scanner = preload(`
      import disk from "node:fs/promises";
      import { syncBuiltinESMExports } from "node:module";
      const { rename } = disk, seen = new Set();
      disk.rename = async (from, to) => {
        if (seen.has(from)) return rename(from, to);
        seen.add(from);
        console.error("held", from);
        throw Object.assign(new Error("EPERM"), { code: "EPERM" });
      };
      syncBuiltinESMExports();`);
    expect(await cli(user, ["backup"], scanner)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/\.partial-/),
    });
    const backups = join(dirname(user.settingsPath), "clavister-backups/default");
    expect(readdirSync(backups).map((name) => readdirSync(join(backups, name)))).toEqual([
      ["backup.json", "config.bak", "config.sgs"],
    ]);
  });

  test.each([
    [["run", "--file", "~/utf16.txt"], 2, "use Set-Content -Encoding utf8"],
    [["trace", "--file", "utf16.txt"], 2, "use Set-Content -Encoding utf8"],
    [["list", "--config", "utf16.txt"], 1, "use Set-Content -Encoding utf8"],
    [["run", "--file", "%USERPROFILE%\\a.sgs"], 2, "Write ~ for your home folder"],
    [["backup", "--config", "%USERPROFILE%\\fw.json"], 3, "Write ~ for your home folder"],
  ])("refuses %j and names the fix", async (args, expectedCode, fix) => {
    await using user = await startUser();
    writeFileSync(join(user.home.env.HOME, "utf16.txt"), "\ufeffabout\r\n", "utf16le");
    const { code, stdout, stderr } = await cli(user, args);
    expect([code, stdout + stderr]).toEqual([expectedCode, expect.stringContaining(fix)]);
    expect(user.simulator.loginAttempts).toBe(0);
  });
});
