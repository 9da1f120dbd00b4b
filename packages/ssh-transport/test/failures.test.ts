import dns from "node:dns";
import { startRelay, waitUntil } from "@pi-clavister/test-kit";
import { afterEach, expect, test, vi } from "vitest";
import { connectSsh, readHostKeys } from "../src/index.ts";
import { disconnect, failure, recordShell, startMock, startTcp, timeoutMs, withShell } from "./servers.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Lets the deadline pass once the call has reached the point where it is stuck. */
async function timeOut(call, isStuck, code) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const message = failure(call(), code);
  while (!isStuck()) await new Promise(setImmediate);
  await new Promise(setImmediate);
  await new Promise(setImmediate);
  vi.advanceTimersByTime(timeoutMs);
  await message;
  expect(vi.getTimerCount()).toBe(0);
  vi.useRealTimers();
  return message;
}

const named = { host: "fw.invalid", port: 22, timeoutMs };

test("a name that does not resolve, resolves too slowly or is empty", async () => {
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((_name, _options, callback) => {
    setImmediate(callback, Object.assign(new Error(), { code: "ENOTFOUND" }));
  });
  expect(await failure(readHostKeys(named), "name-lookup")).toContain('"fw.invalid" (ENOTFOUND)');
  expect(await failure(readHostKeys({ ...named, host: "" }), "name-lookup")).toContain("empty");
  lookup.mockImplementation(() => {});
  expect(
    await timeOut(
      () => readHostKeys(named),
      () => true,
      "name-lookup",
    ),
  ).toContain("30000 ms");
});

test("a closed port, by address or by name", async () => {
  const server = await startTcp(() => {});
  await server[Symbol.asyncDispose]();
  expect(await failure(connectSsh(server.options), "refused")).toContain(`127.0.0.1:${server.options.port}`);
  await failure(connectSsh({ ...server.options, host: "localhost" }), "refused");
});

test("another protocol's answer is quoted, bounded and without controls", async () => {
  await using server = await startTcp((socket) =>
    socket.resume().end(`HTTP/1.1 400 \x1b[2JBad\r\n${"x".repeat(50_000)}`),
  );
  expect(await failure(connectSsh(server.options), "not-ssh")).toContain('"HTTP/1.1 400 Bad xxx');
});

test("another protocol that greets and waits is quoted at the deadline", async () => {
  await using server = await startTcp((socket) => socket.resume().write("220 mail ESMTP\r\n"));
  const greeted = () => [...server.sockets].some((socket) => socket.bytesRead > 0);
  expect(await timeOut(() => connectSsh(server.options), greeted, "not-ssh")).toContain("220 mail ESMTP");
});

test("SSH 1 is not taken for SSH 2", async () => {
  await using server = await startTcp((socket) => socket.resume().write("SSH-1.5-old\r\n"));
  expect(await failure(connectSsh(server.options), "not-ssh")).toContain("SSH-1.5-old");
});

test.each([
  ["resets before its greeting", (socket) => socket.resetAndDestroy()],
  ["closes before its greeting", (socket) => socket.resume().end()],
  ["closes after its greeting", (socket) => socket.resume().end("SSH-2.0-1\r\n")],
  ["sends rubbish after its greeting", (socket) => socket.resume().write(`SSH-2.0-1\r\n${"\xff".repeat(64)}`)],
])("a server that %s fails the call once", async (_name, behave) => {
  await using server = await startTcp(behave);
  await failure(connectSsh(server.options), "link-lost");
  await waitUntil(() => server.sockets.size === 0);
});

test.each([11, 12])("a disconnect with reason %i is quoted", async (reason) => {
  await using server = await startMock({
    authenticate: (_request, client) => disconnect(client, reason, "Too many\r\n\x1b[1msessions"),
  });
  expect(await failure(connectSsh(server.options), "link-lost")).toContain('"Too many sessions"');
});

test("a silent handshake meets the deadline and leaves no socket", async () => {
  await using server = await startTcp((socket) => socket.resume());
  const reached = () => [...server.sockets].some((socket) => socket.bytesRead > 0);
  expect(await timeOut(() => connectSsh(server.options), reached, "connect-timeout")).toContain("SSH handshake");
  await waitUntil(() => server.sockets.size === 0);
});

test("a silent login meets the deadline", async () => {
  const authenticate = vi.fn();
  await using server = await startMock({ authenticate });
  const reached = () => authenticate.mock.calls.length > 0;
  expect(await timeOut(() => connectSsh(server.options), reached, "connect-timeout")).toContain("SSH login");
  await waitUntil(() => server.sockets.size === 0);
});

test("a shell that never opens meets the deadline, and closing frees a frozen link", async () => {
  await using server = await startMock();
  await using relay = await startRelay(server.options.port);
  const connection = await connectSsh({ ...server.options, port: relay.port });
  relay.freeze();
  await timeOut(
    () => recordShell(connection),
    () => true,
    "connect-timeout",
  );
  const pending = recordShell(connection);
  connection.close();
  connection.close();
  await failure(pending, "cancelled");
  await failure(recordShell(connection), "cancelled");
  await waitUntil(() => relay.open === 0);
});

test("keepalives notice a frozen link", async () => {
  await using server = await startMock({ onSession: withShell(() => {}) });
  await using relay = await startRelay(server.options.port);
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const record = await recordShell(await connectSsh({ ...server.options, port: relay.port }));
  relay.freeze();
  vi.advanceTimersByTime(60_000);
  expect(await record.closed).toMatchObject({ code: "link-lost", message: expect.stringContaining("Keepalive") });
});

test("data counts as life on a device that answers no keepalive", async () => {
  let output;
  await using server = await startMock({
    onSession: withShell((channel, client) => {
      output = channel;
      client._protocol.requestFailure = () => {};
    }),
  });
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const record = await recordShell(await connectSsh(server.options));
  for (let sent = 1; sent <= 5; sent++) {
    output.write(".");
    while (record.text.length < sent && record.closes.length === 0) await new Promise(setImmediate);
    vi.advanceTimersByTime(45_000);
  }
  expect([record.text, record.closes]).toEqual([".....", []]);
  vi.advanceTimersByTime(15_000);
  expect(await record.closed).toMatchObject({ code: "link-lost" });
});

test("a signal cancels a login, and is ignored once it has succeeded", async () => {
  const cancel = new AbortController();
  const authenticate = vi.fn(() => cancel.abort());
  await using stuck = await startMock({ authenticate });
  await failure(connectSsh({ ...stuck.options, signal: cancel.signal }), "cancelled");
  await failure(connectSsh({ ...stuck.options, signal: cancel.signal }), "cancelled");
  await waitUntil(() => stuck.sockets.size === 0);
  expect(authenticate).toHaveBeenCalledOnce();

  const late = new AbortController();
  await using server = await startMock({ onSession: withShell((channel) => channel.pipe(channel)) });
  const connection = await connectSsh({ ...server.options, signal: late.signal });
  const record = await recordShell(connection, { signal: late.signal });
  late.abort();
  record.shell.write(Buffer.from("alive"));
  await waitUntil(() => record.text === "alive");
});
