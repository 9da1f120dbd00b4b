// Sets up a fresh clone and runs one task. It is plain JavaScript because it must start on Node 20.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = resolve(dirname(fileURLToPath(import.meta.url)), "..");
const isWindows = process.platform === "win32";
/** @type {NodeJS.ProcessEnv} */
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" };

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a set-up step, and exits if it fails. It talks on stderr, so that stdout holds only the task's own output.
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
function run(program, args) {
  const shell = isWindows && program === "npm";
  const { status, error } = spawnSync(program, args, { cwd: root, env, stdio: ["ignore", 2, 2], shell });
  if (error) fail(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** @returns {string} A Node that is new enough. */
function findNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  const prefix = join(root, ".toolchain", "node");
  const node = join(prefix, isWindows ? "node.exe" : "bin/node");
  if (spawnSync(node, ["--version"]).status === 0) return node;
  if (spawnSync("micromamba", ["--version"]).status !== 0) {
    fail(
      `This needs Node 22.19 or later, and found ${process.version}. Install a newer Node, or install micromamba and run this again to get one in .toolchain/.`,
    );
  }
  console.error(`Node ${process.version} is too old. Installing conda-forge's Node 24 in .toolchain/.`);
  run("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--override-channels",
    "--channel",
    "conda-forge",
    "nodejs=24",
  ]);
  return node;
}

/** @returns {string} The folder of the pinned pnpm's own binary. turbo cannot start the launcher that npm links. */
function findPnpm() {
  const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const prefix = join(".toolchain", packageManager);
  const binaries = join(root, prefix, "node_modules/@pnpm");
  if (!existsSync(binaries)) {
    run("npm", ["install", "--prefix", prefix, "--loglevel=error", packageManager]);
  }
  return join(binaries, readdirSync(binaries).find((name) => name.startsWith("exe.")) ?? "");
}

const [task = "", ...args] = process.argv.slice(2);
const node = findNode();
env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;

// The CLI may run from cron, or from the clone that Pi installed with npm: neither should start an install.
if (task !== "clavister" || !existsSync(join(root, "node_modules"))) {
  env.PATH = `${findPnpm()}${delimiter}${env.PATH}`;
  run("pnpm", ["install", "--frozen-lockfile", "--reporter=append-only"]);
}

/** @type {Record<string, string[]>} */
const tasks = {
  start: [node, join(root, "scripts/demo.ts")],
  // turbo would otherwise kill running tests at the first failure, before they can remove their accounts and servers.
  test: [
    "pnpm",
    "exec",
    "turbo",
    "run",
    "lint",
    "typecheck",
    "test",
    "--concurrency=2",
    "--continue=always",
    "--ui=stream",
  ],
  "test:long": [node, join(root, "scripts/long-properties.ts")],
  bench: [node, join(root, "packages/bench/src/main.ts")],
  clavister: [node, join(root, "apps/cli/src/main.ts")],
};
const [program = "", ...taskArgs] = tasks[task] ?? fail(`Unknown task. Use one of: ${Object.keys(tasks).join(", ")}.`);
const cwd = task === "clavister" ? process.env.INIT_CWD : root;
const child = spawn(program, [...taskArgs, ...args], { cwd, env, stdio: "inherit" });
// A task that outlived this process could go on to commit, so it gets each signal and says how it ended.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
  process.on(signal, () => child.kill(signal));
// npm's shell dies of a signal without passing it on, so its end counts as one.
const parent = process.ppid;
setInterval(() => process.ppid === parent || child.kill(), 100);
child.on("exit", (code) => process.exit(code ?? 1));
