import { execFileSync } from "node:child_process";
import { cpSync, existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { startSimulator } from "@pi-clavister/cos-simulator";
import {
  createPiHome,
  openPiTerminal,
  repositoryRoot,
  runPi,
  runProcess,
  startSshd,
  writeSettings,
  writeSshConfig,
} from "@pi-clavister/test-kit";
import { expect } from "vitest";

export const read = (...path) => readFileSync(join(repositoryRoot, ...path), "utf8");
export const find = (pattern) => globSync(pattern, { cwd: repositoryRoot }).sort();

export const PACKAGES = find("{packages,apps}/*/package.json").map((path) => ({
  folder: dirname(path),
  shortName: basename(dirname(path)),
  manifest: JSON.parse(read(path)),
}));

export const git = (cwd, ...args) =>
  execFileSync(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
    { cwd, encoding: "utf8" },
  );

/** A new repository with the working tree as it is now, uncommitted changes included. */
export function snapshotRepository(path) {
  const files = git(repositoryRoot, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    .split("\0")
    .filter(Boolean);
  for (const file of files.filter((each) => existsSync(join(repositoryRoot, each))))
    cpSync(join(repositoryRoot, file), join(path, file));
  git(path, "init", "--quiet", "--initial-branch=main");
  git(path, "add", "--all");
  git(path, "commit", "--quiet", "--message=Snapshot");
}

export async function succeed(running) {
  const result = await running;
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result;
}

/** Each with text that shows that it did its work. */
const LATER_SUBCOMMANDS = [
  ["reach internet", "web_server"],
  ["allow 192.168.1.5 web_server tcp/1433 --dry-run", "add IPPolicy"],
  ["block 198.51.100.77 --dry-run", "add IP4Address"],
  ["publish 192.168.1.30 tcp/8080 --dry-run", "DestAddressTranslation=SAT"],
  ["retire web_server --dry-run", "delete IPPolicy"],
  ["tidy --dry-run", "delete "],
  ["history", "IP4Address new"],
  ["usage --log fw.log.gz", "web_in"],
  ["health --full", "firmware"],
  ["report --format csv", ",web_in,"],
  ["report --out review.html", "review.html"],
];

/** A throw-away Pi home with a firewall. Its npm keeps the developer's registry settings and cache. */
export async function startUser(simulatorOptions) {
  const home = await createPiHome();
  const simulator = await startSimulator({ reconfigureMs: 10, ...simulatorOptions });
  const settingsPath = join(home.agentDirectory, "clavister.json");
  const registryAccess = Object.entries(process.env).filter(([name]) =>
    /^(NODE_EXTRA_CA_CERTS|(https?|no)_proxy|npm_config_(registry|cafile))$/i.test(name),
  );
  Object.assign(
    home.env,
    writeSettings(settingsPath, simulator, { reconfigureWaitMs: 100 }),
    Object.fromEntries(registryAccess),
    {
      npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
      npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
      npm_config_prefer_offline: "true",
      npm_config_audit: "false",
    },
  );
  function writeSyslog() {
    const visit = { sourceInterface: "wan", sourceIp: "198.51.100.9", destinationIp: "192.0.2.10" };
    writeFileSync(
      join(home.path, "fw.log.gz"),
      gzipSync(simulator.send({ ...visit, destinationPort: 443 }).join("\n")),
    );
  }
  return {
    home,
    simulator,
    settingsPath,
    pi: (args, more) => succeed(runPi(home, { args, ...more })),
    run: (program, ...args) => succeed(runProcess(program, args, { cwd: home.path, env: home.env })),
    /** Uses each part that the clavister command loads on demand. */
    async useCli(clavister) {
      expect((await this.run(clavister, "run", "stats")).stdout).toMatch(/^Uptime/);
      expect((await this.run(clavister, "trace", "198.51.100.9", "192.0.2.10", "tcp/443")).stdout).toContain("web_in");
      writeFileSync(join(home.path, "new.sgs"), "add IP4Address new Address=192.0.2.7");
      expect((await this.run(clavister, "deploy", "--file", "new.sgs", "--yes")).stdout).toMatch(/^Committed/);
      expect((await this.run(clavister, "rollback", "--dry-run")).stdout).toMatch(/^delete IP4Address new/);
      const row = `hq,127.0.0.1,${simulator.port},admin,${simulator.fingerprints[0]},FIREWALL_PASSWORD`;
      writeFileSync(join(home.path, "fleet.csv"), `name,host,port,username,fingerprint,passwordEnv\n${row}`);
      expect((await this.run(clavister, "import", "fleet.csv")).stdout).toMatch(/^Imported 1/);
      await this.run(clavister, "mcp");
      writeSyslog();
      for (const [line, proof] of LATER_SUBCOMMANDS) {
        const { stdout, stderr } = await runProcess(clavister, line.split(" "), { cwd: home.path, env: home.env });
        expect(stdout + stderr, line).toContain(proof);
      }
    },
    /** Types the subcommands that bring libraries or files of their own. */
    async useSlashCommands() {
      const typed = LATER_SUBCOMMANDS.filter(([line]) => /^(?:allow|usage|health|report) /.test(line));
      writeSyslog();
      const { stdout, stderr } = await this.pi(["-p", ...typed.map(([line]) => `/clavister ${line}`)]);
      for (const [line, proof] of typed) expect(stdout + stderr, line).toContain(proof);
      expect(readFileSync(join(home.path, "review.html"), "utf8")).toMatch(/<style>.*<svg.*web_in.*<script>/s);
    },
    /** Has the model read the firewall, and returns the tools that it was offered beyond Pi's own. */
    async readFirewall(args = [], version) {
      const turns = [{ tool: "clavister_command", args: { command: "stats" } }];
      const { toolResults } = await this.pi([...args, "--mode", "json", "go"], { turns, version });
      expect(toolResults).toMatchObject([{ isError: false, text: expect.stringMatching(/^Uptime/) }]);
      return home.model.requests
        .at(-1)
        .tools.map((tool) => tool.function.name)
        .filter((name) => name.includes("_"));
    },
    /** Has the model run a command on a real sshd through ssh_run, and allows it. */
    async runOnServer() {
      await using sshd = await startSshd();
      home.env.PI_SSH_CONFIG = writeSshConfig(sshd.directory, sshd, sshd.port);
      await using pi = await openPiTerminal(home, {
        args: [],
        turns: [{ tool: "ssh_run", args: { host: "box", command: "echo $((6*7))" } }],
      });
      pi.submit("go");
      await pi.waitFor("→ Deny");
      pi.press("Down", "Enter");
      await pi.waitFor("All done.");
      return home.model.requests.at(-1).messages.findLast(({ role }) => role === "tool").content;
    },
    async [Symbol.asyncDispose]() {
      await simulator.close();
      await home[Symbol.asyncDispose]();
    },
  };
}
