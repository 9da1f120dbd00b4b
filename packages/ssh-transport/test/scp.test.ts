import { randomBytes } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lacks, type Sshd, startSshd } from "@pi-clavister/test-kit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectSsh, type SshConnection } from "../src/index.ts";
import { failure, sshdOptions, startMock, timeoutMs } from "./servers.ts";

const limits = { maxBytes: 5_000_000, timeoutMs };

describe.skipIf(lacks("sshd", "scp"))("from sshd", () => {
  let sshd: Sshd;
  let connection: SshConnection;
  beforeAll(async () => {
    sshd = await startSshd({ hostKeyTypes: ["ecdsa"] });
    connection = await connectSsh(sshdOptions(sshd));
  });
  afterAll(async () => {
    connection.close();
    await sshd[Symbol.asyncDispose]();
  });

  test.each([0, 1, limits.maxBytes])("a file of %i bytes arrives whole", async (size) => {
    const path = join(sshd.directory, `säker-${size}.bak`);
    const content = randomBytes(size);
    writeFileSync(path, content);
    expect((await connection.download(path, limits)).equals(content)).toBe(true);
  });

  test.each([0, 1, limits.maxBytes])(
    "an upload of %i bytes is whole and private, and replaces a longer file",
    async (size) => {
      const path = join(sshd.directory, `upp-å-${size}.sgs`);
      const content = randomBytes(size);
      await connection.upload(path, randomBytes(size + 9), limits);
      await connection.upload(path, content, limits);
      expect(readFileSync(path).equals(content)).toBe(true);
      expect(statSync(path).mode & 0o777).toBe(0o600);
    },
  );

  test("an upload to a missing folder says why, and the connection still works", async () => {
    const upload = (path) => connection.upload(join(sshd.directory, path), Buffer.from("x"), limits);
    expect(await failure(upload("absent/a"), "transfer-failed")).toContain("No such file");
    await upload("a");
  });

  test("a missing file, a folder and a file over the limit each say why", async () => {
    const problem = (path, maxBytes = 10) =>
      failure(connection.download(path, { maxBytes, timeoutMs }), "transfer-failed");
    expect(await problem(join(sshd.directory, "absent"))).toContain("No such file");
    expect(await problem(sshd.directory)).toContain("not a regular file");
    expect(await problem(sshd.authorizedKeysPath)).toContain("over the limit of 10");
  });
});

/** A source that answers each acknowledgement with its next step: text to send, or something to do. */
async function startSource(...steps) {
  const commands = [];
  const onSession = (session, client) =>
    session.on("exec", (accept, _reject, { command }) => {
      commands.push(command);
      const channel = accept();
      channel.on("data", () => {
        for (const step of [steps.shift() ?? []].flat()) {
          if (typeof step === "string") channel.write(step);
          else step(channel, client);
        }
      });
    });
  const server = await startMock({ onSession });
  return Object.assign(server, { commands, connection: await connectSsh(server.options) });
}

const close = (channel) => channel.close();

test.each([
  ["one byte at a time", [[..."C0644 4 f\n"], [..."a\0\nb\0"]]],
  ["without waiting", [["C0644 4 f\na\0\nb\0", close]]],
])("a file sent %s arrives whole", async (_name, steps) => {
  await using source = await startSource(...steps);
  expect(String(await source.connection.download("script/a.sgs", limits))).toBe("a\0\nb");
  expect(source.commands).toEqual(["scp -f script/a.sgs"]);
});

test.each([
  ["stops early", ["C0644 9 f\n", ["abc", close]], "3 of 9 bytes"],
  ["never confirms the end", ["C0644 3 f\n", ["abc", close]], "3 of 3 bytes"],
  ["reports a read error after padding", ["C0644 3 f\n", "a\0\0\x01disk error\n"], "disk error"],
  ["offers a folder", ["D0755 0 d\n"], "D0755"],
  ["announces an absurd size", [`C0644 ${"9".repeat(30)} f\n`], "over the limit"],
  ["never ends its header", ["x".repeat(10_000)], "no file came"],
  ["complains on standard error", [[(channel) => channel.stderr.write("scp: not found"), close]], "scp: not found"],
])("a source that %s gives no file", async (_name, steps, expected) => {
  await using source = await startSource(...steps);
  expect(await failure(source.connection.download("f", limits), "transfer-failed")).toContain(expected);
});

test("a source that sends more than it announced is not quoted, since that is the file's content", async () => {
  await using source = await startSource("C0644 1 f\n", "xs3cret\n\0");
  expect(await failure(source.connection.download("f", limits), "transfer-failed")).not.toContain("s3cret");
});

test("a lost link, a cancellation and a stall each end a transfer", async () => {
  const cancel = new AbortController();
  const begin = ["C0644 9 f\n", "abc"];
  await using dropped = await startSource(begin[0], [begin[1], (_channel, client) => client._sock.end()]);
  await failure(dropped.connection.download("f", limits), "link-lost");
  await using cancelled = await startSource(begin[0], [begin[1], () => cancel.abort()]);
  await failure(cancelled.connection.download("f", { ...limits, signal: cancel.signal }), "cancelled");
  await using stalled = await startSource(...begin);
  expect(await failure(stalled.connection.download("f", { ...limits, timeoutMs: 50 }), "transfer-failed")).toContain(
    "50 ms",
  );
});

test("a server without SCP is told apart", async () => {
  await using server = await startMock({ onSession: () => {} });
  const connection = await connectSsh(server.options);
  expect(await failure(connection.download("f", limits), "transfer-failed")).toContain("refused SCP");
});

test("a path that could be an option or shell syntax is never sent", async () => {
  await using source = await startSource();
  for (const path of ["", "-r", "a b", "a;b", "$(a)", "`a`", "a\nb", "a\n", "*", "~", "'a'", "a|b", "a\\b"]) {
    await failure(source.connection.download(path, limits), "transfer-failed");
    await failure(source.connection.upload(path, Buffer.of(), limits), "transfer-failed");
  }
  expect(await failure(source.connection.upload("script/", Buffer.of(), limits), "transfer-failed")).toContain(
    "folder",
  );
  expect(source.commands).toEqual([]);
});

/** Uploads to a sink that takes one step at its start and one for each packet. */
async function uploadTo(steps, options = {}) {
  const onSession = (session, client) =>
    session.on("exec", (accept) => {
      const channel = accept();
      const next = () => {
        const step = steps.shift() ?? "";
        if (typeof step === "string") channel.write(step);
        else step(channel, client);
      };
      channel.on("data", next);
      next();
    });
  await using server = await startMock({ onSession });
  const connection = await connectSsh(server.options);
  await connection.upload("f", Buffer.from("abc"), { timeoutMs, ...options });
}

test.each([
  ["refuses at once", ["\x01scp: Permission denied\n"], "Permission denied"],
  ["refuses the content", ["\0", "\0", "\x02disk full\n"], "disk full"],
  ["never confirms the content", ["\0", "\0", close], "did not confirm"],
  ["is a CLI with no SCP", ["Unknown command\r\n"], "Unknown command"],
])("an upload to a sink that %s fails", async (_name, steps, expected) => {
  expect(await failure(uploadTo(steps), "transfer-failed")).toContain(expected);
});

test("a lost link, a cancellation and a stall each end an upload", async () => {
  const cancel = new AbortController();
  await failure(uploadTo(["\0", (_channel, client) => client._sock.end()]), "link-lost");
  await failure(uploadTo(["\0", () => cancel.abort()], { signal: cancel.signal }), "cancelled");
  expect(await failure(uploadTo(["\0", "\0"], { timeoutMs: 50 }), "transfer-failed")).toContain("50 ms");
});
