import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { createPiHome, openPiTerminal, repositoryRoot, runPi, writeSettings } from "@pi-clavister/test-kit";

export const EXTENSION = ["-e", repositoryRoot];
export const call = (command, more = {}) => ({ tool: "clavister_command", args: { command, ...more } });

/** A Pi home whose default firewall is a new simulator. `answers` maps a command to what the device does instead. */
export async function startRig({ settings = {}, answers = {}, ...options } = {}) {
  const intercept = (line, session) => {
    answers[line]?.(session);
    return line in answers;
  };
  const simulator = await startSimulator({ reconfigureMs: 10, intercept, ...options });
  const home = await createPiHome();
  const settingsPath = join(home.agentDirectory, "clavister.json");
  Object.assign(home.env, writeSettings(settingsPath, simulator, settings));
  return {
    simulator,
    home,
    settingsPath,
    lines: () => simulator.commands.map(({ line }) => line).filter((line) => line !== "cc /"),
    addFirewall: (name, target) => writeSettings(join(home.agentDirectory, `clavister.d/${name}.json`), target),
    agent: (turns, version) => runPi(home, { args: [...EXTENSION, "--mode", "json", "go"], turns, version }),
    slash: (...lines) => runPi(home, { args: [...EXTENSION, "-p", ...lines.map((line) => `/clavister ${line}`)] }),
    terminal: (more) => openPiTerminal(home, { args: EXTENSION, ...more }),
    async [Symbol.asyncDispose]() {
      await simulator.close();
      await home[Symbol.asyncDispose]();
    },
  };
}
