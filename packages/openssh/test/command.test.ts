import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  isRunning,
  lacks,
  readIfThere,
  type SshHost,
  startSshHost,
  temporaryDirectory,
  waitUntil,
} from "@pi-clavister/test-kit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Client, createClient, startPrintingPids } from "./client.ts";

describe.skipIf(lacks("sshd", "ssh"))("commands", () => {
  let server: SshHost;
  let shared: Client;
  beforeAll(async () => {
    server = await startSshHost(["AcceptEnv FROM_*"]);
    shared = await createClient(server);
  });
  afterAll(async () => {
    await shared[Symbol.asyncDispose]();
    await server[Symbol.asyncDispose]();
  });

  test.each([
    ["echo out; echo err >&2; exit 3", { exitCode: 3, stdout: "out\n", stderr: "err\n" }],
    [`printf '%s' "it's" '$HOME' \\\\ 'å😀' # comment`, { exitCode: 0, stdout: "it's$HOME\\å😀", stderr: "" }],
    ["cat <<'E'\n}\n'\nE\ncat", { exitCode: 0, stdout: "}\n'\n", stderr: "" }],
    ["echo kept; echo 'Permission denied' >&2; exit 255", { exitCode: 255, stdout: "kept\n" }],
    ["printf 'a\\036'; printf '\\036\\036' >&2", { exitCode: 0, stdout: "a\x1e", stderr: "\x1e\x1e" }],
    ["kill -TERM $$", { exitCode: 255 }],
    ["kill -INT $$; echo ignored", { stdout: "" }],
    ["echo 'unclosed", { exitCode: 2, stdout: "" }],
    [`: ${"'".repeat(99_000)}; echo long`, { exitCode: 0, stdout: "long\n" }],
  ])("gives the exit code and both streams of case %#", async (command, expected) => {
    expect(await shared.run(command)).toMatchObject(expected);
  });

  test("large output arrives whole", async () => {
    const { stdout } = await shared.run("seq 300000");
    expect(stdout === `${Array.from({ length: 300_000 }, (_, index) => index + 1).join("\n")}\n`).toBe(true);
  });

  test("nothing carries over from one command to the next", async () => {
    await shared.run("cd /tmp; export LEFT=over");
    expect((await shared.run('echo "$LEFT"; pwd')).stdout).not.toMatch(/over|^\/tmp$/m);
  });

  test("a search of the process list finds neither the command's text nor its watchdog's", async () => {
    const name = `daemon-${randomUUID()}`;
    for (const search of [`pgrep -s 0 -f ${name}`, "pgrep -s 0 -f 'sleep|kill|watchdog'"]) {
      expect(await shared.run(`exec ${search}`)).toMatchObject({ exitCode: 1, stdout: "" });
    }
  });

  test("a dozen calls at once all run, in order", async () => {
    const file = join(server.home, "order");
    await shared.run("true");
    await Promise.all([..."abcdefghijkl"].map((letter) => shared.run(`printf ${letter} >>${file}`)));
    expect(readFileSync(file, "utf8")).toBe("abcdefghijkl");
  });

  test.each([
    ["", /empty/],
    ["a\0b", /NUL/],
    ["x".repeat(100_001), /over 100000 bytes/],
  ])("bad command %# is refused before any packet", async (command, message) => {
    await using client = await createClient(server);
    await expect(client.run(command)).rejects.toThrow(message);
    expect(client.relay.accepted).toBe(0);
  });

  test("abort stops the command and its children, also in a process group of their own", async () => {
    const abort = new AbortController();
    const command = "trap 'echo cleaned up; exit' TERM; sleep 300 & a=$!; timeout 300 sleep 300 & echo $$ $a $!; wait";
    const { failure, output, pids } = await startPrintingPids(shared, command, { signal: abort.signal });
    abort.abort();
    expect(await failure).toMatchObject({ code: "cancelled", message: expect.stringContaining("was stopped") });
    await waitUntil(() => !pids.some(isRunning));
    expect(output.stdout).toContain("cleaned up");
    expect(await shared.run("true")).toMatchObject({ exitCode: 0, reused: true });
  });

  test.concurrent("abort on a dead link says that the stop is not confirmed", async () => {
    await using client = await createClient(server);
    const abort = new AbortController();
    const { failure, pids } = await startPrintingPids(client, "echo $$; sleep 300", { signal: abort.signal });
    // All that the client sends from here on is lines for the watchdog, and one must arrive to arm it.
    const { bytesToServer } = client.relay;
    await waitUntil(() => client.relay.bytesToServer > bytesToServer);
    client.relay.freeze();
    abort.abort();
    expect((await failure).message).toMatch(/did not confirm.*may still be running/);
    await waitUntil(() => !pids.some(isRunning));
  });

  test.concurrent("abort kills a command that ignores TERM", async () => {
    const abort = new AbortController();
    const { failure, pids } = await startPrintingPids(shared, "trap '' TERM; echo $$; sleep 300", {
      signal: abort.signal,
    });
    abort.abort();
    expect((await failure).code).toBe("cancelled");
    await waitUntil(() => !pids.some(isRunning));
  });

  test("a timeout stops the command's children, and spares what an earlier call started", async () => {
    const daemon = Number((await shared.run("nohup sleep 300 >/dev/null 2>&1 & echo $!")).stdout);
    const { failure, pids } = await startPrintingPids(shared, "sleep 300 & echo $!; wait", { timeoutMs: 4000 });
    expect((await failure).message).toMatch(/Timed out after 4 s. The command was stopped/);
    await waitUntil(() => !isRunning(pids[0]));
    expect(isRunning(daemon)).toBe(true);
    process.kill(daemon);
  });

  test.for([true, false])("a service that holds the output is left running (multiplex: %s)", async (multiplex) => {
    await using strict = await startSshHost(["MaxSessions 1"]);
    await using client = await createClient(strict, { multiplex });
    const result = await client.run("cd ~ && nohup sh -c 'echo $$; exec sleep 300' >log 2>&1 & seq 200000; exit 3");
    expect(result).toMatchObject({ exitCode: multiplex ? 3 : undefined, leftRunning: true });
    expect(result.stdout.endsWith("\n200000\n")).toBe(true);
    await waitUntil(() => readIfThere(join(strict.home, "log")));
    const pid = Number((await client.run("cat ~/log")).stdout);
    await client.ssh.disconnect();
    await waitUntil(() => client.relay.open === 0);
    expect(isRunning(pid)).toBe(true);
    process.kill(pid);
  });

  test.concurrent("a service that writes to its closed output lives on, and nothing outlives it", async () => {
    await using client = await createClient(server);
    const service = "until [ -e ~/write ]; do sleep 0.05; done; seq 99999 && seq 99999 >&2 && echo alive >~/written";
    const { stdout, leftRunning } = await client.run(`(${service}) & echo $$`);
    await client.ssh.disconnect();
    await waitUntil(() => client.relay.open === 0);
    writeFileSync(join(server.home, "write"), "");
    await waitUntil(() => readIfThere(join(server.home, "written")));
    await waitUntil(() => spawnSync("pgrep", ["-s", stdout.trim(), "-r", "R,S,D"]).status === 1);
    expect(leftRunning).toBe(true);
  });

  test("a command cancelled while the login script runs is stopped as it starts", async () => {
    await using slow = await startSshHost([
      'ForceCommand echo $$; until [ -e ~/go ]; do sleep 0.05; done; eval "$SSH_ORIGINAL_COMMAND"',
    ]);
    await using client = await createClient(slow);
    const abort = new AbortController();
    const { failure, pids } = await startPrintingPids(client, "sleep 300", { signal: abort.signal });
    abort.abort();
    writeFileSync(join(slow.home, "go"), "");
    expect((await failure).message).toContain("was stopped");
    expect(isRunning(pids[0])).toBe(false);
  });

  test("a call cancelled in the queue is never sent", async () => {
    const [first, second] = [new AbortController(), new AbortController()];
    const { failure } = await startPrintingPids(shared, "echo $$; sleep 300", { signal: first.signal });
    const queued = shared.run("touch ~/queued", { signal: second.signal });
    second.abort();
    await expect(queued).rejects.toThrow("Cancelled. Nothing was run.");
    first.abort();
    await failure;
    expect((await shared.run("test -e ~/queued")).exitCode).toBe(1);
  });

  test.each([true, false])(
    "a lost link stops the command, which is not replayed (multiplex: %s)",
    async (multiplex) => {
      await using client = await createClient(server, { multiplex });
      const { failure, pids } = await startPrintingPids(client, `echo once >>~/${multiplex}; echo $$; sleep 300`);
      client.relay.drop();
      expect((await failure).code).toBe("connection-lost");
      await waitUntil(() => !pids.some(isRunning));
      expect(await client.run(`cat ~/${multiplex}`)).toMatchObject({ stdout: "once\n", reused: false });
    },
  );

  test("the config's environment reaches the command, and settings that would break it do not", async () => {
    process.env.FROM_SEND = "sent";
    const config = ["SendEnv FROM_SEND", "SetEnv FROM_SET=set", "RemoteCommand top", "RequestTTY force"];
    await using client = await createClient(server, {
      config: [...config, "ForkAfterAuthentication yes", "StdinNull yes"],
    });
    expect((await client.run("echo $FROM_SEND $FROM_SET")).stdout).toBe("sent set\n");
  });

  test("an idle connection closes", async () => {
    await using client = await createClient(server, { idleMs: 50 });
    await client.run("true");
    await waitUntil(() => client.relay.open === 0 && client.ssh.connections().length === 0);
    expect(await client.run("true")).toMatchObject({ exitCode: 0, reused: false });
  });

  test("when the process is killed, its command, connection and socket go too", async () => {
    await using client = await createClient(server);
    const script = `
      const { OpenSsh } = await import(${JSON.stringify(join(import.meta.dirname, "../src/index.ts"))});
      const ssh = new OpenSsh({ configFile: process.argv[1] });
      const call = { operator: { notice() {} }, timeoutMs: 50000, onOutput: (text) => console.log(text) };
      // The pause lets the watchdog be armed, which takes the session's first round trip.
      await ssh.run(await ssh.resolve("box"), { ...call, command: "sleep 1; echo $$; sleep 300" });`;
    const env = { ...process.env, TMPDIR: client.path };
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, client.configFile], { env });
    const pid = Number(await new Promise((resolve) => child.stdout.once("data", resolve)));
    const socketDirectory = join(
      client.path,
      readdirSync(client.path).find((name) => name.startsWith("pi-ssh-")),
    );
    child.kill("SIGKILL");
    await waitUntil(() => client.relay.open === 0 && !isRunning(pid) && !existsSync(socketDirectory));
  });

  test("without ControlMaster each call connects, and abort still stops the command", async () => {
    await using client = await createClient(server, { multiplex: false });
    expect(await client.run("echo a; exit 4")).toEqual({ exitCode: 4, stdout: "a\n", stderr: "", reused: false });
    expect(client.notices).toEqual([expect.stringContaining("new ED25519 host key")]);
    const abort = new AbortController();
    const { failure, pids } = await startPrintingPids(client, "echo $$; sleep 300", { signal: abort.signal });
    abort.abort();
    expect((await failure).message).toContain("was stopped");
    // The first login only learns what kind of server this is.
    expect([client.relay.accepted, pids.some(isRunning)]).toEqual([3, false]);
  });

  test("abort works on a host without setsid and pkill", async () => {
    using bin = temporaryDirectory();
    for (const name of ["cat", "sleep"]) symlinkSync(`/bin/${name}`, join(bin.path, name));
    await using bare = await startSshHost([`ForceCommand PATH=${bin.path}; eval "$SSH_ORIGINAL_COMMAND"`]);
    await using client = await createClient(bare);
    const abort = new AbortController();
    const command = "sleep 300 & echo $$ $!; command -v setsid pkill; wait";
    const { failure, output, pids } = await startPrintingPids(client, command, { signal: abort.signal });
    abort.abort();
    expect((await failure).message).toContain("was stopped");
    expect(output.stdout).toMatch(/^\d+ \d+\n$/);
    await waitUntil(() => !pids.some(isRunning));
  });

  test("a server that allows one session at a time works", async () => {
    await using strict = await startSshHost(["MaxSessions 1"]);
    await using client = await createClient(strict, { roundTripMs: 6 });
    for (const word of "abcdef") expect((await client.run(`echo ${word}`)).stdout).toBe(`${word}\n`);
    expect(client.relay.accepted).toBe(1);
  });

  test.each([true, false])("a Windows server gets the command as it is (multiplex: %s)", async (multiplex) => {
    const shell = join(server.home, "other-shell");
    writeFileSync(shell, 'printf "unknown: %s" "$SSH_ORIGINAL_COMMAND"; exit 1');
    await using other = await startSshHost(["VersionAddendum for_Windows", `ForceCommand /bin/sh ${shell}`]);
    await using client = await createClient(other, { multiplex });
    for (const command of ['dir "C:\\Users"', "-V"]) {
      expect(await client.run(command)).toMatchObject({ exitCode: 1, stdout: `unknown: ${command}` });
    }
    await expect(client.run("dir", { sudo: true })).rejects.toThrow(/for_Windows.*sudo.*Nothing was run/);
  });

  test("a command that begins with a dash is a command", async () => {
    expect(await shared.run("-V")).toMatchObject({ exitCode: 127, stderr: expect.stringMatching(/-V: .*not found/) });
  });
});
