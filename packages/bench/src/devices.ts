import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { DEMO_CONFIGURATION, largeConfiguration, type SimulatorOptions } from "@pi-clavister/cos-simulator";
import { temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";

export interface Device {
  port: number;
  fingerprints: string[];
  admin: { username: string; password: string };
}

export interface Lab {
  /** The default firewall. */
  device: Device;
  directory: string;
  settingsPath: string;
  env: Record<string, string>;
  /** When each `activate` reached a simulator, by `Date.now()`. */
  activations: number[];
}

export interface LabOptions {
  settings?: object;
  simulator?: SimulatorOptions;
  /** For simulators that differ, one for each. */
  configurations?: string[][];
}

/** The demo's faults, after this many sound rules. Without the Access rule, no packet would reach those. */
export function demoWith(size: { rules: number; addresses: number }): string[] {
  return [
    "add IP4Address hosts Address=10.0.0.0/15",
    "add Access Action=Accept Interface=lan Network=hosts",
    ...largeConfiguration(size),
    ...DEMO_CONFIGURATION,
  ];
}

/** Runs `work` against simulators in another process, with settings for each. */
export async function withLab<Result>(
  count: number,
  roundTripMs: number,
  work: (lab: Lab) => Promise<Result>,
  { settings, simulator = {}, configurations = [] }: LabOptions = {},
): Promise<Result> {
  const child = fork(join(import.meta.dirname, "device-process.ts"), [String(count), String(roundTripMs)]);
  const directory = temporaryDirectory();
  try {
    child.send({ simulator, configurations });
    const [[device, ...others]] = (await once(child, "message")) as [[Device, ...Device[]]];
    const activations: number[] = [];
    child.on("message", (time: number) => activations.push(time));
    const settingsPath = join(directory.path, "clavister.json");
    for (const [index, other] of others.entries())
      writeSettings(join(directory.path, `clavister.d/fw${index}.json`), other);
    return await work({
      device,
      directory: directory.path,
      settingsPath,
      env: { ...writeSettings(settingsPath, device, settings), CLAVISTER_STATE_DIR: join(directory.path, "state") },
      activations,
    });
  } finally {
    child.disconnect();
    directory[Symbol.dispose]();
  }
}
