import { createHash, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import ssh2 from "ssh2";
import { expect } from "vitest";
import { SshError } from "../src/index.ts";

export const PASSWORD = "correct horse";
export const timeoutMs = 30_000;

const hostKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "sec1", format: "pem" });
const digest = createHash("sha256").update(ssh2.utils.parseKey(hostKey).getPublicSSH()).digest("base64");
export const fingerprint = `SHA256:${digest.replace("=", "")}`;

/** A TCP server on loopback, with options that connect to it. */
export async function startTcp(onSocket) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    onSocket(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    sockets,
    options: {
      host: "127.0.0.1",
      port: server.address().port,
      username: "admin",
      hostKeySha256: [fingerprint],
      credentials: { type: "password", password: PASSWORD },
      timeoutMs,
    },
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await server[Symbol.asyncDispose]();
    },
  };
}

function checkPassword(request) {
  if (request.password === PASSWORD) request.accept();
  else request.reject(["password", "keyboard-interactive"]);
}

/** An SSH server for behaviour that sshd cannot be made to show. `attempts` lists the methods tried. */
export async function startMock({ authenticate = checkPassword, onSession, onClient, ...config } = {}) {
  const attempts = [];
  const ssh = new ssh2.Server({ hostKeys: [hostKey], ...config }, (client) => {
    client.on("error", () => {});
    client.on("authentication", (request) => {
      attempts.push(request.method);
      authenticate(request, client);
    });
    if (onSession) client.on("session", (accept) => onSession(accept(), client));
    onClient?.(client);
  });
  return Object.assign(await startTcp((socket) => ssh.injectSocket(socket)), { attempts, ssh });
}

export function withShell(onShell) {
  return (session, client) => {
    session.on("pty", (accept) => accept());
    session.on("shell", (accept) => onShell(accept(), client));
  };
}

/** ssh2's server has no call for a disconnect with a text. */
export function disconnect(client, reason, text) {
  const { _packetRW: packets, _cipher: cipher } = client._protocol;
  const body = Buffer.from(text);
  const payload = Buffer.alloc(13 + body.length);
  payload[0] = 1;
  payload.writeUInt32BE(reason, 1);
  payload.writeUInt32BE(body.length, 5);
  body.copy(payload, 9);
  const packet = packets.write.alloc(payload.length, true);
  packet.set(payload, packets.write.allocStartKEX);
  cipher.encrypt(packets.write.finalize(packet, true));
}

export function sshdOptions(sshd) {
  return {
    host: "127.0.0.1",
    port: sshd.port,
    username: sshd.username,
    hostKeySha256: sshd.fingerprints,
    credentials: { type: "privateKey", key: readFileSync(sshd.clientKeyPath) },
    timeoutMs,
  };
}

/** Asserts that a call fails with this code and a printable message, and returns the message. */
export async function failure(promise, code) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(SshError);
  expect(error.code, error.message).toBe(code);
  expect(error.message).not.toMatch(/\p{C}/u);
  expect(error.message.length).toBeLessThan(1200);
  return error.message;
}

export async function recordShell(connection, options = {}) {
  const closed = Promise.withResolvers();
  const record = { text: "", closes: [], closed: closed.promise };
  record.shell = await connection.openShell({
    columns: 511,
    rows: 1000,
    timeoutMs,
    onData: (bytes) => {
      record.text += record.closes.length > 0 ? "<late>" : Buffer.from(bytes);
    },
    onClose: (error) => {
      record.closes.push(error);
      closed.resolve(error);
    },
    ...options,
  });
  return record;
}
