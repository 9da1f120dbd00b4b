import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import {
  type Account,
  createAccount,
  isRunning,
  lacks,
  lacksRoot,
  type SshHost,
  sampled,
  startSshHost,
  waitUntil,
} from "@pi-clavister/test-kit";
import { beforeAll, describe, expect, test } from "vitest";
import { openDesk } from "./desk.ts";

describe.skipIf(lacks("tmux", "sshd", "ssh"))("in the terminal", () => {
  let server: SshHost;
  let account: Account | undefined;
  let user: string;
  beforeAll(async () => {
    server = await startSshHost(["PasswordAuthentication yes"]);
    // Root's commands always ask, so root needs another account to see a window.
    account = process.getuid() === 0 ? createAccount({ sudo: "ALL" }) : undefined;
    user = account?.name ?? userInfo().username;
    return async () => {
      account?.[Symbol.dispose]();
      await server[Symbol.asyncDispose]();
    };
  });

  test.each(sampled(["current", "oldest"]))("approval, its window and the modes in the %s Pi", async (version) => {
    await using desk = await openDesk(server, {
      version,
      config: [`User ${user}`],
      pix: { collapse: { delaySec: 0.2 } },
    });
    const { terminal, relay } = desk;
    const address = `${user}@127.0.0.1:${relay.port}`;

    desk.start({ command: "echo one\necho \x1b[2J\u202e", reason: "To look\raround" });
    const dialog = await terminal.waitFor("→ Deny");
    expect(dialog).toContain(`Host     box → ${address}`);
    expect(dialog).toContain("Allow also covers unprivileged commands here for 15 min.");
    expect(dialog).toContain("Reason   To look\\raround");
    expect(dialog).toMatch(/Command {2}echo one\\n\n +echo \\x1b\[2J\\u\{202e\}/);
    expect(await desk.events(1)).toEqual([{ active: true, label: `SSH approval: ${address}` }]);
    terminal.press("Enter");
    expect(await desk.result()).toBe("Denied by the user. Nothing was run.");
    expect((await desk.events(2))[1].active).toBe(false);
    expect(relay.accepted).toBe(0);

    desk.start({ command: "seq 12" });
    await desk.allow();
    expect(await desk.result()).toMatch(/^Accepted a new .*\nExit code: 0\nstdout:\n1\n2\n/);
    await terminal.waitFor(/✓ ssh box seq 12 · exit 0 · 12 lines\n\n/);

    desk.start({ command: "echo out; echo Permission denied >&2; exit 3" });
    expect(await desk.result()).toBe("Exit code: 3\nstdout:\nout\nstderr:\nPermission denied");
    await terminal.waitFor(`Auto-approved (15-minute window) on ${address}: echo out;`);
    await terminal.waitFor(/✗ ssh box echo out.* · exit 3 · 2 lines\n\n/);

    desk.start({ command: "/usr/bin/sudo id" });
    await terminal.waitFor("this privileged command");
    terminal.press("Escape");
    expect(await desk.result()).toContain("Denied");

    await desk.slash(
      "/ssh status",
      new RegExp(`Connections:\\s+${address}\\s+Approval windows:\\s+${address}, 15 min left`),
    );
    await desk.slash("/ssh afk", "SSH mode: afk");
    desk.start({ command: "true" });
    expect(await desk.result()).toContain("the user is away");
    desk.start({ action: "file", direction: "upload", source: "ssh_config", destination: server.home });
    expect(await desk.result()).toContain("the user is away");

    await desk.slash("/ssh disconnect", "passwords are forgotten");
    await waitUntil(() => relay.open === 0);
    await desk.slash("/ssh yolo", "SSH mode: yolo");
    desk.start({ command: "true" });
    expect(await desk.result()).toBe("Exit code: 0");
    await terminal.waitFor("Auto-approved (yolo mode)");
    await desk.slash("/ssh status", "Approval windows: none");

    const results = spawnSync("grep", ["-rho", '"isError":[a-z]*', join(desk.home.agentDirectory, "sessions")]);
    expect(`${results.stdout}`.match(/true|false/g).join()).toBe("false,false,true,false,false,false,false");
    terminal.press("C-d");
    await waitUntil(() => relay.open === 0 && !isRunning(terminal.pid));
  });

  test("a narrow terminal: pages, streaming, abort, a timeout, a transfer and long output", async () => {
    const options = {
      columns: 60,
      rows: 30,
      config: [`User ${user}`],
      pix: { collapse: { tools: { ssh: false }, delaySec: 0 } },
    };
    await using desk = await openDesk(server, options);
    const { terminal, home } = desk;

    desk.start({ command: `${"true\n".repeat(15)}printf "pid $$. Continue? [y/N]"\nsleep 300 # the very end` });
    expect(await terminal.waitFor("Page 1 of 2")).not.toContain("the very end");
    terminal.press("Down", "Enter");
    expect(await terminal.waitFor("Page 2 of 2")).toContain("the very end");
    expect(desk.relay.accepted).toBe(0);
    terminal.press("Enter");
    const [, pid] = /pid (\d+)/.exec(await terminal.waitFor(/pid \d+\. Continue\? \[y\/N\]/));
    terminal.press("Escape");
    await terminal.waitFor("· cancelled · 1 line");
    await waitUntil(() => !isRunning(pid));
    await terminal.waitFor(/aborted/i);
    home.model.turns.length = 0;

    desk.start({ command: "sleep 300", timeout: 0.2 });
    expect(await desk.result()).toMatch(/^ssh_run failed. Timed out after 0.2 s/);

    desk.start({ command: "sleep 300 & echo $!", fresh: true });
    const service = await desk.result();
    expect(service).toMatch(/^Exit code: 0\nThe command has ended, but .* was left running/);
    expect(desk.relay.accepted).toBe(2);
    const servicePid = Number(/\d+$/.exec(service)[0]);
    expect(isRunning(servicePid)).toBe(true);
    process.kill(servicePid);

    desk.start({ command: "sleep 30 & echo $!; kill -KILL $$" });
    const killed = await desk.result();
    process.kill(Number(/\d+$/.exec(killed)[0]));
    await terminal.waitFor(/✗ ssh .*exit unknown/);

    desk.start({ command: "sleep 2", bare: true, timeout: 0.2 });
    expect(await desk.result()).toContain("A bare command cannot be stopped");

    writeFileSync(join(server.home, "a file"), "content");
    desk.start({ action: "file", direction: "download", source: join(server.home, "a file"), destination: "." });
    await terminal.waitFor(`Local    ${join(home.path, "a file")}`);
    await desk.allow();
    expect(await desk.result()).toMatch(/^Downloaded .* \(7 bytes\)/);
    expect(readFileSync(join(home.path, "a file"), "utf8")).toBe("content");

    desk.start({ command: "seq 5000" });
    const text = await desk.result();
    expect(text).toMatch(/\n5000$/);
    expect(readFileSync(/Full output: (\S+)/.exec(text)[1], "utf8")).toMatch(/^1\n2\n.*\n5000\n$/s);
    // Collapsing is switched off.
    await terminal.waitFor(/exit 0 · 5000 lines · truncated\n.*expand.*\n +4991\n/);
  });

  test.skipIf(lacks("sudo") || lacksRoot())(
    "passwords are masked, end yolo mode for the call, and are stored nowhere",
    async () => {
      await using desk = await openDesk(server, { config: [`User ${user}`, "PubkeyAuthentication no"] });
      const { terminal, home } = desk;
      const typePassword = async (title) => {
        await terminal.waitFor(`${title} for ${user}@127.0.0.1`);
        terminal.paste(account.password);
        await terminal.waitFor("●".repeat(account.password.length));
        terminal.press("Enter");
      };
      const secretPart = account.password.slice(7, 19);
      writeFileSync(join(server.home, "leak"), `${account.password}\n${readFileSync(server.clientKeyPath)}`);

      await desk.slash("/ssh yolo", "SSH mode: yolo");
      desk.start({ command: "id -un" });
      await desk.allow();
      await terminal.waitFor("Login password for");
      terminal.press("Enter");
      await terminal.waitFor("Nothing was typed");
      await typePassword("Login password");
      expect(await desk.result()).toContain(`stdout:\n${user}`);

      desk.start({ command: `id -u; cat ${server.home}/leak; seq 3000; cat ${server.home}/leak`, sudo: true });
      await terminal.waitFor("as root, with sudo");
      await desk.allow();
      await typePassword("sudo password");
      const text = await desk.result();
      expect(text).toMatch(/\n3000\n\[REDACTED\]\n-----BEGIN OPENSSH PRIVATE KEY-----\n(\[REDACTED\]\n)+-----END/);
      expect(text.slice(0, 500)).toContain("Full output: ");
      expect(readFileSync(/Full output: (\S+)/.exec(text)[1], "utf8")).toMatch(/^0\n\[REDACTED\]\n-----BEGIN/);
      expect((await desk.events(10)).map(({ active }) => active)).toEqual(Array(5).fill([true, false]).flat());

      const keyLine = readFileSync(server.clientKeyPath, "utf8").split("\n")[3];
      expect(spawnSync("grep", ["-rlF", "-e", secretPart, "-e", keyLine, home.path]).status).toBe(1);
      expect(JSON.stringify(home.model.requests) + terminal.screen()).not.toContain(secretPart);
    },
  );
});
