import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import { CLI, createPiHome, writeSettings } from "@pi-clavister/test-kit";

export const SERVER = [CLI, "mcp"];
export const NEVER_ANSWERED = "arp -show";

export async function startRig() {
  const simulator = await startSimulator({
    reconfigureMs: 10,
    configuration: DEMO_CONFIGURATION,
    intercept: (line) => line === NEVER_ANSWERED,
  });
  const home = await createPiHome();
  const settingsPath = join(home.agentDirectory, "clavister.json");
  Object.assign(home.env, writeSettings(settingsPath, simulator, { reconfigureWaitMs: 100 }));
  const client = new Client({ name: "test", version: "1" });
  return {
    simulator,
    home,
    client,
    addFirewall: (name, target, settings) =>
      writeSettings(join(home.agentDirectory, `clavister.d/${name}.json`), target, {
        reconfigureWaitMs: 100,
        ...settings,
      }),
    connect: (...args) =>
      client.connect(
        new StdioClientTransport({ command: process.execPath, args: [...SERVER, ...args], env: home.env }),
      ),
    call: (name, input, options) => client.callTool({ name: `clavister_${name}`, arguments: input }, options),
    async [Symbol.asyncDispose]() {
      await client.close();
      await simulator.close();
      await home[Symbol.asyncDispose]();
    },
  };
}
