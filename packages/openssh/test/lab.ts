import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startRelay, startSshd, temporaryDirectory } from "@pi-clavister/test-kit";
import { OpenSsh } from "../src/index.ts";

export type Server = Awaited<ReturnType<typeof startServer>>;
export type Client = Awaited<ReturnType<typeof createClient>>;
export type Account = ReturnType<typeof createAccount>;

/** An sshd whose sessions start in an empty home, so that nobody's login scripts run. */
export async function startServer(config = []) {
  const home = temporaryDirectory();
  chmodSync(home.path, 0o777);
  const sshd = await startSshd({ config: [...config, `SetEnv HOME=${home.path}`, "PermitUserRC no"] });
  return {
    ...sshd,
    home: home.path,
    async [Symbol.asyncDispose]() {
      await sshd[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}

/** A config in which every name leads to `server`, with its own key and known_hosts. */
export function writeConfig(directory, server, port, lines = []) {
  const defaults = [
    "Host *",
    "HostName 127.0.0.1",
    `Port ${port}`,
    `IdentityFile ${server.clientKeyPath}`,
    "IdentitiesOnly yes",
    "IdentityAgent none",
    `UserKnownHostsFile ${join(directory, "known_hosts")}`,
    "GlobalKnownHostsFile /dev/null",
    // The default exchange costs a tenth of a second for each login.
    "KexAlgorithms curve25519-sha256",
  ];
  const path = join(directory, "ssh_config");
  writeFileSync(path, `${[...lines, ...defaults].join("\n")}\n`);
  return path;
}

/** A client that reaches `server` through a relay, and an operator who gives `answers` in turn. */
export async function createClient(server, { config = [], roundTripMs = 0, ...options } = {}) {
  const directory = temporaryDirectory();
  const relay = await startRelay(server.port, roundTripMs);
  const configFile = writeConfig(directory.path, server, relay.port, config);
  const ssh = new OpenSsh({ configFile, ...options });
  const [answers, questions, notices] = [[], [], []];
  const ask = async (question) => {
    questions.push(question);
    const answer = answers.shift();
    return typeof answer === "function" ? answer() : answer;
  };
  const call = { operator: { askSecret: ask, confirm: ask, notice: (text) => notices.push(text) }, timeoutMs: 50_000 };
  const run = async (command, { host = "box", output = { stdout: "", stderr: "" }, ...more } = {}) => {
    const onOutput = (text, stream) => {
      output[stream] += text;
    };
    return { ...(await ssh.run(await ssh.resolve(host), { ...call, command, onOutput, ...more })), ...output };
  };
  return {
    ...{ ssh, relay, call, run, answers, questions, notices, configFile, path: directory.path },
    async [Symbol.asyncDispose]() {
      await ssh.disconnect();
      await relay[Symbol.asyncDispose]();
      directory[Symbol.dispose]();
    },
  };
}

/** The account files have one lock for the whole machine, and its tools give up rather than wait. */
function editAccounts(args) {
  execFileSync("flock", ["/etc/login.defs", ...args], { stdio: "pipe" });
}

function hashOf(password) {
  return execFileSync("openssl", ["passwd", "-6", "-stdin"], { input: password, encoding: "utf8" }).trim();
}

/** A throw-away account. `sudo` is the tail of its sudoers rule, such as "NOPASSWD: ALL". Needs root. */
export function createAccount({ sudo, shell = "/bin/sh" } = {}) {
  const name = `pissh${randomBytes(5).toString("hex")}`;
  const password = `pä'ss $${randomBytes(6).toString("hex")}\\"`;
  // A random id, so that no other run's account or leftover process shares it.
  const uid = String(100_000_000 + randomBytes(3).readUIntBE(0, 3));
  editAccounts(["useradd", "-l", "-M", "-N", "-u", uid, "-d", "/", "-s", shell, "-p", hashOf(password), name]);
  const dropIn = `/etc/sudoers.d/${name}`;
  const account = {
    name,
    password,
    setPassword: (next) => editAccounts(["usermod", "-p", hashOf(next), name]),
    [Symbol.dispose]() {
      rmSync(dropIn, { force: true });
      editAccounts(["userdel", "-f", name]);
    },
  };
  const defaults = `Defaults:${name} timestamp_timeout=0, !lecture, !fqdn, !mail_no_user`;
  try {
    writeFileSync(dropIn, `${defaults}\n${sudo ? `${name} ALL=(root) ${sudo}\n` : ""}`, { mode: 0o440 });
  } catch (error) {
    account[Symbol.dispose]();
    throw error;
  }
  return account;
}

export function isRunning(pid) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}

export function readIfThere(path) {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}
