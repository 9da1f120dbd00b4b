import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lacks, type SshHost, startSshHost, temporaryDirectory } from "@pi-clavister/test-kit";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { planTransfer } from "../src/index.ts";
import { type Client, createClient } from "./client.ts";

describe.skipIf(lacks("sshd", "scp"))("transfers", () => {
  let server: SshHost;
  let shared: Client;
  let local: string;
  let remote: string;
  beforeAll(async () => {
    server = await startSshHost(["MaxSessions 1"]);
    shared = await createClient(server);
    return async () => {
      await shared[Symbol.asyncDispose]();
      await server[Symbol.asyncDispose]();
    };
  });
  beforeEach(() => {
    const directory = temporaryDirectory();
    [local, remote] = ["local", "remote"].map((name) => join(directory.path, name));
    for (const path of [local, remote]) mkdirSync(path);
    return directory[Symbol.dispose];
  });

  async function copy(direction, source, destination, { client = shared, recursive, ...more } = {}) {
    const transfer = await planTransfer({ direction, source, destination, recursive }, local);
    return client.ssh.copy(await client.ssh.resolve("box"), { ...client.call, transfer, onProgress() {}, ...more });
  }
  const text = (...path) => readFileSync(join(...path), "utf8");

  test.each([
    "a b",
    "-r",
    "host:x",
    `it's "q"`,
    "$(echo x);`y`",
    "st*r?",
    "[a]{b,c}",
    "back\\slash",
    "å😀",
    "line\nbreak",
  ])("the name %j goes up and comes down as it is", async (name) => {
    for (const decoy of ["stars", "a"]) writeFileSync(join(remote, decoy), "decoy");
    writeFileSync(join(local, name), "content");
    await copy("upload", name, join(remote, name));
    expect(readdirSync(remote).sort()).toEqual([name, "stars", "a"].sort());
    mkdirSync(join(local, "back"));
    await copy("download", join(remote, name), "back");
    expect(readdirSync(join(local, "back"))).toEqual([name]);
    expect(text(local, "back", name)).toBe("content");
  });

  test.each([true, false])("binary content is kept, with progress both ways (multiplex: %s)", async (multiplex) => {
    await using client = await createClient(server, { multiplex });
    // Its session must not keep the transfer from the server's only one.
    await client.run("true");
    const content = randomBytes(3_000_000);
    writeFileSync(join(local, "up"), content);
    for (const [direction, source, destination] of [
      ["upload", "up", remote],
      ["download", join(remote, "up"), "down"],
    ]) {
      const progress = [];
      expect(await copy(direction, source, destination, { client, onProgress: (bytes) => progress.push(bytes) })).toBe(
        3_000_000,
      );
      expect(progress.at(-1)).toBe(3_000_000);
    }
    expect(readFileSync(join(local, "down")).equals(content)).toBe(true);
  });

  test("a directory is merged, and a replaced file keeps its permissions", async () => {
    mkdirSync(join(local, "tree/sub"), { recursive: true });
    writeFileSync(join(local, "tree/sub/file"), "old", { mode: 0o600 });
    await copy("upload", "tree", join(remote, "copy"), { recursive: true });
    writeFileSync(join(remote, "copy/sub/added"), "added");
    await shared.run(`cd ${remote}; echo new >copy/sub/file; chmod 644 copy/sub/file; mv copy tree`);
    writeFileSync(join(local, "tree/sub/mine"), "mine");
    await copy("download", join(remote, "tree/"), ".", { recursive: true });
    expect(readdirSync(join(local, "tree"), { recursive: true }).sort()).toEqual([
      "sub",
      "sub/added",
      "sub/file",
      "sub/mine",
    ]);
    expect([text(local, "tree/sub/file"), statSync(join(local, "tree/sub/file")).mode & 0o777]).toEqual([
      "new\n",
      0o600,
    ]);
  });

  test.each(["upload", "download"])("a directory's %s reports what it skips", async (direction) => {
    const [from, to] = direction === "upload" ? [local, remote] : [remote, local];
    writeFileSync(join(from, "file"), "content");
    execFileSync("mkfifo", [join(from, "pipe")]);
    await copy(direction, from, join(to, "copy"), { recursive: true });
    expect(readdirSync(join(to, "copy"))).toEqual(["file"]);
    expect(shared.notices.pop()).toMatch(/not copied: 1 in all.*pipe/);
  });

  test("a clash between a file and a directory is found before anything is replaced", async () => {
    for (const name of ["a", "z"]) {
      writeFileSync(join(local, name), "old");
      writeFileSync(join(remote, name), "new");
    }
    writeFileSync(join(local, "m"), "old");
    mkdirSync(join(remote, "m"));
    await expect(copy("download", `${remote}/.`, ".", { recursive: true })).rejects.toThrow(
      /unchanged.*m is in the way/s,
    );
    expect(readdirSync(local).map((name) => text(local, name))).toEqual(["old", "old", "old"]);
  });

  test("a read-only directory is downloaded, and becomes writable for its owner", async () => {
    mkdirSync(join(remote, "shut"), { mode: 0o500 });
    await copy("download", join(remote, "shut"), ".", { recursive: true });
    expect([readdirSync(local), statSync(join(local, "shut")).mode & 0o777]).toEqual([["shut"], 0o700]);
  });

  test.each(["abort", "lost link"])("a download ended by %s leaves the old file and nothing else", async (cause) => {
    await using client = await createClient(server);
    writeFileSync(join(remote, "big"), "");
    truncateSync(join(remote, "big"), 4e9);
    writeFileSync(join(local, "precious"), "old");
    const abort = new AbortController();
    const onProgress = () => (cause === "abort" ? abort.abort() : client.relay.drop());
    const download = copy("download", join(remote, "big"), "precious", { client, signal: abort.signal, onProgress });
    await expect(download).rejects.toThrow(`${join(local, "precious")} is unchanged.`);
    expect([readdirSync(local), text(local, "precious")]).toEqual([["precious"], "old"]);
  });

  test("a failure gives scp's reason without its debug log", async () => {
    const error = await copy("download", join(remote, "missing"), "file").catch((error) => error);
    expect(error.message.split("\n")).toEqual([
      `The transfer failed. ${join(local, "file")} is unchanged.`,
      expect.stringMatching(/missing: No such file/),
    ]);
    await expect(copy("download", remote, "file")).rejects.toThrow("not a regular file");
    expect(readdirSync(local)).toEqual([]);
  });

  test("the plan names what is really read or written", async () => {
    writeFileSync(join(remote, "secret"), "12345");
    symlinkSync(join(remote, "secret"), join(local, "link"));
    const plan = (direction, source, destination) =>
      planTransfer({ direction, source, destination, recursive: true }, local);
    expect(await plan("upload", "link", "~/x")).toMatchObject({
      realLocalPath: join(remote, "secret"),
      remotePath: "./x",
      totalBytes: 5,
    });
    expect((await plan("download", "x", "link")).localPath).toBe(join(remote, "secret"));
    expect((await plan("download", "/etc/..", ".")).localPath).toBe(local);
    await expect(plan("upload", local, "x")).rejects.toThrow("link that leads out");
    mkdirSync(join(remote, "sub"));
    symlinkSync("sub", join(remote, "current"));
    await expect(plan("upload", remote, "x")).rejects.toThrow("link to something other than a file");
    await expect(plan("upload", "missing", "x")).rejects.toThrow("no local file");
    await expect(plan("download", "x", "missing/")).rejects.toThrow("no local directory");
    await expect(plan("download", "x", "%USERPROFILE%")).rejects.toThrow("Write ~");
    await expect(plan("download", "x", "/dev/null")).rejects.toThrow("neither a file nor a directory");
    await expect(copy("upload", remote, "x")).rejects.toThrow("Set recursive");
  });
});
