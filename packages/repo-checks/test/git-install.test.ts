import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { lacks, temporaryDirectory } from "@pi-clavister/test-kit";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { git, snapshotRepository, startUser } from "./workspace.ts";

vi.setConfig({ testTimeout: 600_000 });

describe.skipIf(lacks("git", "tmux", "sshd"))("pi install from a git URL", () => {
  let origin;
  let source;
  beforeAll(async () => {
    const directory = temporaryDirectory();
    origin = join(directory.path, "org/pi-clavister");
    snapshotRepository(origin);
    // Each connection is handed to git's own server, as inetd would do.
    const serve = (socket) => {
      spawn("git", ["daemon", "--inetd", "--export-all", `--base-path=${directory.path}`], {
        stdio: [socket, socket, "ignore"],
      });
      socket.destroy();
    };
    const server = createServer({ pauseOnConnect: true }, serve);
    await once(server.listen(0, "127.0.0.1"), "listening");
    source = `git:git://127.0.0.1:${server.address().port}/org/pi-clavister`;
    return () => {
      server.close();
      directory[Symbol.dispose]();
    };
  });

  test("gives the firewall tool alone; ssh_run and the CLI are in the clone; all survive an update", async () => {
    await using user = await startUser();
    await user.pi(["install", source]);
    expect(await user.readFirewall()).toEqual(["clavister_command"]);
    const clone = dirname(globSync(join(user.home.agentDirectory, "git/*/org/pi-clavister/package.json"))[0]);
    expect(git(clone, "status", "--porcelain")).toBe("");
    expect(existsSync(join(clone, "node_modules/@earendil-works/pi-coding-agent"))).toBe(false);
    await user.pi(["install", join(clone, "apps/pi-ssh")]);

    const tool = join(origin, "packages/subcommands/src/tool.ts");
    writeFileSync(tool, readFileSync(tool, "utf8").replace("Run one command", "Run one newer command"));
    git(origin, "commit", "--quiet", "--all", "--message=Newer");
    // Offline, "pi update" does nothing. Installing again takes the same path through Pi.
    await user.pi(["install", source]);

    expect(await user.readFirewall()).toEqual(["clavister_command", "ssh_run"]);
    expect(JSON.stringify(user.home.model.requests.at(-1).tools)).toContain("Run one newer command");
    expect(await user.runOnServer()).toMatch(/^42$/m);
    await user.useSlashCommands();
    await user.useCli(join(clone, "node_modules/.bin/clavister"));
  });

  test("works for one project with --local, on the oldest Pi", async () => {
    await using user = await startUser();
    await user.pi(["install", "--local", source], { version: "oldest" });
    expect(readFileSync(join(user.home.path, ".pi/settings.json"), "utf8")).toContain(source);
    expect(await user.readFirewall(["--approve"], "oldest")).toEqual(["clavister_command"]);
  });
});
