// Sets up a fresh clone and runs one task. It is plain JavaScript because it must start on Node 20.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import nodeModule from "node:module";
import { constants } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const thisFile = fileURLToPath(import.meta.url);
const root = resolve(dirname(thisFile), "..");
const [task = "", ...args] = process.argv.slice(2);
/** To a caller of the CLI, 1 means drift, and 70 a fault in the program. */
const FAILED = task === "clavister" ? 70 : 1;
const isWindows = process.platform === "win32";
/** @type {NodeJS.ProcessEnv} */
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" };

/**
 * @param {unknown} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(FAILED);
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
  if (status !== 0) process.exit(FAILED);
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

/**
 * Calls `stop` once npm's shell has gone, which dies of a signal without passing it on.
 * @param {() => void} stop
 * @returns {void}
 */
function whenOrphaned(stop) {
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || stop(), 100).unref();
}

/** @returns {Promise<void>} The CLI runs in this process, which saves starting a second Node. */
async function runCliHere() {
  // Set before any TypeScript is loaded, so that a warm start never loads the type stripper.
  nodeModule.enableCompileCache();
  process.chdir(process.env.INIT_CWD ?? ".");
  process.argv.splice(2, 1);
  whenOrphaned(() => process.emit("SIGTERM"));
  await import(pathToFileURL(join(root, "apps/cli/src/main.ts")).href);
}

/**
 * @param {string[]} command
 * @returns {void}
 */
function runChild([program = "", ...programArgs]) {
  const cwd = task === "clavister" ? undefined : root;
  const child = spawn(program, [...programArgs, ...args], { cwd, env, stdio: "inherit" });
  // A task that outlived this process could go on to commit, so it gets each signal and says how it ended.
  // On Windows the console has already told it, and kill() would end it before it could clean up.
  const pass = (/** @type {NodeJS.Signals} */ signal) => void (isWindows || child.kill(signal));
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"])) process.on(signal, pass);
  whenOrphaned(() => pass("SIGTERM"));
  child.on("error", (error) => fail(`Could not run ${program}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}

process.on("uncaughtException", fail);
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
  test: ["pnpm", "exec", "turbo", "run", "lint", "typecheck", "vitest", "--continue=always", "--ui=stream"],
  "test:long": [node, join(root, "scripts/long-properties.ts")],
  bench: [node, join(root, "packages/bench/src/main.ts")],
  clavister: [node, thisFile, "clavister"],
};
if (task === "clavister" && node === process.execPath) await runCliHere();
else runChild(tasks[task] ?? fail(`Unknown task. Use one of: ${Object.keys(tasks).join(", ")}.`));
