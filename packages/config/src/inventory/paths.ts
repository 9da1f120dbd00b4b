import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ConfigError } from "../errors.ts";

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

/** `%USERPROFILE%` or `$env:USERPROFILE`, which no shell has replaced. It would become a folder of that name. */
export function hasVariable(path: string): boolean {
  const withoutEscapes = path.startsWith("file:///") ? path.replace(/%[\da-f]{2}/gi, "_") : path;
  return /%[a-z_][\w()]*%|\$env:\w/i.test(withoutEscapes);
}

export const VARIABLE_IN_PATH_RULE =
  "has a variable such as %USERPROFILE% in it, which is not expanded. Write ~ for your home folder, or the full path";

/** `subject` starts the error's sentence. */
export function refuseVariableIn(path: string, subject: string): void {
  if (hasVariable(path)) throw new ConfigError("bad-config", `${subject} ${VARIABLE_IN_PATH_RULE}.`);
}

/** Makes a path absolute. Both `~/` and `~\` mean the home folder, on every system. */
export function resolvePath(base: string, path: string): string {
  if (path === "~" || path.startsWith("~/")) return join(homedir(), path.slice(1));
  if (path.startsWith("~\\")) return join(homedir(), ...path.slice(1).split("\\"));
  return resolve(base, path.startsWith("file:///") ? fileURLToPath(path) : path);
}

/** Where this user's processes tell each other what they are doing, whichever settings file each of them reads. */
export function locateState(env: Environment): string {
  const path = resolvePath(homedir(), env.CLAVISTER_STATE_DIR?.trim() || "~/.pi/clavister-state");
  refuseVariableIn(path, "CLAVISTER_STATE_DIR");
  return path;
}

/** For whatever reads or writes at a settings path, wherever that path came from. */
export function checkSettingsPath(path: string): void {
  refuseVariableIn(path, `The settings path ${path}`);
}

/** The default firewall's settings file, which need not exist. The working directory is never searched. */
export function locateConfig({ explicitPath, agentDirectory, cwd, env }: LocateOptions): string {
  const chosen = explicitPath?.trim() || env.CLAVISTER_CONFIG?.trim();
  if (chosen) return resolvePath(cwd, chosen);
  return join(resolvePath(cwd, agentDirectory || env.PI_CODING_AGENT_DIR || "~/.pi/agent"), DEFAULT_FILE_NAME);
}
