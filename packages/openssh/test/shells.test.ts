import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import {
  createAccount,
  isRunning,
  lacks,
  lacksRoot,
  runProcess,
  startSshHost,
  temporaryDirectory,
  waitUntil,
} from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { createClient, startPrintingPids } from "./client.ts";

const ANY_SHELL = [
  "echo out; sh -c 'echo err >&2; exit 3'",
  "exit 255",
  "false",
  "env | grep -v '^SSH_C' | sort",
  "pwd; umask; cat; echo after",
  `printf '%s|' "it's" 'a\\\\b' 'å😀' "%d" 'x\\0047'`,
  "echo one\necho two\n",
  "sh -c 'grep ^Sig[BI] /proc/self/status; ls /proc/$$/fd'",
  "pgrep -s 0 -cf only-this-search",
];
const POSIX = [
  'echo "$0 $# $? $!" $-; jobs; wait',
  "cat <<'E'\n'$x' !\nE",
  "cd /tmp && pgrep -s 0 -cf only-this-search",
  "trap 'echo bye' EXIT; set -e; false; echo unreachable",
  "kill -KILL $$",
  "echo a \\",
];
/** Each start-up file counts its runs, sets a variable and defines a command. */
const SHELLS = [
  ["bash", POSIX, ".bashrc", "export FROM_RC=$FROM_RC+; greet() { echo hi; }"],
  ["dash", POSIX],
  ["zsh", POSIX, ".zshenv", "export FROM_RC=$FROM_RC+; greet() { echo hi; }"],
  [
    "fish",
    ["greet", "for n in 1 2\necho $n\nend"],
    ".config/fish/config.fish",
    'set -x FROM_RC "$FROM_RC+"; function greet; echo hi; end',
  ],
  ["tcsh", ["echo $nothing; echo unreachable"], ".cshrc", "setenv FROM_RC +"],
];

async function expectStops(client, options = {}) {
  const abort = new AbortController();
  const command = "sh -c 'sleep 300 & echo $$ $!; wait'; echo unreachable";
  const { failure, pids, output } = await startPrintingPids(client, command, { signal: abort.signal, ...options });
  abort.abort();
  expect((await failure).message).toContain("was stopped");
  expect(output.stdout).not.toContain("unreachable");
  await waitUntil(() => !pids.some(isRunning));
}

describe.skipIf(lacks("sshd", "ssh", "sudo", "zsh", "fish", "tcsh") || lacksRoot())("login shells", () => {
  test.for(SHELLS)("%s gives what plain ssh gives", async ([shell, commands, startUpFile, startUp]) => {
    await using server = await startSshHost();
    using account = createAccount({ shell: `/bin/${shell}`, sudo: "NOPASSWD: ALL" });
    await using client = await createClient(server, { config: [`User ${account.name}`] });
    const writeStartUp = (text) => writeFileSync(join(server.home, startUpFile), `${text}\n`);
    if (startUpFile) {
      mkdirSync(dirname(join(server.home, startUpFile)), { recursive: true });
      writeStartUp(`${startUp}\necho ran >>~/runs; echo from the start-up file`);
      execFileSync("chown", ["-R", account.name, server.home]);
      await client.run("true");
      await client.run("true");
      expect(readFileSync(join(server.home, "runs"), "utf8")).toBe("ran\nran\n");
    }
    const plain = (command) =>
      runProcess("ssh", ["-F", client.configFile, "-o", "BatchMode=yes", "--", "box", command]);
    for (const command of [...ANY_SHELL, ...commands, ...(startUp?.includes("greet") ? ["greet"] : [])]) {
      const { exitCode: code, stdout, stderr } = await client.run(command);
      expect.soft({ code, stdout, stderr }, command).toEqual(await plain(command));
    }
    if (startUpFile) {
      writeStartUp("");
      expect((await client.run("env")).stdout).not.toContain("FROM_RC");
    }

    const awkward = `echo 'a\\b' "it's"\nid -u`;
    const { stdout } = await plain(awkward);
    expect((await client.run(awkward, { sudo: true })).stdout).toBe(stdout.replace(/\d+\n$/, "0\n"));
    await expectStops(client);
    await expectStops(client, { sudo: true });
  });

  // A quick command's own output can overtake the word that sudo has started it, which comes on stderr.
  test("with sudo, output that comes before the start is whole, or says that it is not", async () => {
    await using server = await startSshHost(['ForceCommand cat ~/early; sleep 0.5; eval "$SSH_ORIGINAL_COMMAND"']);
    using account = createAccount({ sudo: "NOPASSWD: ALL" });
    await using client = await createClient(server, { config: [`User ${account.name}`] });
    const after = async (early) => {
      writeFileSync(join(server.home, "early"), early);
      return (await client.run("id -u", { sudo: true })).stdout;
    };
    const lines = Array.from({ length: 30_000 }, (_, n) => `${n}\n`).join("");
    expect((await after(lines)) === `${lines}0\n`).toBe(true);
    const flooded = await after(lines.repeat(60));
    expect(flooded.startsWith(lines)).toBe(true);
    expect(flooded.slice(-100)).toMatch(/\n\[Output truncated: \d+ characters .*\]\n0\n$/);
  });
});

describe.skipIf(lacks("dropbear", "ssh") || lacksRoot())("Dropbear", () => {
  test("a command runs, is stopped without harm to the connection, and can leave a service", async () => {
    using directory = temporaryDirectory();
    using account = createAccount();
    const key = join(directory.path, "key");
    execFileSync("dropbearkey", ["-t", "ed25519", "-f", key], { stdio: "ignore" });
    const listener = createServer({ pauseOnConnect: true }, (socket) => {
      spawn("/usr/sbin/dropbear", ["-i", "-r", key], { stdio: [socket, socket, "ignore"], detached: true });
      socket.destroy();
    }).unref();
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const server = { port: listener.address().port, clientKeyPath: "none" };
    await using client = await createClient(server, { config: [`User ${account.name}`] });
    client.answers.push(account.password);

    expect(await client.run("echo out; cat; exit 3")).toMatchObject({ exitCode: 3, stdout: "out\n", stderr: "" });
    expect((await client.run(`: ${"x".repeat(7000)}; echo long`)).stdout).toBe("long\n");
    await expect(client.run(`: ${"x".repeat(9000)}`)).rejects.toThrow(/too long for this host.*Nothing was run/);
    const service = await client.run("sleep 300 & echo $!");
    expect(service.exitCode).toBe(0);
    await expectStops(client);
    expect(await client.run("true")).toMatchObject({ exitCode: 0, reused: true });
    expect(isRunning(Number(service.stdout))).toBe(true);
    process.kill(Number(service.stdout));
    listener.close();
  });
});
