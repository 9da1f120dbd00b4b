import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export type Environment = Readonly<Record<string, string | undefined>>;

export const DEFAULT_FILE_NAME = "clavister.json";

export interface LocateOptions {
  /** From `--clavister-config`. */
  explicitPath?: string | undefined;
  /** Pi's agent directory, where Pi is there to ask. */
  agentDirectory?: string | undefined;
  cwd: string;
  env: Environment;
}

/** Makes a path absolute. Both `~/` and `~\` mean the home folder, on every system. */
export function resolvePath(base: string, path: string): string {
  if (path === "~" || path.startsWith("~/")) return join(homedir(), path.slice(1));
  if (path.startsWith("~\\")) return join(homedir(), ...path.slice(1).split("\\"));
  return resolve(base, path.startsWith("file:///") ? fileURLToPath(path) : path);
}

/** Where this user's processes tell each other what they are doing, whichever settings file each of them reads. */
export function locateState(env: Environment): string {
  return resolvePath(homedir(), env.CLAVISTER_STATE_DIR?.trim() || "~/.pi/clavister-state");
}

/** The default firewall's settings file, which need not exist. The working directory is never searched. */
export function locateConfig({ explicitPath, agentDirectory, cwd, env }: LocateOptions): string {
  const chosen = explicitPath?.trim() || env.CLAVISTER_CONFIG?.trim();
  if (chosen) return resolvePath(cwd, chosen);
  return join(resolvePath(cwd, agentDirectory || env.PI_CODING_AGENT_DIR || "~/.pi/agent"), DEFAULT_FILE_NAME);
}
