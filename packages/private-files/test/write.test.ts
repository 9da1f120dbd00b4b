import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { beforeEach, expect, test, vi } from "vitest";
import { removeWhenFree, SpillFile, whenFreeSync, writePrivateFile, writePrivateFolder } from "../src/index.ts";

// The real file system, with a hook before each write, rename and removal.
const disk = vi.hoisted(() => ({ before: undefined }));
vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  const hook =
    (name) =>
    async (...args) => {
      disk.before?.(name);
      return real[name](...args);
    };
  return { ...real, writeFile: hook("writeFile"), rename: hook("rename"), rm: hook("rm") };
});

let root: string;
beforeEach(() => {
  const directory = temporaryDirectory();
  root = directory.path;
  return () => {
    disk.before = undefined;
    vi.unstubAllEnvs();
    directory[Symbol.dispose]();
  };
});

const modes = (...paths) => paths.map((path) => statSync(path).mode & 0o777);
const fault = (code) => Object.assign(new Error(code), { code });
const files = { "a.txt": "é", "b.bin": Uint8Array.of(0, 255) };

test("a file and its new folders are private", async () => {
  const path = join(root, "new/file");
  await writePrivateFile(path, "secret");
  expect(modes(dirname(path), path)).toEqual([0o700, 0o600]);
  expect(readFileSync(path, "utf8")).toBe("secret");
});

test("a file is replaced through its link, and becomes private", async () => {
  const [file, link] = [join(root, "file"), join(root, "link")];
  writeFileSync(file, "old", { mode: 0o644 });
  symlinkSync(file, link);
  await writePrivateFile(link, "new");
  expect([lstatSync(link).isSymbolicLink(), readFileSync(file, "utf8"), ...modes(file)]).toEqual([true, "new", 0o600]);
});

test("a folder is private, and hidden until it is whole", async () => {
  const path = join(root, "backups/first");
  const seen = [];
  disk.before = () => seen.push(...readdirSync(dirname(path)));
  await writePrivateFolder(path, files);
  expect(seen).toEqual(Array(3).fill(expect.stringMatching(/^\.partial-/)));
  expect(readdirSync(dirname(path))).toEqual(["first"]);
  expect(modes(dirname(path), path, join(path, "a.txt"), join(path, "b.bin"))).toEqual([0o700, 0o700, 0o600, 0o600]);
  expect([readFileSync(join(path, "a.txt"), "utf8"), ...readFileSync(join(path, "b.bin"))]).toEqual(["é", 0, 255]);
});

test.each([1, 2, 3])("a folder that fails at step %d leaves nothing", async (failing) => {
  let step = 0;
  disk.before = () => {
    if (++step === failing) throw fault("ENOSPC");
  };
  await expect(writePrivateFolder(join(root, "folder"), files)).rejects.toMatchObject({ code: "ENOSPC" });
  expect(readdirSync(root)).toEqual([]);
});

test("a folder waits for another program to let go of it", async () => {
  const refusals = ["EPERM", "EBUSY"];
  disk.before = (name) => {
    if (name === "rename" && refusals.length > 0) throw fault(refusals.shift());
  };
  await writePrivateFolder(join(root, "folder"), files);
  expect([refusals, readdirSync(join(root, "folder"))]).toEqual([[], Object.keys(files)]);
});

test("a removal waits for another program, and takes a folder only when told to", async () => {
  const path = join(root, "folder");
  await writePrivateFolder(path, files);
  await expect(removeWhenFree(path)).rejects.toMatchObject({ code: "ERR_FS_EISDIR" });
  const refusals = ["EPERM", "EBUSY", "EACCES"];
  disk.before = () => {
    if (refusals.length > 0) throw fault(refusals.shift());
  };
  await removeWhenFree(path, { recursive: true });
  expect(readdirSync(root)).toEqual([]);
});

test("a clean-up that fails does not hide why the write failed", async () => {
  disk.before = (name) => {
    throw fault(name === "rm" ? "EIO" : "ENOSPC");
  };
  await expect(writePrivateFile(join(root, "file"), "")).rejects.toMatchObject({ code: "ENOSPC" });
  await expect(writePrivateFolder(join(root, "folder"), files)).rejects.toMatchObject({ code: "ENOSPC" });
});

test("a synchronous change waits only while the file is in use", () => {
  const refusals = ["EPERM", "EBUSY", "ENOSPC", "EPERM"];
  const change = () => {
    throw fault(refusals.shift());
  };
  expect(() => whenFreeSync(change)).toThrow("ENOSPC");
  expect(refusals).toEqual(["EPERM"]);
});

test("a folder replaces no earlier one, and writes nothing outside itself", async () => {
  await writePrivateFolder(join(root, "folder"), { first: "" });
  await expect(writePrivateFolder(join(root, "folder"), files)).rejects.toThrow();
  await expect(writePrivateFolder(join(root, "other"), { "../out": "" })).rejects.toThrow("plain file name");
  expect(readdirSync(root, { recursive: true })).toEqual(["folder", "folder/first"]);
});

test("a spill file is private, has the names it was given, and is made at the first write", () => {
  vi.stubEnv("TMPDIR", root);
  const file = new SpillFile("clavister-", "diagnostics.txt");
  expect(readdirSync(root)).toEqual([]);
  file.append("one ");
  file.append("two");
  expect(file.path).toMatch(/\/clavister-\w+\/diagnostics\.txt$/);
  expect([readFileSync(file.path, "utf8"), ...modes(dirname(file.path), file.path)]).toEqual(["one two", 0o700, 0o600]);
});

test("a spill file that has failed gives the code, and takes nothing more", () => {
  vi.stubEnv("TMPDIR", join(root, "missing"));
  const file = new SpillFile("clavister-", "diagnostics.txt");
  file.append("lost");
  vi.stubEnv("TMPDIR", root);
  file.append("later");
  expect([file.path, file.failure, readdirSync(root)]).toEqual([undefined, "ENOENT", []]);
});

test.skipIf(process.platform === "win32")(
  "a file is linked only to a private one, and is written otherwise",
  async () => {
    using directory = temporaryDirectory();
    const at = (...names) => join(directory.path, ...names);
    await writePrivateFile(at("private"), "old");
    await writePrivateFile(at("public"), "old");
    chmodSync(at("public"), 0o644);
    const names = ["private", "public", "gone"];
    const files = names.map((name) => [name, { linkTo: at(name), content: Buffer.from("new") }]);
    await writePrivateFolder(at("folder"), Object.fromEntries(files));
    expect(names.map((name) => readFileSync(at("folder", name), "utf8"))).toEqual(["old", "new", "new"]);
    expect(names.map((name) => statSync(at("folder", name)).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  },
);
