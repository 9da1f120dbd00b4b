import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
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
}

/** Runs `work` against simulators in another process, with settings for each. */
export async function withLab<Result>(
  count: number,
  roundTripMs: number,
  work: (lab: Lab) => Promise<Result>,
  overrides: object = {},
): Promise<Result> {
  const child = fork(join(import.meta.dirname, "device-process.ts"), [String(count), String(roundTripMs)]);
  const directory = temporaryDirectory();
  try {
    const [[device, ...others]] = (await once(child, "message")) as [[Device, ...Device[]]];
    const settingsPath = join(directory.path, "clavister.json");
    for (const [index, other] of others.entries())
      writeSettings(join(directory.path, `clavister.d/fw${index}.json`), other);
    return await work({
      device,
      directory: directory.path,
      settingsPath,
      env: writeSettings(settingsPath, device, overrides),
    });
  } finally {
    child.disconnect();
    directory[Symbol.dispose]();
  }
}
