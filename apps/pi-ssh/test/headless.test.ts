import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createPiHome, lacks, preparePi, repositoryRoot, runPi, sampled, waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { extension, sshRun } from "./desk.ts";

async function createHome() {
  const home = await createPiHome();
  home.env.PI_SSH_CONFIG = join(home.path, "config");
  const config = "Host box\nHostName 127.0.0.1\nUser me\nPort 2\nProxyJump hop\nIdentityFile /a\nIdentityFile /b\n";
  // Whatever happens, no name leads anywhere.
  writeFileSync(home.env.PI_SSH_CONFIG, `${config}Host *\nProxyCommand false\n`);
  return home;
}

const toolNames = (home) => home.model.requests.at(-1).tools.map((tool) => tool.function.name);

describe.skipIf(lacks("ssh"))("without a terminal", () => {
  test.each(sampled(["current", "oldest"]))("info works and the rest fails at once in the %s Pi", async (version) => {
    await using home = await createHome();
    const calls = [
      sshRun({ action: "info", host: undefined }),
      sshRun({ action: "info" }),
      sshRun({ action: "info", host: "-V" }),
      sshRun({ command: "true" }),
      sshRun({ action: "file", direction: "upload", source: "config", destination: "." }),
    ];
    const { toolResults } = await runPi(home, {
      version,
      args: ["-e", extension, "--mode", "json", "go"],
      turns: [calls],
    });
    expect(toolResults.map(({ isError, text }) => [isError, text])).toEqual([
      [false, expect.stringMatching(/\nbox → me@127.0.0.1:2 via hop$/)],
      [false, "HostName 127.0.0.1\nUser me\nPort 2\nProxyJump hop\nIdentityFile /a\nIdentityFile /b"],
      [true, expect.stringContaining('"-V" is not a host name')],
      [true, expect.stringContaining("terminal UI")],
      [true, expect.stringContaining("terminal UI")],
    ]);
  });

  test("RPC mode is refused too, although it has a UI", async () => {
    await using home = await createHome();
    const args = preparePi(home, { args: ["-e", extension, "--mode", "rpc"], turns: [sshRun({ command: "true" })] });
    const pi = spawn(process.execPath, args, { cwd: home.path, env: home.env, stdio: ["pipe", "ignore", "inherit"] });
    const exited = once(pi, "exit");
    pi.stdin.write('{"type":"prompt","message":"go"}\n');
    await waitUntil(() => home.model.requests.length === 2).finally(() => pi.stdin.end());
    await exited;
    expect(home.model.requests[1].messages.at(-1).content).toContain("terminal UI");
  });

  test("the default install lacks ssh_run, and installing it puts both tools side by side", async () => {
    await using home = await createHome();
    const args = ["-e", repositoryRoot, "--mode", "json", "go"];
    await runPi(home, { args });
    expect(toolNames(home)).toContain("clavister_command");
    expect(toolNames(home)).not.toContain("ssh_run");

    await runPi(home, { args: ["install", extension] });
    const turns = [[{ tool: "clavister_command", args: { command: "about" } }, sshRun({ action: "info" })]];
    const { toolResults } = await runPi(home, { args, turns });
    expect(toolResults.map(({ text }) => text)).toEqual([
      expect.stringContaining("/clavister"),
      expect.stringContaining("HostName 127.0.0.1"),
    ]);
  });
});
