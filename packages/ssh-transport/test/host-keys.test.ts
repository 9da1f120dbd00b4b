import { lacks, type Sshd, startRelay, startSshd, waitUntil } from "@pi-clavister/test-kit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectSsh, readHostKeys } from "../src/index.ts";
import { failure, fingerprint, recordShell, sshdOptions, startMock, withShell } from "./servers.ts";

const STRANGER = `SHA256:${"A".repeat(43)}`;

describe.skipIf(lacks("sshd"))("a server with three host keys", () => {
  let sshd: Sshd;
  beforeAll(async () => {
    sshd = await startSshd({ hostKeyTypes: ["ecdsa", "ed25519", "rsa"], config: ["RekeyLimit 16K"] });
  });
  afterAll(() => sshd[Symbol.asyncDispose]());

  test.each([
    ["ecdsa-sha2-nistp256", 0],
    ["ssh-ed25519", 1],
    ["ssh-rsa", 2],
  ])("is accepted by a pin on its %s key after %i other connections", async (type, index) => {
    await using relay = await startRelay(sshd.port);
    const pin = sshd.fingerprints[index];
    const connection = await connectSsh({ ...sshdOptions(sshd), port: relay.port, hostKeySha256: [STRANGER, pin] });
    connection.close();
    expect(connection.hostKey).toEqual({ type, fingerprint: pin });
    expect(connection.serverVersion).toMatch(/^SSH-2\.0-OpenSSH_/);
    expect(relay.accepted).toBe(index + 1);
    await waitUntil(() => relay.open === 0);
  });

  test("has every key named when none is pinned", async () => {
    const message = await failure(connectSsh({ ...sshdOptions(sshd), hostKeySha256: [STRANGER] }), "host-key-mismatch");
    const [ecdsa, ed25519, rsa] = sshd.fingerprints;
    expect(message).toContain(`ecdsa-sha2-nistp256 ${ecdsa}, ssh-ed25519 ${ed25519}, ssh-rsa ${rsa}`);
  });

  test("has its keys read with one connection each, ECDSA first", async () => {
    await using relay = await startRelay(sshd.port);
    const keys = await readHostKeys({ ...sshdOptions(sshd), port: relay.port });
    expect(keys.map((key) => key.fingerprint)).toEqual(sshd.fingerprints);
    expect(relay.accepted).toBe(3);
  });

  test("keeps a shell of the requested size through rekeys", async () => {
    const connection = await connectSsh(sshdOptions(sshd));
    const record = await recordShell(connection);
    record.shell.write(Buffer.from("stty size; seq 30000; exit\r"));
    expect(await record.closed).toBeUndefined();
    connection.close();
    expect(record.text).toContain("1000 511");
    expect(record.text).toContain(Array.from({ length: 30000 }, (_, index) => index + 1).join("\r\n"));
  });
});

test("no login is attempted on a wrong pin, with no pin, or to read keys", async () => {
  await using server = await startMock();
  await failure(connectSsh({ ...server.options, hostKeySha256: [STRANGER] }), "host-key-mismatch");
  await failure(connectSsh({ ...server.options, hostKeySha256: [] }), "host-key-mismatch");
  expect(await readHostKeys(server.options)).toEqual([{ type: "ecdsa-sha2-nistp256", fingerprint }]);
  await waitUntil(() => server.sockets.size === 0);
  expect(server.attempts).toEqual([]);
});

test.each([
  ["key exchange algorithm", { kex: ["diffie-hellman-group14-sha1", "diffie-hellman-group1-sha1"] }],
  ["key exchange algorithm", { kex: ["diffie-hellman-group18-sha512", "diffie-hellman-group-exchange-sha1"] }],
  ["cipher", { cipher: ["aes128-cbc", "3des-cbc"] }],
  ["MAC", { hmac: ["hmac-sha1", "hmac-sha1-etm@openssh.com", "hmac-md5"], cipher: ["aes128-ctr"] }],
])("a server whose every %s is legacy or slow is refused by name", async (kind, algorithms) => {
  await using server = await startMock({ algorithms });
  for (const call of [connectSsh, readHostKeys]) {
    const message = await failure(call(server.options), "no-common-algorithm");
    expect(message).toContain(`No ${kind} in common`);
    expect(message).toContain(`"${Object.values(algorithms)[0].join(", ")}"`);
    expect(message).toContain("Recommended");
    await expect(call(server.options)).rejects.toMatchObject({ offered: Object.values(algorithms)[0] });
  }
});

test.skipIf(lacks("sshd"))("a host key that signs only with SHA-1 is refused by name", async () => {
  await using sshd = await startSshd({ hostKeyTypes: ["rsa"], config: ["HostKeyAlgorithms ssh-rsa"] });
  expect(await failure(connectSsh(sshdOptions(sshd)), "no-common-algorithm")).toMatch(/host key.*"ssh-rsa"/);
});

test.each([
  "curve25519-sha256",
  "ecdh-sha2-nistp256",
  "ecdh-sha2-nistp384",
  "ecdh-sha2-nistp521",
  "diffie-hellman-group14-sha256",
  "diffie-hellman-group16-sha512",
])("%s works with a counter-mode cipher", async (kex) => {
  await using server = await startMock({
    algorithms: { kex: [kex], cipher: ["aes256-ctr"], hmac: ["hmac-sha2-256"] },
    onSession: withShell((channel) => channel.end("hello")),
  });
  const connection = await connectSsh(server.options);
  const record = await recordShell(connection);
  await record.closed;
  expect(record.text).toBe("hello");
  expect(connection.algorithms).toEqual({
    kex,
    hostKey: "ecdsa-sha2-nistp256",
    cipher: "aes256-ctr",
    mac: "hmac-sha2-256",
  });
});

test("AES-GCM is preferred", async () => {
  await using server = await startMock();
  expect((await connectSsh(server.options)).algorithms).toMatchObject({
    cipher: "aes128-gcm@openssh.com",
    mac: "implicit",
  });
});
