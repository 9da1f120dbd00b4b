import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createAccount, lacks, lacksRoot, startSshHost } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { planTransfer } from "../src/index.ts";
import { createClient } from "./client.ts";

/** The server of OpenSSH before 9.0 cannot copy, and one that is not OpenSSH may be unable to replace by renaming. */
const SERVERS = {
  current: "Subsystem sftp internal-sftp",
  "without a shell": "ForceCommand internal-sftp",
  "without copy-data": "Subsystem sftp internal-sftp -P copy-data",
  "without posix-rename": "Subsystem sftp internal-sftp -P posix-rename",
};

const WITHOUT_CP =
  'case $SSH_ORIGINAL_COMMAND in internal-sftp*) exec /usr/lib/openssh/sftp-server; esac; PATH=/none; eval "$SSH_ORIGINAL_COMMAND"';

/** An unprivileged account with a directory of its own on the host, and a local one. */
async function setUp(serverLine = SERVERS.current) {
  const account = createAccount();
  const server = await startSshHost([serverLine]);
  const client = await createClient(server, { config: [`User ${account.name}`] });
  const [local, remote] = [join(client.path, "local"), join(server.home, "remote")];
  const own = (...paths) => execFileSync("chown", ["-R", `${account.name}:users`, ...paths]);
  for (const path of [local, remote]) mkdirSync(path);
  own(remote);
  return {
    ...{ client, local, remote, own },
    async upload(source, destination, more = {}) {
      const transfer = await planTransfer({ direction: "upload", source, destination, recursive: true }, local);
      return client.ssh.copy(await client.ssh.resolve("box"), { ...client.call, transfer, onProgress() {}, ...more });
    },
    async [Symbol.asyncDispose]() {
      await client[Symbol.asyncDispose]();
      await server[Symbol.asyncDispose]();
      account[Symbol.dispose]();
    },
  };
}

const text = (...path) => readFileSync(join(...path), "utf8");
const modeOf = (...path) => (statSync(join(...path)).mode & 0o7777).toString(8);

/** Each makes the remote file one of its kind. All but the first rule out a rename. */
const KINDS = {
  "an ordinary file": ({ own }, file) => own(file),
  "a file with a second name": ({ own }, file) => {
    own(file);
    linkSync(file, `${file}-too`);
  },
  "someone else's file": (_, file) => chmodSync(file, 0o666),
  "a file in a read-only directory": ({ own, remote }, file) => {
    own(file);
    chmodSync(remote, 0o555);
  },
};

describe.skipIf(lacks("sshd", "ssh") || lacksRoot())("uploads", () => {
  const cases = Object.keys(SERVERS).flatMap((server) => Object.keys(KINDS).map((kind) => [kind, server]));

  test.for(cases)("%s is replaced whole or not at all (server: %s)", async ([kind, server]) => {
    await using host = await setUp(SERVERS[server]);
    const { local, remote, upload } = host;
    const file = join(remote, "it's a $file\n");
    writeFileSync(file, "old content", { mode: 0o640 });
    KINDS[kind](host, file);
    const identity = () => {
      const { uid, gid, mode, nlink } = statSync(file);
      return { uid, gid, mode, nlink, names: readdirSync(remote) };
    };
    const before = identity();

    writeFileSync(join(local, "big"), "");
    truncateSync(join(local, "big"), 4e9);
    const abort = new AbortController();
    await expect(upload("big", file, { signal: abort.signal, onProgress: () => abort.abort() })).rejects.toThrow(
      /^Cancelled. No file on the host was changed.$/,
    );
    expect([text(file), identity()]).toEqual(["old content", before]);

    for (const content of ["new", "", "longer than the old content"]) {
      writeFileSync(join(local, "new"), content);
      await upload("new", file);
      expect([text(file), identity()]).toEqual([content, before]);
    }
  });

  test.skipIf(lacks("setfacl", "getfattr")).for([
    ["with a shell", SERVERS.current, true],
    ["without a shell", SERVERS["without a shell"], false],
    ["without GNU cp", `${SERVERS.current}\nForceCommand ${WITHOUT_CP}`, false],
    ["with one session at a time", `${SERVERS.current}\nMaxSessions 1`, false],
  ])("ACLs and extended attributes stay as they were (server %s)", async ([, serverLines, isRenamed]) => {
    await using host = await setUp(serverLines);
    const { local, remote, upload } = host;
    const names = [" it's shared\\n\n", "plain"];
    const [shared, plain] = names.map((name) => join(remote, name));
    for (const name of names) {
      writeFileSync(join(remote, name), "old", { mode: 0o600 });
      writeFileSync(join(local, name), "new");
    }
    host.own(remote);
    chmodSync(plain, 0o640);
    execFileSync("setfacl", ["-m", "u:nobody:rw", shared]);
    execFileSync("setfattr", ["-n", "user.origin", "-v", "here", shared]);
    execFileSync("setfacl", ["-dm", "u:daemon:rw", remote]);
    const attributes = () =>
      execFileSync("getfattr", ["--absolute-names", "-dm-", shared, plain], { encoding: "utf8" });
    const [before, inode] = [attributes(), statSync(shared).ino];
    await upload(".", remote);
    expect([text(shared), text(plain), attributes()]).toEqual(["new", "new", before]);
    expect([modeOf(shared), modeOf(plain), statSync(shared).ino !== inode]).toEqual(["660", "640", isRenamed]);
  });

  test("a running program is replaced", async () => {
    await using host = await setUp();
    const program = join(host.remote, "sleep");
    copyFileSync("/bin/sleep", program);
    host.own(host.remote);
    const child = spawn(program, ["60"]);
    await once(child, "spawn");
    writeFileSync(join(host.local, "new"), "new");
    await host.upload("new", program).finally(() => child.kill());
    expect([text(program), modeOf(program), readdirSync(host.remote)]).toEqual(["new", "755", ["sleep"]]);
  });

  test("a running program is left alone where its ACL cannot be copied", async () => {
    await using host = await setUp(SERVERS["without a shell"]);
    const program = join(host.remote, "sleep");
    copyFileSync("/bin/sleep", program);
    host.own(host.remote);
    const child = spawn(program, ["60"]);
    await once(child, "spawn");
    writeFileSync(join(host.local, "new"), "new");
    await expect(host.upload("new", program).finally(() => child.kill())).rejects.toThrow("running program, stop it");
    expect([readFileSync(program).equals(readFileSync("/bin/sleep")), readdirSync(host.remote)]).toEqual([
      true,
      ["sleep"],
    ]);
  });

  test("a file is not replaced on a server that can keep its ACL in no way", async () => {
    await using host = await setUp("ForceCommand internal-sftp -P copy-data");
    writeFileSync(join(host.local, "file"), "new");
    writeFileSync(join(host.remote, "file"), "old");
    host.own(host.remote);
    await expect(host.upload("file", host.remote)).rejects.toThrow("Upload it under another name");
    await host.upload("file", join(host.remote, "other"));
    expect(readdirSync(host.remote).map((name) => text(host.remote, name))).toEqual(["old", "new"]);
  });

  test("a lost link leaves the old file, and names the partial one", async () => {
    await using host = await setUp();
    const { local, remote, upload, client } = host;
    writeFileSync(join(remote, "file"), "old");
    host.own(remote);
    writeFileSync(join(local, "file"), "");
    truncateSync(join(local, "file"), 4e9);
    const { message } = await upload("file", remote, { onProgress: () => client.relay.drop() }).catch((error) => error);
    const [partial] = readdirSync(remote);
    expect(message).toContain(
      `No file on the host was changed. These may be left there, and can be removed: ${remote}/${partial}`,
    );
    expect([text(remote, "file"), modeOf(remote, partial)]).toEqual(["old", "600"]);
  });

  test("links are followed, also to a file that does not exist yet", async () => {
    await using host = await setUp();
    const { local, remote, upload } = host;
    mkdirSync(join(remote, "real/deep"), { recursive: true });
    writeFileSync(join(remote, "real/file"), "old");
    symlinkSync("real/deep", join(remote, "short"));
    for (const name of ["file", "missing"]) symlinkSync(`../${name}`, join(remote, "short", name));
    symlinkSync("loop", join(remote, "loop"));
    host.own(remote);
    for (const name of ["file", "missing"]) {
      writeFileSync(join(local, name), "new");
      await upload(name, join(remote, "short"));
      expect([text(remote, "real", name), lstatSync(join(remote, "short", name)).isSymbolicLink()]).toEqual([
        "new",
        true,
      ]);
    }
    await expect(upload("file", join(remote, "loop"))).rejects.toThrow("No file on the host was changed");
  });

  test.for(["tree", "tree/."])("directories that exist keep their modes (source: %s)", async (source) => {
    await using host = await setUp();
    const { local, remote, upload } = host;
    for (const side of [local, remote]) mkdirSync(join(side, "tree/shared"), { recursive: true });
    mkdirSync(join(local, "tree/added"), { mode: 0o750 });
    const names = Array.from({ length: 30 }, (_, index) => `file${index}`);
    for (const name of names) writeFileSync(join(local, "tree/shared", name), name, { mode: 0o700 });
    host.own(remote);
    chmodSync(join(remote, "tree"), 0o700);
    chmodSync(join(remote, "tree/shared"), 0o2775);
    await upload(source, source === "tree" ? remote : join(remote, "tree"));
    const modes = ["", "shared", "added", "shared/file0"].map((path) => modeOf(remote, "tree", path));
    expect(modes).toEqual(["700", "2775", "750", "700"]);
    expect(names.map((name) => text(remote, "tree/shared", name))).toEqual(names);
  });

  test("what cannot be replaced is refused with its name, and nothing is left behind", async () => {
    await using host = await setUp("ForceCommand internal-sftp -P copy-data");
    const { local, remote, upload } = host;
    writeFileSync(join(local, "new"), "new");
    writeFileSync(join(remote, "read-only"), "old", { mode: 0o444 });
    writeFileSync(join(remote, "linked"), "old");
    linkSync(join(remote, "linked"), join(remote, "linked-too"));
    execFileSync("mkfifo", [join(remote, "pipe")]);
    host.own(remote);
    for (const [name, reason] of [
      ["read-only", "Permission denied"],
      ["linked", "Its owner or links can be kept only with a shell"],
      ["pipe", "Something other than a file"],
      ["missing/", "There is no such directory"],
      ["missing/file", "No such file"],
    ]) {
      await expect(upload("new", `${remote}/${name}`)).rejects.toThrow(
        `No file on the host was changed.\n${remote}/${name}: ${reason}`,
      );
    }
    await expect(upload(local, join(remote, "linked"))).rejects.toThrow("in the way of a directory");
    expect(readdirSync(remote)).toEqual(["linked", "linked-too", "pipe", "read-only"]);
    expect([text(remote, "read-only"), text(remote, "linked")]).toEqual(["old", "old"]);
  });

  test("a host that does not answer in SFTP is named as such", async () => {
    await using host = await setUp("ForceCommand echo Welcome to this host; cat");
    writeFileSync(join(host.local, "new"), "new");
    await expect(host.upload("new", host.remote)).rejects.toThrow("did not answer in SFTP");
  });
});
