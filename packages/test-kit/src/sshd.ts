import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { listenOnLoopback } from "./listen.ts";
import { findProgram } from "./requirements.ts";
import { temporaryDirectory } from "./temporary-directory.ts";
import { waitUntil } from "./wait.ts";

type KeyType = "ed25519" | "ecdsa" | "rsa";

export interface SshdOptions {
  hostKeyTypes?: KeyType[];
  /** Lines for sshd_config. They win over the defaults. */
  config?: string[];
}

export interface Sshd extends AsyncDisposable {
  port: number;
  /** The current user, who can log in with `clientKeyPath`. */
  username: string;
  clientKeyPath: string;
  /** Append public keys here to let them log in to any account. */
  authorizedKeysPath: string;
  /** In the order of `hostKeyTypes`. */
  fingerprints: string[];
  directory: string;
  log(): string;
}

/** Writes a key pair at `path` and `path.pub`. */
export function generateKey(path: string, type: KeyType = "ed25519", extraArgs: string[] = []): string {
  const size = type === "rsa" ? ["-b", "2048"] : [];
  execFileSync("ssh-keygen", ["-q", "-t", type, ...size, "-N", "", "-f", path, ...extraArgs]);
  return path;
}

export function fingerprintOf(keyPath: string): string {
  return execFileSync("ssh-keygen", ["-lf", keyPath], { encoding: "utf8" }).split(" ")[1] ?? "";
}

async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await server[Symbol.asyncDispose]();
  return port;
}

/** Starts OpenSSH's server on loopback with its own config and keys. */
export async function startSshd({ hostKeyTypes = ["ed25519"], config = [] }: SshdOptions = {}): Promise<Sshd> {
  const directory = temporaryDirectory();
  const file = (name: string): string => join(directory.path, name);
  const hostKeys = hostKeyTypes.map((type) => generateKey(file(`host_${type}`), type));
  const port = await freePort();
  // Other accounts must be able to read authorized_keys.
  chmodSync(directory.path, 0o711);
  copyFileSync(`${generateKey(file("client"))}.pub`, file("authorized_keys"));
  chmodSync(file("authorized_keys"), 0o644);
  const defaults = [
    `ListenAddress 127.0.0.1:${port}`,
    ...hostKeys.map((path) => `HostKey ${path}`),
    `AuthorizedKeysFile ${file("authorized_keys")}`,
    "PidFile none",
    "StrictModes no",
    "PasswordAuthentication no",
    "KbdInteractiveAuthentication no",
    "LogLevel VERBOSE",
    // Unlike other lines, a second one is an error.
    ...(config.some((line) => line.startsWith("Subsystem sftp ")) ? [] : ["Subsystem sftp internal-sftp"]),
  ];
  writeFileSync(file("sshd_config"), `${[...config, ...defaults].join("\n")}\n`);
  // Debian creates this folder only when its own sshd service starts.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });

  const child = spawn(findProgram("sshd") ?? "sshd", ["-D", "-e", "-f", file("sshd_config")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await waitUntil(
    () => log.includes("Server listening"),
    () => `sshd to start: ${log}`,
  );
  return {
    port,
    username: userInfo().username,
    clientKeyPath: file("client"),
    authorizedKeysPath: file("authorized_keys"),
    fingerprints: hostKeys.map(fingerprintOf),
    directory: directory.path,
    log: (): string => log,
    async [Symbol.asyncDispose](): Promise<void> {
      child.kill();
      await exited;
      child.stderr.destroy();
      directory[Symbol.dispose]();
    },
  };
}
