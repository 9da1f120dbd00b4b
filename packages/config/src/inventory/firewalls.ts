import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { ConfigError, messageOf } from "../errors.ts";
import { checkSettingsPath, DEFAULT_FILE_NAME } from "./paths.ts";

export const DEFAULT_FIREWALL = "default";

const NAMED_FOLDER = "clavister.d";
const PLAIN_NAME = /^(?![.\s-])[^\p{C}<>:"/\\|?*]{1,64}(?<![.\s])$/u;
const NAME_RULE =
  'A name has at most 64 characters, starts with a letter or digit, has none of < > : " / \\ | ? * ' +
  `and is not "${DEFAULT_FIREWALL}" in any spelling, which stands for the main settings file.`;

function canBeNamed(name: string): boolean {
  return PLAIN_NAME.test(name) && name.toLowerCase() !== DEFAULT_FIREWALL;
}

function isNamed(path: string): boolean {
  return basename(dirname(path)) === NAMED_FOLDER;
}

export function isFirewallName(name: string): boolean {
  return name === DEFAULT_FIREWALL || canBeNamed(name);
}

export function firewallNameOf(path: string): string {
  return isNamed(path) ? parse(path).name : DEFAULT_FIREWALL;
}

/** The two folders that hold this settings file and its sibling firewalls. */
export function settingsFolders(path: string): [main: string, named: string] {
  const main = isNamed(path) ? dirname(dirname(path)) : dirname(path);
  return [main, join(main, NAMED_FOLDER)];
}

/** Where the keys of `{{random:NAME}}` are recorded, for this settings file and its siblings. */
export function keyFolderOf(path: string): string {
  return join(settingsFolders(path)[0], "clavister-keys");
}

/** The JSON files in a folder that may be missing. Hidden files belong to editors and file managers. */
export function listJsonFiles(folder: string): string[] {
  try {
    // This runs before every command, where a turn through the thread pool costs more than the listing.
    const entries = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder, { withFileTypes: true }) : [];
    return entries
      .filter((entry) => !entry.isDirectory() && /^[^.].*\.json$/is.test(entry.name))
      .map(({ name }) => name);
  } catch (error) {
    throw new ConfigError("bad-config", `Cannot list the firewalls in ${folder}: ${messageOf(error)}`);
  }
}

export interface FirewallScan {
  /** "default" first if its file exists, then each `clavister.d/<name>.json` beside it, sorted. */
  names: string[];
  /** The JSON files there that no name leads to. `file` is the base name, safe to print. */
  misnamed: { file: string; error: ConfigError }[];
}

function isWellNamed(file: string): boolean {
  return file.endsWith(".json") && canBeNamed(basename(file, ".json"));
}

export async function scanFirewalls(defaultPath: string): Promise<FirewallScan> {
  checkSettingsPath(defaultPath);
  const folder = join(dirname(defaultPath), NAMED_FOLDER);
  const files = listJsonFiles(folder);
  const named = files.filter(isWellNamed).map((file) => basename(file, ".json"));
  const misnamed = files
    .filter((file) => !isWellNamed(file))
    .map((file) => file.replace(/\p{C}/gu, "?"))
    .sort()
    .map((file) => {
      const fix = `Rename ${join(folder, file)} to <name>.json, with ".json" in lower case. ${NAME_RULE}`;
      return { file, error: new ConfigError("bad-name", fix) };
    });
  return { names: [...(existsSync(defaultPath) ? [DEFAULT_FIREWALL] : []), ...named.sort()], misnamed };
}

/** The names alone. It fails on a misnamed file, since "all firewalls" would otherwise miss one in silence. */
export async function listFirewalls(defaultPath: string): Promise<string[]> {
  const { names, misnamed } = await scanFirewalls(defaultPath);
  if (misnamed[0]) throw misnamed[0].error;
  return names;
}

/** The settings file of a firewall, which need not exist. */
export function firewallPath(defaultPath: string, name: string): string {
  return name === DEFAULT_FIREWALL ? defaultPath : namedFirewallPath(defaultPath, name);
}

export function namedFirewallPath(defaultPath: string, name: string): string {
  if (!canBeNamed(name)) throw new ConfigError("bad-name", `That is not a firewall name. ${NAME_RULE}`);
  return join(dirname(defaultPath), NAMED_FOLDER, `${name}.json`);
}

/** The `/clavister` command that acts on this file's firewall, for Pi's front end to name as a next step. */
export function slashCommand(subcommand: "logins" | "connect" | "reload", path: string): string {
  if (!isNamed(path)) return `/clavister ${subcommand}`;
  const { name } = parse(path);
  return `/clavister ${subcommand} ${/[\s']/.test(name) ? `"${name}"` : name}`;
}

/** Two settings files never share one, or a diff would compare one firewall with another's backup. */
export function backupDirectoryOf(path: string, chosen: string | undefined): string {
  const [main] = settingsFolders(path);
  const { base, name } = parse(path);
  const isDefault = base === DEFAULT_FILE_NAME && !isNamed(path);
  if (chosen) return join(chosen, isDefault ? DEFAULT_FIREWALL : name);
  if (isNamed(path)) return join(main, `${parse(DEFAULT_FILE_NAME).name}-backups`, name);
  return join(main, `${name}-backups`, DEFAULT_FIREWALL);
}
