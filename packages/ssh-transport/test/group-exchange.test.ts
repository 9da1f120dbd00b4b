import { getDiffieHellman } from "node:crypto";
import { lacks, startSshd, waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { connectSsh } from "../src/index.ts";
import { sshStrings } from "../src/ssh-strings.ts";
import { failure, recordShell, sshdOptions, startTcp } from "./servers.ts";

const GROUP_EXCHANGE = "diffie-hellman-group-exchange-sha256";

describe.skipIf(lacks("sshd"))("against sshd", () => {
  test("a server with nothing else is asked for a small group, in a rekey too", async () => {
    const config = [`KexAlgorithms ${GROUP_EXCHANGE}`, "Ciphers aes256-ctr", "RekeyLimit 16K", "LogLevel DEBUG3"];
    await using sshd = await startSshd({ hostKeyTypes: ["ecdsa"], config });
    const connection = await connectSsh(sshdOptions(sshd));
    expect(connection.algorithms.kex).toBe(GROUP_EXCHANGE);
    const record = await recordShell(connection);
    record.shell.write(Buffer.from("seq 5000; exit\n"));
    expect(await record.closed).toBeUndefined();
    connection.close();
    expect(record.text).toContain("4999\r\n5000");
    const sizes = () => [...sshd.log().matchAll(/bits set: \d+\/(\d+)/g)].map(([, bits]) => bits);
    // It logs the size twice in each exchange.
    await waitUntil(() => sizes().length >= 4);
    expect(new Set(sizes())).toEqual(new Set(["2048"]));
  });

  test("any other algorithm comes first", async () => {
    const config = [`KexAlgorithms ${GROUP_EXCHANGE},diffie-hellman-group16-sha512`];
    await using sshd = await startSshd({ hostKeyTypes: ["ecdsa"], config });
    const connection = await connectSsh(sshdOptions(sshd));
    connection.close();
    expect(connection.algorithms.kex).toBe("diffie-hellman-group16-sha512");
  });
});

function plainPacket(...parts) {
  const payload = Buffer.concat(parts);
  const padding = 16 - ((payload.length + 5) % 8);
  return sshStrings(Buffer.concat([Buffer.of(padding), payload, Buffer.alloc(padding)]));
}

test.each([
  ["modp2", 1024],
  ["modp18", 8192],
])("a server that ignores the request and sends %s is refused", async (group, bits) => {
  const bothWays = ["aes128-ctr", "hmac-sha2-256", "none", ""].flatMap((name) => [name, name]);
  const lists = sshStrings(GROUP_EXCHANGE, "ssh-ed25519", ...bothWays);
  const prime = Buffer.concat([Buffer.of(0), getDiffieHellman(group).getPrime()]);
  await using server = await startTcp((socket) => {
    socket.resume().write("SSH-2.0-Appliance\r\n");
    socket.write(plainPacket(Buffer.of(20), Buffer.alloc(16), lists, Buffer.alloc(5)));
    socket.write(plainPacket(Buffer.of(31), sshStrings(prime, Buffer.of(2))));
  });
  expect(await failure(connectSsh(server.options), "no-common-algorithm")).toContain(`group of ${bits} bits`);
});
