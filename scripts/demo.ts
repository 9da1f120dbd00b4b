// `npm start`: the real Pi, with this extension alone, pointed at a simulated firewall.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { startSimulator } from "../packages/cos-simulator/src/index.ts";

const TOUR = ["about", "stats", "ha", "show IP4Address"];

const root = resolve(import.meta.dirname, "..");
const directory = await mkdtemp(join(tmpdir(), "clavister-demo-"));
const settingsPath = join(directory, "clavister.json");
const simulator = await startSimulator({ name: "simulator" });
const { host, port, admin, fingerprints } = simulator;

async function runPi(args: string[], extraEnv: NodeJS.ProcessEnv, stdin: "inherit" | "ignore"): Promise<number> {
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
  const child = spawn(process.execPath, [pi, ...isolated, ...args], { env, stdio: [stdin, "inherit", "inherit"] });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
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
  console.log(`No terminal, so here is /clavister run with ${TOUR.join(", ")}, on a simulated firewall:\n`);
  const code = await runPi(
    ["--no-session", "-p", ...TOUR.map((command) => `/clavister run ${command}`)],
    offline,
    "ignore",
  );
  // Pi exits with 0 even when a slash command fails.
  return code || Number(!TOUR.every((command) => simulator.commands.some(({ line }) => line === command)));
}

try {
  const auth = { type: "password", passwordEnv: "CLAVISTER_DEMO_PASSWORD" };
  await writeFile(
    settingsPath,
    JSON.stringify({ host, port, username: admin.username, hostKeySha256: fingerprints, auth }),
  );
  if (process.stdin.isTTY && process.stdout.isTTY) {
    const notice = [
      `Simulated firewall on ${host}:${port}, user ${admin.username}, password ${admin.password}.`,
      "Try /clavister run stats, or ask your model about it. Ctrl-D quits.",
      "Logins and backups that you save here are deleted when you quit.",
    ];
    const args = ["-e", join(root, "scripts/demo-notice.ts"), ...process.argv.slice(2)];
    process.exitCode = await runPi(args, { CLAVISTER_DEMO_NOTICE: notice.join("\n") }, "inherit");
  } else {
    process.exitCode = await tour();
  }
} finally {
  await simulator.close();
  await rm(directory, { recursive: true, force: true });
}
