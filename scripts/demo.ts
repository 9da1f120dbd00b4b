// `npm start`: the real Pi, with this extension alone, pointed at a simulated firewall.
import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { DEMO_CONFIGURATION, startSimulator } from "../packages/cos-simulator/src/index.ts";
import { TOUR } from "./demo-tour.ts";

/** Far shorter than a real firewall needs, so that the tour does not stand still. */
const RECONFIGURE_MS = 500;
const COMMIT_WAIT_MS = 2000;

const root = resolve(import.meta.dirname, "..");
const directory = await mkdtemp(join(tmpdir(), "clavister-demo-"));
const settingsPath = join(directory, "clavister.json");
const simulator = await startSimulator({
  name: "simulator",
  configuration: DEMO_CONFIGURATION,
  reconfigureMs: RECONFIGURE_MS,
});
const { host, port, admin, fingerprints } = simulator;

function startPi(args: string[], extraEnv: NodeJS.ProcessEnv, stdio: StdioOptions): ChildProcess {
  const pi = join(root, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
  // An installed copy of the extension would clash with this one, and points at real firewalls.
  const isolated = ["--no-extensions", "-e", root, "--clavister-config", settingsPath];
  const env = {
    ...process.env,
    CLAVISTER_CONFIG: settingsPath,
    CLAVISTER_DEMO_PASSWORD: admin.password,
    CLAVISTER_STATE_DIR: directory,
    CLAVISTER_KEYCHAIN: "off",
    ...extraEnv,
  };
  const child = spawn(process.execPath, [pi, ...isolated, ...args], { env, stdio });
  // On Windows the console tells the child itself, and kill() would end it by force.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  return child;
}

async function exitCodeOf(child: ChildProcess): Promise<number> {
  await once(child, "close");
  return child.exitCode ?? 1;
}

async function tour(): Promise<number> {
  // Pi warns when it has no model. This one is never called.
  const unused = {
    baseUrl: `http://${host}:${port}`,
    api: "openai-completions",
    apiKey: "unused",
    models: [{ id: "none" }],
  };
  await writeFile(join(directory, "models.json"), JSON.stringify({ providers: { unused } }));
  const offline = { PI_CODING_AGENT_DIR: directory, PI_OFFLINE: "1", PI_TELEMETRY: "0" };
  console.log("There is no terminal, so here is a tour of a simulated firewall.");
  for (const { command, asks, proof } of TOUR) {
    const line = asks ? `${command} --yes` : command;
    const pi = startPi(["--no-session", "-p", `/clavister ${line}`], offline, ["ignore", "pipe", "inherit"]);
    const [output, code] = await Promise.all([text(pi.stdout as Readable), exitCodeOf(pi)]);
    console.log(`\n> /clavister ${line}\n${output.trimEnd()}`);
    if (code !== 0 || !output.includes(proof)) return code || 1;
  }
  return 0;
}

try {
  const auth = { type: "password", passwordEnv: "CLAVISTER_DEMO_PASSWORD" };
  await writeFile(
    settingsPath,
    JSON.stringify({
      host,
      port,
      username: admin.username,
      hostKeySha256: fingerprints,
      auth,
      reconfigureWaitMs: COMMIT_WAIT_MS,
    }),
  );
  if (process.stdin.isTTY && process.stdout.isTTY) {
    const notice = [
      "A simulated firewall, deleted when Ctrl-D quits. Try:",
      ...TOUR.map(({ job, command }, at) => `${at + 1} ${job.padEnd(6)} /clavister ${command}`),
      `2 and 3 ask first. They then wait ${COMMIT_WAIT_MS / 1000} s (25 s on a real`,
      "firewall), and commit only if a new login still works.",
      `More: /clavister help. Login: ${admin.username}@${host}:${port}, password ${admin.password}`,
    ];
    const args = ["-e", join(root, "scripts/demo-notice.ts"), ...process.argv.slice(2)];
    process.exitCode = await exitCodeOf(startPi(args, { CLAVISTER_DEMO_NOTICE: notice.join("\n") }, "inherit"));
  } else {
    process.exitCode = await tour();
  }
} finally {
  await simulator.close();
  await rm(directory, { recursive: true, force: true });
}
