import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lacks, startSshHost } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { createClient } from "./client.ts";

async function behind(forced) {
  const server = await startSshHost([`ForceCommand ${forced}`]);
  const client = await createClient(server);
  return {
    run: client.run,
    /** What the forced command has logged by the time the connection is closed. */
    async log() {
      await client.ssh.disconnect();
      return readFileSync(join(server.home, "log"), "utf8");
    },
    async [Symbol.asyncDispose]() {
      await client[Symbol.asyncDispose]();
      await server[Symbol.asyncDispose]();
    },
  };
}

describe.skipIf(lacks("sshd", "ssh")).concurrent("a forced command", () => {
  test("runs once for each call, and is not denied to have run", async () => {
    await using host = await behind("echo ran >>~/log; echo forced");
    expect(await host.run("true")).toMatchObject({ exitCode: 0, stdout: "forced\n", unwatched: true });
    const { message } = await host.run("true", { sudo: true }).catch((error) => error);
    expect(message).toMatch(/^The host did not start sudo.*forced command.\nforced$/);
    expect(await host.log()).toBe("ran\nran\n");
  });

  test("sees the command, and can refuse it", async () => {
    const filter = `printf '%s\\n' "$SSH_ORIGINAL_COMMAND" | tee -a ~/log | grep -qE '^rm |reboot' && exit 9`;
    await using host = await behind(`${filter}; sh -c "$SSH_ORIGINAL_COMMAND"`);
    expect(await host.run("echo 'it is fine'")).toMatchObject({ exitCode: 0, stdout: "it is fine\n" });
    expect((await host.run("rm ~/log")).exitCode).toBe(9);
    await expect(host.run("echo reboot", { sudo: true })).rejects.toThrow("exit code 9");
    expect((await host.log()).split("\n")).toEqual(expect.arrayContaining(["echo 'it is fine'", "rm ~/log"]));
  });

  test("that looks only at the start of a request can insist on bare commands", async () => {
    const filter = 'case $SSH_ORIGINAL_COMMAND in "/usr/bin/env "* | "exec "* | "rm "*) exit 9 ;; esac';
    await using host = await behind(`${filter}; sh -c "$SSH_ORIGINAL_COMMAND"`);
    for (const bare of [false, true]) expect((await host.run("rm ~/none", { bare })).exitCode).toBe(9);
    await expect(host.run("rm ~/none", { sudo: true })).rejects.toThrow("exit code 9");
    expect((await host.run("echo fine", { bare: true })).stdout).toBe("fine\n");
  });

  test("that allow-lists commands accepts a bare one", async () => {
    await using host = await behind('[ "$SSH_ORIGINAL_COMMAND" = "echo listed" ] && $SSH_ORIGINAL_COMMAND');
    expect(await host.run("echo listed")).toMatchObject({ exitCode: 1, unwatched: true });
    expect(await host.run("echo listed", { bare: true })).toEqual({
      exitCode: 0,
      stdout: "listed\n",
      stderr: "",
      reused: true,
    });
    await expect(host.run("id", { bare: true, sudo: true })).rejects.toThrow("A bare command cannot use sudo");
  });

  test.for([
    ["pipes the output", 'sh -c "$SSH_ORIGINAL_COMMAND" 2>&1 | tee ~/log'],
    ["redirects the input", 'sh -c "$SSH_ORIGINAL_COMMAND" </dev/null'],
    ["reads its input to the end", 'cat; sh -c "$SSH_ORIGINAL_COMMAND"'],
  ])("that %s neither hangs nor stops the command", async ([, forced]) => {
    await using host = await behind(forced);
    expect(await host.run("sleep 0.3; echo done")).toEqual({
      exitCode: 0,
      stdout: "done\n",
      stderr: "",
      reused: false,
    });
  });
});
