import { lacks, startRelay, startSshd, waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { connectThrough, readHostKeysThrough } from "../src/index.ts";
import { failure, fingerprint, recordShell, sshdOptions, startMock, startTcp, withShell } from "./servers.ts";

const echo = { onSession: withShell((channel) => channel.pipe(channel)) };
const count = (sshd, pattern) => sshd.log().match(pattern)?.length ?? 0;
const ENDED = /Disconnected from user|Connection closed by|Connection reset by|Read error from/g;

describe.skipIf(lacks("sshd", "ssh-keygen"))("bastions", () => {
  test("a key scan and a shell go through two hops, which then close", async () => {
    await using near = await startSshd();
    await using far = await startSshd();
    await using server = await startMock(echo);
    const hops = [near, far].map(sshdOptions);
    expect(await readHostKeysThrough(hops, server.options)).toMatchObject([{ fingerprint }]);
    expect(server.attempts).toEqual([]);

    const connection = await connectThrough(hops, server.options);
    const record = await recordShell(connection);
    const moreThanAWindow = "ping".repeat(1_000_000);
    record.shell.write(Buffer.from(moreThanAWindow));
    await waitUntil(() => record.text === moreThanAWindow);
    connection.close();
    expect(await record.closed).toBeUndefined();
    await waitUntil(() => server.sockets.size === 0 && count(near, ENDED) >= 2 && count(far, ENDED) >= 2);
    expect([near, far].map((sshd) => count(sshd, /Accepted publickey/g))).toEqual([2, 2]);
  });

  test("a hop with another key gets no credential, and is named", async () => {
    await using near = await startSshd();
    await using far = await startMock();
    await using server = await startMock();
    const hops = [sshdOptions(near), { ...far.options, hostKeySha256: near.fingerprints }];
    const message = await failure(connectThrough(hops, server.options), "host-key-mismatch");
    expect(message).toMatch(`Bastion 2 of 2 (admin@127.0.0.1:${far.options.port}) failed`);
    expect(far.attempts).toEqual([]);
    await waitUntil(() => count(near, ENDED) > 0);
  });

  test("a hop that will not or cannot forward is named, and not the one behind it", async () => {
    await using closed = await startSshd({ config: ["AllowTcpForwarding no"] });
    await using open = await startSshd();
    const gone = await startMock();
    await gone[Symbol.asyncDispose]();
    expect(await failure(connectThrough([closed, open].map(sshdOptions), gone.options), "unreachable")).toMatch(
      /^Bastion 1 of 2 \S+ does not forward to .*AllowTcpForwarding/,
    );
    expect(await failure(connectThrough([sshdOptions(open)], gone.options), "refused")).toMatch(
      new RegExp(`^Bastion \\S+ cannot reach 127.0.0.1:${gone.options.port}`),
    );
  });

  test("the server's own failures are not blamed on a hop", async () => {
    await using sshd = await startSshd();
    await using server = await startMock();
    await using silent = await startTcp((socket) => socket.resume());
    const hops = [sshdOptions(sshd)];
    const wrong = { ...server.options, credentials: { type: "password", password: "wrong" } };
    expect(await failure(connectThrough(hops, wrong), "login-refused")).not.toContain("Bastion");

    const stop = new AbortController();
    const waiting = connectThrough(hops, { ...silent.options, signal: stop.signal });
    await waitUntil(() => silent.sockets.size === 1);
    stop.abort();
    await failure(waiting, "cancelled");
    await waitUntil(() => silent.sockets.size === 0 && count(sshd, ENDED) >= 2);
  });

  test("a silent hop is named at the deadline", async () => {
    await using silent = await startTcp((socket) => socket.resume());
    const waiting = connectThrough([silent.options], { ...silent.options, timeoutMs: 50 });
    expect(await failure(waiting, "connect-timeout")).toMatch(/^Bastion .* within 50 ms/);
  });

  test("a hop that is lost in a session is named", async () => {
    await using near = await startSshd();
    await using far = await startSshd();
    await using server = await startMock(echo);
    const relay = await startRelay(near.port);
    const hops = [{ ...sshdOptions(near), port: relay.port }, sshdOptions(far)];
    const record = await recordShell(await connectThrough(hops, server.options));
    await relay[Symbol.asyncDispose]();
    expect(await record.closed).toMatchObject({ code: "link-lost", message: expect.stringMatching(/^Bastion 1 of 2/) });
  });
});
