import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** A zombie does not count. */
export function isRunning(pid: number | string): boolean {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}

export function readIfThere(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}
