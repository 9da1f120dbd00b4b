import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { startRelay, temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { expect } from "vitest";
import { Firewall, FirewallError } from "../src/index.ts";

/**
 * A client, a relay and a simulator. `answers` maps a command to what the device does instead of running it:
 * text to write, or a function of the simulator's session. A `clock` goes to the simulator and to every client.
 */
export async function startRig({
  settings = {},
  answers = {},
  account = "admin",
  roundTripMs = 0,
  clock,
  ...options
} = {}) {
  const intercept = (line, session) => {
    if (clock && line === "activate" && options.quirks?.activatePrompt === "after-reconfiguration") {
      // The client waits for this prompt without sleeping, so the wait is skipped here, once it has had the echo.
      const endsAt = clock.now() + (options.reconfigureMs ?? 0);
      clock.after(roundTripMs + 20, () => clock.advance(endsAt - clock.now()));
    }
    if (!Object.hasOwn(answers, line)) return false;
    if (typeof answers[line] === "string") session.write(answers[line]);
    else answers[line](session);
    return true;
  };
  const simulator = await startSimulator({ reconfigureMs: 10, intercept, clock, ...options });
  const relay = await startRelay(simulator.port, roundTripMs);
  const directory = temporaryDirectory();
  const path = join(directory.path, "clavister.json");
  const target = { port: relay.port, fingerprints: simulator.fingerprints, admin: simulator[account] };
  const env = { ...writeSettings(path, target, settings), CLAVISTER_STATE_DIR: join(directory.path, "state") };
  const clients = [];
  const newClient = () => clients[clients.push(new Firewall(path, { env, clock })) - 1];
  const firewall = newClient();
  return {
    simulator,
    relay,
    clock,
    firewall,
    newClient,
    env,
    answers,
    directory: directory.path,
    run: (command, more = {}) => firewall.run({ command, ...more }),
    lines: () => simulator.commands.map(({ line }) => line),
    async [Symbol.asyncDispose]() {
      await Promise.all(clients.map((client) => client.disconnect()));
      await relay[Symbol.asyncDispose]();
      await simulator.close();
      directory[Symbol.dispose]();
    },
  };
}

export async function failureOf(promise) {
  const error = await promise.then(
    (result) => result,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(FirewallError);
  return error;
}

export const hangUpAfter = (text) => (session) => {
  session.write(text);
  session.close();
};

export const diagnosticsPath = (error) => /\S+diagnostics\.txt/.exec(error.message)[0];
