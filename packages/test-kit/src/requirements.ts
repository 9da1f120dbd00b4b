import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findProgram(name: string): string | undefined {
  const directories = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  return directories.map((directory) => join(directory, name)).find(existsSync);
}

function skipBecause(reason: string): true {
  if (process.env.FORBID_SKIPS) throw new Error(`${reason}, and FORBID_SKIPS is set.`);
  process.stderr.write(`Skipping tests: ${reason}.\n`);
  return true;
}

/** For `describe.skipIf(lacks("tmux"))`. Says why it skips, and throws instead where skips are forbidden. */
export function lacks(...programs: string[]): boolean {
  const missing = programs.filter((name) => !findProgram(name));
  return missing.length > 0 && skipBecause(`${missing.join(", ")} is not installed`);
}

/** For tests that create accounts. No install step can supply root, so this skip is always allowed. */
export function lacksRoot(): boolean {
  if (process.getuid?.() === 0) return false;
  process.stderr.write("Skipping tests: they need root.\n");
  return true;
}
