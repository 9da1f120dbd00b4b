import { once } from "node:events";
import { connect } from "node:net";
import { Duplex, duplexPair } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { startRelay, waitUntil } from "@pi-clavister/test-kit";
import ssh2 from "ssh2";
import { expect, test, vi } from "vitest";
import { connectSsh, readHostKeys, SshError } from "../src/index.ts";
import { failure, fingerprint, PASSWORD, recordShell, startMock, startTcp, withShell } from "./servers.ts";

const echo = withShell((channel) => channel.pipe(channel));

async function expectEcho(connection) {
  const record = await recordShell(connection);
  record.shell.write(Buffer.from("ping"));
  await waitUntil(() => record.text === "ping");
  return record;
}

/** A stream in memory that gives `preamble`, and then the server's bytes one at a time. */
function bytewise(server, preamble = "") {
  const far = new Duplex({
    read() {},
    write(chunk, _encoding, done) {
      setImmediate(() => {
        for (const byte of chunk) near.push(Buffer.of(byte));
        done();
      });
    },
  });
  const near = new Duplex({
    read() {},
    write(chunk, _encoding, done) {
      far.push(chunk);
      done();
    },
  });
  near.push(preamble);
  server.ssh.injectSocket(far);
  return near;
}

test("keys are read and a shell runs over a stream in memory, with no socket", async () => {
  await using server = await startMock({ onSession: echo, ident: "Appliance" });
  const openStream = vi.fn(() => bytewise(server, "Not SSH-2.0-yet\r\n".repeat(300)));
  const options = { ...server.options, openStream };
  expect(await readHostKeys(options)).toEqual([{ type: "ecdsa-sha2-nistp256", fingerprint }]);
  const connection = await connectSsh(options);
  expect(connection.serverVersion).toBe("SSH-2.0-Appliance");
  const record = await expectEcho(connection);
  expect(server.sockets.size).toBe(0);
  connection.close();
  expect(await record.closed).toBeUndefined();
  expect(openStream.mock.results.map(({ value }) => value.destroyed)).toEqual([true, true]);
  expect(openStream).toHaveBeenCalledWith({ host: options.host, port: options.port, signal: expect.any(AbortSignal) });
});

test("the offered algorithms are read however the bytes are split", async () => {
  await using server = await startMock({ algorithms: { cipher: ["aes128-cbc", "3des-cbc"] } });
  await expect(readHostKeys({ ...server.options, openStream: () => bytewise(server) })).rejects.toMatchObject({
    code: "no-common-algorithm",
    offered: ["aes128-cbc", "3des-cbc"],
  });
});

test.each([1, 2, 3, 7, 20])("a greeting and an identification line are read in pieces of %i bytes", async (size) => {
  await using server = await startMock({ greeting: "Authorised use only\r\nSecond line", ident: "Appliance" });
  await using splitter = await startTcp(async (client) => {
    const upstream = client.pipe(connect(server.options).on("error", () => {}));
    for await (const chunk of upstream.iterator({ destroyOnReturn: false })) {
      for (let at = 0; at < chunk.length; at += size) {
        client.write(chunk.subarray(at, at + size));
        await sleep(1);
      }
      if (chunk.includes("SSH-2.0-")) break;
    }
    upstream.pipe(client);
  });
  const connection = await connectSsh(splitter.options);
  connection.close();
  expect(connection.serverVersion).toBe("SSH-2.0-Appliance");
});

test("a line that never ends is refused before the deadline", async () => {
  await using server = await startTcp((socket) => socket.resume().write("x".repeat(9000)));
  await failure(connectSsh(server.options), "not-ssh");
});

test("a wrong pin sends no credential over a given stream", async () => {
  await using server = await startMock();
  const options = { ...server.options, hostKeySha256: [], openStream: () => bytewise(server) };
  await failure(connectSsh(options), "host-key-mismatch");
  expect(server.attempts).toEqual([]);
});

test("a shell runs through another SSH connection, and closes although that one has frozen", async () => {
  await using server = await startMock({ onSession: echo });
  await using hop = await startMock({
    onClient: (client) =>
      client.on("tcpip", (accept) => {
        const channel = accept();
        channel.pipe(connect(server.options).on("error", () => {})).pipe(channel);
      }),
  });
  await using relay = await startRelay(hop.options.port);
  const outer = new ssh2.Client().on("error", () => {});
  await once(outer.connect({ host: "127.0.0.1", port: relay.port, username: "admin", password: PASSWORD }), "ready");
  const openStream = ({ host, port }) =>
    new Promise((resolve) => outer.forwardOut("", 0, host, port, (_error, channel) => resolve(channel)));

  const connection = await connectSsh({ ...server.options, openStream });
  const record = await expectEcho(connection);
  relay.freeze();
  const pending = recordShell(connection);
  connection.close();
  await failure(pending, "cancelled");
  expect(await record.closed).toBeUndefined();
  outer.destroy();
});

test("a stream that cannot be opened fails the call with its reason", async () => {
  await using server = await startMock();
  const over = (openStream) => connectSsh({ ...server.options, openStream });
  const throwing = (error) => () => {
    throw error;
  };
  expect(await failure(over(throwing(new Error("no \x1b[1mtunnel"))), "unreachable")).toContain("(no tunnel)");
  expect(await failure(over(throwing(new SshError("login-refused", "The hop."))), "login-refused")).toBe("The hop.");
  await failure(
    over(() => duplexPair()[0].destroy()),
    "unreachable",
  );
  await server[Symbol.asyncDispose]();
  await failure(
    over(async ({ host, port }) => connect({ host, port })),
    "refused",
  );
});

test("a stream that opens after the deadline is told so, and destroyed", async () => {
  const [late] = duplexPair();
  const openStream = ({ signal }) => once(signal, "abort").then(() => late);
  await failure(readHostKeys({ host: "127.0.0.1", port: 1, timeoutMs: 1, openStream }), "connect-timeout");
  await waitUntil(() => late.destroyed);
});
