import { execFileSync, spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fingerprintOf, generateKey, lacks, type Sshd, startSshd, waitUntil } from "@pi-clavister/test-kit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectSsh } from "../src/index.ts";
import { failure, sshdOptions, startMock } from "./servers.ts";

const TYPES = ["rsa", "ecdsa", "ed25519"];
const passphrase = "öppna sesam";

describe.skipIf(lacks("sshd", "ssh-agent", "puttygen"))("against sshd", () => {
  let sshd: Sshd;
  let serial = 0;
  beforeAll(async () => {
    sshd = await startSshd({ hostKeyTypes: ["ecdsa"] });
  });
  afterAll(() => sshd[Symbol.asyncDispose]());

  const newPath = () => join(sshd.directory, `file${serial++}`);
  const connectWith = (credentials) => connectSsh({ ...sshdOptions(sshd), credentials });
  const connectWithKey = (key, passphrase) => connectWith({ type: "privateKey", key: Buffer.from(key), passphrase });
  const expectLogin = async (attempt) => {
    const connection = await attempt;
    connection.close();
    expect(connection.hostKey.fingerprint).toBe(sshd.fingerprints[0]);
  };

  function authorizedKey(type, ...args) {
    const path = generateKey(newPath(), type, ["-a", "1", ...args]);
    appendFileSync(sshd.authorizedKeysPath, readFileSync(`${path}.pub`));
    return path;
  }

  /** ssh-keygen writes Ed25519 only in its own format. */
  function authorizedPkcs8Ed25519(passphrase) {
    const { privateKey, publicKey } = generateKeyPairSync("ed25519");
    const point = Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url");
    const blob = Buffer.concat([Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20"), point]);
    appendFileSync(sshd.authorizedKeysPath, `ssh-ed25519 ${blob.toString("base64")}\n`);
    return privateKey.export({
      type: "pkcs8",
      format: "pem",
      ...(passphrase && { cipher: "aes-256-cbc", passphrase }),
    });
  }

  function keyText(format, type, passphrase = "") {
    if (format === "PKCS8" && type === "ed25519") return authorizedPkcs8Ed25519(passphrase);
    return readFileSync(authorizedKey(type, "-N", passphrase, ...(format === "OpenSSH" ? [] : ["-m", format])), "utf8");
  }

  async function expectUnreadable(key, passphrase, advice) {
    const message = await failure(connectWithKey(key, passphrase), "unreadable-key");
    expect(message).toMatch(advice);
    expect(message).not.toMatch(/[A-Za-z0-9+/]{16}/);
  }

  const formats = ["OpenSSH", "PEM", "PKCS8"].flatMap((format) => TYPES.map((type) => [format, type]));
  describe.each(formats.filter(([format, type]) => format !== "PEM" || type !== "ed25519"))("%s %s", (format, type) => {
    test("logs in, also with a needless passphrase", async () => {
      const key = keyText(format, type);
      await expectLogin(connectWithKey(key, type === "ecdsa" ? undefined : passphrase));
      await expectUnreadable(key.slice(0, 80), undefined, /damaged/);
    });

    test("logs in when encrypted and saved with a BOM and CRLF, and explains a missing or wrong passphrase", async () => {
      const key = `\ufeff${keyText(format, type, passphrase).replaceAll("\n", " \r\n")}`;
      await expectLogin(connectWithKey(key, passphrase));
      await expectUnreadable(key, undefined, /no passphrase was given/);
      await expectUnreadable(key, "wrong", /passphrase is wrong/);
    });
  });

  test("files that cannot be used say what to do", async () => {
    const path = authorizedKey("ecdsa");
    const convert = (...args) =>
      execFileSync("puttygen", [path, ...args, "-o", `${path}.out`]) && readFileSync(`${path}.out`);
    await expectUnreadable(convert("-O", "private"), undefined, /puttygen/);
    await expectUnreadable(convert("-O", "private", "--ppk-param", "version=2"), undefined, /puttygen/);
    await expectUnreadable(convert("-O", "public"), undefined, /public key/);
    await expectUnreadable(readFileSync(`${path}.pub`), undefined, /public key/);
    await expectUnreadable("", undefined, /damaged/);
    await expectUnreadable(Buffer.from(readFileSync(path, "utf8"), "utf16le"), undefined, /UTF-8/);
    const chacha = authorizedKey("ecdsa", "-N", passphrase, "-Z", "chacha20-poly1305@openssh.com");
    await expectUnreadable(readFileSync(chacha), passphrase, /-Z aes256-ctr/);
    await expectUnreadable(
      generateKeyPairSync("ed448").privateKey.export({ type: "pkcs8", format: "pem" }),
      "",
      /type/,
    );
  });

  test("a key that is not installed is refused", async () => {
    expect(await failure(connectWithKey(readFileSync(generateKey(newPath()))), "login-refused")).toContain("installed");
  });

  test("an RSA key signs with SHA-2 even if the server advertises nothing", async () => {
    const hashes = [];
    await using server = await startMock({
      ident: "1",
      // ssh2's server sends its extensions when the key exchange says that the client asked for them.
      onClient: (client) => {
        let exchange: unknown;
        Object.defineProperty(client._protocol, "_kex", {
          get: () => exchange,
          set: (value) => {
            exchange = Object.defineProperty(value, "remoteExtInfoEnabled", { get: () => false, set: () => {} });
          },
        });
      },
      authenticate: (request) => {
        hashes.push(request.hashAlgo);
        request.accept();
      },
    });
    await connectSsh({
      ...server.options,
      credentials: { type: "privateKey", key: Buffer.from(keyText("PEM", "rsa")) },
    });
    expect(hashes).toEqual(["sha256", "sha256"]);
  });

  async function startAgent(...keyPaths) {
    const socketPath = newPath();
    const child = spawn("ssh-agent", ["-D", "-a", socketPath], { stdio: ["ignore", "pipe", "ignore"] });
    await once(child.stdout, "data");
    const env = { ...process.env, SSH_AUTH_SOCK: socketPath };
    for (const path of keyPaths) execFileSync("ssh-add", ["-q", path], { env });
    return { type: "agent", socketPath, [Symbol.dispose]: () => child.kill() };
  }

  test.each(TYPES)("ssh-agent logs in with its %s key after one that is not installed", async (type) => {
    using agent = await startAgent(generateKey(newPath()), authorizedKey(type));
    await expectLogin(connectWith(agent));
  });

  test("with three tries allowed, the agent's fourth key logs in once it is named", async () => {
    await using strict = await startSshd({ config: ["MaxAuthTries 3"] });
    using agent = await startAgent(...TYPES.map((type) => generateKey(newPath(), type)), strict.clientKeyPath);
    const logIn = (keySha256) => connectSsh({ ...sshdOptions(strict), credentials: { ...agent, keySha256 } });
    expect(await failure(logIn(), "login-refused")).toMatch(/Too many.*holds 4 keys.*"keySha256"/);
    (await logIn(fingerprintOf(strict.clientKeyPath))).close();
    const absent = fingerprintOf(sshd.clientKeyPath);
    expect(await failure(logIn(absent), "agent-unavailable")).toContain(`does not hold the key ${absent}`);
  });

  test.each(["rsa-sha2-512", "rsa-sha2-256"])(
    "a server that takes only %s gets it, from a file or the agent",
    async (name) => {
      const config = [`PubkeyAcceptedAlgorithms ${name}`, `HostKeyAlgorithms ${name}`];
      await using narrow = await startSshd({ hostKeyTypes: ["rsa"], config });
      const path = generateKey(newPath(), "rsa");
      appendFileSync(narrow.authorizedKeysPath, readFileSync(`${path}.pub`));
      using agent = await startAgent(path);
      for (const credentials of [agent, { type: "privateKey", key: readFileSync(path) }]) {
        const connection = await connectSsh({ ...sshdOptions(narrow), credentials });
        connection.close();
        expect(connection.algorithms.hostKey).toBe(name);
      }
    },
  );

  test("an agent with only a stranger's key is refused", async () => {
    using agent = await startAgent(generateKey(newPath()));
    await failure(connectWith(agent), "login-refused");
  });

  test("an empty or absent agent is named as the cause", async () => {
    using agent = await startAgent();
    expect(await failure(connectWith(agent), "agent-unavailable")).toContain("no usable key");
    expect(await failure(connectWith({ type: "agent", socketPath: newPath() }), "agent-unavailable")).toContain(
      "ENOENT",
    );
    await failure(connectWith({ type: "agent", socketPath: "" }), "agent-unavailable");
  });

  test("cancelling lets go of an agent that hangs", async () => {
    const socketPath = newPath();
    await using agent = createServer().listen(socketPath);
    const cancel = new AbortController();
    const attempt = connectSsh({
      ...sshdOptions(sshd),
      credentials: { type: "agent", socketPath },
      signal: cancel.signal,
    });
    const [socket] = await once(agent, "connection");
    cancel.abort();
    await failure(attempt, "cancelled");
    await waitUntil(() => socket.on("error", () => {}).resume().destroyed);
  });
});
