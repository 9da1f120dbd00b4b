import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Account,
  createAccount,
  generateKey,
  isRunning,
  lacks,
  lacksRoot,
  readIfThere,
  type SshHost,
  startRelay,
  startSshHost,
  waitUntil,
} from "@pi-clavister/test-kit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createClient } from "./client.ts";

const noSsh = lacks("sshd", "ssh");

describe.skipIf(noSsh)("keys", () => {
  let server: SshHost;
  beforeAll(async () => {
    server = await startSshHost();
    return () => server[Symbol.asyncDispose]();
  });

  test("a new host key is accepted and reported once, and a key login asks nothing", async () => {
    await using client = await createClient(server);
    await client.run("true");
    await client.ssh.disconnect();
    await client.run("true");
    const host = `[127.0.0.1]:${client.relay.port}`;
    expect(client.notices).toEqual([`Accepted a new ED25519 host key for ${host}: ${server.fingerprints[0]}`]);
    expect(client.questions).toEqual([]);
  });

  test("BatchMode in the config still accepts and reports a new key", async () => {
    await using client = await createClient(server, { config: ["BatchMode yes", "LogLevel QUIET"] });
    await client.run("true");
    expect(client.notices).toEqual([expect.stringContaining("Accepted a new ED25519 host key")]);
  });

  test.each([true, false])("StrictHostKeyChecking yes refuses a new key (multiplex: %s)", async (multiplex) => {
    await using client = await createClient(server, { config: ["StrictHostKeyChecking yes"], multiplex });
    await expect(client.run("true")).rejects.toThrow(/Nothing was run.*strict checking/s);
    expect(readIfThere(join(client.path, "known_hosts"))).toBeUndefined();
  });

  test("StrictHostKeyChecking ask, when written out, leaves it to the operator", async () => {
    await using client = await createClient(server, { config: ["StrictHostKeyChecking ask"] });
    client.answers.push(false, true);
    await expect(client.run("true")).rejects.toThrow("Host key verification failed");
    expect((await client.run("true")).exitCode).toBe(0);
    expect(client.questions).toEqual(Array(2).fill(expect.stringContaining(server.fingerprints[0])));
  });

  test.each([
    ["ed25519", "accept-new"],
    ["ed25519", "no"],
    ["ecdsa", "no"],
  ])("a changed key is refused (known %s, StrictHostKeyChecking %s)", async (type, policy) => {
    await using client = await createClient(server, { config: [`StrictHostKeyChecking ${policy}`] });
    const known = `[127.0.0.1]:${client.relay.port} ${readFileSync(`${generateKey(join(client.path, "old"), type)}.pub`)}`;
    writeFileSync(join(client.path, "known_hosts"), known);
    await expect(client.run("true")).rejects.toThrow(/Nothing was run.*HAS CHANGED/s);
    expect(readIfThere(join(client.path, "known_hosts"))).toBe(known);
  });

  test("a passphrase is asked for again when wrong, and remembered until disconnect", async () => {
    const key = generateKey(join(server.directory, "locked"), "ed25519", ["-a", "1", "-N", "open sesame"]);
    appendFileSync(server.authorizedKeysPath, readFileSync(`${key}.pub`));
    await using client = await createClient({ ...server, clientKeyPath: key }, { idleMs: 1 });
    client.answers.push("wrong", "open sesame");
    await client.run("true");
    await waitUntil(() => client.relay.open === 0);
    expect(await client.run("true")).toMatchObject({ exitCode: 0, reused: false });
    expect(client.questions.map(({ kind, retry }) => [kind, retry])).toEqual([
      ["passphrase", false],
      ["passphrase", true],
    ]);
    expect(client.ssh.secrets()).toEqual(["open sesame"]);
    await client.ssh.disconnect();
    expect(client.ssh.secrets()).toEqual([]);
    await expect(client.run("true")).rejects.toThrow("not answered");
  });

  test("three wrong answers end the login, however many ssh would allow", async () => {
    const key = generateKey(join(server.directory, "shut"), "ed25519", ["-a", "1", "-N", "open sesame"]);
    appendFileSync(server.authorizedKeysPath, readFileSync(`${key}.pub`));
    await using client = await createClient(
      { ...server, clientKeyPath: key },
      { config: ["NumberOfPasswordPrompts 9"] },
    );
    client.answers.push("a", "b", "c", "open sesame");
    await expect(client.run("true")).rejects.toThrow("The passphrase was refused 3 times. Nothing was run.");
  });

  test("a closed port gives ssh's reason", async () => {
    await using client = await createClient(server);
    const gone = await startRelay(server.port);
    await gone[Symbol.asyncDispose]();
    await expect(client.run("true", { host: `box:${gone.port}` })).rejects.toThrow(/Connection refused/);
  });

  test("an edited config is noticed, both by an open connection and between resolving and logging in", async () => {
    await using client = await createClient(server);
    const edit = (line) => writeFileSync(client.configFile, `${line}\n${readFileSync(client.configFile)}`);
    await client.run("true");
    edit(`Port ${server.port}`);
    const target = await client.ssh.resolve("box");
    expect(target.address).toBe(`${server.username}@127.0.0.1:${server.port}`);
    edit(`Port ${client.relay.port}`);
    await expect(client.ssh.run(target, { ...client.call, command: "true" })).rejects.toThrow("no longer leads to");
  });

  test("one address behind two jump hosts is two targets", async () => {
    const config = ["Host a", "ProxyJump hop1", "Host b", "ProxyJump hop2"];
    await using client = await createClient(server, { config });
    for (const host of ["a", "b", "a"]) await client.run("true", { host });
    const [a, b] = client.ssh.connections();
    expect([a.address, a.via, b.via]).toEqual([b.address, "hop1", "hop2"]);
    expect(a.id).not.toBe(b.id);
    expect(client.relay.accepted).toBe(4);
  });
});

describe.skipIf(noSsh || lacks("sudo", "useradd", "openssl") || lacksRoot()).concurrent("passwords", () => {
  let server: SshHost;
  let user: Account;
  let trusted: Account;
  const cleanUp = [];
  const keep = (resource) => cleanUp.unshift(resource[Symbol.asyncDispose] ?? resource[Symbol.dispose]) && resource;
  beforeAll(async () => {
    server = keep(await startSshHost(["PasswordAuthentication yes"]));
    user = keep(createAccount({ sudo: "ALL" }));
    trusted = keep(createAccount({ sudo: "NOPASSWD: ALL", shell: "/bin/bash" }));
  });
  afterAll(async () => {
    for (const dispose of cleanUp) await dispose();
  });
  const byPassword = () => [`User ${user.name}`, "PubkeyAuthentication no"];
  const kinds = (client) => client.questions.map(({ kind, retry }) => (retry ? `${kind} again` : kind));

  test("a login password is asked for again when wrong, and is reused after an idle close", async () => {
    await using client = await createClient(server, { config: byPassword(), idleMs: 1 });
    client.answers.push("wrong", user.password);
    expect((await client.run("id -un; cat")).stdout).toBe(`${user.name}\n`);
    await waitUntil(() => client.relay.open === 0);
    expect(await client.run("true")).toMatchObject({ exitCode: 0, reused: false });
    expect(kinds(client)).toEqual(["password", "password again"]);
  });

  test("a password is in no argument list, environment or file", async () => {
    await using client = await createClient(server, { config: byPassword() });
    client.answers.push(user.password);
    await client.run("true");
    const processes = execFileSync("ps", ["-ww", "-o", "args=", "e", "--ppid", String(process.pid)], {
      encoding: "utf8",
    });
    expect(processes.includes("SSH_ASKPASS=")).toBe(true);
    expect(processes.includes(user.password.slice(7, 19))).toBe(false);
    const [, directory] = new RegExp(`-S (\\S+)/socket .*-F ${client.configFile}`).exec(processes);
    expect(statSync(directory).mode & 0o777).toBe(0o700);
    const files = readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.map(({ name }) => name)).toEqual(["askpass"]);
  });

  test("a cached password that has become wrong is dropped", async () => {
    using account = createAccount();
    await using client = await createClient(server, {
      config: [`User ${account.name}`, "PubkeyAuthentication no"],
      idleMs: 1,
    });
    client.answers.push(account.password, undefined, "a new password");
    await client.run("true");
    account.setPassword("a new password");
    await waitUntil(() => client.relay.open === 0);
    await expect(client.run("true")).rejects.toThrow("not answered");
    await client.run("true");
    expect(kinds(client)).toEqual(["password", "password again", "password"]);
  });

  test("cancelling the prompt tries no password", async () => {
    await using own = await startSshHost(["PasswordAuthentication yes"]);
    await using client = await createClient(own, { config: byPassword() });
    await expect(client.run("true")).rejects.toMatchObject({ code: "cancelled" });
    await waitUntil(() => /Connection (closed|reset) by authenticating user/.test(own.log()));
    expect(own.log()).not.toMatch(/Failed (password|none)/);
  });

  test("an empty password is asked for again, and is not sent", async () => {
    await using own = await startSshHost(["PasswordAuthentication yes", "MaxAuthTries 2"]);
    await using client = await createClient(own, { config: byPassword() });
    client.answers.push("", "", user.password, "", "", "");
    await client.run("true");
    await expect(client.run("true", { sudo: true })).rejects.toThrow("not answered");
    expect(kinds(client)).toEqual([...Array(3).fill("password"), ...Array(3).fill("sudo")]);
    expect(client.questions.slice(0, 2).map(({ wasEmpty }) => wasEmpty)).toEqual([false, true]);
    expect(own.log()).not.toContain("Failed password");
  });

  const unknownKeys = (name, count) =>
    Array.from({ length: count }, (_, n) => `IdentityFile ${generateKey(join(server.directory, name + n))}`);

  test("the password is asked for after seven unknown keys, and a jump host's only once", async () => {
    await using own = await startSshHost(["PasswordAuthentication yes"]);
    const hop = ["Host hop", `Port ${server.port}`, `User ${trusted.name}`, "PubkeyAuthentication no", "Host *"];
    const config = ["Host box", "ProxyJump hop", `User ${user.name}`, ...unknownKeys("seven", 7), ...hop];
    await using client = await createClient(own, { config });
    client.answers.push(trusted.password, "wrong", user.password);
    expect((await client.run("id -un")).stdout).toBe(`${user.name}\n`);
    expect(kinds(client)).toEqual(["password", "password", "password again"]);
  });

  test("too many keys for a host that takes no password names the fix", async () => {
    await using own = await startSshHost();
    await using client = await createClient(own, { config: unknownKeys("many", 7) });
    await expect(client.run("true")).rejects.toThrow(/too many keys.*IdentitiesOnly.*Permission denied/s);
  });

  test("a fresh login has the new groups", async () => {
    using account = createAccount();
    await using client = await createClient(server, { config: [`User ${account.name}`] });
    await client.run("true");
    account.joinGroup("games");
    expect((await client.run("id -Gn")).stdout).not.toContain("games");
    expect(await client.run("id -Gn", { fresh: true })).toMatchObject({
      stdout: expect.stringContaining("games"),
      reused: false,
    });
  });

  test.for([false, true])("a password that sshd finds expired is named (sudo: %s)", async (sudo) => {
    using account = createAccount({ sudo: "ALL" });
    account.expirePassword();
    await using pam = await startSshHost(["UsePAM yes"]);
    await using client = await createClient(pam, { config: [`User ${account.name}`] });
    await expect(client.run("true", { sudo })).rejects.toThrow(/password of .* has expired.*Nothing was run/);
    account.setPassword("renewed");
    expect((await client.run("true")).exitCode).toBe(0);
  });

  test("a password that sudo finds expired is named, and no new one is asked for", async () => {
    using account = createAccount({ sudo: "ALL" });
    account.expirePassword();
    await using client = await createClient(server, { config: [`User ${account.name}`] });
    client.answers.push(account.password);
    await expect(client.run("true", { sudo: true })).rejects.toMatchObject({ code: "password-expired" });
    expect(kinds(client)).toEqual(["sudo"]);
  });

  test("a service started with sudo is left running", async () => {
    await using client = await createClient(server, { config: [`User ${trusted.name}`] });
    const result = await client.run("sleep 300 & echo $!", { sudo: true });
    expect(result).toMatchObject({ exitCode: 0, leftRunning: true });
    expect(isRunning(Number(result.stdout))).toBe(true);
    process.kill(Number(result.stdout));
  });

  test("a shell that has become root's is not taken for ended", async () => {
    await using client = await createClient(server, { config: [`User ${trusted.name}`] });
    const result = await client.run("exec sudo -n sh -c 'sleep 3; echo late'");
    expect(result).toEqual({ exitCode: 0, stdout: "late\n", stderr: "", reused: false });
  });

  test("a server that offers only keyboard-interactive works", async () => {
    await using pam = await startSshHost(["KbdInteractiveAuthentication yes", "UsePAM yes"]);
    await using client = await createClient(pam, { config: byPassword() });
    client.answers.push(user.password);
    expect((await client.run("id -un")).stdout).toBe(`${user.name}\n`);
    expect(kinds(client)).toEqual(["password"]);
  });

  test("a jump host and its target each get their own password, also from the cache", async () => {
    await using hop = await startSshHost(["PasswordAuthentication yes"]);
    const config = ["Host box", "ProxyJump hop", "Host hop", `Port ${hop.port}`, `User ${trusted.name}`, "Host *"];
    await using client = await createClient(server, { config: [...config, ...byPassword()], idleMs: 1 });
    client.answers.push(trusted.password, user.password);
    await client.run("true");
    await waitUntil(() => client.relay.open === 0);
    expect(await client.run("id -un")).toMatchObject({ stdout: `${user.name}\n`, reused: false });
    expect(client.questions.map(({ forJumpHost }) => forJumpHost)).toEqual([true, false]);
    expect(hop.log()).not.toContain("Failed password");
    expect(client.notices).toEqual([hop, server].map(({ fingerprints }) => expect.stringContaining(fingerprints[0])));
  });

  test("NOPASSWD sudo asks for nothing, and keeps the login shell", async () => {
    await using client = await createClient(server, { config: [`User ${trusted.name}`] });
    const result = await client.run("id -u; [[ -n $BASH ]] && echo bash >&2; exit 7", { sudo: true });
    expect(result).toMatchObject({ exitCode: 7, stdout: "0\n", stderr: "bash\n" });
    expect(client.questions).toEqual([]);
  });

  test("a wrong sudo password is dropped, the right one is kept, and neither reaches the command", async () => {
    await using client = await createClient(server, { config: [`User ${user.name}`] });
    client.answers.push("wrong", undefined, user.password);
    await expect(client.run("id", { sudo: true })).rejects.toThrow("Nothing was run");
    for (const _ of [1, 2]) {
      expect(await client.run("id -u; cat", { sudo: true })).toMatchObject({ exitCode: 0, stdout: "0\n", stderr: "" });
    }
    expect(kinds(client)).toEqual(["sudo", "sudo again", "sudo"]);
  });

  test.for([undefined, "/usr/bin/true"])("sudo's refusal is passed on (allowed: %s)", async (sudo) => {
    using account = createAccount({ sudo });
    await using client = await createClient(server, { config: [`User ${account.name}`] });
    client.answers.push(account.password);
    const error = await client.run("id", { sudo: true }).catch((error) => error);
    expect(error.message).toMatch(
      /^sudo refused. Nothing was run.\n.*(not in the sudoers|not allowed to execute '\/bin\/sh' as)/,
    );
  });

  test("abort stops a command that runs as root", async () => {
    await using client = await createClient(server, { config: [`User ${user.name}`] });
    client.answers.push(user.password);
    const [abort, output] = [new AbortController(), { stdout: "", stderr: "" }];
    const result = client.run("echo $$; sleep 300", { sudo: true, signal: abort.signal, output });
    await waitUntil(() => output.stdout);
    abort.abort();
    await expect(result).rejects.toThrow("was stopped");
    await waitUntil(() => !isRunning(Number(output.stdout)));
  });
});
