import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { CLI, runProcess, temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";

export const MAIN = CLI;
export const ADD = "add IP4Address new Address=192.0.2.7";
export const LOCK = "set RemoteMgmtSSH ssh_mgmt Network=lan_net";

export async function startRig({ settings, ...options } = {}) {
  // Tests start several processes at once, and each may hold two sessions.
  const simulator = await startSimulator({ reconfigureMs: 20, maxSessions: 20, ...options });
  const home = temporaryDirectory();
  const agent = join(home.path, ".pi/agent");
  const password = writeSettings(join(agent, "clavister.json"), simulator, { reconfigureWaitMs: 200, ...settings });
  const processOptions = {
    cwd: home.path,
    env: {
      PATH: process.env.PATH,
      HOME: home.path,
      TMPDIR: home.path,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
      ...password,
    },
  };
  return {
    simulator,
    agent,
    processOptions,
    lines: () => simulator.commands.map(({ line }) => line).filter((line) => line !== "cc /"),
    write: (name, content) => writeFileSync(join(home.path, name), content),
    addFirewall: (name, target, more) => writeSettings(join(agent, `clavister.d/${name}.json`), target, more),
    cli: (...args) => runProcess(process.execPath, [MAIN, ...args], processOptions),
    async [Symbol.asyncDispose]() {
      await simulator.close();
      home[Symbol.dispose]();
    },
  };
}
