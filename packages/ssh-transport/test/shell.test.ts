import { startRelay, waitUntil } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { connectSsh } from "../src/index.ts";
import { disconnect, failure, recordShell, startMock, withShell } from "./servers.ts";

const echo = withShell((channel) => channel.pipe(channel));

test.each([
  ["closes the channel", (channel) => channel.close(), undefined],
  ["only ends its output", (channel) => channel.eof(), undefined],
  ["drops the link", (_channel, client) => client._sock.end(), "link-lost"],
  ["disconnects", (_channel, client) => disconnect(client, 11, "Bye"), "link-lost"],
])("a server that prints and at once %s is heard to the end", async (_name, end, code) => {
  await using server = await startMock({
    onSession: withShell((channel, client) => {
      channel.write("Too many sessions\r\n");
      end(channel, client);
    }),
  });
  const connection = await connectSsh(server.options);
  const record = await recordShell(connection);
  expect(record.text).toBe("");
  expect((await record.closed)?.code).toBe(code);
  record.shell.write(Buffer.from("harmless"));
  connection.close();
  await waitUntil(() => server.sockets.size === 0);
  expect(record.text).toBe("Too many sessions\r\n");
  expect(record.closes).toHaveLength(1);
});

test("standard error is part of the terminal's output", async () => {
  await using server = await startMock({
    onSession: withShell((channel) => channel.stderr.write("oops", () => channel.close())),
  });
  const record = await recordShell(await connectSsh(server.options));
  await record.closed;
  expect(record.text).toBe("oops");
});

test("a write and its answer cost one round trip", async () => {
  await using server = await startMock({ onSession: echo });
  await using relay = await startRelay(server.options.port);
  const record = await recordShell(await connectSsh({ ...server.options, port: relay.port }));
  relay.roundTrips = 0;
  record.shell.write(new TextEncoder().encode("ping"));
  await waitUntil(() => record.text === "ping");
  expect(relay.roundTrips).toBe(1);
});

test("closing reports no error, also when the server answers with a reset", async () => {
  await using server = await startMock({ onSession: echo });
  const connection = await connectSsh(server.options);
  const record = await recordShell(connection);
  connection.close();
  for (const socket of server.sockets) socket.resetAndDestroy();
  record.shell.write(Buffer.from("harmless"));
  expect(await record.closed).toBeUndefined();
});

test.each([
  ["session", undefined],
  ["terminal", (session) => session.on("pty", (_accept, reject) => reject())],
  ["shell", (session) => session.on("pty", (accept) => accept())],
])("a refused %s fails at once", async (_name, onSession) => {
  await using server = await startMock({ onSession, banner: "5 of 5 sessions in use" });
  const message = await failure(recordShell(await connectSsh(server.options)), "shell-refused");
  expect(message).toContain('"5 of 5 sessions in use"');
});

test.each([
  ["refuses the request", (_client, reject) => reject(), "shell-refused"],
  ["closes the channel", (client) => client._protocol.channelClose(0), "shell-refused"],
  ["drops the link", (client) => client._sock.end(), "link-lost"],
])("a shell fails at once if the server prints and then %s", async (_name, end, code) => {
  for (const step of ["pty", "shell"]) {
    await using server = await startMock({
      onSession: (session, client) => {
        if (step === "shell") session.on("pty", (accept) => accept());
        session.on(step, (_accept, reject) => {
          client._protocol.channelData(0, Buffer.from("Too many\r\n"));
          client._protocol.channelExtData(0, Buffer.from("sessions"), 1);
          end(client, reject);
        });
      },
    });
    await failure(recordShell(await connectSsh(server.options)), code);
  }
});

test("a disconnect that arrives with the login's success is quoted, also if the server stays connected", async () => {
  await using server = await startMock({
    authenticate: (request, client) => {
      client._sock.allowHalfOpen = true;
      client._sock.cork();
      request.accept();
      disconnect(client, 11, "No free slot");
      client._sock.uncork();
    },
  });
  expect(await failure(recordShell(await connectSsh(server.options)), "link-lost")).toContain('"No free slot"');
});

test("a disconnect while the shell opens is quoted", async () => {
  await using server = await startMock({
    onSession: (session, client) => session.on("pty", () => disconnect(client, 11, "No free slot")),
  });
  expect(await failure(recordShell(await connectSsh(server.options)), "link-lost")).toContain('"No free slot"');
});

test("a shell that opens after its cancellation is closed again", async () => {
  const cancel = new AbortController();
  let closed = false;
  await using server = await startMock({
    onSession: withShell((channel) => {
      cancel.abort();
      channel.resume().on("close", () => {
        closed = true;
      });
    }),
  });
  await failure(recordShell(await connectSsh(server.options), { signal: cancel.signal }), "cancelled");
  await waitUntil(() => closed);
});
